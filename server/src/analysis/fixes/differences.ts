import { childrenOf, formatPath } from '../../document/access';
import { NOWHERE } from '../../document/origin';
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

/** The items that were there keep their order, since a later one may override an earlier. A template may put a new one anywhere. */
function additionsToList(expected: readonly Value[], actual: readonly Value[], path: Path): string[] | undefined {
  const left = [...actual];
  const isNew = ({ origin }: Value): boolean => origin === NOWHERE;
  let from = 0;
  for (const item of [...expected.filter((one) => !isNew(one)), ...expected.filter(isNew)]) {
    const start = isNew(item) ? 0 : from;
    from = left.findIndex((other, index) => index >= start && additionsTo(item, other)?.length === 0);
    if (from < 0) return undefined;
    left.splice(from, 1);
  }
  return left.map((item) => (item.kind === 'scalar' ? String(item.value) : `an item of ${formatPath(path)}`));
}
