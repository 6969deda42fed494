import { isInRange, isOlderThanKnown, minorOf, type Release, type ReleaseRange } from '../../catalog/version';
import type { FactKind, Versions } from '../../catalog/versions';
import { groupBy } from '../../deployment/lazy';
import { locationKey } from '../../document/origin';
import type { Problem } from '../../rules/rule';

/**
 * Judges for each release that may be in use, and keeps what holds in all of them. With no release found, it also
 * keeps what holds from some release on. What holds only in old releases is dropped: the text is evidence of a new one.
 */
export function* acrossReleases(
  versions: Versions,
  judge: (release: Release) => Iterable<Problem>,
  facts: FactKind = 'behaviour',
): Generator<Problem> {
  const releases = versions.candidates('longhorn').toReversed();
  if (releases.some((release) => isOlderThanKnown('longhorn', release))) return;
  const [newest, ...older] = releases;
  if (!newest) return;
  const problems = [...judge(newest)];
  if (problems.length === 0) return;
  const verdicts = older.map((release) => groupBy(judge(release), ({ at }) => locationKey(at)));
  for (const problem of problems) {
    const earlier = verdicts.map((verdict) => verdict.get(locationKey(problem.at)));
    const isMilder = earlier.some((found) => found?.every(({ severity }) => severity === 'warning'));
    const { restsOn = { component: 'longhorn', facts } } = problem;
    const judged: Problem = {
      ...problem,
      ...(isMilder && (problem.severity ?? 'error') === 'error' && { severity: 'warning' }),
      restsOn: restsOn === 'nothing' ? restsOn : { ...restsOn, versions },
    };
    const since = releases[earlier.indexOf(undefined)];
    if (!since) yield judged;
    else if (versions.sourcesOf('longhorn').length === 0)
      yield { ...judged, releases: { ...problem.releases, longhorn: { since: minorOf(since) } } };
  }
}

/** The release to explain things by: the one in use, or else the newest that may be. */
export function newestRelease(versions: Versions): Release {
  return versions.candidates('longhorn').reduce((_, release) => release);
}

/** "was removed in 1.8", "exists from 1.10": why something is not in a release. */
export function absenceIn(release: Release, ranges: readonly ReleaseRange[]): string {
  const next = ranges.find(({ since }) => since !== undefined && isInRange(release, { before: since }));
  return next ? `exists only from ${next.since}` : `was removed in ${ranges.at(-1)?.before}`;
}
