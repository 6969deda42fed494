import measured from '../../../schemas/chart-env.json';
import { compareVersions, isInAnyRange, parseVersion, type Version, type VersionRange } from './version';

interface ChartEnv {
  readonly valuesKey: string;
  readonly newest: string;
  readonly variables: Readonly<Record<string, readonly VersionRange[]>>;
}

const CHARTS = new Map(Object.entries<ChartEnv>(measured));

/** For a known chart version: the variables that it always sets, and the key of its values that adds more. */
export function envOfChart(chart: string, version: Version): { valuesKey: string; names: string[] } | undefined {
  const known = CHARTS.get(chart);
  const newest = known && parseVersion(known.newest);
  if (!known || !newest || compareVersions({ patch: 0, ...version }, newest) > 0) return undefined;
  const set = Object.entries(known.variables).filter(([, ranges]) => isInAnyRange(version, ranges));
  return { valuesKey: known.valuesKey, names: set.map(([name]) => name) };
}
