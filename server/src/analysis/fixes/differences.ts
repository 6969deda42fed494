import { childrenOf, formatPath } from '../../document/access';
import { isNull, type Path, type Value } from '../../document/value';

/** Nothing, null and an empty collection mostly mean the same; `empty-maps.ts` sees to the rest. */
function isBlank(value: Value | undefined): boolean {
  if (!value || isNull(value)) return true;
  return value.kind === 'list'
    ? value.items.length === 0
    : value.kind === 'map' && childrenOf(value).every(([, child]) => isBlank(child));
}

/** What `actual` has beyond `expected`, in words; `undefined` if it lacks or changes anything. */
export function additionsTo(
  expected: Value | undefined,
  actual: Value | undefined,
  path: Path = [],
): string[] | undefined {
  if (expected === actual) return [];
  if (!expected || isBlank(expected)) {
    if (!actual || isBlank(actual)) return [];
    return [actual.kind === 'scalar' ? `${formatPath(path.slice(-1))}: ${String(actual.value)}` : formatPath(path)];
  }
  if (expected.kind === 'unknown') return actual?.kind === 'unknown' ? [] : undefined;
  if (expected.kind === 'scalar') return actual?.kind === 'scalar' && actual.value === expected.value ? [] : undefined;
  if (expected.kind === 'list')
    return actual?.kind === 'list' ? additionsToList(expected.items, actual.items, path) : undefined;
  if (actual?.kind !== 'map') return undefined;
  const additions: string[] = [];
  for (const key of new Set([...expected.entries.keys(), ...actual.entries.keys()])) {
    const found = additionsTo(expected.entries.get(key)?.value, actual.entries.get(key)?.value, [...path, key]);
    if (!found) return undefined;
    additions.push(...found);
  }
  return additions;
}

/** A template may put an added item before its own, so order does not count. */
function additionsToList(expected: readonly Value[], actual: readonly Value[], path: Path): string[] | undefined {
  const left = [...actual];
  for (const item of expected) {
    const index = left.findIndex((other) => additionsTo(item, other)?.length === 0);
    if (index < 0) return undefined;
    left.splice(index, 1);
  }
  return left.map((item) => (item.kind === 'scalar' ? String(item.value) : `an item of ${formatPath(path)}`));
}
