import type { ChartUse } from '../../../deployment/model';
import { entryAt, flagAt, keyOriginAt } from '../../../document/access';
import { type IgnoredChartValue, ignoredChartValuesOf } from '../../../semantic/argocd/ignored-chart-values';
import type { Snapshot } from '../../../workspace/snapshot';
import { type Fix, move, rename, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { fixInValuesFile } from '../../support/given-values';
import { argoChart } from '../support/examples/settings';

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

  *checkChart(chart, { snapshot }) {
    for (const ignored of ignoredChartValuesOf(chart)) {
      yield {
        at: keyOriginAt(chart.given, ...ignored.path),
        newerChart: ignored.isBeyondData ? chart.name : undefined,
        ...explain(chart, ignored, snapshot),
      };
    }
  },
};

function explain(chart: ChartUse, ignored: IgnoredChartValue, snapshot: Snapshot): Omit<Problem, 'at'> {
  const { path } = ignored;
  const { file } = keyOriginAt(chart.given, ...path);
  const moving = (to: readonly string[]): Fix[] => {
    const title = `Move it to ${to.slice(0, 2).join('.')}, where it takes effect`;
    if (entryAt(chart.given, ...to)) return [];
    return chart.rendered
      ? fixInValuesFile(title, chart.given, { op: 'move', path, to }, file, snapshot)
      : [unsafeFix(title, move(chart, path, to))];
  };
  switch (ignored.reason) {
    case 'removed': {
      const { home } = ignored;
      // The chart went on to do what this asked for.
      const isMet = path.at(-1) === 'enabled' && flagAt(chart.given, ...path) !== false;
      return {
        severity: isMet ? 'info' : 'warning',
        message: `The argo-cd chart ${chart.version ?? 'in use'} no longer reads ${path.join('.')}, so it does nothing. ${home ? `Move it to ${home}.` : 'Remove it.'}`,
        fixes: home ? moving(home.split('.')) : [],
      };
    }
    case 'setting':
      return {
        message: `The argo-cd chart does not read ${ignored.name} here, so it does nothing. It is a key of configs.${ignored.table}.`,
        fixes: moving(['configs', ignored.table, ignored.name]),
      };
    case 'misspelt': {
      const { meant } = ignored;
      const title = `Rename to ${meant}, which then takes effect`;
      const fixes = chart.rendered
        ? fixInValuesFile(title, chart.given, { op: 'rename', path, key: meant }, file, snapshot)
        : [unsafeFix(title, rename(chart, path, meant))];
      return {
        message: `The argo-cd chart has no value ${path.join('.')}, so it does nothing. Did you mean ${meant}?`,
        fixes: entryAt(chart.given, ...path.slice(0, -1), meant) ? [] : fixes,
      };
    }
  }
}
