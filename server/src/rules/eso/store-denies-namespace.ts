import type { Resource } from '../../deployment/model';
import { keyOriginAt } from '../../document/access';
import { admitsNamespace, conditionsOf } from '../../semantic/eso/conditions';
import { CLUSTER_SECRET_STORE, EXTERNAL_SECRET_TYPES, PUSH_SECRET_TYPES } from '../../semantic/eso/kinds';
import { areSettled, nameValueOf, storesOf, storeUsesOf } from '../../semantic/eso/stores';
import { isSameObject, placesReachedBy, shareCluster } from '../../semantic/places';
import { application } from '../examples';
import { append, type Fix, judgementFix } from '../fix';
import type { Rule } from '../rule';
import { secretFrom, store } from './support/examples';

const serving = (namespaces: string): string =>
  store('ClusterSecretStore', 'vault', { spec: `conditions:\n  - namespaces: [${namespaces}]` });

export const storeDeniesNamespace: Rule = {
  id: 'eso/store-denies-namespace',
  severity: 'error',
  types: [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES],
  docs: {
    summary: "A ClusterSecretStore's `conditions` leave out a namespace that uses it.",
    symptoms: ['denied by spec.condition'],
    why: `The manifest is admitted, and then fails with "denied by spec.condition". Any one match among the names, patterns and selectors
is enough. A selector is judged only against a Namespace that the same tree declares, and gives a warning, since something else may
label the namespace.`,
    fix: "Adds the namespace to the store's conditions, which lets everything in it read from the store. Never in bulk.",
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/vault.yaml': serving('billing'),
      'shop/db.yaml': secretFrom('db'),
    },
    good: { 'shop/vault.yaml': serving('billing, shop') },
    references: ['https://external-secrets.io/latest/api/clustersecretstore/'],
  },

  *checkResource(resource) {
    for (const use of storeUsesOf(resource).filter(({ type, isInUse }) => type === CLUSTER_SECRET_STORE && isInUse)) {
      const stores = storesOf(resource, use);
      const [first] = stores;
      if (!first || !areSettled(stores)) continue;
      for (const { namespace } of placesReachedBy(resource)) {
        if (!namespace || stores.some((one) => admitsNamespace(one, namespace, resource) !== false)) continue;
        const hasSelector = stores.some((one) => conditionsOf(one).selectors.length > 0);
        yield {
          at: nameValueOf(resource, use).origin,
          severity: !hasSelector && shareCluster(resource, first) ? 'error' : 'warning',
          message: `The conditions of ClusterSecretStore ${use.name} leave out the namespace ${namespace}, so this fails with "denied by spec.condition". Add it to them${hasSelector ? ', or label the namespace' : ''}.`,
          related: stores.map(({ value }) => ({
            at: keyOriginAt(value, 'spec', 'conditions'),
            message: 'The conditions',
          })),
          cause: `${use.name} ${namespace}`,
          restsOnAbsence: true,
          fixes: stores.every((one) => isSameObject(one, first)) ? [admit(first, namespace)] : [],
        };
      }
    }
  },
};

function admit(store: Resource, namespace: string): Fix {
  const list = conditionsOf(store).firstListOfNames;
  return judgementFix(
    `Let the namespace ${namespace} use ${store.name}`,
    list ? append(store, list, namespace) : append(store, ['spec', 'conditions'], { namespaces: [namespace] }),
  );
}
