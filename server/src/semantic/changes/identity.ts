import {
  type AppTree,
  isApp,
  lineageOf,
  type RenderUnit,
  type RepositoryModel,
  type Resource,
} from '../../deployment/model';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { onCluster } from '../narrowing';
import { changeOf, identityOf, type Pair, type UnitChange } from './compare';
import { counterpartsOf } from './counterparts';

export const byIdentity = memoize(({ resources }: RenderUnit | AppTree) => groupBy(resources, identityOf));

const membersOf = memoize(({ resources }: AppTree) => new Set(resources));

/** False for an entry point's copy of something that one of its apps deploys, and so speaks for. */
export function speaksForItself(resource: Resource): boolean {
  return isApp(resource.unit) || membersOf(resource.unit.tree).has(resource);
}

const byResult = memoize(({ resources }: UnitChange) => new Map(resources.map((pair) => [pair.after, pair])));

/** The manifest that this object had at the base revision, if that is certain and differs or stood in another app. */
export function earlierResource(resource: Resource, base: RepositoryModel | undefined): Resource | undefined {
  if (!base || resource.maybe || resource.name === undefined) return undefined;
  const change = changeOf(resource.unit, base);
  const pair = change && byResult(change).get(resource);
  if ((change && !pair) || !speaksForItself(resource)) return undefined;
  // Loose files in one folder may be alternatives, each for a cluster of its own.
  const isRival = (other: Resource): boolean => resource.tool !== undefined || other.file === resource.file;
  const isOnly = (one: Resource): boolean => byIdentity(one.unit).get(identityOf(one))?.filter(isRival).length === 1;
  const before =
    pair?.before && identityOf(pair.before) === identityOf(resource) && isRival(pair.before) ? pair.before : undefined;
  const [old, other] = before ? [before] : leftBehindBy(resource, base);
  return old && !other && !old.maybe && isOnly(resource) && isOnly(old) ? old : undefined;
}

/** False if one side is missing, or only took the other's place. A name or namespace that is not known may be any. */
export function keepsIdentity({ before, after }: Pair<Resource>): boolean {
  const mayEqual = (a: string | undefined, b: string | undefined): boolean =>
    a === b || a === undefined || b === undefined;
  if (!before || !after || before.type !== after.type) return false;
  return mayEqual(before.name, after.name) && mayEqual(before.namespace, after.namespace);
}

/** The same object in apps of the same tree and cluster that no longer deploy it. */
export function leftBehindBy(resource: Resource, base: RepositoryModel): Resource[] {
  const { owner, unit, namespace } = resource;
  const { earlier, later } = counterpartsOf(base, unit.tree.model);
  const [relative] = lineageOf(unit).flatMap((one) => earlier.get(one) ?? []);
  if (!relative || owner?.cluster === undefined || namespace === undefined) return [];
  return onCluster(byIdentity(relative.tree).get(identityOf(resource)) ?? [], owner.cluster).filter((old) => {
    const successor = later.get(old.unit);
    return !(successor && byIdentity(successor).has(identityOf(resource)));
  });
}
