import type { Resource } from '../../deployment/model';
import { isAbsent, keyOriginAt } from '../../document/access';
import { isCertain, isRendered } from '../../semantic/certainty';
import {
  CLUSTER_SECRET_STORE,
  EXTERNAL_SECRET_TYPES,
  inSpec,
  PUSH_SECRET_TYPES,
  SECRET_STORE,
  specAt,
} from '../../semantic/eso/kinds';
import {
  itemsUsingDefaultStore,
  lacksDefaultStore,
  nameValueOf,
  storesOf,
  type StoreUse,
  storeUsesOf,
} from '../../semantic/eso/stores';
import { byName, hasUnnamed, namedFrom } from '../../semantic/lookup';
import { misspeltName } from '../../semantic/references/similar-names';
import { changeTo, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { blamingTheOddOne, unlessPlainTypo } from '../support/misspellings';
import { secretFrom, store } from './support/examples';

export const storeNotFound: Rule = {
  id: 'eso/store-not-found',
  severity: 'error',
  types: [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES],
  docs: {
    summary:
      'No store is named, or the one that is named differs from a store in the repository by its kind, namespace or spelling.',
    symptoms: ['could not get SecretStore … not found', 'could not get ClusterSecretStore … not found'],
    why: `Without \`kind\` the name means a SecretStore in the same namespace, and there is no fallback to a ClusterSecretStore. The
manifest is admitted, and then never syncs. A store that is merely not in the repository may be defined elsewhere, so it is
reported only when such a near miss exists.`,
    fix: 'Changes the kind or the name to that of the store in the repository.',
    bad: {
      'shop/vault.yaml': store('ClusterSecretStore', 'vault'),
      'shop/db.yaml': secretFrom('db', { store: 'secretStoreRef: { name: vault }' }),
    },
    good: { 'shop/db.yaml': secretFrom('db') },
    references: ['https://external-secrets.io/latest/api/externalsecret/'],
  },

  *checkResource(resource) {
    const [storeless] = lacksDefaultStore(resource) ? itemsUsingDefaultStore(resource) : [];
    if (storeless && EXTERNAL_SECRET_TYPES.includes(resource.type) && isCertain(resource, 'fields')) {
      const path = isAbsent(specAt(resource), 'secretStoreRef') ? storeless.path : inSpec(resource, 'secretStoreRef');
      yield {
        at: keyOriginAt(resource.value, ...path),
        message: 'No store is named to fetch from, so this never syncs. Give secretStoreRef a name and a kind.',
        restsOnAbsence: true,
      };
    }
    for (const use of storeUsesOf(resource)) {
      if (
        !use.isInUse ||
        use.type === undefined ||
        storesOf(resource, use).length > 0 ||
        hasUnnamed(resource, use.type)
      )
        continue;
      const miss = otherKind(resource, use) ?? otherNamespace(resource, use) ?? otherName(resource, use, use.type);
      if (miss) yield { at: nameValueOf(resource, use).origin, severity: 'warning', restsOnAbsence: true, ...miss };
    }
  },
};

type Miss = Omit<Problem, 'at'> | undefined;

function otherKind(resource: Resource, { name, type, path, isKindOmitted }: StoreUse): Miss {
  const other = type === SECRET_STORE ? CLUSTER_SECRET_STORE : SECRET_STORE;
  const found = storesOf(resource, { name, type: other }).find(isRendered);
  // One in a loose file may be for another cluster, where this one has a cluster-wide store that is made by hand.
  if (!found || (other === SECRET_STORE && resource.tool && !found.tool)) return undefined;
  const sought = type === SECRET_STORE ? 'a SecretStore in its own namespace' : 'a ClusterSecretStore';
  return {
    message: `${isKindOmitted ? 'With no kind, this' : 'This'} looks for ${sought}, but ${name} is a ${found.kind}, so it never syncs. Set kind to ${found.kind}.`,
    related: [{ at: found.origin, message: `The ${found.kind} ${name}` }],
    fixes: [unsafeFix(`Use the ${found.kind}`, set(resource, [...path, 'kind'], found.kind))],
  };
}

/** Each namespace often gets a store of one name from elsewhere, so only one that is rendered with it is evidence. */
function otherNamespace(resource: Resource, { name, type }: StoreUse): Miss {
  const found = type === SECRET_STORE ? byName(resource.unit, type).get(name)?.find(isRendered) : undefined;
  if (!found) return undefined;
  return {
    message: `The SecretStore ${name} is in the namespace ${found.namespace} and serves no other, so this never syncs in ${resource.namespace}. Add one here, or use a ClusterSecretStore.`,
    related: [{ at: found.origin, message: `The SecretStore ${name}` }],
  };
}

function otherName(resource: Resource, { name, path }: StoreUse, type: string): Miss {
  const stores = byName(resource.unit.tree.model, type);
  const meant = stores.has(name) ? undefined : misspeltName(name, stores);
  const found = meant === undefined ? undefined : namedFrom(resource, type, meant).find(isRendered);
  if (!found || meant === undefined) return undefined;
  return blamingTheOddOne(
    { asked: name, declared: meant, declarer: found },
    {
      claim: `The repository has no ${found.kind} ${name}, and without one this never syncs.`,
      advice: `Did you mean ${meant}?`,
      related: [{ at: found.origin, message: `The ${found.kind} ${meant}` }],
      fixes: unlessPlainTypo(name, meant, changeTo(resource, [...path, 'name'], meant)),
    },
  );
}
