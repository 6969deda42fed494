import { checkOfReference, type ReferenceCheck } from '../../catalog/eso-references';
import { oncePer } from '../../deployment/lazy';
import type { Resource } from '../../deployment/model';
import { at, isAbsent, keyOriginAt, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { type Fix, remove, set } from '../fix';
import type { Problem, Rule, RuleContext } from '../rule';
import { mayGainFromValues } from './support/certainty';
import { store } from './support/examples';
import { SECRET_STORE, STORE_TYPES, webhookRefusal } from './support/kinds';
import { declarationsOf } from './support/objects';
import type { Place } from './support/places';
import { referencesOfStore, type StoreReference } from './support/stores';

const doppler = (more: string): string =>
  store('ClusterSecretStore', 'doppler', {
    provider: `doppler:\n  auth:\n    secretRef:\n      dopplerToken: { name: doppler, key: token${more} }`,
  });

export const storeReferenceNamespace: Rule = {
  id: 'eso/store-reference-namespace',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: STORE_TYPES,
  docs: {
    summary:
      "A store's reference to a Secret, ServiceAccount or certificate lacks a namespace that it needs, or has one that it may not.",
    why: `A SecretStore reads only its own namespace, and before 0.9.20 could not even repeat that. In a ClusterSecretStore it depends on
the provider: Doppler, 1Password, GitLab and others demand a namespace, while Vault, AWS, Azure, Google and others look beside each
ExternalSecret. A \`caProvider\` there always needs one. kustomize does not change these namespaces along with the store's.`,
    fix: 'Removes the namespace, or adds the one in which the repository declares the object.',
    bad: { 'secrets/doppler.yaml': doppler('') },
    good: { 'secrets/doppler.yaml': doppler(', namespace: secrets') },
    references: ['https://external-secrets.io/latest/api/clustersecretstore/'],
  },

  *checkResource(store, context) {
    for (const reference of referencesOfStore(store)) {
      const check = checkOfReference(reference.inProvider);
      const namespace = at(reference.value, 'namespace');
      if (store.type !== SECRET_STORE) yield* check ? missingNamespace(store, reference, check) : [];
      else if (namespace) yield* unwantedNamespace(store, reference, namespace, check, context);
    }
  },
};

function* missingNamespace(
  store: Resource,
  reference: StoreReference,
  { demand, since }: ReferenceCheck,
): Generator<Problem> {
  if (demand === 'referent' || !isAbsent(reference.value, 'namespace') || mayGainFromValues(store)) return;
  // A bundle is used in its place.
  if (demand === 'authority' && !isAbsent(store.value, ...reference.path.slice(0, -1), 'caBundle')) return;
  const isRefused = demand === 'required' || demand === 'strictAuthority';
  yield {
    at: keyOriginAt(store.value, ...reference.path),
    message: `This reference has no namespace, so ${isRefused ? webhookRefusal(store) : 'the store cannot connect'}. Add the one that holds the ${reference.type ?? 'object'}.`,
    releases: demand === 'required' ? { eso: { since } } : undefined,
    restsOnAbsence: true,
    fixes: addNamespace(store, reference),
  };
}

const soleNamespaceOf = oncePer((places: readonly Place[]) => {
  const [namespace, ...others] = new Set(places.map((one) => one.namespace));
  return others.length > 0 ? undefined : namespace;
});

function addNamespace(store: Resource, { type, value, path }: StoreReference): Fix[] {
  const name = textAt(value, 'name');
  const declared = type && name ? declarationsOf(store.unit.tree.deployment, type, name) : [];
  const namespace = soleNamespaceOf(declared);
  if (!namespace) return [];
  return [
    { title: `Use the ${type} in ${namespace}`, safe: false, intents: [set(store, [...path, 'namespace'], namespace)] },
  ];
}

function* unwantedNamespace(
  store: Resource,
  { path }: StoreReference,
  written: Value,
  check: ReferenceCheck | undefined,
  { versions }: RuleContext,
): Generator<Problem> {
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
        intents: [remove(store, [...path, 'namespace'])],
      },
    ],
  };
  if (isForeign) {
    const isRefused = isChecked('required', 'referent', 'strictAuthority');
    // Older releases let a certificate authority come from anywhere.
    if (check?.demand === 'authority' && !isChecked('authority')) return;
    const consequence = isRefused ? webhookRefusal(store) : `nothing is read from ${namespace}`;
    yield {
      ...place,
      severity: isRefused || isChecked('authority') ? 'error' : 'warning',
      message: `A SecretStore reads only its own namespace, ${store.namespace}, so ${consequence}. Put the object there, or use a ClusterSecretStore.`,
    };
  } else if (check?.demand === 'strictAuthority' || isChecked('required', 'referent')) {
    yield {
      ...place,
      message: `Here a SecretStore may not name any namespace, not even its own, so ${webhookRefusal(store)}. Remove it.`,
      releases: { eso: check?.demand === 'strictAuthority' ? { since: check.since } : { before: '0.9.20' } },
    };
  }
}
