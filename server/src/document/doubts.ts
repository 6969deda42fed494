import { mapChildren } from './update';
import { type List, type Mapping, unknown, type Value } from './value';

/** Template data has no "maybe": what is only maybe there becomes unknown, and opens the collection that holds it. */
export function withoutDoubts(value: Value, isSure?: (part: Value) => boolean): Value {
  if (value.origin.maybe) return unknown({ ...value.origin, maybe: false });
  if (value.kind === 'scalar' || isSure?.(value)) return value;
  if (value.kind === 'list') {
    const certain = mapChildren(value, (item) => withoutDoubts(item, isSure));
    return value.items.some(({ origin }) => origin.maybe) ? { ...(certain as List), open: true } : certain;
  }
  if (value.kind !== 'map') return value;
  let open = value.open;
  const certain = mapChildren(value, (child, key) => {
    if (!value.entries.get(String(key))?.keyOrigin.maybe) return withoutDoubts(child, isSure);
    open = true;
    return unknown(child.origin);
  });
  return open === value.open ? certain : { ...(certain as Mapping), open };
}
