import { brokenConstraints } from '../../../server/src/semantic/eso/constraints';
import { isInRange, type Version } from '../../../server/src/catalog/version';
import { type FieldSchema, type ListDefault, validate } from '../../../server/src/catalog/schemas';
import { formatPath, select, walk } from '../../../server/src/document/access';
import { fromPlain, isNull, toPlain } from '../../../server/src/document/value';

/** Our objections to a manifest, as paths. */
export function predictObjections(schema: FieldSchema, manifest) {
  const violations = validate(schema, fromPlain(manifest));
  const paths = (isUnknown) =>
    violations.filter(({ keyword }) => (keyword === 'unknown') === isUnknown).map(({ path }) => formatPath(path));
  return { dropped: paths(true), refused: paths(false) };
}

/** The objects in a manifest that break our restatement of a CEL rule, which sees them as they would be stored. */
export function predictCelRefusals(schema: FieldSchema, manifest, version: Version): string[] {
  return brokenConstraints(manifest.apiVersion, manifest.kind, fromPlain(predictStored(schema, manifest)))
    .filter(({ enforcer, range }) => enforcer === 'crd' && isInRange(version, range))
    .map(({ path }) => formatPath(path));
}

/** A value as our schema says that the server will store it. */
export function predictStored(schema: FieldSchema | undefined, data) {
  if (!schema || typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => predictStored(schema.items, item));
  const isKept = ([key, value]) => {
    const field = schema.child(key);
    return field ? value !== null || field.facts.nullable : !schema.isClosed;
  };
  const defaults = schema.defaulted.map((name) => [name, schema.child(name)?.facts.default]);
  const entries = [...defaults, ...Object.entries(data).filter(isKept)];
  return Object.fromEntries(entries.map(([key, value]) => [key, predictStored(schema.child(key), value)]));
}

/** The fields that `listDefaults` says the server will add. */
export function predictAddedInLists(defaults: readonly ListDefault[], manifest) {
  const value = fromPlain(manifest);
  return Object.fromEntries(
    defaults.flatMap(({ path, value: added }) =>
      select(value, path.slice(0, -1))
        .filter((parent) => select(parent.value, path.slice(-1)).length === 0)
        .map((parent) => [formatPath([...parent.path, ...path.slice(-1)]), added]),
    ),
  );
}

/** The fields inside lists that the server did add. */
export function addedInLists(manifest, stored) {
  const sent = fromPlain(manifest);
  const added = [...walk(fromPlain(stored))].filter(
    ({ path, value }) => path.some(Number.isInteger) && !isNull(value) && select(sent, path).length === 0,
  );
  return Object.fromEntries(added.map(({ path, value }) => [formatPath(path), toPlain(value)]));
}

export function fieldPathsIn(schema: FieldSchema, path = ''): string[] {
  const each = schema.items ?? schema.values;
  const children = [...schema.fields, ...(each ? [['*', each] as const] : [])];
  return children.flatMap(([name, child]) => [`${path}.${name}`, ...fieldPathsIn(child, `${path}.${name}`)]);
}
