import { APPLICATION } from '../../deployment/kinds';
import type { RenderUnit, Resource } from '../../deployment/model';
import { hasSyncOption } from '../../deployment/sync/options';
import { timingOf } from '../../deployment/sync/order';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { identityOf, type Pair, resourceFields, type UnitChange } from './compare';

/** Whether an Application keeps its name but goes to a set, from one, or from one to another. */
export function changesHands({ before, after }: Pair<Resource>): boolean {
  if (!before || !after || before.name === undefined || identityOf(before) !== identityOf(after)) return false;
  const [from, to] = [before.generatedBy, after.generatedBy];
  return from && to ? from.name !== undefined && to.name !== undefined && from.name !== to.name : from !== to;
}

/** A sync prunes before it applies, unless told otherwise. What a set has adopted by then is no longer its to prune. */
export function mayBeAdoptedFirst(old: Resource, now: Resource | undefined): boolean {
  const set = now?.generatedBy;
  if (old.generatedBy || !set) return false;
  const isLast = [old, set].some((one) => hasSyncOption(one, 'PruneLast=true') !== false);
  return isLast || !((timingOf(set)?.wave ?? NaN) >= (timingOf(old)?.wave ?? NaN));
}

const applicationsOf = ({ resources }: RenderUnit): Map<string, Resource[]> =>
  groupBy(
    resources.flatMap((one) => (one.type === APPLICATION ? one : one.generated)),
    identityOf,
  );

/** The change with the Applications that change hands, although their manifests may be as they were. */
export const withHandovers = memoize((change: UnitChange): UnitChange => {
  if (!change.before || !change.after) return change;
  const [olds, news] = [applicationsOf(change.before), applicationsOf(change.after)];
  const listed = new Set(change.resources.map(({ before }) => before));
  const handovers = [...olds].flatMap(([identity, [before, oldRival]]) => {
    const [after, rival] = news.get(identity) ?? [];
    if (!before || !after || oldRival || rival || listed.has(before) || !changesHands({ before, after })) return [];
    return { before, after, fields: resourceFields(before, after) };
  });
  return { ...change, resources: [...change.resources, ...handovers] };
});
