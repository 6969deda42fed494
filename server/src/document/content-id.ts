import type { Value } from './value';

// An edit moves everything below it, and several apps render one chart alike. Such values differ only in their origins,
// so what is computed from their content is cached by an id that they share.

const CONTENT_ID = Symbol('contentId');

/** The same object for values that are known to differ only in their origins. */
export function contentOf(value: Value & { readonly [CONTENT_ID]?: object }): object {
  return value[CONTENT_ID] ?? value;
}

/** The id is not enumerable, so a changed copy of the value does not inherit it. */
export function withContent<T extends Value>(value: T, id: object): T {
  return contentOf(value) === id ? value : Object.defineProperty(value, CONTENT_ID, { value: id });
}
