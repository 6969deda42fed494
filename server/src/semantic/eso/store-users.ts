import type { AppTree, RepositoryModel, Resource } from '../../deployment/model';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { isCertain, isRendered } from '../certainty';
import { placesReachedBy } from '../places';
import { CLUSTER_SECRET_STORE, EXTERNAL_SECRET_TYPES } from './kinds';
import { storesOf, storeUsesOf } from './stores';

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
