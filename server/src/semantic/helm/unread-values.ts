import { isVendored } from '../../deployment/discovery';
import type { ChartValues } from '../../deployment/helm/usage/chart-values';
import { noteReadsInText, ReadNode } from '../../deployment/helm/usage/read-tree';
import { type ChartUse, isApp, lineageOf, type RenderUnit, type RepositoryModel } from '../../deployment/model';
import { at, entriesAt, rawTextAt, search, textsAt } from '../../document/access';
import { type Location, locationKey } from '../../document/origin';
import { isPlaceholder } from '../../document/placeholder';
import { textOf } from '../../document/read';
import { type Entry, isNull, type Path, UNKNOWN_MARK, type Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { lazy, memoize, memoizeByKey } from '../../util/memoize';
import { nameOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { valuesOfChart, ValuesPlace } from './values-place';

/** A key that nothing in a chart names, and that lies below nothing that is passed on whole. */
export interface UnreadValue {
  readonly entry: Entry;
  /** The map that holds it. */
  readonly parent: ValuesPlace;
  readonly top: ValuesPlace;
  /** The chart in whose values.yaml it stands, if it is not among the given values. */
  readonly writtenIn: ChartValues | undefined;
}

const mayBeTemplate = (value: Value): unknown => value.kind === 'unknown' || rawTextAt(value)?.includes('{{');

/** Where some keys start. */
class Places {
  private readonly byFile = new Map<string, Set<number>>();

  add({ file, start }: Location): this {
    if (!this.byFile.get(file)?.add(start)) this.byFile.set(file, new Set([start]));
    return this;
  }

  has({ file, start }: Location): boolean {
    return this.byFile.get(file)?.has(start) ?? false;
  }
}

/** What one installation makes of each key that was written for it, by where it was written. */
class Usage {
  readonly unread: UnreadValue[] = [];
  readonly named = new Places();
  private readonly wholes: Value[] = [];
  readonly passedOn = lazy(() => this.wholes.reduce(withKeysIn, new Places()));

  constructor(chart: ChartUse) {
    const values = valuesOfChart(chart);
    if (!values) {
      this.wholes.push(chart.given);
      return;
    }
    const readsOfTexts = new ReadNode();
    for (const { value } of search(chart.given, mayBeTemplate))
      noteReadsInText(textOf(value)?.text ?? '', readsOfTexts);
    const top = ValuesPlace.topOf(values, readsOfTexts);
    this.visit(chart.given, top, { top, writtenIn: undefined });
    this.visitDefaults(top, top, chart.unit.tree.model.snapshot);
  }

  /** A chart's own keys are its to declare. Those for a dependency are given values like any other. */
  private visitDefaults(place: ValuesPlace, top: ValuesPlace, snapshot: Snapshot): void {
    const { chart } = place;
    if (isVendored(snapshot, chart.file)) return;
    this.visit(chart.defaults, place, { top, writtenIn: chart });
    for (const [key, dependency] of chart.dependencies)
      if (dependency) this.visitDefaults(place.child(key), top, snapshot);
  }

  private visit(map: Value, parent: ValuesPlace, source: Pick<UnreadValue, 'top' | 'writtenIn'>): void {
    if (parent.isWhole) return void this.wholes.push(map);
    const known = parent.keys(source.writtenIn);
    const entries = entriesAt(map);
    const isDeclaring = parent.chart === source.writtenIn;
    // With nothing else in it, any key makes a map count as set.
    const decidesCondition =
      parent.nodes.some(({ isTested }) => isTested) &&
      !entries.some(({ key }) => known.has(key)) &&
      !parent.defaults.some(({ chart, entry }) => chart !== source.writtenIn && entriesAt(entry.value).length > 0);
    for (const entry of entries) {
      const { key, keyOrigin, value } = entry;
      if (known.has(key) || parent.takesAnyKey || decidesCondition || (parent.isTop && key === 'global')) {
        this.named.add(keyOrigin);
        if (value.kind === 'map') this.visit(value, parent.child(key), source);
        else if (value.kind === 'list') this.wholes.push(value);
      } else if (!isDeclaring || (parent.isTop && parent.chart.dependencies.size > 0)) {
        const isCertain = !keyOrigin.maybe && !key.includes(UNKNOWN_MARK) && !isPlaceholder(key);
        if (isCertain && !isNull(value)) this.unread.push({ entry, parent, ...source });
      }
    }
  }
}

function withKeysIn(places: Places, value: Value): Places {
  if (value.kind === 'list') value.items.reduce(withKeysIn, places);
  if (value.kind === 'map') value.entries.forEach((one) => withKeysIn(places.add(one.keyOrigin), one.value));
  return places;
}

const usageOf = memoize((chart: ChartUse) => new Usage(chart));

/** The charts, leaving out dependencies, that a file's values may reach. */
const readersOf = memoizeByKey(({ units }: RepositoryModel, file: string) =>
  units
    .filter((unit) => !unit.isPartial && lineageOf(unit).some(({ files }) => files.has(file)))
    .flatMap(({ charts }) => charts.filter(({ parent }) => !parent)),
);

/** The names of the files that generators read, or that are given to a chart of which nothing is known. */
const namesUsedUnseen = memoize(
  ({ units }: RepositoryModel) =>
    new Set(
      units.flatMap((unit) => [
        ...unit.resources.flatMap(({ generatorFiles }) => generatorFiles),
        ...(isApp(unit) && unit.charts.length === 0 ? unit.sources : [])
          .flatMap(({ merged }) => textsAt(merged, 'helm', 'valueFiles'))
          .flatMap((name) => (name.startsWith('$') && nameOf(name) !== '' ? name.replace(/^[^/]*\//, '') : [])),
      ]),
    ),
);

/** Every field and quoted word, whatever it is taken from. */
const wordsInTemplatesOf = memoize(
  ({ files, tree }: RenderUnit) =>
    new Set(
      [...files]
        .filter((file) => file.includes('templates/'))
        .flatMap((file) => tree.model.snapshot.text(file)?.match(/(?<=[."])[\w-]+/g) ?? []),
    ),
);

/** The keys written for a chart that neither it reads, nor any other chart that is given the same text. */
export function unreadValuesOf(chart: ChartUse): UnreadValue[] {
  const { model } = chart.unit.tree;
  const above = lineageOf(chart.unit).slice(1);
  return usageOf(chart).unread.filter(({ entry: { key, keyOrigin } }) => {
    const readsIt = (other: ChartUse): boolean => {
      const { named, passedOn } = usageOf(other);
      if (named.has(keyOrigin)) return true;
      if (!passedOn().has(keyOrigin)) return false;
      // A chart that writes Applications passes values on to the very chart that is asked about, and may read them too.
      const isAbove = above.some(({ charts }) => charts.some((one) => isSameChart(one, other)));
      return !isAbove || wordsInTemplatesOf(other.unit).has(key);
    };
    const others = readersOf(model, keyOrigin.file);
    return !readsIt(chart) && !others.some(readsIt) && !namesUsedUnseen(model).has(keyOrigin.file);
  });
}

/** Whether the same text goes to other charts too, as common settings do that a parent hands to all its apps. */
export function isSharedWithOtherCharts(chart: ChartUse, { entry, parent }: UnreadValue): boolean {
  const { model } = chart.unit.tree;
  const takers = takersOf(model, JSON.stringify([...parent.path, entry.key])).get(sourceOf(entry.value, model));
  if (takers?.some(({ name }) => name !== chart.name)) return true;
  // Each of the parent's templates may write the key itself, and print the same block below it.
  const placesOf = (one: Entry): string[] =>
    [one, ...entriesAt(one.value).slice(0, 1)].map(({ keyOrigin }) => locationKey(keyOrigin));
  const places = placesOf(entry);
  const isGivenIt = (other: ChartUse): boolean =>
    usageOf(other).unread.some((one) => placesOf(one.entry).some((place) => places.includes(place)));
  return readersOf(model, entry.keyOrigin.file).some((other) => other.name !== chart.name && isGivenIt(other));
}

/** Where a value is taken from: a variable of Argo CD's build, or else one place. An equal text elsewhere may be a careless copy. */
function sourceOf({ origin }: Value, { snapshot }: RepositoryModel): string {
  const written = snapshot.text(origin.file)?.slice(origin.start, origin.end) ?? '';
  return /^["']?\$\{?(ARGOCD_\w+)\}?["']?$/.exec(written)?.[1] ?? locationKey(origin);
}

/** The charts that are given a value at a path, by its source. */
const takersOf = memoizeByKey((model: RepositoryModel, key: string) => {
  const path = JSON.parse(key) as Path;
  const takers = model.units
    .flatMap(({ charts, isPartial }) => (isPartial ? [] : charts))
    .flatMap(({ name, given, parent }) => {
      const value = parent ? undefined : at(given, ...path);
      return value?.origin.file ? { name, source: sourceOf(value, model) } : [];
    });
  return groupBy(takers, ({ source }) => source);
});

const isSameChart = (a: ChartUse, b: ChartUse): boolean => a.folder !== undefined && a.folder === b.folder;
