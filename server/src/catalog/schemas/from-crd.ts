import {
  at,
  flagAt,
  isClosed,
  itemsAt,
  mapAt,
  numberAt,
  rawTextAt,
  textAt,
  textOr,
  textsAt,
} from '../../document/access';
import { isFullyKnown, type Primitive, toPlain, type Value } from '../../document/value';
import { lazy } from '../../util/memoize';
import { alternativesOf } from './alternatives';
import { type FieldSchema, type FieldType, Resolver, type StoredNode } from './field-schema';
import { CRD_FORMATS } from './formats';
import { asManifest } from './object-meta';

const TYPES: readonly FieldType[] = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const BOUNDS = [
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;
const LIST_TYPES = ['atomic', 'set', 'map'] as const;
const ANYTHING: StoredNode = { nullable: true };

/** It has no ranges, so any version resolves it alike. */
const ANY_RELEASE = { major: 0, minor: 0 };

function choicesOf(schema: Value): Primitive[] | undefined {
  const list = at(schema, 'enum');
  const choices = itemsAt(list).flatMap((item) => (item.kind === 'scalar' ? [item.value] : []));
  const isWhole = list && isFullyKnown(list) && choices.length === itemsAt(list).length;
  return isWhole && choices.length > 0 ? [...new Set(choices)] : undefined;
}

function uniqueKeysOf(schema: Value): string[] | undefined {
  const [type, keys] = ['type', 'map-keys'].map((name) => at(schema, `x-kubernetes-list-${name}`));
  if (!type || !isFullyKnown(type)) return undefined;
  if (textAt(type) === 'set') return [];
  return textAt(type) === 'map' && keys && isFullyKnown(keys) && itemsAt(keys).length > 0 ? textsAt(keys) : undefined;
}

/** What is unknown allows anything. So do CEL rules, which are not evaluated. */
function nodeOf(schema: Value | undefined, inFreeList = false): StoredNode {
  if (schema?.kind !== 'map' || schema.open || schema.origin.maybe) return ANYTHING;
  const mayBe = (flag: string): boolean => flagAt(schema, flag) !== false;
  const fallback = at(schema, 'default');
  const keepsUnknown = inFreeList || mayBe('x-kubernetes-preserve-unknown-fields') || !isClosed(schema, 'properties');
  const format = textAt(schema, 'format') ?? '';
  const required = at(schema, 'required');
  const embedded = mayBe('x-kubernetes-embedded-resource') ? ['apiVersion', 'kind', 'metadata'] : [];
  const fields = lazy(() => {
    const properties = mapAt(schema, 'properties');
    const nodes: Record<string, StoredNode> = {};
    const define = (key: string, get: () => StoredNode): unknown =>
      Object.defineProperty(nodes, key, { get: lazy(get), enumerable: true, configurable: true });
    for (const key of properties?.entries.keys() ?? []) define(key, () => nodeOf(properties?.entries.get(key)?.value));
    for (const key of embedded) define(key, () => ANYTHING);
    return nodes;
  });
  const [items, values] = [at(schema, 'items'), at(schema, 'additionalProperties')];
  return {
    type: mayBe('x-kubernetes-int-or-string') ? 'int-or-string' : TYPES.find((one) => one === textAt(schema, 'type')),
    enum: choicesOf(schema),
    required: required && isFullyKnown(required) ? [...new Set(textsAt(required))] : undefined,
    pattern: rawTextAt(schema, 'pattern'),
    format: Object.hasOwn(CRD_FORMATS, format) ? format : undefined,
    nullable: mayBe('nullable'),
    keepsUnknown,
    alternatives: textAt(schema, 'type') === 'object' ? alternativesOf(schema) : undefined,
    // A list whose type is not known must not pass for an atomic one.
    listType: LIST_TYPES.find((one) => one === textOr('atomic', schema, 'x-kubernetes-list-type')) ?? 'map',
    uniqueBy: uniqueKeysOf(schema),
    mapType: textAt(schema, 'x-kubernetes-map-type') === 'atomic' ? 'atomic' : undefined,
    ...(fallback && { default: toPlain(fallback) }),
    ...Object.fromEntries(BOUNDS.map((bound) => [bound, numberAt(schema, bound)])),
    // Its parts may still be unparsed, and most are never asked for.
    get fields() {
      return fields();
    },
    items: items && nodeOf(items, keepsUnknown),
    values: values && flagAt(values) !== false ? nodeOf(values) : undefined,
  };
}

/** The schema of a whole manifest but for `status`, from a CRD's `openAPIV3Schema`. It holds no origin. */
export function schemaFromCrd(openApi: Value, isClusterScoped: boolean): FieldSchema | undefined {
  const root = nodeOf(openApi);
  if (root.type !== 'object') return undefined;
  const fields = Object.fromEntries(Object.entries(root.fields ?? {}).filter(([name]) => name !== 'status'));
  const required = root.required?.filter((name) => name !== 'status');
  return new Resolver(ANY_RELEASE, {}).resolve(
    asManifest({ ...root, fields, required, alternatives: undefined }, isClusterScoped),
  );
}
