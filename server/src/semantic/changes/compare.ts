import { groupBy } from '../../util/group-by';
import {
  type ChartUse,
  type RepositoryModel,
  isApp,
  type Resource,
  type Subject,
  type RenderUnit,
} from '../../deployment/model';
import { addressOf, counterpartsOf, sourcesOf } from './counterparts';
import { type FieldChange, fieldChanges } from './fields';

/** The same thing at two moments. One side is missing if it was added or removed. */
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
  const units = paired(before.units, after.units, [(unit) => earlier.get(unit) ?? unit, addressOf, sourcesKeyOf]);
  return units.map((pair) => ({
    ...pair,
    resources: changesAmong(pair, resourcesOf, [identityOf, ({ file, template }) => template ?? file]),
    charts: changesAmong(pair, ({ charts }) => charts.filter(({ rendered }) => !rendered), [({ name }) => name]),
  }));
}

/** What makes two manifests the same object in one cluster. */
export function identityOf({ type, namespace, name }: Resource): string {
  return `${type} ${namespace} ${name}`;
}

/** For an app whose name is known on one side only. */
function sourcesKeyOf(unit: RenderUnit): unknown {
  return isApp(unit) ? `${unit.resource.file} ${unit.tree.profile} ${sourcesOf(unit).join()}` : unit;
}

function resourcesOf({ resources }: RenderUnit): Resource[] {
  return resources.flatMap((resource) => [resource, ...resource.generated]);
}

function changesAmong<T extends Subject>(
  units: Pair<RenderUnit>,
  membersOf: (unit: RenderUnit) => readonly T[],
  keys: readonly ((member: T) => unknown)[],
): SubjectChange<T>[] {
  const [olds = [], news = []] = [units.before, units.after].map((unit) => unit && membersOf(unit));
  if (olds.length === news.length && olds.every(({ value }, index) => value === news[index]?.value)) return [];
  return paired(olds, news, keys).flatMap(({ before, after }) => {
    const fields = before && after ? fieldChanges(before.value, after.value) : [];
    return before && after && fields.length === 0 ? [] : { before, after, fields };
  });
}

/** Pairs by each key in turn, in order where both sides have as many with one key. */
function paired<T>(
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
