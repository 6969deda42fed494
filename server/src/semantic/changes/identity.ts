import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import {
  type RepositoryModel,
  isApp,
  lineageOf,
  type Resource,
  type AppTree,
  type RenderUnit,
} from '../../deployment/model';
import { onCluster } from '../narrowing';
import { identityOf } from './compare';
import { counterpartsOf } from './counterparts';

export const byIdentity = memoize(({ resources }: RenderUnit | AppTree) => groupBy(resources, identityOf));

const membersOf = memoize(({ resources }: AppTree) => new Set(resources));

/** False for an entry point's copy of something that one of its apps deploys, and so speaks for. */
export function speaksForItself(resource: Resource): boolean {
  return isApp(resource.unit) || membersOf(resource.unit.tree).has(resource);
}

/** The manifest that this object had at the base revision, if that is certain. */
export function earlierResource(resource: Resource, base: RepositoryModel | undefined): Resource | undefined {
  if (!base || resource.maybe || resource.name === undefined || !speaksForItself(resource)) return undefined;
  const { unit } = resource;
  const oldUnit = counterpartsOf(base, unit.tree.model).earlier.get(unit);
  // Loose files in one folder may be alternatives, each for a cluster of its own.
  const isRival = (other: Resource): boolean => resource.tool !== undefined || other.file === resource.file;
  const manifestsIn = (holder: RenderUnit): Resource[] =>
    byIdentity(holder).get(identityOf(resource))?.filter(isRival) ?? [];
  const inSameUnit = oldUnit ? manifestsIn(oldUnit) : [];
  const [old, other] = inSameUnit.length > 0 ? inSameUnit : leftBehindBy(resource, base);
  return old && !other && !old.maybe && manifestsIn(unit).length === 1 ? old : undefined;
}

/** The same object in apps of the same tree and cluster that no longer deploy it. */
function leftBehindBy(resource: Resource, base: RepositoryModel): Resource[] {
  const { owner, unit, namespace } = resource;
  const { earlier, later } = counterpartsOf(base, unit.tree.model);
  const [relative] = lineageOf(unit).flatMap((one) => earlier.get(one) ?? []);
  if (!relative || owner?.cluster === undefined || namespace === undefined) return [];
  return onCluster(byIdentity(relative.tree).get(identityOf(resource)) ?? [], owner.cluster).filter((old) => {
    const successor = later.get(old.unit);
    return !(successor && byIdentity(successor).has(identityOf(resource)));
  });
}
