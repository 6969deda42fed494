import { isApp, type RenderUnit } from '../../deployment/model';
import { childrenOf, entryAt, walk } from '../../document/access';
import { covers, type Location, type Origin } from '../../document/origin';
import { type Mapping, mapping, type Value } from '../../document/value';
import type { RuleContext } from '../../rules/rule';
import { groupBy } from '../../util/group-by';
import { lazy } from '../../util/memoize';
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

function cursorsOf(
  root: Mapping,
  owner: Owner,
  isWanted: (origin: Origin) => boolean,
  context: () => RuleContext,
): PlacedCursor[] {
  const cursors: PlacedCursor[] = [];
  const path: (string | number)[] = [];
  const add = (on: CursorContext['on'], value: Value, origin: Origin): void => {
    if (isWanted(origin))
      cursors.push({ ...owner, root, path: [...path], on, value, before: '', origin, context: context() });
  };
  const visit = (parent: Value): void => {
    for (const [step, value] of childrenOf(parent)) {
      path.push(step);
      const key = parent.kind === 'map' ? parent.entries.get(String(step)) : undefined;
      if (key) add('key', value, key.keyOrigin);
      if (value.kind === 'scalar' || value.kind === 'unknown') add('value', value, value.origin);
      else visit(value);
      path.pop();
    }
  };
  visit(root);
  return cursors;
}

/** Every key and scalar of a unit's resources and chart values whose origin is wanted. */
export function cursorsIn(analysis: Analysis, unit: RenderUnit, isWanted: (origin: Origin) => boolean): PlacedCursor[] {
  const context = lazy(() => analysis.contextOf(unit));
  const resources = unit.resources.flatMap((one) => [one, ...one.generated]);
  return [
    ...resources.flatMap((resource) => cursorsOf(resource.value, { resource }, isWanted, context)),
    ...unit.charts.flatMap((chart) => cursorsOf(chart.value, { chart }, isWanted, context)),
  ];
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
  const isLayerOf = (values: Mapping): boolean =>
    walk(root).some(({ path, value }) => value.kind === 'scalar' && entryAt(values, ...path)?.keyOrigin.file === file);
  const ofValues = units.flatMap((unit) =>
    unit.charts
      .filter(({ folder }) => folder !== undefined)
      .flatMap((chart) => {
        const values =
          isLayerOf(chart.given) || file === joinPath(chart.folder ?? '', 'values.yaml') ? root : chart.given;
        return cursorsOf(values, { chart }, isWanted, () => analysis.contextOf(unit));
      }),
  );
  const [unit] = toolFileAt(file) ? units : [];
  return unit
    ? [...ofValues, ...cursorsOf(root, { toolFile: file }, isWanted, () => analysis.contextOf(unit))]
    : ofValues;
}

/** What stands at an offset: one spot for each thing that the text becomes, such as a chart's value and a field that it renders to. */
export function cursorsAt(analysis: Analysis, file: string, offset: number): PlacedCursor[] {
  const text = analysis.snapshot.text(file) ?? '';
  const units = unitsReading(analysis, file);
  const isHere = (origin: Origin): boolean => covers(origin, file, offset);
  const cursors = [
    ...cursorsAsWritten(analysis, file, units, isHere),
    ...units.flatMap((unit) => cursorsIn(analysis, unit, isHere)),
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
