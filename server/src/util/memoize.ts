/** A value that is computed on first use. */
export function lazy<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}

/** A pure function of an immutable object, computed once for each. A result is freed with its object. */
export function memoize<K extends object, T>(compute: (key: K) => T): (key: K) => T {
  const known = new WeakMap<K, T>();
  return (key) => {
    let result = known.get(key);
    if (result === undefined && !known.has(key)) known.set(key, (result = compute(key)));
    return result as T;
  };
}

/** One empty list for all, so that a function that is memoized by its list meets the same one. */
export const NONE: readonly never[] = [];
