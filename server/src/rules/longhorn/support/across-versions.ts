import { isOlderThanKnown, minorOf, type Version } from '../../../catalog/version';
import type { FactKind, Versions } from '../../../catalog/versions';
import type { ChartUse } from '../../../deployment/model';
import { locationKey } from '../../../document/origin';
import { makesItsClass, STORAGE_CLASS } from '../../../semantic/longhorn/classes';
import { releasesIn } from '../../../semantic/longhorn/flux';
import { isLonghornChart, versionsOfChart } from '../../../semantic/longhorn/installation';
import {
  type DeclaredSetting,
  SETTING,
  settingsInChart,
  settingsInResource,
} from '../../../semantic/longhorn/settings';
import {
  isLonghornClass,
  VOLUME,
  type VolumeSpec,
  volumeSpecOf,
  volumeSpecOfChart,
} from '../../../semantic/longhorn/volume-specs';
import { groupBy } from '../../../util/group-by';
import type { Problem, Rule } from '../../rule';

/**
 * Judges for each version that may be in use, and keeps what holds in all of them. With no version found, it also
 * keeps what holds from some version on. What holds only in old versions is dropped: the text is evidence of a new one.
 */
export function* acrossVersions(
  versions: Versions,
  judge: (version: Version) => Iterable<Problem>,
  facts: FactKind = 'behaviour',
): Generator<Problem> {
  const candidates = versions.candidates('longhorn').toReversed();
  if (candidates.some((version) => isOlderThanKnown('longhorn', version))) return;
  const [newest, ...older] = candidates;
  if (!newest) return;
  const problems = [...judge(newest)];
  if (problems.length === 0) return;
  const verdicts = older.map((version) => groupBy(judge(version), ({ at }) => locationKey(at)));
  for (const problem of problems) {
    const earlier = verdicts.map((verdict) => verdict.get(locationKey(problem.at)));
    const isMilder = earlier.some((found) => found?.every(({ severity }) => severity === 'warning'));
    const { restsOn = { component: 'longhorn', facts } } = problem;
    const judged: Problem = {
      ...problem,
      ...(isMilder && (problem.severity ?? 'error') === 'error' && { severity: 'warning' }),
      restsOn: restsOn === 'nothing' ? restsOn : { ...restsOn, versions },
    };
    const since = candidates[earlier.indexOf(undefined)];
    if (!since) yield judged;
    else if (versions.sourcesOf('longhorn').length === 0)
      yield { ...judged, inVersions: { ...problem.inVersions, longhorn: { since: minorOf(since) } } };
  }
}

/** A `checkChart` that is shown Longhorn's chart, for each version that it may have. */
export function forLonghornChart(
  check: (chart: ChartUse, version: Version) => Iterable<Problem>,
  facts?: FactKind,
): (chart: ChartUse) => Iterable<Problem> {
  return (chart) =>
    isLonghornChart(chart) ? acrossVersions(versionsOfChart(chart), (version) => check(chart, version), facts) : [];
}

/** The part of a rule that shows it every Setting, wherever that is written, for each version that may be in use. */
export function forEachSetting(
  check: (setting: DeclaredSetting, version: Version) => Iterable<Problem>,
): Pick<Rule, 'types' | 'checkResource' | 'checkChart'> {
  const judge = (settings: readonly DeclaredSetting[], version: Version): Problem[] =>
    settings.flatMap((setting) => [...check(setting, version)]);
  return {
    types: [SETTING, 'ConfigMap'],
    checkResource(resource, { versions }) {
      const settings = settingsInResource(resource);
      return settings.length > 0 ? acrossVersions(versions, (version) => judge(settings, version)) : [];
    },
    checkChart: forLonghornChart((chart, version) => judge(settingsInChart(chart, version), version)),
  };
}

/** The part of a rule that shows it every volume spec, for each version that may be in use. */
export function forEachVolumeSpec(
  check: (volume: VolumeSpec, version: Version) => Iterable<Problem>,
): Pick<Rule, 'types' | 'checkResource' | 'checkChart'> {
  return {
    types: [STORAGE_CLASS, VOLUME],
    checkResource: (resource, { versions }) =>
      resource.type === VOLUME || isLonghornClass(resource)
        ? acrossVersions(versions, (version) => check(volumeSpecOf(resource, version), version))
        : [],
    checkChart: forLonghornChart((chart, version) =>
      makesItsClass(chart) === false ? [] : check(volumeSpecOfChart(chart, version), version),
    ),
  };
}

/** For a rule about values that are wrong whoever installs them: the same rule, also shown those of Flux's HelmReleases. */
export function alsoUnderFlux(rule: Rule): Rule {
  return {
    ...rule,
    checkUnit: (unit, context) => releasesIn(unit).flatMap((chart) => [...(rule.checkChart?.(chart, context) ?? [])]),
  };
}
