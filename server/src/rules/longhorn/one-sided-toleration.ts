import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { ChartUse } from '../../deployment/model';
import { flagAt, isClosed, itemsAt, keyOriginAt } from '../../document/access';
import { hasAllItsValues, isLonghornChart, versionsOfChart } from '../../semantic/longhorn/installation';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import {
  asPodToleration,
  formatToleration,
  parseTolerations,
  type Toleration,
  tolerationText,
} from '../../semantic/longhorn/tolerations';
import { listed } from '../../semantic/wording';
import { append, set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

const MANAGER = ['longhornManager', 'tolerations'];
const GLOBAL = ['global', 'tolerations'];

const tolerating = (more: string): string =>
  longhornApp(
    `${NO_PRE_UPGRADE_JOB}\nlonghornManager:\n  tolerations:\n    - { key: storage, operator: Exists, effect: NoSchedule }\n${more}`,
  );

export const oneSidedToleration: Rule = {
  id: 'longhorn/one-sided-toleration',
  severity: 'warning',
  docs: {
    summary: "A taint is tolerated by Longhorn's manager but not by the pods that it starts, or the reverse.",
    why: `A tainted node needs both. The chart's \`longhornManager.tolerations\` (or \`global.tolerations\`) brings the manager there, and the Setting
\`taint-toleration\` brings the instance managers, engine images and CSI plugin. With only one, the node can neither hold nor mount a volume.`,
    fix: 'Adds the toleration to the other side. Longhorn applies a new `taint-toleration` only once all volumes are detached.',
    bad: { 'apps/longhorn.yaml': tolerating('') },
    good: { 'apps/longhorn.yaml': tolerating('defaultSettings:\n  taintToleration: storage:NoSchedule') },
    references: [`${LONGHORN_DOCS}/advanced-resources/deploy/taint-toleration/`],
  },

  *checkChart(chart) {
    if (!isLonghornChart(chart) || !hasAllItsValues(chart) || chart.unit.mayPatchUnseen('DaemonSet')) return;
    const path = pathOfManagerTolerations(chart);
    const setting = settingInEffect(chart.unit, 'taint-toleration');
    const texts = itemsAt(chart.value, ...path).map(tolerationText);
    const isKnown =
      isClosed(chart.value, ...path) &&
      !texts.includes(undefined) &&
      flagAt(chart.value, 'global', 'cattle', 'windowsCluster', 'enabled') === false;
    const [ofManager, ofSystem] = [parseTolerations(texts.join(';')), setting && parseTolerations(setting.text)];
    if (!isKnown || !ofManager || !ofSystem) return;

    const onlyManager = missingFrom(ofSystem, ofManager).map(formatToleration);
    const home = setting?.declared?.home ?? { subject: chart, path: ['defaultSettings', 'taintToleration'] };
    if (onlyManager.length > 0)
      yield {
        at: keyOriginAt(chart.value, ...path),
        restsOnAbsence: true,
        message: `The manager tolerates ${listed(onlyManager)}, but the Setting taint-toleration does not, so no instance manager or CSI plugin runs on those nodes. Add it there too.`,
        related: setting?.declared && [{ at: setting.declared.nameOrigin, message: 'The Setting is here' }],
        fixes: [
          unsafeFix(
            'Add it to taint-toleration (applied once all volumes are detached)',
            set(home.subject, home.path, [...ofSystem.map(formatToleration), ...onlyManager].join(';')),
          ),
        ],
      };

    const onlySystem = missingFrom(ofManager, ofSystem);
    if (onlySystem.length > 0 && setting?.declared)
      yield {
        at: setting.declared.unit === chart.unit ? setting.declared.nameOrigin : chart.origin,
        restsOnAbsence: true,
        message: `taint-toleration has ${listed(onlySystem.map(formatToleration))}, but the chart's ${path.join('.')} do not, so no manager runs on those nodes and they cannot use volumes. Add it there too.`,
        related:
          setting.declared.unit === chart.unit
            ? []
            : [{ at: setting.declared.nameOrigin, message: 'The Setting is here' }],
        fixes: [
          unsafeFix(
            `Add it to ${path.join('.')}`,
            onlySystem.map((one) => append(chart, path, asPodToleration(one))),
          ),
        ],
      };
  },
};

/** The manager's own list replaces the global one. */
function pathOfManagerTolerations(chart: ChartUse): string[] {
  const isGiven = (path: readonly string[]): boolean =>
    itemsAt(chart.value, ...path).length > 0 || !isClosed(chart.value, ...path);
  const readsGlobal = versionsOfChart(chart).isWithin('longhorn', { since: '1.6.3' }) !== false;
  return readsGlobal && !isGiven(MANAGER) && isGiven(GLOBAL) ? GLOBAL : MANAGER;
}

/** Only keys are compared: which value and effect a node's taint has is not known. */
function missingFrom(others: readonly Toleration[], tolerations: readonly Toleration[]): Toleration[] {
  const roleOf = (key: string): string => key.replace(/\/master$/, '/control-plane');
  const covered = new Set(others.map(({ key }) => roleOf(key)));
  return tolerations.filter(({ key, effect }) => {
    // Kubernetes gives a DaemonSet the tolerations for its own taints.
    if (effect === 'PreferNoSchedule' || key.startsWith('node.kubernetes.io/')) return false;
    return key === '' ? covered.size === 0 : !covered.has('') && !covered.has(roleOf(key));
  });
}
