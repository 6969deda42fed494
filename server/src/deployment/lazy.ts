import { contentOf } from '../document/twins';
import type { Mapping } from '../document/value';
import { looksAround } from '../workspace/looks-around';

/** One empty list for all, so that what is worked out once for a list is not worked out for each new empty one. */
export const NONE: readonly never[] = [];

/** A value that is worked out on first use. */
export function lazy<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}

interface Memo {
  readonly result: unknown;
  readonly lookedAround: boolean;
}

/** An object that is made by the thousand holds its own results, since large weak maps slow the garbage collector. */
export class Remembering {
  memos: Map<unknown, Memo> | undefined;
}

/** How many results are being worked out, one within another. */
let depth = 0;

function nested<K, T>(compute: (key: K) => T, key: K): T {
  depth++;
  try {
    return compute(key);
  } finally {
    depth--;
  }
}

/** A function of an object, worked out once for each. */
export function oncePer<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, Memo>();
  // One that is made for another object must take its results with it: a unit of the base revision outlives every edit.
  const isLasting = depth === 0;
  return (key) => {
    const own = isLasting && key instanceof Remembering ? (key.memos ??= new Map<unknown, Memo>()) : undefined;
    let memo = own ? own.get(known) : known.get(key);
    if (!memo) {
      const before = looksAround.count;
      memo = { result: nested(compute, key), lookedAround: looksAround.count !== before };
      if (own) own.set(known, memo);
      else known.set(key, memo);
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

export function groupBy<K, T>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

let serials = 0;

/** A number that stands for one object, in the key of a query. */
export const serialOf = oncePer<object, number>(() => ++serials);
