import { DROPPED_IN_CUSTOM_KINDS, DROPPED_IN_SCHEMAS, DROPPED_VALUES } from '../../catalog/dropped-values';
import { withAllSchemas } from '../../deployment/custom-kinds';
import { CRD, isBuiltInGroup } from '../../deployment/kinds';
import type { Resource } from '../../deployment/model';
import { type Match, select } from '../../document/access';
import {
  fromPlain,
  isFullyKnown,
  type Mapping,
  type Path,
  type Plain,
  sameValue,
  type Value,
} from '../../document/value';
import { query } from '../../workspace/snapshot';

const SUBSCHEMAS = ['properties.*', 'items', 'additionalProperties', 'not', 'allOf.*', 'anyOf.*', 'oneOf.*'];
const SPELT_OUT = new RegExp(
  `^ +(?:${Object.keys(DROPPED_IN_SCHEMAS).join('|')}): (?:false|\\[\\]|\\{\\}|""|'')\\s*$`,
  'm',
);

/** A generated CRD went through the server's own types, so its schemas need not be parsed. */
const spellsOutEmptyValues = query((snapshot, file) => SPELT_OUT.test(snapshot.text(file) ?? ''));

const isJust = (value: Value, empty: Plain): boolean => sameValue(value, fromPlain(empty)) && isFullyKnown(value);

/** The values of a manifest that the API server does not store, and the manifest as far as it was parsed to find them. */
export function droppedValuesOf(resource: Resource): { value: Mapping; paths: Path[] } {
  const parsesSchemas = resource.inFull && resource.unit.tree.model.snapshot.ask(spellsOutEmptyValues, resource.file);
  const { value } = parsesSchemas ? withAllSchemas(resource) : resource;
  const dropped = DROPPED_VALUES[resource.type] ?? (isBuiltInGroup(resource.group) ? {} : DROPPED_IN_CUSTOM_KINDS);
  const outside = Object.entries(dropped).flatMap(([pattern, empty]) =>
    select(value, pattern).flatMap((match) => (isJust(match.value, empty) ? [match.path] : [])),
  );
  const schemas = resource.type === CRD ? select(value, 'spec.versions.*.schema.openAPIV3Schema') : [];
  return { value, paths: [...outside, ...schemas.flatMap(droppedIn)] };
}

function droppedIn({ value: schema, path }: Match): Path[] {
  if (schema.kind !== 'map') return [];
  const own = [...schema.entries.values()].filter(({ key, value }) => {
    const empty = Object.hasOwn(DROPPED_IN_SCHEMAS, key) ? DROPPED_IN_SCHEMAS[key] : undefined;
    return empty !== undefined && isJust(value, empty);
  });
  const below = SUBSCHEMAS.flatMap((pattern) => select(schema, pattern));
  return [
    ...own.map(({ key }) => [...path, key]),
    ...below.flatMap((one) => droppedIn({ value: one.value, path: [...path, ...one.path] })),
  ];
}
