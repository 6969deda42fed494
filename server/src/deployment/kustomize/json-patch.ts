import { entryAt, itemsAt, rawTextAt } from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { setIn } from '../../document/update';
import { isFullyKnown, isNull, type Mapping, type Path, sameValue, unknown, type Value } from '../../document/value';

function parsePointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

interface Place {
  readonly path: Path;
  readonly parent: Value;
  readonly value: Value | undefined;
}

/** Where a pointer leads; `undefined` if its parent does not exist. It stops early at something unknown. */
function placeOf(root: Mapping, pointer: string): Place | undefined {
  const path: (string | number)[] = [];
  let parent = root as Value;
  let value = root as Value | undefined;
  for (const step of parsePointer(pointer)) {
    if (value?.kind === 'unknown') break;
    if (!value && parent.kind === 'map' && parent.open) return { path, parent, value: unknown(parent.origin) };
    if (!value || value.kind === 'scalar' || (value.kind === 'list' && !/^(?:-|\d+)$/.test(step))) return undefined;
    if (value.kind === 'list' && value.open && step !== '-') return { path, parent, value: unknown(value.origin) };
    parent = value;
    path.push(parent.kind === 'list' ? (step === '-' ? parent.items.length : Number(step)) : step);
    value = parent.kind === 'list' ? parent.items[Number(path.at(-1))] : entryAt(parent, step)?.value;
  }
  return { path, parent, value };
}

/** Applies the operations of a JSON patch; `undefined` if one cannot be applied, which fails the build. */
export function applyJsonPatch(root: Mapping, operations: Value): Mapping | undefined {
  return itemsAt(operations).reduce<Mapping | undefined>(
    (value, operation) => value && applyOperation(value, operation),
    root,
  );
}

function applyOperation(root: Mapping, operation: Value): Mapping | undefined {
  const op = rawTextAt(operation, 'op');
  const pointer = entryAt(operation, 'path')?.value;
  const from = op === 'move' || op === 'copy' ? placeOf(root, rawTextAt(operation, 'from') ?? '') : undefined;
  const start = op === 'move' && from ? setIn(root, from.path, undefined) : root;
  const place = placeOf(start, rawTextAt(pointer) ?? '');
  if (op === 'test') return mayPassTest(place, entryAt(operation, 'value')?.value) ? root : undefined;
  if (!pointer || !place || place.path.length === 0) return undefined;
  const { path, parent } = place;
  if (path.length < parsePointer(rawTextAt(pointer) ?? '').length) return setIn(start, path, place.value);
  if (op === 'remove')
    return place.value || (parent.kind === 'map' && parent.open) ? setIn(start, path, undefined) : undefined;
  const value = from ? from.value : entryAt(operation, 'value')?.value;
  const index = Number(path.at(-1));
  if (!value || (parent.kind === 'list' && index > parent.items.length)) return undefined;
  if (parent.kind !== 'list' || op === 'replace') return setIn(start, path, value, derivedFrom(pointer.origin));
  return setIn(start, path.slice(0, -1), { ...parent, items: parent.items.toSpliced(index, 0, value) });
}

/** A missing field counts as null. */
function mayPassTest(place: Place | undefined, expected: Value | undefined): boolean {
  if (!place) return false;
  const { value, parent } = place;
  if ([value, expected].some((one) => one && !isFullyKnown(one))) return true;
  if (value && expected) return sameValue(value, expected);
  return isNull(value ?? expected) || (!value && (!expected || (parent.kind === 'map' && parent.open)));
}
