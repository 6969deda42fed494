import { textThroughArchives } from '../../deployment/helm/archive';
import {
  type ChartUse,
  isApp,
  type RenderUnit,
  type RepositoryModel,
  type Resource,
  type Subject,
} from '../../deployment/model';
import { at, textAt } from '../../document/access';
import { setIn } from '../../document/update';
import { type Mapping, scalar } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { withoutRoot } from '../../workspace/paths';
import { addressOf, counterpartsOf, earlierUnit, sourcesOf } from './counterparts';
import { withDefaultFinalizer } from './deletion';
import { type FieldChange, fieldChanges } from './fields';

/** The same thing in two revisions. One side is missing if it was added or removed. */
export interface Pair<T> {
  readonly before: T | undefined;
  readonly after: T | undefined;
}

export interface SubjectChange<T extends Subject = Subject> extends Pair<T> {
  /** Empty unless it has both sides. */
  readonly fields: readonly FieldChange[];
}

export interface UnitChange extends Pair<RenderUnit> {
  /** Those that differ, generated Applications included. */
  readonly resources: readonly SubjectChange<Resource>[];
  /** The values of charts that are not rendered: all that is known of what they deploy. */
  readonly charts: readonly SubjectChange<ChartUse>[];
}

/** Every app and other unit of two rendered repositories, with the resources and fields in which it differs. */
export function compareRepositories(before: RepositoryModel, after: RepositoryModel): UnitChange[] {
  const { earlier } = counterpartsOf(before, after);
  const keys = [(unit: RenderUnit): unknown => earlier.get(unit) ?? unit, addressOf, sourcesKeyOf, nameKeyOf];
  return paired(before.units, after.units, keys).map((pair) =>
    pair.before && pair.after ? comparisons(pair.before)(pair.after) : compareUnits(pair),
  );
}

/** How one unit differs from the base revision, if it is certain which unit it continues. */
export function changeOf(unit: RenderUnit, base: RepositoryModel | undefined): UnitChange | undefined {
  const before = earlierUnit(unit, base);
  return before && comparisons(before)(unit);
}

const comparisons = memoize((before: RenderUnit) => memoize((after: RenderUnit) => compareUnits({ before, after })));

export function compareUnits(pair: Pair<RenderUnit>): UnitChange {
  const unrendered = ({ charts }: RenderUnit): ChartUse[] => charts.filter(({ rendered }) => !rendered);
  return {
    ...pair,
    resources: changesAmong(pair, resourcesOf, RESOURCE_KEYS, resourceFields),
    charts: changesAmong(pair, unrendered, [({ name }) => name], (a, b) => fieldChanges(a.value, b.value)),
  };
}

export const typeAndFileOf = ({ type, file }: Resource): string => `${type} ${withoutRoot(file)}`;

/** After the same object come those that only took its place, under another name or kind. */
const RESOURCE_KEYS: readonly ((resource: Resource) => string)[] = [
  (resource) => `${identityOf(resource)} ${withoutRoot(resource.file)}`,
  identityOf,
  typeAndFileOf,
  ({ file, template }) => template ?? file,
];

/** A large CRD's schemas are parsed only if their file has changed. */
export function comparedValues(before: Resource, after: Resource): [Mapping, Mapping] {
  if (!before.generatedBy !== !after.generatedBy) return [withDefaultFinalizer(before), withDefaultFinalizer(after)];
  if (!before.inFull && !after.inFull) return [before.value, after.value];
  const [old, now] = [before, after].map(({ unit, file }) => textThroughArchives(unit.tree.model.snapshot, file));
  const isSame = old !== undefined && old === now && before.inFull && after.inFull;
  return isSame ? [before.value, after.value] : [fullValueOf(before), fullValueOf(after)];
}

export const fullValueOf = memoize(({ value, inFull }: Resource): Mapping =>
  inFull ? setIn(value, ['spec', 'versions'], at(inFull(), 'spec', 'versions')) : value,
);

const NAMESPACE = ['metadata', 'namespace'];

export function resourceFields(before: Resource, after: Resource): FieldChange[] {
  const [old, now] = comparedValues(before, after);
  const isMoved = !!before.namespace && !!after.namespace && before.namespace !== after.namespace;
  if (!isMoved) return fieldChanges(old, now);
  // A new destination moves an object whose manifest is as it was.
  const placed = (value: Mapping, { namespace = '' }: Resource): Mapping =>
    textAt(value, ...NAMESPACE) ? value : setIn(value, NAMESPACE, scalar(namespace));
  return fieldChanges(placed(old, before), placed(now, after));
}

/** What makes two manifests the same object in one cluster. */
export function identityOf({ type, namespace, name }: Resource): string {
  return `${type} ${namespace} ${name}`;
}

/** For an app whose name is known on one side only. */
function sourcesKeyOf(unit: RenderUnit): unknown {
  return isApp(unit) ? `${unit.resource.file} ${unit.tree.profile} ${sourcesOf(unit).join()}` : unit;
}

/** For an app whose Application and files both moved. */
function nameKeyOf(unit: RenderUnit): unknown {
  return isApp(unit) && unit.name !== undefined && !unit.isPartial && !unit.tree.isPreview
    ? `${unit.name} ${unit.cluster} ${unit.tree.profile}`
    : unit;
}

export function resourcesOf({ resources }: RenderUnit): Resource[] {
  return resources.flatMap((resource) => [resource, ...resource.generated]);
}

function changesAmong<T extends Subject>(
  units: Pair<RenderUnit>,
  membersOf: (unit: RenderUnit) => readonly T[],
  keys: readonly ((member: T) => unknown)[],
  fieldsOf: (before: T, after: T) => FieldChange[],
): SubjectChange<T>[] {
  const [olds = [], news = []] = [units.before, units.after].map((unit) => unit && membersOf(unit));
  const isAsItWas = (old: T, now: T | undefined): boolean =>
    old.value === now?.value && fieldsOf(old, now).length === 0;
  if (olds.length === news.length && olds.every((old, index) => isAsItWas(old, news[index]))) return [];
  return paired(olds, news, keys).flatMap(({ before, after }) => {
    const fields = before && after ? fieldsOf(before, after) : [];
    return before && after && fields.length === 0 ? [] : { before, after, fields };
  });
}

/** Pairs by each key in turn, in order where both sides have as many with one key. */
export function paired<T>(
  olds: readonly T[],
  news: readonly T[],
  [keyOf, ...laterKeys]: readonly ((item: T) => unknown)[],
): Pair<T>[] {
  if (!keyOf)
    return [
      ...olds.map((before) => ({ before, after: undefined })),
      ...news.map((after) => ({ before: undefined, after })),
    ];
  const oldsByKey = groupBy(olds, keyOf);
  const pairs = [...groupBy(news, keyOf)].flatMap(([key, group]) => {
    const others = oldsByKey.get(key);
    return others?.length === group.length ? group.map((after, index) => ({ before: others[index], after })) : [];
  });
  const taken = new Set(pairs.flatMap(({ before, after }) => [before, after]));
  const left = (items: readonly T[]): T[] => items.filter((item) => !taken.has(item));
  return [...pairs, ...paired(left(olds), left(news), laterKeys)];
}
