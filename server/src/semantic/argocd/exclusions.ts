import { SHIPPED_EXCLUSIONS } from '../../catalog/argocd-config';
import type { AppTree, RepositoryModel, Resource } from '../../deployment/model';
import { configsOf } from '../../deployment/sync/config-maps';
import { embeddedSetting } from '../../deployment/sync/ignore-rules';
import { isCompared } from '../../deployment/sync/order';
import { at, entryAt, isClosed, itemsAt, textsAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isFullyKnown } from '../../document/value';
import { matchesGlob } from '../../util/glob';
import { memoize } from '../../util/memoize';

export const EXCLUSIONS = 'resource.exclusions';

interface Exclusion {
  readonly groups: readonly string[];
  readonly kinds: readonly string[];
  /** Absent for one that Argo CD ships. */
  readonly at?: Origin;
}

/** What has Argo CD drop a resource before it compares or syncs anything. */
export function exclusionOf({ owner, group, kind }: Resource): Exclusion | undefined {
  const covers = ({ groups, kinds }: Exclusion): boolean =>
    (kinds.length === 0 || kinds.includes('*') || kinds.includes(kind)) &&
    (groups.length === 0 || groups.some((pattern) => matchesGlob(pattern, group)));
  return owner && exclusionsOf(owner.tree).find(covers);
}

/** Whether Argo CD keeps it in sync: it is no hook, and the repository does not exclude its kind. */
export const isKeptInSync = (resource: Resource): boolean => isCompared(resource) && !exclusionOf(resource)?.at;

/** Where Argo CD's own list covers all of some resources: the versions that had no such list, and so apply them. */
export function versionsThatApply(resources: readonly Resource[]): { argocd: { before: string } } | undefined {
  return resources.every(exclusionOf) ? { argocd: { before: '3.0' } } : undefined;
}

const exclusionsOf = memoize(({ argoSettings: { cm }, model }: AppTree): readonly Exclusion[] => {
  const written = entryAt(cm, EXCLUSIONS);
  if (written) {
    return itemsAt(embeddedSetting(written.value))
      .filter((item) => item.kind === 'map' && isFullyKnown(item) && isForEveryCluster(textsAt(item, 'clusters')))
      .filter((item) => ['apiGroups', 'kinds'].every((key) => textsAt(item, key).length > 0 || !at(item, key)))
      .map((item) => ({ groups: textsAt(item, 'apiGroups'), kinds: textsAt(item, 'kinds'), at: written.keyOrigin }));
  }
  return hasOwnConfigMap(model) ? [] : SHIPPED_EXCLUSIONS;
});

/** The list is in the shipped ConfigMap, not in the program, so a whole argocd-cm of one's own, or an operator's, may lack it. */
const hasOwnConfigMap = memoize(
  (model: RepositoryModel): boolean =>
    model.ofType('argoproj.io/ArgoCD').length > 0 ||
    model.units
      .flatMap(configsOf)
      .some(({ table, isInValues, subject }) => table === 'cm' && !isInValues && isClosed(subject.value, 'data')),
);

const isForEveryCluster = (clusters: readonly string[]): boolean => clusters.length === 0 || clusters.includes('*');
