import table from '../../../schemas/longhorn-chart.json';
import { memoize } from '../util/memoize';
import { compareVersions, isInRange, parseVersion, type Version, type VersionRange } from './version';

/** One of the chart's values that holds data. What lies below it is the user's own: labels, say. */
export interface ChartValueFacts extends VersionRange {
  readonly holds?: 'list' | 'map';
  readonly default?: string | number | boolean;
  /** The name under which the chart hands it to Longhorn as a Setting. */
  readonly setting?: string;
  /** How the chart prints it: as it is, in quotes, or in quotes with a map turned into JSON. */
  readonly form?: 'bare' | 'quoted' | 'json';
}

/** The values of one version of the chart, by dotted path. */
interface ChartShape {
  readonly values: ReadonlyMap<string, ChartValueFacts>;
  /** The keys of each map that groups values. The top level is the empty path. */
  readonly sections: ReadonlyMap<string, ReadonlySet<string>>;
}

const HISTORIES = table.values as Readonly<Record<string, readonly ChartValueFacts[]>>;

export const chartShapeIn = memoize((version: Version): ChartShape => {
  const values = new Map<string, ChartValueFacts>();
  const sections = new Map<string, Set<string>>();
  for (const [path, history] of Object.entries(HISTORIES)) {
    const facts = history.find((range) => isInRange(version, range));
    if (!facts) continue;
    values.set(path, facts);
    const steps = path.split('.');
    for (const [depth, step] of steps.entries()) {
      const section = steps.slice(0, depth).join('.');
      sections.set(section, (sections.get(section) ?? new Set<string>()).add(step));
    }
  }
  return { values, sections };
});

/** What each range of versions says of a value, or of the values in a section. */
export function chartHistoryOf(path: string): ChartValueFacts[] {
  return Object.entries(HISTORIES).flatMap(([other, history]) =>
    other === path || other.startsWith(`${path}.`) ? history : [],
  );
}

/** The dotted path of the value that sets a Setting. */
export function chartValueFor(version: Version, setting: string): string | undefined {
  return [...chartShapeIn(version).values].find(([, facts]) => facts.setting === setting)?.[0];
}

/** A later chart, even a patch, may have values that are not recorded. */
export function isChartNewerThanKnown(version: Version): boolean {
  const newest = parseVersion(table.newest);
  return newest !== undefined && compareVersions({ patch: 0, ...version }, newest) > 0;
}
