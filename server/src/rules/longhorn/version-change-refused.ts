import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { compareVersions, formatVersion, type Version } from '../../catalog/version';
import type { VersionSource } from '../../catalog/versions';
import { isApp, type RenderUnit } from '../../deployment/model';
import { isUpstreamChart, versionsInstalledBy } from '../../deployment/versions/evidence';
import { at, spellingAt } from '../../document/access';
import { earlierUnit } from '../../semantic/changes/counterparts';
import { modelsBefore } from '../../semantic/changes/history';
import type { Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

const longhorn = (version: string): Record<string, string> => ({
  'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB, version),
});

export const versionChangeRefused: Rule = {
  id: 'longhorn/version-change-refused',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  needsBase: true,
  docs: {
    summary: 'A change skips a minor version of Longhorn, or goes back to an older version.',
    why: `Longhorn upgrades one minor at a time and never downgrades, not even by a patch. Its new managers exit at start, and under Argo CD the
pre-upgrade check that would have stopped the rollout is usually off. Going back is right only if the newer version never started.
It is a warning where \`upgradeVersionCheck\` is off, or no Application is known to deploy the chart, and info where Git's
history shows that it undoes a refused step.`,
    base: longhorn('1.9.2'),
    bad: longhorn('1.11.1'),
    good: longhorn('1.10.2'),
    references: [`${LONGHORN_DOCS}/deploy/upgrade/`],
  },

  *checkUnit(unit, { base }) {
    const oldUnit = earlierUnit(unit, base);
    const [old, now] = [oldUnit && longhornOf(oldUnit), oldUnit && longhornOf(unit)];
    if (!oldUnit || !old || !now) return;
    const [from, to] = [old.version, now.version];
    if (!isRefused(from, to)) return;
    const [isSkip, isChecked] = [skipsMinor(from, to), checksVersions(unit)];
    const change = `${isSkip ? 'upgrade' : 'go back'} from ${formatVersion(from)} to ${formatVersion(to)}`;
    for (const model of checksVersions(oldUnit) ? modelsBefore(oldUnit, unit, [old.at.file, now.at.file]) : []) {
      const earlier = earlierUnit(oldUnit, model);
      const live = earlier && longhornOf(earlier)?.version;
      if (!live || !isRefused(live, from) || isRefused(live, to)) continue;
      const message = `Longhorn refuses to ${change}, but it also refused the step there from ${formatVersion(live)}. This is right if ${formatVersion(from)} never started.`;
      yield { at: now.at, severity: 'info', message };
      return;
    }
    const wayOut = isSkip
      ? `Go to ${from.major}.${from.minor + 1} first, and sync each minor in a change of its own.`
      : `Stay on ${formatVersion(from)}, unless it never started.`;
    yield {
      at: now.at,
      severity: isChecked && isApp(unit) ? 'error' : 'warning',
      message: isChecked
        ? `Longhorn refuses to ${change}, so where the base revision is live its new managers do not start. ${wayOut}`
        : `Longhorn cannot safely ${change}, and with upgradeVersionCheck off nothing stops it. ${wayOut}`,
      restsOnAbsence: true,
    };
  },
};

const skipsMinor = (from: Version, to: Version): boolean => to.major === from.major && to.minor > from.minor + 1;

const isRefused = (from: Version, to: Version): boolean => skipsMinor(from, to) || isDowngrade(from, to);

function checksVersions({ charts }: RenderUnit): boolean {
  return charts.every((chart) => {
    const check = isUpstreamChart(chart, 'longhorn') && at(chart.value, 'preUpgradeChecker', 'upgradeVersionCheck');
    return !check || spellingAt(check) === 'true';
  });
}

function longhornOf(unit: RenderUnit): VersionSource | undefined {
  const [source, ...others] = versionsInstalledBy(unit).filter(({ component }) => component === 'longhorn');
  return source && !source.orNewer && others.every(({ version }) => compareVersions(version, source.version) === 0)
    ? source
    : undefined;
}

/** A range such as `1.9.x` stands for a patch that is not known. */
function isDowngrade(from: Version, to: Version): boolean {
  const arePatchesKnown = from.patch !== undefined && to.patch !== undefined;
  return (
    compareVersions(arePatchesKnown ? to : { ...to, patch: 0 }, arePatchesKnown ? from : { ...from, patch: 0 }) < 0
  );
}
