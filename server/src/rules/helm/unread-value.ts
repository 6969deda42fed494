import { kustomizationFileIn } from '../../deployment/kustomize/kustomization';
import { type ChartUse, isApp, type RenderUnit } from '../../deployment/model';
import { entriesAt, entryAt, formatPath, keyOriginAt } from '../../document/access';
import type { Change } from '../../document/edit/change';
import { locationKey } from '../../document/origin';
import type { Entry, Value } from '../../document/value';
import { ignoredChartValuesOf } from '../../semantic/argocd/ignored-chart-values';
import { isCertain } from '../../semantic/certainty';
import { isSharedWithOtherCharts, type UnreadValue, unreadValuesOf } from '../../semantic/helm/unread-values';
import { valuesOfChart } from '../../semantic/helm/values-place';
import { isLonghornChart } from '../../semantic/longhorn/installation';
import type { Snapshot } from '../../workspace/snapshot';
import { application, EXAMPLE_REPOSITORY } from '../examples';
import type { Fix } from '../fix';
import type { Example, Rule } from '../rule';
import { isBuiltAsSeen } from '../support/build-failures';
import { fixInValuesFile } from '../support/given-values';
import { WEB_CHART } from './support/examples';
import { type MeantValue, meantValue } from './support/meant-value';

const giving = (key: string): Example => ({
  'apps/web.yaml': application('web', {
    source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm:\n  valuesObject:\n    theme:\n      ${key}: green`,
  }),
});

export const unreadValue: Rule = {
  id: 'helm/unread-value',
  severity: 'warning',
  docs: {
    summary: 'A value is given to a chart that never reads it.',
    why: `Helm takes any key without a word, and the chart is deployed with its default. The key may be misspelt, at the wrong level, dotted as
for \`--set\`, outside its dependency's section, or dropped by a newer version of the chart. The chart must be in the repository or downloaded.

A key counts as read if any template could read it under any condition, if it lies below something that is passed on whole (\`toYaml\`,
\`range\`, \`tpl\`), or if it is in the chart's values.yaml or schema. So does \`global\`, a key that holds an anchor, an empty one, and one
in a file that another chart or a generator also reads. A key that goes to several different charts is reported only if it is like one that they know and are not given. That includes one that each Application writes
for itself, from the same value of their parent or the same \`$ARGOCD_\` variable.
Of an umbrella chart's own values.yaml, the sections of its dependencies are
checked, and the keys that seem meant for them. Longhorn's chart has rules of its own, and what \`argocd/ignored-chart-value\`
reports is not repeated.`,
    fix: 'Renames, moves or nests the key. The value then takes effect.',
    bad: { ...WEB_CHART, ...giving('color') },
    good: giving('colour'),
    references: ['https://helm.sh/docs/chart_template_guide/subcharts_and_globals/'],
  },

  *checkChart(chart, { snapshot }) {
    const { unit } = chart;
    if (chart.parent || !chart.rendered || !isBuiltAsSeen(unit)) return;
    // Argo CD builds such a folder with kustomize. Its Chart.yaml only pins a version for a script that renders the chart.
    if (!isApp(unit) && chart.folder !== undefined && kustomizationFileIn(snapshot, chart.folder)) return;
    const reported = new Set([
      ...unit.incomplete.flatMap(({ failure }) => (failure ? locationKey(failure.at) : [])),
      ...unit.charts.flatMap((one) =>
        ignoredChartValuesOf(one).map(({ path }) => locationKey(keyOriginAt(one.given, ...path))),
      ),
    ]);
    const hasOwnRules = unit.charts.some(
      (one) => isLonghornChart(one) && (one === chart || one.parent?.chart === chart),
    );
    for (const unread of hasOwnRules ? [] : unreadValuesOf(chart)) {
      const { entry, parent, writtenIn } = unread;
      if (isEmpty(entry.value) || holdsAnchor(entry, snapshot) || reported.has(locationKey(entry.keyOrigin))) continue;
      // SOPS adds a block of its own to a file that it encrypts.
      if (entry.key === 'sops' && parent.path.length === 0) continue;
      if (isGeneratorsOwn(entry, unit, snapshot)) continue;
      const meant = meantValue(unread);
      // Only a likeness shows that a chart's own key is meant for a dependency, or that a guessed or shared file is meant for the chart.
      const needsLikeness = writtenIn
        ? parent.chart === writtenIn && writtenIn.hasTemplates
        : (unit.role !== 'app' && !isCertain(unit, 'values')) || isSharedWithOtherCharts(chart, unread);
      const concernsDependency = meant && parent.chart.dependencies.has(String(meant.path[parent.path.length]));
      // A key that is given as well is not the one that was meant.
      const isLike = meant && !entryAt(chart.given, ...meant.path);
      if (needsLikeness && !(writtenIn ? concernsDependency : isLike)) continue;
      yield {
        at: entry.keyOrigin,
        message: `The chart ${parent.chart.name} never reads ${formatPath([...parent.path, entry.key])}, so it has no effect.${meant ? ` ${meant.advice}` : ''}`,
        fixes: meant ? fixes(chart, unread, meant, snapshot) : [],
      };
    }
  },
};

/** A template that prints all its parameters also prints those that the generator adds, and that nobody wrote. */
function isGeneratorsOwn({ key, keyOrigin }: Entry, unit: RenderUnit, snapshot: Snapshot): boolean {
  if (!isApp(unit) || !unit.resource.generatedBy || !keyOrigin.via) return false;
  return (
    snapshot
      .text(keyOrigin.file)
      ?.slice(keyOrigin.start, keyOrigin.end)
      .replace(/^["']|["']$/g, '') !== key
  );
}

function isEmpty(value: Value): boolean {
  if (value.kind === 'map') return !value.open && entriesAt(value).every((one) => isEmpty(one.value));
  return value.kind === 'list' ? value.items.length === 0 : value.kind === 'scalar' && (value.value ?? '') === '';
}

function holdsAnchor({ keyOrigin, value }: Entry, snapshot: Snapshot): boolean {
  const text = snapshot.text(keyOrigin.file) ?? '';
  const end = value.origin.file === keyOrigin.file ? value.origin.end : 0;
  return /(?:[:,[-]|\n)\s+&[^\s&]/.test(text.slice(keyOrigin.start, Math.max(end, keyOrigin.end + 3)));
}

function fixes(
  chart: ChartUse,
  { entry, parent, writtenIn }: UnreadValue,
  { path: to }: MeantValue,
  snapshot: Snapshot,
): Fix[] {
  const written = writtenIn?.defaults ?? chart.given;
  const isBelowTop = writtenIn !== undefined && writtenIn !== valuesOfChart(chart);
  if (isBelowTop || entryAt(written, ...to)) return [];
  const path = [...parent.path, entry.key];
  const key = String(to.at(-1));
  const isRename = formatPath(to.slice(0, -1)) === formatPath(parent.path);
  const change: Change = isRename ? { op: 'rename', path, key } : { op: 'move', path, to };
  const title = `${isRename ? `Rename to ${key}` : `Move it to ${formatPath(to)}`}, where it takes effect`;
  return fixInValuesFile(title, written, change, entry.keyOrigin.file, snapshot);
}
