import { isPlaceholder } from '../../document/placeholder';
import { type Entry, isNull, type Path, type Value } from '../../document/value';

/** What Go decodes a part of a tool's own file into. */
export interface Shape {
  readonly type: 'string' | 'bool' | 'int' | 'list' | 'map' | 'any';
  /** Markdown. */
  readonly meaning: string;
  /** Of a struct. */
  readonly fields?: Fields;
  /** The items of a list, or the values of a map whose keys are free. */
  readonly members?: Shape;
  readonly choices?: readonly string[];
  /** It still works, and is not suggested. */
  readonly isDeprecated?: boolean;
}

export type Fields = Readonly<Record<string, Shape>>;

export const text = (meaning = '', choices?: readonly string[]): Shape => ({ type: 'string', meaning, choices });
export const flag = (meaning: string): Shape => ({ type: 'bool', meaning });
export const count = (meaning: string): Shape => ({ type: 'int', meaning });
export const struct = (meaning: string, fields: Fields): Shape => ({ type: 'map', meaning, fields });
export const listOf = (meaning: string, members = text()): Shape => ({ type: 'list', meaning, members });
export const mapOf = (meaning: string, members = text()): Shape => ({ type: 'map', meaning, members });
export const structs = (meaning: string, fields: Fields): Shape => listOf(meaning, struct('', fields));
export const deprecated = (shape: Shape): Shape => ({ ...shape, isDeprecated: true });
export const ANYTHING: Shape = { type: 'any', meaning: '' };

/** Go's decoder ignores the case of a key. */
export function fieldNameIn({ fields = {} }: Shape, key: string): string | undefined {
  return Object.hasOwn(fields, key)
    ? key
    : Object.keys(fields).find((name) => name.toLowerCase() === key.toLowerCase());
}

function childOf(shape: Shape, step: Path[number]): Shape | undefined {
  if ((typeof step === 'number') !== (shape.type === 'list')) return undefined;
  return shape.members ?? shape.fields?.[fieldNameIn(shape, String(step)) ?? ''];
}

export function shapeAt(root: Shape, path: Path): Shape | undefined {
  return path.reduce<Shape | undefined>((shape, step) => shape && childOf(shape, step), root);
}

/** The value with each field under the name that the tool's documentation gives it. */
export function withFieldNames<T extends Value>(shape: Shape | undefined, value: T): T {
  if (value.kind === 'list' && shape?.members?.fields) {
    const items = value.items.map((item) => withFieldNames(shape.members, item));
    return items.every((item, index) => item === value.items[index]) ? value : { ...value, items };
  }
  if (value.kind !== 'map' || !shape?.fields) return value;
  const entries = new Map<string, Entry>();
  let isSame = true;
  for (const one of value.entries.values()) {
    const key = fieldNameIn(shape, one.key) ?? one.key;
    const inner = withFieldNames(childOf(shape, key), one.value);
    isSame &&= key === one.key && inner === one.value;
    entries.set(key, { ...one, key, value: inner });
  }
  return isSame ? value : { ...value, entries };
}

/** A value of the wrong type, or with `unknown` a key that the struct at `path` lacks. */
export interface Mismatch {
  readonly path: Path;
  readonly shape: Shape;
  readonly value: Value;
  readonly unknown?: Entry;
}

export function* mismatchesIn(shape: Shape, value: Value, path: Path = []): Generator<Mismatch> {
  if (shape.type === 'any' || value.kind === 'unknown' || isNull(value)) return;
  if (value.kind === 'scalar') {
    const data = value.value;
    const type = typeof data === 'string' ? 'string' : typeof data === 'boolean' ? 'bool' : 'int';
    const fits = type === shape.type && (type !== 'int' || Number.isInteger(data));
    if (!fits && !(typeof data === 'string' && isPlaceholder(data))) yield { path, shape, value };
  } else if (value.kind !== shape.type) yield { path, shape, value };
  else if (value.kind === 'list') {
    for (const [index, item] of value.items.entries())
      yield* mismatchesIn(shape.members ?? ANYTHING, item, [...path, index]);
  } else {
    for (const one of value.entries.values()) {
      const field = childOf(shape, one.key);
      if (field) yield* mismatchesIn(field, one.value, [...path, one.key]);
      else if (!isPlaceholder(one.key)) yield { path, shape, value, unknown: one };
    }
  }
}

export const SHAPE_NAMES: Readonly<Record<Shape['type'], string>> = {
  string: 'a string',
  bool: 'true or false',
  int: 'a whole number',
  list: 'a list',
  map: 'a map',
  any: 'anything',
};

/** What Go's JSON decoder calls a value in its errors. */
export function jsonTypeOf(value: Value): string {
  if (value.kind !== 'scalar') return value.kind === 'list' ? 'array' : 'object';
  return typeof value.value === 'boolean' ? 'bool' : typeof value.value;
}
