import { contentIdOf } from '../../document/content-id';
import type { Path, Value } from '../../document/value';

/** A field that was added, removed or given another value. */
export interface FieldChange {
  readonly path: Path;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

/** Origins and the order of keys do not count. A list whose length changes is one change. */
export function fieldChanges(before: Value | undefined, after: Value | undefined, path: Path = []): FieldChange[] {
  if (before === after || (before && after && contentIdOf(before) === contentIdOf(after))) return [];
  if (before?.kind === 'map' && after?.kind === 'map') {
    return [...new Set([...before.entries.keys(), ...after.entries.keys()])].flatMap((key) =>
      fieldChanges(before.entries.get(key)?.value, after.entries.get(key)?.value, [...path, key]),
    );
  }
  if (before?.kind === 'list' && after?.kind === 'list' && before.items.length === after.items.length)
    return before.items.flatMap((item, index) => fieldChanges(item, after.items[index], [...path, index]));
  if (before?.kind === 'scalar' && after?.kind === 'scalar' && before.value === after.value) return [];
  const isSameUnknown =
    before?.kind === 'unknown' &&
    after?.kind === 'unknown' &&
    before.trace?.().text === after.trace?.().text &&
    fieldChanges(before.input, after.input).length === 0;
  return isSameUnknown ? [] : [{ path, before, after }];
}
