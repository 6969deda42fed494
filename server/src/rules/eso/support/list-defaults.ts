import { type ReleaseRange, minorOf, type Release } from '../../../catalog/version';
import { listDefaults, servedVersions, splitApiVersion } from '../../../catalog/schemas';
import { groupBy } from '../../../deployment/lazy';
import type { App, Resource } from '../../../deployment/model';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isAbsent, select } from '../../../document/access';
import type { Path, Plain } from '../../../document/value';
import { type Intent, set } from '../../fix';
import type { RuleContext } from '../../rule';

/** A default that the CRD puts inside the items of a list. */
export interface KnownDefault {
  /** With `*` for each item. */
  readonly pattern: readonly string[];
  readonly value: Plain;
  /** The releases that have it, where the one in use is not known. */
  readonly range?: ReleaseRange;
}

export interface OmittedDefault extends KnownDefault {
  readonly path: Path;
}

/** Those of every release found or, with none found, of most releases that serve this API version. */
export function defaultsInLists(
  { apiVersion, kind }: Pick<Resource, 'apiVersion' | 'kind'>,
  { catalog, versions }: RuleContext,
): KnownDefault[] {
  const { group, version } = splitApiVersion(apiVersion);
  const isFound = versions.sourcesOf('eso').length > 0;
  const releases = versions
    .candidates('eso')
    .filter((release) => isFound || servedVersions(group, kind, release).includes(version));
  const all = releases.flatMap((release) =>
    listDefaults(catalog, apiVersion, kind, release).map((one) => ({ ...one, release })),
  );
  return [...groupBy(all, ({ path }) => path.join('.')).values()].flatMap((holders) => {
    const last = holders.at(-1);
    if (!last || holders.length < (isFound ? releases.length : releases.length / 2 + 0.5)) return [];
    const next: Release | undefined = releases[releases.indexOf(last.release) + 1];
    return { pattern: last.path, value: last.value, range: next && { before: minorOf(next) } };
  });
}

/** The defaults that the API server will add to this manifest's list items. */
export function omittedDefaults(resource: Resource, context: RuleContext): OmittedDefault[] {
  if (resource.group !== 'external-secrets.io') return [];
  return defaultsInLists(resource, context).flatMap((known) => {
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

/** `spec.data`, for `spec.data.*.remoteRef.key`. */
export function listOf({ pattern }: KnownDefault): string {
  return pattern.slice(0, pattern.indexOf('*')).join('.');
}
