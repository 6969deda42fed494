import { type ImmutableField, mayBeNestedDefault } from '../../catalog/immutable-fields';
import { at, spellingAt, textAt, textOr } from '../../document/access';
import { quantityOf } from '../../document/quantity';
import { list, type Mapping, mapping, type Path, type Scalar, scalar, type Value } from '../../document/value';

export interface Difference {
  readonly path: Path;
  readonly verb: 'adds' | 'removes' | 'changes' | 'shrinks' | 'grows';
}

/** How the API server will certainly see a field change. What it might normalise away is no difference. */
export function differencesIn(field: ImmutableField, old: Mapping, now: Mapping): Difference[] {
  const path = field.path.split('.');
  const [before, after] = [at(old, ...path), at(now, ...path)];
  if (isUncertain(before) || isUncertain(after)) return [];
  if (field.mayGrow) {
    const step = field.roundsUpTo ?? 1;
    const [from = NaN, to = NaN] = [before, after].map((size) => Math.ceil(quantityOf(size) / step));
    return to < from ? [{ path, verb: 'shrinks' }] : [];
  }
  if (field.default !== undefined) {
    const [from, to] = [before, after].map((value) =>
      (field.default === 'true' ? (spellingAt(value) ?? '') : textOr('', value))?.replace(/^$/, field.default ?? ''),
    );
    if (from === undefined || to === undefined || from === to) return [];
    return [{ path, verb: !after ? 'removes' : !before ? 'adds' : 'changes' }];
  }
  const found = [...differences(before, after, path)];
  return field.filledIn && (field.neverFilledIn === undefined || textAt(after) !== field.neverFilledIn)
    ? found.filter(({ verb }) => verb === 'changes')
    : found;
}

function isUncertain(value: Value | undefined): boolean {
  if (!value) return false;
  return (
    value.kind === 'unknown' || !!value.origin.maybe || (value.kind === 'scalar' && spellingAt(value) === undefined)
  );
}

/** The server keeps a pod's account under an older name as well, and restores either from the other. */
function mayBeKept(key: string, old: Mapping, now: Mapping): boolean {
  if (key === 'serviceAccountName') return !textAt(now, key) || old.entries.has('serviceAccount');
  return key === 'serviceAccount' || key === 'creationTimestamp';
}

function* differences(before: Value | undefined, after: Value | undefined, path: Path): Generator<Difference> {
  if (before === after || isUncertain(before) || isUncertain(after)) return;
  const either = before ?? after;
  const [old, now] = [before ?? emptyLike(either), after ?? emptyLike(either)];
  if (old?.kind === 'map' && now?.kind === 'map') {
    for (const key of new Set([...now.entries.keys(), ...old.entries.keys()])) {
      if ([old, now].some(({ entries }) => entries.get(key)?.keyOrigin.maybe)) continue;
      if (!mayBeKept(key, old, now)) yield* differences(at(old, key), at(now, key), [...path, key]);
    }
  } else if (old?.kind === 'list' && now?.kind === 'list') {
    const isSure = [old, now].every(({ open, items }) => !open && !items.some(({ origin }) => origin.maybe));
    if (!isSure) return;
    if (old.items.length !== now.items.length) yield { path, verb: 'changes' };
    else for (const index of now.items.keys()) yield* differences(at(old, index), at(now, index), [...path, index]);
  } else if (old?.kind === 'scalar' && now?.kind === 'scalar') {
    const verb = scalarChange(old, now, path);
    if (verb) yield { path, verb };
  }
}

function emptyLike(value: Value | undefined): Value | undefined {
  return value?.kind === 'map' ? mapping() : value?.kind === 'list' ? list([]) : value && scalar('');
}

/** Go reads most omitted fields as empty, false or zero, and then fills in the defaults. */
function scalarChange(old: Scalar, now: Scalar, path: Path): Difference['verb'] | undefined {
  if (!old.value || !now.value) {
    const written = old.value || now.value;
    if (!written || mayBeNestedDefault(String(path.at(-1)), written)) return undefined;
    return old.value === '' ? 'adds' : now.value === '' ? 'removes' : 'changes';
  }
  const isQuantity = ['requests', 'limits', 'overhead'].includes(String(path.at(-2))) || path.at(-1) === 'sizeLimit';
  // A value of the wrong type never reached the cluster, so correcting the type changes nothing there.
  const isSame = spellingAt(old) === spellingAt(now) || old.value === now.value;
  return isSame || (isQuantity && Math.abs(quantityOf(old) / quantityOf(now) - 1) < 1e-12) ? undefined : 'changes';
}
