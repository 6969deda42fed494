import { CHART_VALUES, CHARTS_READ, CONFIG_TABLES, configKeyOf, MOVED_CHART_VALUES } from '../../catalog/argocd-config';
import { isPast, resolveVersion } from '../../catalog/floating';
import { isInRange, type Version } from '../../catalog/version';
import type { ChartUse } from '../../deployment/model';
import { isUpstreamChart, versionAskedOf } from '../../deployment/versions/evidence';
import { at, entriesAt } from '../../document/access';
import { didYouMean } from '../../util/spelling';
import { valuesOfChart, ValuesPlace } from '../helm/values-place';

/** Their keys are another chart's, or anyone's. */
const OPEN_SECTIONS = ['global', 'redis-ha'];

type Reason =
  | { readonly reason: 'removed'; readonly home: string | undefined }
  | { readonly reason: 'setting'; readonly table: string; readonly name: string }
  | { readonly reason: 'misspelt'; readonly meant: string };

/** `isBeyondData`: the chart is newer than those that we know, and may have gained the key. */
export type IgnoredChartValue = Reason & { readonly path: readonly string[]; readonly isBeyondData: boolean };

/** The values given to the argo-cd chart that do nothing. */
export function ignoredChartValuesOf(chart: ChartUse): IgnoredChartValue[] {
  if (!isUpstreamChart(chart, 'argo-cd')) return [];
  const asked = versionAskedOf(chart);
  const version = asked === undefined ? undefined : resolveVersion(asked, CHARTS_READ);
  const isNewer = !chart.rendered && version !== undefined && isPast(version, CHARTS_READ);
  const paths = entriesAt(chart.given).flatMap(({ key, value }) => {
    const isClosedSection = CHART_VALUES.has(key) && !OPEN_SECTIONS.includes(key);
    return [[key], ...(isClosedSection ? entriesAt(value).map((entry) => [key, entry.key]) : [])];
  });
  return paths.flatMap((path) => {
    const isKnown = CHART_VALUES.has(path.join('.')) && !path.at(-1)?.includes('.');
    const reason = isKnown ? removed(path, version?.version) : (setting(chart, path) ?? misspelt(path));
    if (!reason || !at(chart.given, ...path) || (chart.rendered && mayBeNamedBy(chart, path))) return [];
    return { ...reason, path, isBeyondData: isNewer && !isKnown };
  });
}

/** A chart that is at hand may be newer than our data, or changed, and has the last word. */
function mayBeNamedBy(chart: ChartUse, path: readonly string[]): boolean {
  if (chart.parent) return mayBeNamedBy(chart.parent.chart, [chart.parent.key, ...path]);
  const values = valuesOfChart(chart);
  const place = values && ValuesPlace.topOf(values).at(path.slice(0, -1));
  // An umbrella chart's own values.yaml is where the key was written.
  return !place || place.keys(place.chart === values ? undefined : values).has(path.at(-1) ?? '');
}

function removed(path: readonly string[], version: Version | undefined): Reason | undefined {
  const name = path.join('.');
  const since = CHART_VALUES.get(name)?.before;
  if (!since || !version || !isInRange(version, { since })) return undefined;
  return { reason: 'removed', home: MOVED_CHART_VALUES.get(name) };
}

/** `server.insecure` at the top or straight under `configs`, or as `insecure` under `server`. */
function setting(chart: ChartUse, path: readonly string[]): Reason | undefined {
  const name = (path[0] === 'configs' ? path.slice(1) : path).join('.');
  const table = CONFIG_TABLES.find((one) => name.includes('.') && configKeyOf(one, name));
  return table && !at(chart.given, 'configs', table, name) ? { reason: 'setting', table, name } : undefined;
}

function misspelt(path: readonly string[]): Reason | undefined {
  const section = path.slice(0, -1).join('.');
  const siblings = [...CHART_VALUES]
    .map(([name, { before }]) => ({ steps: name.split('.'), before }))
    .filter(({ steps, before }) => !before && steps.slice(0, -1).join('.') === section)
    .flatMap(({ steps }) => steps.at(-1) ?? []);
  const meant = didYouMean(path.at(-1) ?? '', siblings);
  return meant ? { reason: 'misspelt', meant } : undefined;
}
