import { groupBy } from '../../util/group-by';
import { lazy } from '../../util/memoize';
import { type ChartUse, isApp, type Resource, type RenderUnit } from '../../deployment/model';
import { childrenOf } from '../../document/access';
import { covers, type Location, type Origin } from '../../document/origin';
import type { Mapping, Path, Value } from '../../document/value';
import type { RuleContext } from '../../rules/rule';
import type { Analysis } from '../analysis';
import type { CursorContext } from './providers/provider';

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

/** Every key and scalar of a unit's resources and chart values whose origin is wanted. */
export function cursorsIn(analysis: Analysis, unit: RenderUnit, isWanted: (origin: Origin) => boolean): PlacedCursor[] {
  const cursors: PlacedCursor[] = [];
  const context = lazy(() => analysis.contextOf(unit));
  const search = (root: Mapping, { resource, chart }: { resource?: Resource; chart?: ChartUse }): void => {
    const add = (path: Path, on: CursorContext['on'], value: Value, origin: Origin): void => {
      if (isWanted(origin))
        cursors.push({
          resource,
          chart,
          root,
          path: [...path],
          on,
          value,
          before: '',
          origin,
          context: context(),
        });
    };
    const path: (string | number)[] = [];
    const visit = (parent: Value): void => {
      for (const [step, value] of childrenOf(parent)) {
        path.push(step);
        const key = parent.kind === 'map' ? parent.entries.get(String(step)) : undefined;
        if (key) add(path, 'key', value, key.keyOrigin);
        if (value.kind === 'scalar' || value.kind === 'unknown') add(path, 'value', value, value.origin);
        else visit(value);
        path.pop();
      }
    };
    visit(root);
  };
  for (const resource of unit.resources.flatMap((one) => [one, ...one.generated])) search(resource.value, { resource });
  for (const chart of unit.charts) search(chart.value, { chart });
  return cursors;
}

/** What stands at an offset: one cursor for each thing that the text becomes, such as a chart's value and a field that it renders to. */
export function cursorsAt(analysis: Analysis, file: string, offset: number): PlacedCursor[] {
  const text = analysis.snapshot.text(file) ?? '';
  const cursors = unitsReading(analysis, file).flatMap((unit) =>
    cursorsIn(analysis, unit, (origin) => covers(origin, file, offset)),
  );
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
