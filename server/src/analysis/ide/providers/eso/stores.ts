import type { Resource } from '../../../../deployment/model';
import { entriesAt, formatPath } from '../../../../document/access';
import { admitsNamespace } from '../../../../semantic/eso/conditions';
import { CLUSTER_SECRET_STORE, STORE_TYPES } from '../../../../semantic/eso/kinds';
import { storesOf, type StoreUse, storeUsesOf } from '../../../../semantic/eso/stores';
import { mayMeet, shareCluster } from '../../../../semantic/places';
import { listed } from '../../../../semantic/wording';
import { code, type CursorContext, type Provider, type Suggestion } from '../provider';

/** The stores that a resource names. */
export const storeProvider: Provider = {
  hover(cursor) {
    const use = storeUseAt(cursor);
    const stores = cursor.resource && use ? storesOf(cursor.resource, use) : [];
    const [first] = stores;
    if (!use || !first) return undefined;
    const lines = new Set(stores.map((store) => `- ${describe(store)}, in ${code(store.file)}`));
    return { title: `${first.kind} ${code(use.name)}`, paragraphs: [[...lines].slice(0, 5).join('\n')] };
  },

  complete(cursor) {
    const { resource } = cursor;
    const use = storeUseAt(cursor);
    return resource && use ? storesFor(resource, use) : [];
  },
};

function isOnName({ resource, path, on }: CursorContext): boolean {
  return resource?.group === 'external-secrets.io' && on === 'value' && path.at(-1) === 'name';
}

function storeUseAt(cursor: CursorContext): StoreUse | undefined {
  const { resource, path } = cursor;
  if (!resource || !isOnName(cursor)) return undefined;
  const holder = formatPath(path.slice(0, -1));
  return storeUsesOf(resource).find((use) => formatPath(use.path) === holder);
}

function describe({ kind, namespace, value }: Resource): string {
  const providers = entriesAt(value, 'spec', 'provider').map(({ key }) => code(key));
  return `${kind}${namespace ? ` in ${code(namespace)}` : ''}${providers.length > 0 ? ` for ${listed(providers)}` : ''}`;
}

function withinReach(from: Resource, type: string): Resource[] {
  return from.unit.tree.model
    .ofType(type)
    .filter((found) => mayMeet(from, found) && shareCluster(from, found) !== false);
}

/** While no kind is written both are offered, with a reminder for the one that is not the default. */
function storesFor(resource: Resource, { type, isKindOmitted }: StoreUse): Suggestion[] {
  const { namespace } = resource;
  return (type === undefined || isKindOmitted ? STORE_TYPES : [type])
    .flatMap((one) => withinReach(resource, one))
    .filter(
      (store) =>
        store.type !== CLUSTER_SECRET_STORE || !namespace || admitsNamespace(store, namespace, resource) !== false,
    )
    .flatMap((store) => {
      const reminder =
        isKindOmitted && store.type === CLUSTER_SECRET_STORE ? '. It needs `kind: ClusterSecretStore`.' : '';
      return store.name === undefined ? [] : { label: store.name, detail: describe(store) + reminder };
    });
}
