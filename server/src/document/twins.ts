import type { Path, Value } from './value';

// An edit moves everything below it, and several apps render one chart alike. Such values are twins:
// they say the same, and differ only in their origins.

const contents = new WeakMap<Value, object>();

/** The same object for a value and its twins. */
export function contentOf(value: Value): object {
  return contents.get(value) ?? value;
}

const parts = new WeakMap<object, Map<string, object>>();

/** The same object for what a value and its twins hold at a path. */
export function contentAt(value: Value, path: Path): object {
  const [content, key] = [contentOf(value), JSON.stringify(path)];
  const known = parts.get(content) ?? new Map<string, object>();
  const part = known.get(key) ?? {};
  parts.set(content, known.set(key, part));
  return part;
}

export function withContent<T extends Value>(value: T, content: object): T {
  if (value !== content) contents.set(value, content);
  return value;
}
