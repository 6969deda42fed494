import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { type ChartUse, isApp } from '../../deployment/model';
import { allOf, entryAt, headOf } from '../../document/access';
import type { Truth } from '../../document/value';
import { isLonghornChart, isSwitchedOn, versionsOfChart } from '../../semantic/longhorn/installation';
import { set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

const SWITCH = ['preUpgradeChecker', 'jobEnabled'];
const SWITCH_IN_1_5 = ['helmPreUpgradeCheckerJob', 'enabled'];

export const preUpgradeJob: Rule = {
  id: 'longhorn/pre-upgrade-job',
  severity: 'warning',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  docs: {
    summary: "Argo CD installs Longhorn's chart with its pre-upgrade Job on.",
    why: `Argo CD cannot tell an install from an upgrade, and runs that Helm hook as PreSync both times. On a new cluster its ServiceAccount does
not exist yet, so the sync hangs: a cluster that works today cannot be rebuilt from Git. The manager makes the same check when it starts.`,
    fix: 'Turns the Job off, and leaves `upgradeVersionCheck` on.',
    bad: { 'apps/longhorn.yaml': longhornApp('') },
    good: { 'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB) },
    references: [`${LONGHORN_DOCS}/deploy/install/install-with-argocd/`],
  },

  *checkChart(chart) {
    if (!isLonghornChart(chart) || !isApp(chart.unit)) return;
    const versions = versionsOfChart(chart);
    const path = versions.isWithin('longhorn', { before: '1.6' }) ? SWITCH_IN_1_5 : SWITCH;
    if (!versions.isWithin('longhorn', { since: '1.5.2' }) || !hasTheJob(chart, path)) return;
    const own = chart.rendered ? undefined : entryAt(chart.value, ...path)?.keyOrigin;
    const values = chart.value.entries.size > 0 && !chart.rendered ? headOf(chart.value) : undefined;
    yield {
      at: own ?? (chart.rendered && !chart.parent ? chart.unit.origin : chart.origin),
      restsOnAbsence: !own,
      message: `Argo CD runs the chart's pre-upgrade Job as a PreSync hook even on a first install, before its ServiceAccount exists, and the sync hangs. Set ${path.join('.')} to false.`,
      related: values && !own ? [{ at: values, message: "The chart's values" }] : [],
      fixes: [unsafeFix('Turn the pre-upgrade Job off', set(chart, path, false))],
    };
  },
};

function hasTheJob(chart: ChartUse, path: readonly string[]): Truth {
  const { rendered, unit } = chart;
  if (rendered)
    return unit.resources.some(({ kind, name, maybe }) => kind === 'Job' && name === 'longhorn-pre-upgrade' && !maybe);
  if (unit.mayPatchUnseen('Job')) return undefined;
  return allOf([isSwitchedOn(chart, ...path), isSwitchedOn(chart, 'preUpgradeChecker', 'upgradeVersionCheck')]);
}
