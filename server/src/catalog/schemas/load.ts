import type { Path } from '../../document/value';
import { memoize, memoizeByKey } from '../../util/memoize';
import type { Catalog } from '../catalog';
import { isInRange, type Version } from '../version';
import { type FieldSchema, Resolver, type StoredNode } from './field-schema';
import { componentOf, isClusterScoped, schemaFileOf, splitApiVersion } from './kinds';
import { asManifest } from './object-meta';

interface SchemaFile {
  /** The versions in which anything in the file changes, oldest first. */
  readonly changes: readonly string[];
  readonly versions: Readonly<Record<string, StoredNode>>;
  readonly defs: Readonly<Record<string, StoredNode>>;
}

/** By file, and then by API version and the last change, so that product versions that agree get the very same object. */
const rootsIn = memoize<SchemaFile, Map<string, FieldSchema | undefined>>(() => new Map());

function resolveRoot(file: SchemaFile, apiVersion: string, kind: string, version: Version): FieldSchema | undefined {
  const { group, version: served } = splitApiVersion(apiVersion);
  // Kubernetes' own kinds share most of their parts, and so one file.
  if (componentOf(group) === 'kubernetes')
    return new Resolver(version, file.defs, true).resolve(file.versions[`${group}/${kind}/${served}`]);
  const use = file.versions[served];
  const resolver = new Resolver(version, file.defs);
  return use && resolver.resolve(asManifest(resolver.follow(use), isClusterScoped(group, kind) === true));
}

/** The schema of a whole manifest but for `status`, if the product version lists that API version, served or not. */
export function schemaOf(
  catalog: Catalog,
  apiVersion: string,
  kind: string,
  version: Version,
): FieldSchema | undefined {
  return schemasIn(catalog)(version, `${apiVersion} ${kind}`);
}

const schemasIn = memoize((catalog: Catalog) =>
  memoizeByKey((version: Version, header: string) => {
    const [apiVersion = '', kind = ''] = header.split(' ');
    return load(catalog, apiVersion, kind, version);
  }),
);

function load(catalog: Catalog, apiVersion: string, kind: string, version: Version): FieldSchema | undefined {
  const path = schemaFileOf(apiVersion, kind, version);
  if (path === undefined) return undefined;
  const file = catalog.load(`crds/${path}`) as SchemaFile | undefined;
  if (!file) throw new Error(`schemas/crds/${path} is missing from this installation of Synclint.`);

  const key = `${apiVersion} ${kind} ${file.changes.findLast((since) => isInRange(version, { since }))}`;
  const known = rootsIn(file);
  if (!known.has(key)) known.set(key, resolveRoot(file, apiVersion, kind, version));
  return known.get(key);
}

/** The schema of the field at a path, in which a number is any item of a list. */
export function fieldSchemaAt(
  catalog: Catalog,
  apiVersion: string,
  kind: string,
  version: Version,
  path: Path,
): FieldSchema | undefined {
  return schemaOf(catalog, apiVersion, kind, version)?.at(path);
}
