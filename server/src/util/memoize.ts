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

/** Like `memoize`, for a function that also takes a key. */
export function memoizeByKey<O extends object, K, T>(compute: (object: O, key: K) => T): (object: O, key: K) => T {
  const resultsFor = memoize<O, Map<K, T>>(() => new Map());
  return (object, key) => {
    const results = resultsFor(object);
    if (!results.has(key)) results.set(key, compute(object, key));
    return results.get(key) as T;
  };
}

const MAX_TEXTS = 2000;
const MAX_LENGTH = 200;

/** A pure function of a short text that comes up again and again, such as a key or a version. */
export function memoizeText<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (text.length > MAX_LENGTH) return compute(text);
    if (!known.has(text)) {
      if (known.size >= MAX_TEXTS) known.clear();
      // A slice would keep alive the text that it was cut from.
      known.set(structuredClone(text), compute(text));
    }
    return known.get(text) as T;
  };
}

/** One empty list for all, so that a function that is memoized by its list meets the same one. */
export const NONE: readonly never[] = [];
