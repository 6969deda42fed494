import { chartShapeIn, chartValueFor } from '../../catalog/longhorn-chart';
import { LONGHORN_DOCS, settingIn } from '../../catalog/longhorn-settings';
import type { Version } from '../../catalog/version';
import type { ChartUse, Resource } from '../../deployment/model';
import { entryAt, isAbsent } from '../../document/access';
import { BACKUP_TARGET, hasOwnTargets, partOfChart, partOfTarget } from '../../semantic/longhorn/backup-stores';
import { fieldAt } from '../../semantic/longhorn/fields';
import { clusterAround, hasAllItsValues, versionsOfChart } from '../../semantic/longhorn/installation';
import { storedValue } from '../../semantic/longhorn/setting-value';
import { SETTING, settingsInChart } from '../../semantic/longhorn/settings';
import { parseDuration } from '../../util/duration';
import { application, setting } from '../examples';
import { judgementFix, remove, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { acrossVersions } from './support/across-versions';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

const FLIPS = 'Longhorn applies that whenever a manager starts, and Argo CD puts this back. Set it in one place.';

export const setTwice: Rule = {
  id: 'longhorn/set-twice',
  severity: 'warning',
  types: [SETTING, BACKUP_TARGET],
  docs: {
    summary:
      "A Setting, or the BackupTarget `default`, has one value in its manifest and another in the chart's values.",
    why: `\`defaultSettings\` and \`defaultBackupStore\` are no first-install defaults: Longhorn writes them over the resources whenever a manager pod
starts or the values change, so the value flips back and forth. The chart sets \`priority-class\` and \`disable-revision-counter\` even
with no values of yours.`,
    fix: "Lets the manifest win, by removing the chart's value or giving it the same one. Another cluster may need the value, so it is never removed in bulk.",
    bad: {
      'apps/longhorn.yaml': longhornApp(`${NO_PRE_UPGRADE_JOB}\ndefaultSettings:\n  replicaAutoBalance: least-effort`),
      'apps/storage.yaml': application('storage'),
      'storage/setting.yaml': setting('replica-auto-balance', 'best-effort'),
    },
    good: { 'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB) },
    references: [`${LONGHORN_DOCS}/advanced-resources/deploy/customizing-default-settings/`],
  },

  *checkResource(resource) {
    const [chart, ...others] = clusterAround(resource.unit).charts;
    if (!chart || others.length > 0 || resource.maybe || chart.unit.mayPatchUnseen('ConfigMap')) return;
    const check = resource.type === SETTING ? settingClash : targetClashes;
    yield* acrossVersions(versionsOfChart(chart), (version) => check(resource, chart, version));
  },
};

function* settingClash(resource: Resource, chart: ChartUse, version: Version): Generator<Problem> {
  const { name = '' } = resource;
  const [facts, label, mine] = [settingIn(version, name), chartValueFor(version, name), fieldAt(resource, 'value')];
  if (!facts || !label || mine?.text === undefined) return;
  const path = label.split('.');
  const declared = settingsInChart(chart, version).find((one) => one.name === name && !one.isMaybe);
  const usual = chartShapeIn(version).values.get(label)?.default?.toString();
  // A null among the values takes the chart's own default away.
  const isLeftToChart =
    !entryAt(chart.value, ...path) && isAbsent(chart.value, ...path) && hasAllItsValues(chart) && !chart.rendered;
  const text = isLeftToChart ? usual : declared?.text;
  const theirs =
    text === undefined || (text === '' && facts.required)
      ? undefined
      : storedValue(text, { facts, version, isDefault: true });
  const ours = storedValue(mine.text, { facts, version, isDefault: false });
  if (theirs === undefined || ours === undefined || theirs === ours) return;
  yield {
    at: mine.origin,
    restsOnAbsence: !declared,
    message: `The chart's ${label} is ${text || 'empty'}${declared ? '' : ' by default'}. ${FLIPS}`,
    related: [{ at: declared?.nameOrigin ?? chart.origin, message: 'The chart sets it here' }],
    fixes: [
      usual === undefined
        ? judgementFix(`Remove ${label} from the chart's values`, remove(chart, path))
        : unsafeFix(`Give the chart's ${label} this value`, set(chart, path, mine.text)),
    ],
  };
}

function* targetClashes(target: Resource, chart: ChartUse, version: Version): Generator<Problem> {
  if (target.name !== 'default' || !hasOwnTargets(version)) return;
  for (const part of ['url', 'secret', 'interval'] as const) {
    const [mine, theirs] = [partOfTarget(target, part), partOfChart(chart, part, version)];
    if (mine?.text === undefined || theirs?.text === undefined) continue;
    if (part === 'interval' ? parseDuration(mine.text) === Number(theirs.text) : mine.text === theirs.text) continue;
    yield {
      at: mine.origin,
      message: `The chart's ${theirs.label} has another value. ${FLIPS}`,
      related: [{ at: theirs.origin, message: 'The chart sets it here' }],
      fixes: [judgementFix(`Remove ${theirs.label} from the chart's values`, remove(chart, theirs.path))],
    };
  }
}
