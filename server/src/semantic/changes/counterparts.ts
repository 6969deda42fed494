import { type App, isApp, type RenderUnit, type RepositoryModel } from '../../deployment/model';
import { isOfThisRepository } from '../../deployment/sources/location';
import { EntryUnit } from '../../deployment/units';
import { rawTextAt } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { folderOf, withoutRoot } from '../../workspace/paths';

/** Which unit of the base revision each of today's continues. A unit that could be several is none. */
export interface Counterparts {
  readonly earlier: ReadonlyMap<RenderUnit, RenderUnit>;
  readonly later: ReadonlyMap<RenderUnit, RenderUnit>;
  /** For an app of the base revision: the new one that deploys the same under another name. */
  readonly renamedTo: ReadonlyMap<RenderUnit, App>;
}

const pairings = memoize((base: RepositoryModel) => memoize((now: RepositoryModel) => pair(base, now)));

export function counterpartsOf(base: RepositoryModel, now: RepositoryModel): Counterparts {
  return pairings(base)(now);
}

/** The same unit at the base revision, perhaps under another name. */
export function earlierUnit(unit: RenderUnit, base: RepositoryModel | undefined): RenderUnit | undefined {
  return base && counterpartsOf(base, unit.tree.model).earlier.get(unit);
}

export const sourcesOf = ({ sources }: App): string[] =>
  sources.map((source) =>
    source.folder !== undefined && isOfThisRepository(source)
      ? withoutRoot(source.folder)
      : ['repoURL', 'chart', 'path'].map((key) => rawTextAt(source.value, key)).join(),
  );

/** Where a unit stands in its tree. Two may share one. */
export const addressOf = memoize((unit: RenderUnit): string => {
  if (isApp(unit)) return [parentOf(unit), unit.name ?? sourcesOf(unit), unit.cluster].join('\n');
  const entry = unit instanceof EntryUnit ? unit.entryPoint : undefined;
  return entry?.kind === 'files' ? `files in ${folderOf(entry.files[0] ?? '')}` : JSON.stringify(entry);
});

const parentOf = ({ parent }: RenderUnit): string => (parent ? addressOf(parent) : '');
const deployedBy = (app: App): unknown[] => [app.cluster, app.namespace, app.tree.profile, sourcesOf(app)];

/** Surest first. Environments often repeat an app's name, so a name alone is never enough. */
const LIKENESSES: readonly ((unit: RenderUnit) => unknown)[] = [
  (unit) => [addressOf(unit), isApp(unit) && [withoutRoot(unit.resource.file), unit.namespace, sourcesOf(unit)]],
  (unit) => isApp(unit) && unit.name !== undefined && [addressOf(unit), withoutRoot(unit.resource.file)],
  (unit) => isApp(unit) && unit.name !== undefined && unit.parent?.role === 'app' && addressOf(unit),
  (unit) => isApp(unit) && unit.name !== undefined && [unit.name, deployedBy(unit)],
];

const likenessUnderNewName = (unit: RenderUnit): unknown =>
  isApp(unit) && unit.name !== undefined && [parentOf(unit), deployedBy(unit)];

function pair(base: RepositoryModel, now: RepositoryModel): Counterparts {
  const [earlier, later, renamedTo] = [
    new Map<RenderUnit, RenderUnit>(),
    new Map<RenderUnit, RenderUnit>(),
    new Map<RenderUnit, App>(),
  ];
  const unpaired = ({ units }: RepositoryModel, paired: ReadonlyMap<RenderUnit, RenderUnit>): RenderUnit[] =>
    units.filter((unit) => !paired.has(unit) && !unit.isPartial);
  for (const likenessOf of [...LIKENESSES, likenessUnderNewName]) {
    const byLikeness = (units: RenderUnit[]): Map<string, RenderUnit[]> =>
      groupBy(units.filter(likenessOf), (unit) => JSON.stringify([likenessOf(unit), unit.tree.isPreview]));
    const olds = byLikeness(unpaired(base, later));
    for (const [likeness, [unit, rival]] of byLikeness(unpaired(now, earlier))) {
      const [old, oldRival] = olds.get(likeness) ?? [];
      if (!unit || !old || rival || oldRival) continue;
      earlier.set(unit, old);
      later.set(old, unit);
      if (isApp(unit) && isApp(old) && unit.name !== old.name) renamedTo.set(old, unit);
    }
  }
  return { earlier, later, renamedTo };
}
