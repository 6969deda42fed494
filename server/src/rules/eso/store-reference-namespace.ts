import {
  checkOfReference,
  crossedNamespacesBefore,
  failureWithoutNamespace,
  type ReferenceCheck,
} from '../../catalog/eso-references';
import type { Resource } from '../../deployment/model';
import { at, isAbsent, isPresent, keyOriginAt, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { isCertain } from '../../semantic/certainty';
import { referencesOfStore, type StoreReference } from '../../semantic/eso/credentials';
import { CLUSTER_SECRET_STORE, STORE_TYPES, VAULT_GENERATOR, webhookRefusal } from '../../semantic/eso/kinds';
import { placeOf, soleNamespaceOf } from '../../semantic/places';
import { declarationsOf, isCopiedAround, mayBeDeclared } from '../../semantic/references/declarations';
import { didYouMean } from '../../util/spelling';
import { type Fix, remove, set, unsafeFix } from '../fix';
import type { Problem, Rule, RuleContext } from '../rule';
import { store } from './support/examples';

const doppler = (more: string): string =>
  store('ClusterSecretStore', 'doppler', {
    provider: `doppler:\n  auth:\n    secretRef:\n      dopplerToken: { name: doppler, key: token${more} }`,
  });

export const storeReferenceNamespace: Rule = {
  id: 'eso/store-reference-namespace',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: [...STORE_TYPES, VAULT_GENERATOR],
  docs: {
    summary:
      "A store's reference to a Secret, ServiceAccount or certificate lacks a namespace that it needs, or has one that it may not.",
    why: `A SecretStore reads only its own namespace, and before 0.9.20 could not even repeat that, unless the operator is installed without its webhook. Where its provider does not refuse
another, it ignores it: that is a warning, unless the object is in the store's namespace too. In a ClusterSecretStore it depends on the
provider. Vault, OpenBao, AWS, Azure, Google, Kubernetes, Conjur and Akeyless can look beside each ExternalSecret for most of their
credentials. The webhook demands a namespace for Doppler, 1Password, GitLab and others. Infisical, Bitwarden, Scaleway, Delinea, Pulumi
and more are admitted without one, and then cannot connect. A \`caProvider\` there always needs one. kustomize does not change these
namespaces along with the store's. A VaultDynamicSecret ignores them as a SecretStore does, and Onboardbase reads its passcode from the
Secret of its API key, whichever is named.`,
    fix: 'Removes the namespace, or adds the one in which the repository declares the object.',
    bad: { 'secrets/doppler.yaml': doppler('') },
    good: { 'secrets/doppler.yaml': doppler(', namespace: secrets') },
    references: ['https://external-secrets.io/latest/api/clustersecretstore/'],
  },

  *checkResource(store, context) {
    for (const reference of referencesOfStore(store)) {
      const known = checkOfReference(reference.inProvider);
      // A generator has no webhook.
      const check = store.type === VAULT_GENERATOR && known?.demand !== 'authority' ? undefined : known;
      const namespace = at(reference.value, 'namespace');
      if (store.type === CLUSTER_SECRET_STORE) yield* missingNamespace(store, reference, check);
      else if (namespace) yield* unwantedNamespace(store, reference, namespace, check, context);
    }
    yield* foreignPasscode(store);
  },
};

function* missingNamespace(
  store: Resource,
  reference: StoreReference,
  check: ReferenceCheck | undefined,
): Generator<Problem> {
  if (!isAbsent(reference.value, 'namespace') || textAt(reference.value, 'name') === '') return;
  const isRefused = check?.demand === 'required' || check?.demand === 'strictAuthority';
  if (!(isRefused || cannotConnect(store, reference, check)) || !isCertain(store, 'fields')) return;
  yield {
    at: keyOriginAt(store.value, ...reference.path),
    message: `This reference has no namespace, so ${isRefused ? webhookRefusal(store) : 'the store cannot connect'}. Add the one that holds the ${reference.type ?? 'object'}.`,
    inVersions: check?.demand === 'required' ? { eso: { since: check.since } } : undefined,
    restsOnAbsence: true,
    fixes: addNamespace(store, reference),
  };
}

/** The field that is used in the place of a reference beside it. */
const OVERRIDDEN_BY = new Map([
  ['caProvider', 'caBundle'],
  ['roleRef', 'roleId'],
]);

function cannotConnect(store: Resource, reference: StoreReference, check: ReferenceCheck | undefined): boolean {
  const { path, inProvider, value } = reference;
  const override = OVERRIDDEN_BY.get(String(path.at(-1)));
  if (override && !isAbsent(store.value, ...path.slice(0, -1), override)) return false;
  const failure = check?.demand === 'authority' ? 'always' : failureWithoutNamespace(inProvider);
  if (failure !== 'if-alone') return failure === 'always';
  return referencesOfStore(store).every((other) => other.value === value || isPresent(other.value, 'namespace'));
}

function addNamespace(store: Resource, { type, value, path }: StoreReference): Fix[] {
  const name = textAt(value, 'name');
  const declared = type && name ? declarationsOf(store.unit.tree.model, type, name) : [];
  const namespace = soleNamespaceOf(declared);
  if (!namespace) return [];
  return [unsafeFix(`Use the ${type} in ${namespace}`, set(store, [...path, 'namespace'], namespace))];
}

const orClusterStore = ({ type }: Resource): string =>
  type === VAULT_GENERATOR ? '' : ', or use a ClusterSecretStore';

function* unwantedNamespace(
  store: Resource,
  reference: StoreReference,
  written: Value,
  check: ReferenceCheck | undefined,
  { versions }: RuleContext,
): Generator<Problem> {
  const { path, inProvider, type } = reference;
  const namespace = textAt(written);
  if (namespace === undefined || written.origin.maybe) return;
  const isForeign = store.namespace !== undefined && namespace !== store.namespace;
  const isChecked = (...demands: ReferenceCheck['demand'][]): boolean =>
    check !== undefined && demands.includes(check.demand) && versions.isWithin('eso', { since: check.since }) === true;
  const place = {
    at: written.origin,
    fixes: [
      {
        title: 'Remove the namespace',
        safe: namespace === store.namespace,
        // The typo may be in the store's own.
        needsJudgement: didYouMean(store.namespace ?? '', [namespace]) !== undefined,
        intents: [remove(store, [...path, 'namespace'])],
      },
    ],
  };
  if (isForeign && isChecked('required', 'optional', 'strictAuthority', 'authority')) {
    const consequence = check?.demand === 'authority' ? `nothing is read from ${namespace}` : webhookRefusal(store);
    yield {
      ...place,
      message: `A ${store.kind} reads only its own namespace, ${store.namespace}, so ${consequence}. Put the object there${orClusterStore(store)}.`,
    };
  } else if (isForeign) {
    const since = crossedNamespacesBefore(inProvider, type);
    if (since === undefined || versions.isWithin('eso', { since }))
      yield { ...place, ...ignoredNamespace(store, reference, namespace, check) };
  } else if (check?.demand === 'strictAuthority' || isChecked('required', 'optional')) {
    yield {
      ...place,
      message: `Here a SecretStore may not name any namespace, not even its own, so ${webhookRefusal(store)}. Remove it.`,
      restsOnWebhook: true,
      inVersions: { eso: check?.demand === 'strictAuthority' ? { since: check.since } : { before: '0.9.20' } },
    };
  }
}

/** The provider looks in the store's own namespace instead, so the harm depends on where the object is. */
function ignoredNamespace(
  store: Resource,
  { type = 'Secret', value }: StoreReference,
  namespace: string,
  check: ReferenceCheck | undefined,
): Omit<Problem, 'at'> {
  const name = textAt(value, 'name') ?? '';
  const ignored = `A ${store.kind} reads only its own namespace, ${store.namespace}, so nothing is read from ${namespace}.`;
  const [there] = declarationsOf(store.unit.tree, type, name, namespace).filter((one) => one.namespace === namespace);
  // A check that the version in use may have would refuse the store wherever the object is.
  const isOnlyIgnored = !check || store.unit.versions.isWithin('eso', { since: check.since }) === false;
  const mayBeHere = mayBeDeclared(placeOf(store), type, name) || (there !== undefined && isCopiedAround(there));
  if (there && !mayBeHere)
    return {
      severity: 'warning',
      message: `${ignored} The ${type} ${name} is declared only in ${namespace}, so the operator cannot connect. Put it in ${store.namespace}${orClusterStore(store)}.`,
      related: [{ at: there.resource.origin, message: `The ${type} that is declared` }],
      restsOnAbsence: true,
      // Without the namespace it would fail just the same.
      fixes: [],
    };
  if (mayBeHere && isOnlyIgnored)
    return { severity: 'info', message: `${ignored} The ${type} in ${store.namespace} is used. Remove the namespace.` };
  return { severity: 'warning', message: `${ignored} Put the object there${orClusterStore(store)}.` };
}

function* foreignPasscode({ value }: Resource): Generator<Problem> {
  const auth = at(value, 'spec', 'provider', 'onboardbase', 'auth');
  for (const field of ['name', 'namespace']) {
    const [written, used] = [at(auth, 'passcodeRef', field), textAt(auth, 'apiKeyRef', field)];
    if (!written || used === undefined || (textAt(written) ?? used) === used) continue;
    yield {
      at: written.origin,
      severity: 'warning',
      message: `This ${field} is ignored: the passcode is read from the Secret of apiKeyRef. Keep both in that Secret.`,
    };
  }
}
