import type { Path } from '../../document/value';
import type { Catalog } from '../catalog';
import { isInRange, type Version } from '../version';
import { type FieldSchema, Resolver, type StoredNode } from './field-schema';
import { schemaFileOf, splitApiVersion } from './kinds';

interface SchemaFile {
  /** The versions in which anything in the file changes, oldest first. */
  readonly changes: readonly string[];
  readonly versions: Readonly<Record<string, StoredNode>>;
  readonly defs: Readonly<Record<string, StoredNode>>;
}

const TEXT: StoredNode = { type: 'string' };
const FREE_MAP: StoredNode = { type: 'object', keepsUnknown: true };
const FREE_LIST: StoredNode = { type: 'array', items: FREE_MAP };

/** A CRD leaves `metadata` to the API server. The values of labels and annotations have a rule of their own. */
const OBJECT_META: StoredNode = {
  type: 'object',
  fields: {
    annotations: FREE_MAP,
    creationTimestamp: TEXT,
    deletionGracePeriodSeconds: { type: 'integer' },
    deletionTimestamp: TEXT,
    finalizers: { type: 'array', items: TEXT, listType: 'set' },
    generateName: TEXT,
    generation: { type: 'integer' },
    labels: FREE_MAP,
    managedFields: FREE_LIST,
    name: TEXT,
    namespace: TEXT,
    ownerReferences: FREE_LIST,
    resourceVersion: TEXT,
    selfLink: TEXT,
    uid: TEXT,
  },
};

/** By file, and then by API version and the last change, so that product versions that agree get the very same object. */
const roots = new WeakMap<SchemaFile, Map<string, FieldSchema | undefined>>();

function resolveRoot(file: SchemaFile, served: string, version: Version): FieldSchema | undefined {
  const use = file.versions[served];
  if (!use) return undefined;
  const resolver = new Resolver(version, file.defs);
  const root = resolver.follow(use);
  return resolver.resolve({ ...root, fields: { ...root.fields, apiVersion: TEXT, kind: TEXT, metadata: OBJECT_META } });
}

/** The schema of a whole manifest but for `status`, if the product version lists that API version, served or not. */
export function schemaOf(
  catalog: Catalog,
  apiVersion: string,
  kind: string,
  version: Version,
): FieldSchema | undefined {
  const path = schemaFileOf(apiVersion, kind, version);
  if (path === undefined) return undefined;
  const file = catalog.load(`crds/${path}`) as SchemaFile | undefined;
  if (!file) throw new Error(`schemas/crds/${path} is missing from this installation of Synclint.`);

  const { version: served } = splitApiVersion(apiVersion);
  const key = `${served} ${file.changes.findLast((since) => isInRange(version, { since }))}`;
  let known = roots.get(file);
  if (!known) roots.set(file, (known = new Map<string, FieldSchema | undefined>()));
  if (!known.has(key)) known.set(key, resolveRoot(file, served, version));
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
