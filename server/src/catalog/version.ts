import supported from '../../../schemas/releases.json';

export const COMPONENTS = ['argocd', 'longhorn', 'eso', 'kubernetes'] as const;
export type Component = (typeof COMPONENTS)[number];

export const COMPONENT_NAMES: Readonly<Record<Component, string>> = {
  argocd: 'Argo CD',
  longhorn: 'Longhorn',
  eso: 'External Secrets',
  kubernetes: 'Kubernetes',
};

export interface Release {
  readonly major: number;
  readonly minor: number;
  /** Absent for a whole line such as "3.1", which counts as its newest patch. */
  readonly patch?: number;
}

/** The releases from `since` on and below `before`. A bound such as "3.1" means 3.1.0. */
export interface ReleaseRange {
  readonly since?: string;
  readonly before?: string;
}

export type ReleaseRanges = Partial<Readonly<Record<Component, ReleaseRange>>>;

/** Reads `v1.9.2`, `3.1`, `1.9.x` or `~1.9.2`. A version that floats across minors is no release. */
export function parseRelease(text: string): Release | undefined {
  const match = /^(~ ?|=)?v?(\d{1,4})\.(\d{1,4})(?:\.(?:(\d{1,5})|[x*]))?(?:[-+@][\w.:+-]*)?$/.exec(text.trim());
  if (!match) return undefined;
  const line = { major: Number(match[2]), minor: Number(match[3]) };
  return match[4] === undefined || match[1]?.startsWith('~') ? line : { ...line, patch: Number(match[4]) };
}

export function formatRelease({ major, minor, patch }: Release): string {
  return patch === undefined ? `${major}.${minor}` : `${major}.${minor}.${patch}`;
}

export function minorOf({ major, minor }: Release): string {
  return `${major}.${minor}`;
}

export function compareReleases(a: Release, b: Release): number {
  return a.major - b.major || a.minor - b.minor || (a.patch ?? 1e6) - (b.patch ?? 1e6);
}

const bounds = new Map<string, Release>();

export function bound(text: string): Release {
  let release = bounds.get(text);
  if (!release) {
    const parsed = parseRelease(text);
    if (!parsed) throw new Error(`"${text}" is not a release`);
    bounds.set(text, (release = { patch: 0, ...parsed }));
  }
  return release;
}

export function isInRange(release: Release, { since, before }: ReleaseRange): boolean {
  if (since !== undefined && compareReleases(release, bound(since)) < 0) return false;
  return before === undefined || compareReleases(release, bound(before)) < 0;
}

export function isInAnyRange(release: Release, ranges: readonly ReleaseRange[]): boolean {
  return ranges.some((range) => isInRange(release, range));
}

const minors: Partial<Record<Component, readonly Release[]>> = {};

/** The release lines that our facts cover, oldest first. */
export function supportedMinors(component: Component): readonly Release[] {
  return (minors[component] ??= supported[component].flatMap((minor) => parseRelease(minor) ?? []));
}

export function isNewerThanKnown(component: Component, release: Release): boolean {
  return supportedMinors(component).every((line) => compareReleases(release, line) > 0);
}

export function isOlderThanKnown(component: Component, release: Release): boolean {
  const [oldest = release] = supportedMinors(component);
  return (release.major - oldest.major || release.minor - oldest.minor) < 0;
}

/** "Argo CD before 3.1", "Longhorn from 1.8 and before 1.10". */
export function describeRange(component: Component, { since, before }: ReleaseRange): string {
  const limits = [since && `from ${since}`, before && `before ${before}`].filter(Boolean);
  return [COMPONENT_NAMES[component], limits.join(' and ')].join(' ').trim();
}
