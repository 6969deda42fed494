import intersects from 'semver/ranges/intersects';
import validRange from 'semver/ranges/valid';
import { compareVersions, type Component, formatVersion, parseVersion, supportedMinors, type Version } from './version';

/** What a tag, branch or constraint comes to. */
export interface ResolvedVersion {
  readonly version: Version;
  /** It floats past our data, so `version` is only the oldest that it can be. */
  readonly orNewer?: boolean;
  /** The oldest versions fit too, as they do `*`, so it says nothing of when it was written. */
  readonly fitsAny?: boolean;
}

/** Versions, oldest first, each of which stands for all up to the next; and where that knowledge ends. */
interface KnownVersions {
  readonly versions: readonly Version[];
  readonly firstUnknown: Version;
}

const MOVING_NAME = /^(?:(?:stable|latest|main|master|head)(?:-[a-z-]+)?)?$/i;
/** To semver, a commit that is all digits is a range too. */
const RANGE = /[*xX^~<>|]| - |^v?\d{1,3}$/;
const MAX_RANGE_LENGTH = 200;

const lowest = (version: Version): string => formatVersion({ patch: 0, ...version });

/** Helm and Argo CD take the newest version that fits. A commit, or a branch of any other name, gives none. */
export function resolveVersion(text: string, { versions, firstUnknown }: KnownVersions): ResolvedVersion | undefined {
  const pinned = parseVersion(text.replace(/^release-/, ''));
  if (pinned) return { version: pinned };
  const isRange = RANGE.test(text) && text.length <= MAX_RANGE_LENGTH;
  const range = MOVING_NAME.test(text) ? '*' : isRange && validRange(text.replaceAll(',', ' '));
  const newest = versions.at(-1);
  if (!range || !newest) return undefined;
  if (intersects(range, `>=${lowest(firstUnknown)}`))
    return { version: newest, orNewer: true, fitsAny: intersects(range, `<${lowest(versions[0] ?? newest)}`) };
  const version = versions.findLast((one) => intersects(range, `>=${lowest(one)}`));
  return version && { version };
}

export function knownVersionsOf(component: Component): KnownVersions {
  const versions = supportedMinors(component);
  const { major = 0, minor = 0 } = versions.at(-1) ?? {};
  return { versions, firstUnknown: { major, minor: minor + 1 } };
}

/** For a table that was read up to `newest`, and whose rows change at `starts`. */
export function knownUpTo(newest: string, starts: readonly (string | undefined)[]): KnownVersions {
  const { major = 0, minor = 0, patch = 0 } = parseVersion(newest) ?? {};
  return {
    versions: [...new Set([...starts, newest])].flatMap((text) => parseVersion(text ?? '') ?? []).sort(compareVersions),
    firstUnknown: { major, minor, patch: patch + 1 },
  };
}

/** A line such as 10.1 counts as its newest patch, which may be one that was not read. */
export function isPast({ version, orNewer = false }: ResolvedVersion, { firstUnknown }: KnownVersions): boolean {
  return orNewer || compareVersions(version, { patch: 0, ...firstUnknown }) >= 0;
}

/** "3.1.4", "3.5 or newer". */
export function formatResolved({ version, orNewer }: ResolvedVersion): string {
  return `${formatVersion(version)}${orNewer ? ' or newer' : ''}`;
}
