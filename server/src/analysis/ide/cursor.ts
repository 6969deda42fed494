import { isApp, type RenderUnit } from '../../deployment/model';
import { at, childrenOf, entryAt } from '../../document/access';
import { covers, type Location, type Origin } from '../../document/origin';
import { type Entry, type Mapping, mapping, type Value } from '../../document/value';
import type { RuleContext } from '../../rules/rule';
import { groupBy } from '../../util/group-by';
import { lazy, memoizeByKey } from '../../util/memoize';
import { documentsOf } from '../../workspace/documents';
import { joinPath } from '../../workspace/paths';
import type { Analysis } from '../analysis';
import type { CursorContext } from './providers/provider';
import { toolFileAt } from './providers/tool-files';

/** A cursor, where it is written, and what is known around it. */
export interface PlacedCursor extends CursorContext {
  readonly origin: Origin;
  readonly context: RuleContext;
}

/** The units that read a file, apps first; if none does, the file on its own. */
export function unitsReading(analysis: Analysis, file: string): RenderUnit[] {
  const rank = (unit: RenderUnit): number => (unit.role === 'partial' ? 2 : isApp(unit) ? 0 : 1);
  const units = analysis.unitsConcerning(file).sort((a, b) => rank(a) - rank(b));
  return units.length > 0 ? units : analysis.model.standaloneUnits(file);
}

type Owner = Pick<CursorContext, 'resource' | 'chart' | 'toolFile'>;

type Spot = Pick<PlacedCursor, 'root' | 'path' | 'on' | 'value' | 'origin'>;

/** This goes through all that a values file renders to, so nothing is allocated on the way to a miss. */
function spotsIn(root: Mapping, isWanted: (origin: Origin) => boolean): Spot[] {
  const spots: Spot[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Value, step: string | number, keyOrigin?: Origin): void => {
    path.push(step);
    if (keyOrigin && isWanted(keyOrigin)) spots.push({ root, path: [...path], on: 'key', value, origin: keyOrigin });
    if (value.kind === 'map') value.entries.forEach(visitEntry);
    else if (value.kind === 'list') value.items.forEach(visitItem);
    else if (isWanted(value.origin)) spots.push({ root, path: [...path], on: 'value', value, origin: value.origin });
    path.pop();
  };
  const visitEntry = ({ key, keyOrigin, value }: Entry): void => visit(value, key, keyOrigin);
  const visitItem = (item: Value, index: number): void => visit(item, index);
  root.entries.forEach(visitEntry);
  return spots;
}

function cursorsOf(spots: readonly Spot[], owner: Owner, context: () => RuleContext): PlacedCursor[] {
  return spots.map((spot) => ({ ...owner, ...spot, before: '', context: context() }));
}

/** The start and end of each key and scalar that comes from a file. Going through these is far quicker than through the values. */
const rangesIn = memoizeByKey((root: Mapping, file: string): Int32Array => {
  const bounds: number[] = [];
  spotsIn(root, (origin) => {
    if (origin.file === file) bounds.push(origin.start, origin.end);
    return false;
  });
  return Int32Array.from(bounds);
});

function holds(root: Mapping, file: string, offset: number): boolean {
  const bounds = rangesIn(root, file);
  for (let index = 0; index < bounds.length; index += 2)
    if ((bounds[index] ?? 0) <= offset && offset <= (bounds[index + 1] ?? 0)) return true;
  return false;
}

/** A unit's resources and chart values. */
function rootsOf({ resources, charts }: RenderUnit): { root: Mapping; owner: Owner }[] {
  return [
    ...resources
      .flatMap((one) => [one, ...one.generated])
      .map((resource) => ({ root: resource.value, owner: { resource } })),
    ...charts.map((chart) => ({ root: chart.value, owner: { chart } })),
  ];
}

/** Does now, a little at a time, what the first `cursorsAt` in a file would do in one go. */
export function* indexingCursors(unit: RenderUnit, file: string): Generator<void> {
  for (const { root } of rootsOf(unit)) yield void rangesIn(root, file);
}

/** Every key and scalar of a unit's resources and chart values whose origin is wanted. */
export function cursorsIn(
  analysis: Analysis,
  unit: RenderUnit,
  isWanted: (origin: Origin) => boolean,
  isSearched: (root: Mapping) => boolean = () => true,
): PlacedCursor[] {
  const context = lazy(() => analysis.contextOf(unit));
  return rootsOf(unit).flatMap(({ root, owner }) =>
    isSearched(root) ? cursorsOf(spotsIn(root, isWanted), owner, context) : [],
  );
}

/** Those of a file as it is written: of a tool's own file, and of values whose keys layering gives to a weaker file. */
function cursorsAsWritten(
  analysis: Analysis,
  file: string,
  units: readonly RenderUnit[],
  isWanted: (origin: Origin) => boolean,
): PlacedCursor[] {
  const written = documentsOf(analysis.snapshot, file)?.[0]?.value;
  const root = written?.kind === 'map' ? written : mapping();
  const inFile = lazy(() => spotsIn(root, isWanted));
  const ofValues = units.flatMap((unit) =>
    unit.charts
      .filter(({ folder }) => folder !== undefined)
      .flatMap((chart) => {
        const isLayer = file === joinPath(chart.folder ?? '', 'values.yaml') || suppliesScalar(root, chart.given, file);
        return cursorsOf(isLayer ? inFile() : spotsIn(chart.given, isWanted), { chart }, () =>
          analysis.contextOf(unit),
        );
      }),
  );
  const [unit] = toolFileAt(file) ? units : [];
  return unit ? [...ofValues, ...cursorsOf(inFile(), { toolFile: file }, () => analysis.contextOf(unit))] : ofValues;
}

/** Whether some scalar that is written in a file stands at the same path in a chart's values, under a key from that file. */
function suppliesScalar(written: Value, values: Value | undefined, file: string): boolean {
  return (
    values !== undefined &&
    childrenOf(written).some(([step, child]) =>
      child.kind === 'scalar'
        ? entryAt(values, step)?.keyOrigin.file === file
        : suppliesScalar(child, at(values, step), file),
    )
  );
}

/** What stands at an offset: one spot for each thing that the text becomes, such as a chart's value and a field that it renders to. */
export function cursorsAt(analysis: Analysis, file: string, offset: number): PlacedCursor[] {
  const text = analysis.snapshot.text(file) ?? '';
  const units = unitsReading(analysis, file);
  const isHere = (origin: Origin): boolean => covers(origin, file, offset);
  const cursors = [
    ...cursorsAsWritten(analysis, file, units, isHere),
    ...units.flatMap((unit) => cursorsIn(analysis, unit, isHere, (root) => holds(root, file, offset))),
  ];
  const narrowest = Math.min(...cursors.map(({ origin }) => widthOf(origin)));
  const meanings = groupBy(
    cursors.filter(({ origin }) => widthOf(origin) === narrowest),
    ({ resource, chart, path, on }) =>
      JSON.stringify([resource?.type, chart?.name, on, path.map((step) => (typeof step === 'number' ? 0 : step))]),
  );
  return [...meanings.values()].flatMap(([cursor]) =>
    cursor ? { ...cursor, before: text.slice(cursor.origin.start, offset).replace(/^["']/, '') } : [],
  );
}

function widthOf({ start, end }: Location): number {
  return end - start;
}
