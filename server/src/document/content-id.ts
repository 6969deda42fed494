import { NONE } from '../util/memoize';
import { contentOf, LazyEntries } from './lazy-entries';
import type { Value } from './value';

// An edit moves everything below it, and many apps render the same lines. Such values differ only in their origins, so
// what is computed from their content is cached by an id that they share: the entries that were parsed from those lines.

const MAX_CONTEXTS = 8;

/** The same object for values that are known to differ only in their origins. */
export function contentIdOf(value: Value): object {
  if (value.kind !== 'map' || value.open || value.origin.maybe) return value;
  return (value.entries instanceof LazyEntries && value.entries.contentId) || value.entries;
}

/** The same content with origins that mean nothing, if that is to be had for free. Reading it makes no entries. */
export function withAnyOrigins<T extends Value>(value: T): T {
  if (value.kind !== 'map' || !(value.entries instanceof LazyEntries) || !value.entries.placer.keepsContent)
    return value;
  const { open, origin } = value;
  return { kind: 'map', entries: contentOf(value.entries), open, origin } as T;
}

/** A pure function of what a manifest says, computed once for each content id. The result must hold no origin, and so no value. */
export function memoizeByContent<M extends { readonly value: Value }, T>(
  compute: (manifest: M) => T,
): (manifest: M) => T {
  const known = new WeakMap<object, T>();
  return (manifest) => {
    const id = contentIdOf(manifest.value);
    let result = known.get(id);
    if (result === undefined && !known.has(id)) known.set(id, (result = compute(manifest)));
    return result as T;
  };
}

/**
 * For a search of a value and all in it: passes over the maps in which it found nothing before.
 * `context` is all else that it depends on, and `found` is the list to which it adds.
 */
export function skippingSearched(): (
  value: Value,
  context: unknown,
  found: readonly unknown[],
  search: () => void,
) => void {
  const inVain = new WeakMap<object, readonly unknown[]>();
  return (value, context, found, search) => {
    if (value.kind !== 'map') return search();
    const id = contentIdOf(value);
    const contexts: readonly unknown[] = inVain.get(id) ?? NONE;
    if (contexts.includes(context)) return;
    const before = found.length;
    search();
    if (found.length === before) inVain.set(id, [context].concat(contexts.slice(0, MAX_CONTEXTS)));
  };
}
