import { contentOf } from '../document/content-id';
import type { Mapping } from '../document/value';
import { looksAround } from '../workspace/looks-around';

export { groupBy } from '../util/group-by';
export { lazy } from '../util/memoize';

/** One empty list for all, so that what is worked out once for a list is not worked out for each new empty one. */
export const NONE: readonly never[] = [];

interface Memo {
  readonly result: unknown;
  readonly lookedAround: boolean;
}

/** A function of an object, worked out once for each. */
export function oncePer<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, Memo>();
  return (key) => {
    let memo = known.get(key);
    if (!memo) {
      const before = looksAround.count;
      memo = { result: compute(key), lookedAround: looksAround.count !== before };
      known.set(key, memo);
    }
    // Whoever takes the result depends on what was looked at for it.
    if (memo.lookedAround) looksAround.count++;
    return memo.result as T;
  };
}

/** A function of what a manifest says, worked out once for it and its twins. The result must hold no origin, and so no value. */
export function oncePerContent<M extends { readonly value: Mapping }, T extends object>(
  compute: (manifest: M) => T,
): (manifest: M) => T {
  const known = new WeakMap<object, T>();
  return (manifest) => {
    const content = contentOf(manifest.value);
    let result = known.get(content);
    if (!result) known.set(content, (result = compute(manifest)));
    return result;
  };
}

let serials = 0;

/** A number that stands for one object, in the key of a query. */
export const serialOf = oncePer<object, number>(() => ++serials);
