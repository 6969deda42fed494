import { isApp, type RenderUnit, type RepositoryModel, type Resource } from '../../deployment/model';
import { sameValue } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { compareRepositories, compareUnits, identityOf, paired, resourceFields, type UnitChange } from './compare';
import { cascades } from './deletion';
import { withHandovers } from './handover';
import { speaksForItself } from './identity';

/** The comparison of two revisions in the terms of a cluster, which knows nothing of files. */
export function deployedChanges(base: RepositoryModel, now: RepositoryModel): UnitChange[] {
  const changes = compareRepositories(base, now).flatMap((change) => {
    const [before, after] = [change.before, change.after].map((unit) => (unit && isReal(unit) ? unit : undefined));
    if (before === change.before && after === change.after && !startsAfresh(change)) return change;
    return [
      ...(before ? [compareUnits({ before, after: undefined })] : []),
      ...(after ? [compareUnits({ before: undefined, after })] : []),
    ];
  });
  const own = changes.map((change) => ({
    ...change,
    resources: withHandovers(change).resources.filter(({ before, after }) =>
      speaksForItself((after ?? before) as Resource),
    ),
  }));
  return withMovesFollowed(own, base, now);
}

const isReal = (unit: RenderUnit): boolean => !unit.isPartial && !unit.tree.isPreview;

/** On another cluster, or under a new name if the old Application takes all along, an app shares no object with the old. */
function startsAfresh({ before, after }: UnitChange): boolean {
  if (!before || !after || !isApp(before) || !isApp(after)) return false;
  const differ = (a: string | undefined, b: string | undefined): boolean =>
    a !== undefined && b !== undefined && a !== b;
  return differ(before.cluster, after.cluster) || (differ(before.name, after.name) && cascades(before.resource));
}

/** Files that no app deploys are grouped by where they lie, so a moved file would look like a removal and an addition. */
function withMovesFollowed(changes: readonly UnitChange[], base: RepositoryModel, now: RepositoryModel): UnitChange[] {
  const loose = changes
    .filter(({ before, after }) => !isApp((after ?? before) as RenderUnit))
    .flatMap(({ resources }) => resources)
    .filter(({ before, after }) => !before || !after);
  const keyOf = (resource: Resource): string => `${identityOf(resource)} ${resource.unit.tree.profile}`;
  const [olds, news] = [loose.flatMap(({ before }) => before ?? []), loose.flatMap(({ after }) => after ?? [])];
  const fates = new Map<Resource | undefined, UnitChange['resources']>();
  const [deployedThen, deployedNow] = [base, now].map(deployedByFile);
  for (const { before, after } of paired(olds, news, [keyOf])) {
    const fields = before && after ? resourceFields(before, after) : [];
    if (before && after) fates.set(before, []).set(after, fields.length > 0 ? [{ before, after, fields }] : []);
    // An app has started or stopped deploying it, and speaks for it.
    else if (before ? deployedNow?.(before) : after && deployedThen?.(after)) fates.set(before ?? after, []);
  }
  return changes.map((change) => ({
    ...change,
    resources: change.resources.flatMap((pair) => fates.get(pair.after ?? pair.before) ?? pair),
  }));
}

function deployedByFile(model: RepositoryModel): (resource: Resource) => boolean {
  const byType = new Map<string, Map<string, Resource[]>>();
  return ({ type, file, name, value }) => {
    const byFile = byType.get(type) ?? groupBy(model.ofType(type), (one) => one.file);
    byType.set(type, byFile);
    const isIt = (one: Resource): boolean =>
      !one.isPartial && (!!one.owner || sameValue(one.value, value) || one.name === name);
    return byFile.get(file)?.some(isIt) ?? false;
  };
}
