import { listDefaults, listDefaultsIn, servedVersions, splitApiVersion } from '../../catalog/schemas';
import { minorOf, type Version, type VersionRange } from '../../catalog/version';
import { definitionsOf, schemaIn } from '../../deployment/custom-kinds';
import type { App, Resource } from '../../deployment/model';
import { isIgnored } from '../../deployment/sync/ignore-rules';
import { isAbsent, select } from '../../document/access';
import { type Path, type Plain, UNKNOWN_MARK } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { type Intent, set } from '../fix';
import type { RuleContext } from '../rule';

/** Its defaults are in the catalog, by version. */
export const ESO_GROUP = 'external-secrets.io';

/** A default that the CRD puts inside the items of a list. */
export interface KnownDefault {
  /** With `*` for each item. */
  readonly pattern: readonly string[];
  readonly value: Plain;
  /** The versions that have it, where the one in use is not known. */
  readonly range?: VersionRange;
}

export interface OmittedDefault extends KnownDefault {
  readonly path: Path;
}

/** Those of every version found or, with none found, of most versions that serve this API version. */
export function defaultsInLists(
  { apiVersion, kind }: Pick<Resource, 'apiVersion' | 'kind'>,
  { catalog, versions }: RuleContext,
): KnownDefault[] {
  const { group, version: served } = splitApiVersion(apiVersion);
  const isFound = versions.sourcesOf('eso').length > 0;
  const candidates = versions
    .candidates('eso')
    .filter((version) => isFound || servedVersions(group, kind, version).includes(served));
  const all = candidates.flatMap((version) =>
    listDefaults(catalog, apiVersion, kind, version).map((one) => ({ ...one, version })),
  );
  return [...groupBy(all, ({ path }) => path.join('.')).values()].flatMap((holders) => {
    const last = holders.at(-1);
    if (!last || holders.length < (isFound ? candidates.length : candidates.length / 2 + 0.5)) return [];
    const next: Version | undefined = candidates[candidates.indexOf(last.version) + 1];
    return { pattern: last.path, value: last.value, range: next && { before: minorOf(next) } };
  });
}

/** Those on which the CRDs that the repository deploys for a resource agree. */
function deployedDefaults(resource: Resource): KnownDefault[] {
  const crds = (resource.owner && resource.group.includes('.') && definitionsOf(resource)?.crds) || [];
  const schemas = new Set(crds.map((crd) => schemaIn(crd, resource.apiVersion)));
  const all = [...schemas].flatMap((schema) => (schema ? listDefaultsIn(resource.value, schema) : []));
  return [...groupBy(all, (one) => JSON.stringify(one))].flatMap(([text, [first, ...others]]) =>
    first && others.length + 1 === schemas.size && !text.includes(UNKNOWN_MARK)
      ? { pattern: first.path, value: first.value }
      : [],
  );
}

/** The defaults that the API server will add to this manifest's list items. */
export function omittedDefaults(resource: Resource, context: RuleContext): OmittedDefault[] {
  const defaults = resource.group === ESO_GROUP ? defaultsInLists(resource, context) : deployedDefaults(resource);
  return defaults.flatMap((known) => {
    const key = known.pattern.at(-1) ?? '';
    const parents = select(resource.value, known.pattern.slice(0, -1)).filter(
      ({ value }) => value.kind === 'map' && isAbsent(value, key),
    );
    return parents.map(({ path }) => ({ ...known, path: [...path, key] }));
  });
}

/** Those that no ignore rule could hide, and that therefore show under structured-merge diff. */
export function unignoredDefaults(resource: Resource, app: App, context: RuleContext): OmittedDefault[] {
  return omittedDefaults(resource, context).filter(({ path }) => isIgnored(app, resource, path) === false);
}

export function writeDefaults(resource: Resource, defaults: readonly OmittedDefault[]): Intent[] {
  return defaults.map(({ path, value }) => set(resource, path, value));
}

/** The outermost list, or else the atomic map: `spec.data`, for `spec.data.*.remoteRef.key`. */
export function listOf({ pattern }: KnownDefault): string {
  return pattern.slice(0, pattern.indexOf('*')).join('.');
}
