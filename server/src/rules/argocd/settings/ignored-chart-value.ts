import {
  CHART_VALUES,
  CHARTS_READ,
  CONFIG_TABLES,
  configKeyOf,
  MOVED_CHART_VALUES,
} from '../../../catalog/argocd-config';
import { isPast, resolveVersion } from '../../../catalog/floating';
import { isInRange, type Version } from '../../../catalog/version';
import type { ChartUse } from '../../../deployment/model';
import { isUpstreamChart, versionAskedOf } from '../../../deployment/versions/evidence';
import { at, entriesAt, entryAt, flagAt, keyOriginAt } from '../../../document/access';
import { didYouMean } from '../../../util/spelling';
import { type Fix, move, rename, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { argoChart } from '../support/examples/settings';

/** Their keys are another chart's, or anyone's. */
const OPEN_SECTIONS = ['global', 'redis-ha'];

export const ignoredChartValue: Rule = {
  id: 'argocd/ignored-chart-value',
  severity: 'warning',
  docs: {
    summary: 'A value given to the argo-cd chart is misspelt, in the wrong place, or no longer read.',
    why: `Helm takes any value without a word. The rule knows the first two levels of the chart's values by version: \`server.config\` and
\`server.rbacConfig\`, for one, went in chart 6. Values files also hold anchors and keys for other tools, so an unknown key is
reported only if it is close to a real one or is one of Argo CD's own settings.`,
    fix: 'Renames or moves the value, so that it takes effect.',
    bad: argoChart('server:\n  config:\n    url: https://argocd.example.com'),
    good: argoChart('configs:\n  cm:\n    url: https://argocd.example.com'),
    references: ['https://github.com/argoproj/argo-helm/tree/main/charts/argo-cd'],
  },

  *checkChart(chart) {
    if (chart.rendered || !isUpstreamChart(chart, 'argo-cd')) return;
    const asked = versionAskedOf(chart);
    const version = asked === undefined ? undefined : resolveVersion(asked, CHARTS_READ);
    const newerChart = version && isPast(version, CHARTS_READ) ? chart.name : undefined;
    for (const { key, value } of entriesAt(chart.value)) {
      const isClosedSection = CHART_VALUES.has(key) && !OPEN_SECTIONS.includes(key);
      const paths = [[key], ...(isClosedSection ? entriesAt(value).map((entry) => [key, entry.key]) : [])];
      for (const path of paths.filter((one) => at(chart.value, ...one))) {
        const isKnown = CHART_VALUES.has(path.join('.')) && !path.at(-1)?.includes('.');
        const problem = isKnown
          ? removed(chart, path, version?.version)
          : (unknownSetting(chart, path) ?? misspelt(chart, path));
        if (problem) yield isKnown ? problem : { ...problem, newerChart };
      }
    }
  },
};

function moving(chart: ChartUse, from: readonly string[], to: readonly string[]): Fix[] {
  const title = `Move it to ${to.slice(0, 2).join('.')}, where it takes effect`;
  return entryAt(chart.value, ...to) ? [] : [unsafeFix(title, move(chart, from, to))];
}

function removed(chart: ChartUse, path: readonly string[], version: Version | undefined): Problem | undefined {
  const name = path.join('.');
  const since = CHART_VALUES.get(name)?.before;
  if (!since || !version || !isInRange(version, { since })) return undefined;
  const home = MOVED_CHART_VALUES.get(name);

  // The chart went on to do what this asked for.
  const isMet = path.at(-1) === 'enabled' && flagAt(chart.value, ...path) !== false;
  return {
    at: keyOriginAt(chart.value, ...path),
    severity: isMet ? 'info' : 'warning',
    message: `The argo-cd chart ${chart.version ?? 'in use'} no longer reads ${name}, so it does nothing. ${home ? `Move it to ${home}.` : 'Remove it.'}`,
    fixes: home ? moving(chart, path, home.split('.')) : [],
  };
}

/** `server.insecure` at the top or straight under `configs`, or as `insecure` under `server`. */
function unknownSetting(chart: ChartUse, path: readonly string[]): Problem | undefined {
  const name = (path[0] === 'configs' ? path.slice(1) : path).join('.');
  const table = CONFIG_TABLES.find((one) => name.includes('.') && configKeyOf(one, name));
  if (!table || at(chart.value, 'configs', table, name)) return undefined;
  return {
    at: keyOriginAt(chart.value, ...path),
    message: `The argo-cd chart does not read ${name} here, so it does nothing. It is a key of configs.${table}.`,
    fixes: moving(chart, path, ['configs', table, name]),
  };
}

function misspelt(chart: ChartUse, path: readonly string[]): Problem | undefined {
  const section = path.slice(0, -1);
  const siblings = [...CHART_VALUES]
    .map(([name, { before }]) => ({ steps: name.split('.'), before }))
    .filter(({ steps, before }) => !before && steps.slice(0, -1).join('.') === section.join('.'))
    .flatMap(({ steps }) => steps.at(-1) ?? []);
  const meant = didYouMean(path.at(-1) ?? '', siblings);
  if (!meant) return undefined;
  const fix = unsafeFix(`Rename to ${meant}, which then takes effect`, rename(chart, path, meant));
  return {
    at: keyOriginAt(chart.value, ...path),
    message: `The argo-cd chart has no value ${path.join('.')}, so it does nothing. Did you mean ${meant}?`,
    fixes: entryAt(chart.value, ...section, meant) ? [] : [fix],
  };
}
