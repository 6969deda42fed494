import supported from '../../../schemas/releases.json';
import { memoize, memoizeText } from '../util/memoize';

export const COMPONENTS = ['argocd', 'longhorn', 'eso', 'kubernetes'] as const;
export type Component = (typeof COMPONENTS)[number];

export const COMPONENT_NAMES: Readonly<Record<Component, string>> = {
  argocd: 'Argo CD',
  longhorn: 'Longhorn',
  eso: 'External Secrets',
  kubernetes: 'Kubernetes',
};

export interface Version {
  readonly major: number;
  readonly minor: number;
  /** Absent for a whole line such as "3.1", which counts as its newest patch. */
  readonly patch?: number;
}

/** The versions from `since` on and below `before`. A bound such as "3.1" means 3.1.0. */
export interface VersionRange {
  readonly since?: string;
  readonly before?: string;
}

export type VersionRanges = Partial<Readonly<Record<Component, VersionRange>>>;

/** Reads `v1.9.2`, `3.1`, `1.9.x` or `~1.9.2`. One that floats across minors gives `undefined`. */
export function parseVersion(text: string): Version | undefined {
  const match = /^(~ ?|=)?v?(\d{1,4})\.(\d{1,4})(?:\.(?:(\d{1,5})|[x*]))?(?:[-+@][\w.:+-]*)?$/.exec(text.trim());
  if (!match) return undefined;
  const line = { major: Number(match[2]), minor: Number(match[3]) };
  return match[4] === undefined || match[1]?.startsWith('~') ? line : { ...line, patch: Number(match[4]) };
}

export function formatVersion({ major, minor, patch }: Version): string {
  return patch === undefined ? `${major}.${minor}` : `${major}.${minor}.${patch}`;
}

export function minorOf({ major, minor }: Version): string {
  return `${major}.${minor}`;
}

export function compareVersions(a: Version, b: Version): number {
  return a.major - b.major || a.minor - b.minor || (a.patch ?? 1e6) - (b.patch ?? 1e6);
}

export const bound = memoizeText((text): Version => {
  const parsed = parseVersion(text);
  if (!parsed) throw new Error(`"${text}" is not a version`);
  return { patch: 0, ...parsed };
});

export function isInRange(version: Version, { since, before }: VersionRange): boolean {
  if (since !== undefined && compareVersions(version, bound(since)) < 0) return false;
  return before === undefined || compareVersions(version, bound(before)) < 0;
}

export function isInAnyRange(version: Version, ranges: readonly VersionRange[]): boolean {
  return ranges.some((range) => isInRange(version, range));
}

const minorsIn = memoize((lines: readonly string[]) => lines.flatMap((line) => parseVersion(line) ?? []));

/** The minor versions that our facts cover, oldest first. */
export function supportedMinors(component: Component): readonly Version[] {
  return minorsIn(supported[component]);
}

export function isNewerThanKnown(component: Component, version: Version): boolean {
  return supportedMinors(component).every((line) => compareVersions(version, line) > 0);
}

/** No product gains this many major versions while a copy of Synclint is in use. */
const MAX_MAJORS_AHEAD = 8;

/** Why a stated version must be a typo, such as 13.5 for 1.35; `undefined` if it may exist. */
export function whyImpossible(component: Component, version: Version): string | undefined {
  const newest = supportedMinors(component).at(-1) ?? version;
  if (version.major <= newest.major + MAX_MAJORS_AHEAD) return undefined;
  const digits = (line: Version): string => minorOf(line).replace('.', '');
  const meant = supportedMinors(component).find((line) => digits(line) === digits(version));
  const advice = meant ? `did you mean ${minorOf(meant)}?` : `the newest that Synclint knows is ${minorOf(newest)}`;
  return `There is no ${COMPONENT_NAMES[component]} ${formatVersion(version)}; ${advice}`;
}

export function isOlderThanKnown(component: Component, version: Version): boolean {
  const [oldest = version] = supportedMinors(component);
  return (version.major - oldest.major || version.minor - oldest.minor) < 0;
}

/** "Argo CD before 3.1", "Longhorn from 1.8 and before 1.10". */
export function describeRange(component: Component, { since, before }: VersionRange): string {
  const limits = [since && `from ${since}`, before && `before ${before}`].filter(Boolean);
  return [COMPONENT_NAMES[component], limits.join(' and ')].join(' ').trim();
}
