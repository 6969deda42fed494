import { isInRange, type Version, type VersionRange } from '../../catalog/version';
import type { Versions } from '../../catalog/versions';

/** The version to explain things by: the one in use, or else the newest that may be. */
export function newestVersion(versions: Versions): Version {
  return versions.candidates('longhorn').reduce((_, version) => version);
}

/** "was removed in 1.8", "exists from 1.10": why something is not in a version. */
export function absenceIn(version: Version, ranges: readonly VersionRange[]): string {
  const next = ranges.find(({ since }) => since !== undefined && isInRange(version, { before: since }));
  return next ? `exists only from ${next.since}` : `was removed in ${ranges.at(-1)?.before}`;
}
