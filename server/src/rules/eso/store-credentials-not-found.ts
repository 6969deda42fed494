import { checkOfReference, failureWithoutNamespace } from '../../catalog/eso-references';
import type { Resource } from '../../deployment/model';
import { at, isAbsent, keyOriginAt, textAt } from '../../document/access';
import { isCertain, isRendered } from '../../semantic/certainty';
import { referencesOfStore, type StoreReference } from '../../semantic/eso/credentials';
import { declaredKeysOf } from '../../semantic/eso/keys';
import { CLUSTER_SECRET_STORE, SECRET_STORE, STORE_TYPES } from '../../semantic/eso/kinds';
import { unseenReleasesIn, usersByStore } from '../../semantic/eso/stores';
import { ofType } from '../../semantic/lookup';
import { listedKeys, MAX_CANDIDATES, meantKey } from '../../semantic/many-names';
import { maybeInNamespace } from '../../semantic/narrowing';
import { isSameObject, isSamePlace, type Place, placeOf, shareNamespace } from '../../semantic/places';
import {
  type Declaration,
  declarationsOf,
  isCopiedAround,
  mayBeDeclared,
} from '../../semantic/references/declarations';
import { everyMention, type Mention } from '../../semantic/references/mentions';
import { areAkin, misspeltName } from '../../semantic/references/similar-names';
import { listed } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import { isNamedInScripts } from '../../workspace/scripts';
import { application, coreObject } from '../examples';
import { changeTo, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
import { secretFrom, store } from './support/examples';

const loggingIn = (account: string): string =>
  store('ClusterSecretStore', 'vault', { auth: `kubernetes:\n  role: reader\n  serviceAccountRef: { ${account} }` });

export const storeCredentialsNotFound: Rule = {
  id: 'eso/store-credentials-not-found',
  severity: 'warning',
  types: STORE_TYPES,
  docs: {
    summary:
      'A store logs in with a ServiceAccount or Secret that the repository declares in another namespace, under a similar name, or without the key.',
    why: `The store is admitted, and then cannot log in. A ClusterSecretStore whose reference has no namespace may look beside each
ExternalSecret, which is right only if every such namespace has the object. Credentials are often created by hand, so one that is
merely not in the repository is not reported.`,
    fix: 'Points the reference at the object in the repository.',
    bad: {
      'apps/secrets.yaml': application('secrets'),
      'secrets/account.yaml': coreObject('ServiceAccount', 'reader', { metadata: 'namespace: secrets' }),
      'secrets/vault.yaml': loggingIn('name: reader'),
      'shop/db.yaml': secretFrom('db', { metadata: 'namespace: shop' }),
    },
    good: { 'secrets/vault.yaml': loggingIn('name: reader, namespace: secrets') },
    references: ['https://external-secrets.io/latest/api/clustersecretstore/'],
  },

  *checkResource(store) {
    if (!isRendered(store)) return;
    for (const reference of referencesOfStore(store)) {
      const [name, given] = [textAt(reference.value, 'name'), at(reference.value, 'namespace')];
      const { type } = reference;
      if (!name || !type || type === 'ConfigMap' || name === 'default') continue;
      const sought = { store, reference, type, name };
      if (store.type === SECRET_STORE) yield* missedIn(placeOf(store), sought);
      else if (!given) yield* missedBesideUsers(sought);
      else if (textAt(given)) yield* missedIn({ resource: store, namespace: textAt(given) }, sought);
    }
  },
};

interface Sought {
  readonly store: Resource;
  readonly reference: StoreReference;
  readonly type: string;
  readonly name: string;
}

/** The one object of that name that is deployed beside the store, if nothing copies it. */
function unknownFieldOf({ store, type, name }: Sought): Declaration | undefined {
  const [unexpected, another] = declarationsOf(store.unit, type, name);
  return unexpected && !another && isRendered(unexpected.resource) && !isCopiedAround(unexpected)
    ? unexpected
    : undefined;
}

function* missedIn(place: Place, sought: Sought): Generator<Problem> {
  const { store, reference, type, name } = sought;
  if (mayBeDeclared(place, type, name)) {
    yield* missingKey(place, sought);
    return;
  }
  const unexpected = unknownFieldOf(sought);
  const renamed = unexpected ? undefined : renamedIn(place, sought);
  const [field, meant] = unexpected ? ['namespace', unexpected.namespace] : ['name', renamed?.name];
  const found = unexpected?.resource ?? renamed;
  if (!found || !meant) return;
  // A SecretStore that names the object's namespace is left to eso/store-reference-namespace.
  if (unexpected && meant === textAt(reference.value, 'namespace')) return;
  const canPoint = field === 'name' || store.type === CLUSTER_SECRET_STORE;
  yield {
    at: (at(reference.value, canPoint ? field : 'name') ?? reference.value).origin,
    restsOnAbsence: true,
    ...blamingTheOddOne(
      { asked: name, declared: renamed?.name, declarer: found },
      {
        claim: unexpected
          ? `The ${type} ${name} is declared in the namespace ${meant} and not in ${place.namespace}, so the store cannot log in.`
          : `The repository has no ${type} ${name}, and without one the store cannot log in.`,
        advice: renamed && `Did you mean ${meant}?`,
        related: [{ at: found.origin, message: `The ${type} that is declared` }],
        fixes: canPoint ? changeTo(store, [...reference.path, field], meant) : [],
      },
    ),
  };
}

/** A Secret with no keys is a shell that something else fills. One that an ExternalSecret writes has a rule of its own. */
function* missingKey(place: Place, { store, reference, type, name }: Sought): Generator<Problem> {
  const written = at(reference.value, 'key');
  const key = textAt(written);
  const [only, another] = declarationsOf(store.unit.tree, type, name, place.namespace);
  if (!written || !key || another || only?.resource.type !== 'Secret' || !isSamePlace(place, only)) return;
  const { known, isOpen } = declaredKeysOf(only.resource);
  if (isOpen || known.size === 0 || known.has(key) || !isCertain(only.resource, 'fields')) return;
  const meant = meantKey(key, known);
  yield {
    at: written.origin,
    restsOnAbsence: true,
    ...blamingTheOddOne(
      { asked: key, declared: meant, declarer: only.resource, holder: name },
      {
        claim: `The Secret ${name} has no key ${key}, so the store cannot log in.`,
        advice: `It has ${listedKeys(known)}.`,
        related: [{ at: only.resource.origin, message: 'The Secret' }],
        fixes: changeTo(store, [...reference.path, 'key'], meant),
      },
    ),
  };
}

/** A sibling with a misspelt name or, if no pod runs as it and no other store uses it, a ServiceAccount with a kindred one. */
function renamedIn(place: Place, { store, type, name }: Sought): Resource | undefined {
  const inReach = maybeInNamespace(ofType(store.unit, type), place.namespace);
  const siblings =
    inReach.length > MAX_CANDIDATES
      ? []
      : inReach.filter((one) => one.name !== undefined && isRendered(one) && shareNamespace(place, placeOf(one)));
  const meant = misspeltName(
    name,
    groupBy(siblings, (one) => one.name),
  );
  const found =
    siblings.find((one) => one.name === meant) ??
    siblings.find((one) => type === 'ServiceAccount' && areAkin(name, one.name ?? '') && isIdle(one, place));
  return found && !mayComeFromChart(name, place) && !isNamedInScripts(store.unit.tree.model.snapshot, name)
    ? found
    : undefined;
}

function isIdle(account: Resource, place: Place): boolean {
  return everyMention(
    account.name ?? '',
    place,
    ({ subject }) =>
      'type' in subject && (isSameObject(subject, account) || subject.group === 'rbac.authorization.k8s.io'),
  );
}

/** A chart that we cannot render may name an object after its release, or after a value. Whatever else mentions it expects that too. */
function mayComeFromChart(name: string, place: Place): boolean {
  return unseenReleasesIn(place.resource.unit.tree).has(name) || !everyMention(name, place, isInStore);
}

const isInStore = ({ subject }: Mention): boolean => 'type' in subject && STORE_TYPES.includes(subject.type);

function* missedBesideUsers(sought: Sought): Generator<Problem> {
  const { store, reference, type, name } = sought;
  const unexpected = unknownFieldOf(sought);
  if (
    !unexpected?.namespace ||
    checkOfReference(reference.inProvider)?.demand !== 'optional' ||
    failureWithoutNamespace(reference.inProvider) === 'always' ||
    !isAbsent(reference.value, 'namespace')
  )
    return;
  const lacking = (usersByStore(store.unit.tree.model).get(store) ?? [])
    .flatMap(({ places }) => places)
    .filter((place) => place.namespace !== undefined && !mayBeDeclared(place, type, name));
  const [first] = lacking;
  if (!first) return;
  yield {
    at: keyOriginAt(store.value, ...reference.path),
    message: `With no namespace, the ${type} ${name} is sought beside each ExternalSecret, but it is declared in ${unexpected.namespace} and not in ${listed(lacking.map(({ namespace }) => namespace ?? ''))}. Add the namespace.`,
    related: [
      { at: unexpected.resource.origin, message: `The ${type} that is declared` },
      { at: first.resource.origin, message: `This uses the store from ${first.namespace}` },
    ],
    restsOnAbsence: true,
    fixes: [
      unsafeFix(
        `Log in with the ${type} in ${unexpected.namespace} for every namespace`,
        set(store, [...reference.path, 'namespace'], unexpected.namespace),
      ),
    ],
  };
}
