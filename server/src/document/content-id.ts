import { memoize } from '../util/memoize';
import type { Value } from './value';

// An edit moves everything below it, and several apps render one chart alike. Such values differ only in their origins,
// so what is computed from their content is cached by an id that they share.

const CONTENT_ID = Symbol('contentId');

/** The same object for values that are known to differ only in their origins. */
export function contentIdOf(value: Value & { readonly [CONTENT_ID]?: object }): object {
  return value[CONTENT_ID] ?? value;
}

/** The id is not enumerable, so a changed copy of the value does not inherit it. */
export function withContent<T extends Value>(value: T, id: object): T {
  return contentIdOf(value) === id ? value : Object.defineProperty(value, CONTENT_ID, { value: id });
}

/** A pure function of what a manifest says, computed once for each content id. The result must hold no origin, and so no value. */
export function memoizeByContent<M extends { readonly value: Value }, T>(
  compute: (manifest: M) => T,
): (manifest: M) => T {
  const known = new WeakMap<object, T>();
  return (manifest) => {
    const id = contentIdOf(manifest.value);
    if (!known.has(id)) known.set(id, compute(manifest));
    return known.get(id) as T;
  };
}

/** The same for a function of a manifest's value and of something else that lasts, such as a schema. */
export function memoizeByContentAnd<K extends object, T>(
  compute: (value: Value, other: K) => T,
): (value: Value, other: K) => T {
  const resultsFor = memoize<K, WeakMap<object, T>>(() => new WeakMap());
  return (value, other) => {
    const [known, id] = [resultsFor(other), contentIdOf(value)];
    if (!known.has(id)) known.set(id, compute(value, other));
    return known.get(id) as T;
  };
}
