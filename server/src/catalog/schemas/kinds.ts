import index from '../../../../schemas/crds/index.json';
import {
  compareVersions,
  type Component,
  isInAnyRange,
  minorOf,
  parseVersion,
  type Version,
  type VersionRange,
} from '../version';

interface ApiVersionEntry {
  /** Absent where it is the same as `served`. */
  readonly listed?: readonly VersionRange[];
  readonly served: readonly VersionRange[];
}

interface KindEntry {
  readonly scope: string;
  readonly versions: Readonly<Record<string, ApiVersionEntry>>;
  /** Absent for a kind that only controllers write. */
  readonly file?: string;
}

interface ProjectEntry {
  /** The last patch that was read of each minor version. */
  readonly newest: readonly string[];
  readonly kinds: Readonly<Record<string, KindEntry>>;
}

const PROJECTS = Object.entries<ProjectEntry>(index) as [Component, ProjectEntry][];

const KINDS = new Map(PROJECTS.flatMap(([, { kinds }]) => Object.entries(kinds)));

const GROUPS = new Map(
  PROJECTS.flatMap(([component, { kinds }]) =>
    Object.keys(kinds).map((type) => [type.slice(0, type.indexOf('/')), component] as const),
  ),
);

const NEWEST_PATCHES = new Map(
  PROJECTS.map(([component, { newest }]) => [component, newest.flatMap((text) => parseVersion(text) ?? [])]),
);

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

/** The project that defines kinds in an API group. Argo Workflows, Rollouts and Events use `argoproj.io` too. */
export function componentOf(group: string): Component | undefined {
  return GROUPS.get(group);
}

export function groupsOf(component: Component): string[] {
  return [...GROUPS].filter(([, owner]) => owner === component).map(([group]) => group);
}

/** The kinds that a group has in any version. */
export function kindsOf(group: string): string[] {
  const prefix = `${group}/`;
  return [...KINDS.keys()].filter((type) => type.startsWith(prefix)).map((type) => type.slice(prefix.length));
}

export function isKnownKind(group: string, kind: string): boolean {
  return KINDS.has(`${group}/${kind}`);
}

/** `undefined` for a kind that is not in our data. */
export function isClusterScoped(group: string, kind: string): boolean | undefined {
  const entry = KINDS.get(`${group}/${kind}`);
  return entry && entry.scope === 'Cluster';
}

const API_VERSIONS = new Map([...KINDS].map(([type, { versions }]) => [type, new Map(Object.entries(versions))]));

function apiVersionsOf(group: string, kind: string): ReadonlyMap<string, ApiVersionEntry> {
  return API_VERSIONS.get(`${group}/${kind}`) ?? new Map();
}

/** The API versions, such as `v1`, in which a product version accepts a kind. */
export function servedVersions(group: string, kind: string, version: Version): string[] {
  return [...apiVersionsOf(group, kind)]
    .filter(([, { served }]) => isInAnyRange(version, served))
    .map(([name]) => name);
}

/** The product versions that accept a kind in an API version. */
export function servedRanges(apiVersion: string, kind: string): readonly VersionRange[] {
  const { group, version: served } = splitApiVersion(apiVersion);
  return apiVersionsOf(group, kind).get(served)?.served ?? [];
}

/** The file under schemas/crds with the schema that a product version lists for an API version, served or not. */
export function schemaFileOf(apiVersion: string, kind: string, version: Version): string | undefined {
  const { group, version: served } = splitApiVersion(apiVersion);
  const entry = apiVersionsOf(group, kind).get(served);
  const listed = entry?.listed ?? entry?.served ?? [];
  return isInAnyRange(version, listed) ? KINDS.get(`${group}/${kind}`)?.file : undefined;
}

/** Whether a version came after those that were read, and so may have fields that we do not know. Patches add some too. */
export function isBeyondSchemas(component: Component, version: Version): boolean {
  const newest = NEWEST_PATCHES.get(component)?.find((patch) => minorOf(patch) === minorOf(version));
  if (newest) return version.patch !== undefined && compareVersions(version, newest) > 0;
  return NEWEST_PATCHES.get(component)?.some((patch) => compareVersions(version, patch) > 0) ?? false;
}
