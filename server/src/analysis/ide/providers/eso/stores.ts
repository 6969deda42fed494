import type { Resource } from '../../../../deployment/model';
import { at, entriesAt, formatPath, textAt } from '../../../../document/access';
import type { Location } from '../../../../document/origin';
import type { Value } from '../../../../document/value';
import { nameOrigin } from '../../../../semantic/argocd/identities';
import { admitsNamespace } from '../../../../semantic/eso/conditions';
import { referencesOfStore } from '../../../../semantic/eso/credentials';
import { CLUSTER_SECRET_STORE, GENERATOR_GROUP, STORE_TYPES } from '../../../../semantic/eso/kinds';
import { generatorsNamed, storesOf, type StoreUse, storeUsesOf } from '../../../../semantic/eso/stores';
import { mayMeet, shareCluster } from '../../../../semantic/places';
import { declarationsOf } from '../../../../semantic/references/declarations';
import { listed } from '../../../../semantic/wording';
import { code, type CursorContext, type Provider, type Suggestion } from '../provider';

/** The stores and generators that a resource names, and the ServiceAccounts that a store logs in with. */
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
    if (resource && use) return storesFor(resource, use);
    const kind = textAt(generatorReferenceAt(cursor), 'kind');
    const generators = resource && kind ? withinReach(resource, `${GENERATOR_GROUP}/${kind}`) : [];
    return generators.flatMap(({ name, file }) =>
      name === undefined ? [] : { label: name, detail: `In ${code(file)}` },
    );
  },

  definition(cursor) {
    const { resource } = cursor;
    if (resource?.group !== 'external-secrets.io') return [];
    const [use, generator] = [storeUseAt(cursor), generatorReferenceAt(cursor)];
    if (use) return storesOf(resource, use).map(nameOrigin);
    return generator ? generatorsNamed(resource, generator).map(nameOrigin) : accountsAt(cursor, resource);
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

function generatorReferenceAt(cursor: CursorContext): Value | undefined {
  return isOnName(cursor) && cursor.path.at(-2) === 'generatorRef'
    ? at(cursor.root, ...cursor.path.slice(0, -1))
    : undefined;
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

function accountsAt(cursor: CursorContext, store: Resource): Location[] {
  if (!STORE_TYPES.includes(store.type) || !isOnName(cursor)) return [];
  const holder = formatPath(cursor.path.slice(0, -1));
  const reference = referencesOfStore(store).find(({ path }) => formatPath(path) === holder);
  const name = textAt(cursor.value);
  if (reference?.type !== 'ServiceAccount' || name === undefined) return [];
  const namespace = store.namespace || textAt(reference.value, 'namespace');
  return declarationsOf(store.unit.tree.model, reference.type, name, namespace).map(({ resource }) =>
    nameOrigin(resource),
  );
}
