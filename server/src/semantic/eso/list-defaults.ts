import type { Catalog } from '../../catalog/catalog';
import { listDefaults, servedVersions, splitApiVersion } from '../../catalog/schemas';
import { minorOf, type Version, type VersionRange } from '../../catalog/version';
import type { Versions } from '../../catalog/versions';
import type { Resource } from '../../deployment/model';
import type { Plain } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize, memoizeByKey } from '../../util/memoize';

/** A default that the CRD puts inside the items of a list. */
export interface KnownDefault {
  /** With `*` for each item. */
  readonly pattern: readonly string[];
  readonly value: Plain;
  /** The versions that have it, where the one in use is not known. */
  readonly range?: VersionRange;
}

/** Those of every version found or, with none found, of most versions that serve this API version. */
export function defaultsInLists(
  { apiVersion, kind }: Pick<Resource, 'apiVersion' | 'kind'>,
  { catalog, versions }: { readonly catalog: Catalog; readonly versions: Versions },
): readonly KnownDefault[] {
  return defaultsIn(catalog)(versions, `${apiVersion}\0${kind}`);
}

const defaultsIn = memoize((catalog: Catalog) =>
  memoizeByKey((versions: Versions, header: string): KnownDefault[] => {
    const [apiVersion = '', kind = ''] = header.split('\0');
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
  }),
);
