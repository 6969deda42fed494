import type { AppTree, RepositoryModel, Resource } from '../../deployment/model';
import { at, isAbsent, type Match, select } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoizeByContent } from '../../document/content-id';
import { memoize } from '../../util/memoize';
import { isCertain, isRendered } from '../certainty';
import { namedFrom } from '../lookup';
import { placesReachedBy } from '../places';
import { referencesOf } from '../references/references';
import { CLUSTER_SECRET_STORE, EXTERNAL_SECRET_TYPES, inSpec, STORE_TYPES } from './kinds';

/** A place where an ExternalSecret or PushSecret names a store. */
export interface StoreUse {
  /** To the map that has `name` and `kind`. */
  readonly path: Path;
  /** To the name. */
  readonly namePath: Path;
  readonly name: string;
  /** The type of store; `undefined` if it is not known. */
  readonly type: string | undefined;
  readonly isKindOmitted: boolean;
  /** Something is fetched or pushed through it. */
  readonly isInUse: boolean;
}

/** The items that fetch through `secretStoreRef`, for want of a source of their own. */
export function itemsUsingDefaultStore(resource: Resource): Match[] {
  const items = (list: string): Match[] => select(resource.value, inSpec(resource, list, '*'));
  const fetches = ({ value }: Match): boolean => !isAbsent(value, 'extract') || !isAbsent(value, 'find');
  return [...items('data'), ...items('dataFrom').filter(fetches)].filter(
    ({ value }) => value.kind === 'map' && isAbsent(value, 'sourceRef'),
  );
}

/** Whether it fetches through `secretStoreRef` and names no store there. */
export const lacksDefaultStore = memoizeByContent(
  (resource: Resource) =>
    isAbsent(resource.value, ...inSpec(resource, 'secretStoreRef', 'name')) &&
    itemsUsingDefaultStore(resource).length > 0,
);

export const storeUsesOf = memoizeByContent((resource: Resource): StoreUse[] =>
  referencesOf(resource).flatMap(({ path: namePath, target: { name, type } }) => {
    if (!name || !namePath.some((step) => /storeRefs?$/i.test(String(step)))) return [];
    const path = namePath.slice(0, -1);
    return {
      path,
      namePath,
      name,
      type: STORE_TYPES.find((one) => one === type),
      isKindOmitted: isAbsent(resource.value, ...path, 'kind'),
      isInUse: path.at(-1) !== 'secretStoreRef' || itemsUsingDefaultStore(resource).length > 0,
    };
  }),
);

/** Where a use names its store. */
export function nameValueOf({ value }: Resource, { namePath }: StoreUse): Value {
  return at(value, ...namePath) ?? value;
}

/** The stores in the repository that a use may mean. */
export function storesOf(resource: Resource, { name, type }: Pick<StoreUse, 'name' | 'type'>): readonly Resource[] {
  if (type !== undefined) return namedFrom(resource, type, name);
  return STORE_TYPES.flatMap((one) => namedFrom(resource, one, name));
}

export const unseenReleasesIn = memoize(
  ({ charts }: AppTree) => new Set(charts.filter(({ rendered }) => !rendered).map(({ releaseName }) => releaseName)),
);

/** For each ClusterSecretStore, the ExternalSecrets that may mean it. Those with the same candidates are one group. */
export const usersByStore = memoize((model: RepositoryModel) => {
  const uses = EXTERNAL_SECRET_TYPES.flatMap((type) => model.ofType(type))
    .filter(isRendered)
    .flatMap((user) =>
      storeUsesOf(user).flatMap((use) => (use.isInUse && use.type === CLUSTER_SECRET_STORE ? { user, use } : [])),
    );
  const groups = [...groupBy(uses, ({ user, use }) => storesOf(user, use))].flatMap(([stores, group]) => {
    const places = group.flatMap(({ user }) => placesReachedBy(user));
    return stores.map((store) => ({ store, places }));
  });
  return groupBy(groups, ({ store }) => store);
});

export const areSettled = memoize((stores: readonly Resource[]) =>
  stores.every((one) => isRendered(one) && isCertain(one, 'fields')),
);
