import { isInRange, isOlderThanKnown, minorOf, type Version, type VersionRange } from '../../catalog/version';
import type { FactKind, Versions } from '../../catalog/versions';
import { groupBy } from '../../util/group-by';
import { locationKey } from '../../document/origin';
import type { Problem } from '../../rules/rule';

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

/** The version to explain things by: the one in use, or else the newest that may be. */
export function newestVersion(versions: Versions): Version {
  return versions.candidates('longhorn').reduce((_, version) => version);
}

/** "was removed in 1.8", "exists from 1.10": why something is not in a version. */
export function absenceIn(version: Version, ranges: readonly VersionRange[]): string {
  const next = ranges.find(({ since }) => since !== undefined && isInRange(version, { before: since }));
  return next ? `exists only from ${next.since}` : `was removed in ${ranges.at(-1)?.before}`;
}
