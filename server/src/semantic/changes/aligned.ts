import { diffArrays } from 'diff';
import { at, isAbsent, isClosed, rawTextAt, spellingAt } from '../../document/access';
import { quantityOf } from '../../document/quantity';
import { isNull, type List, type Path, sameValue, type Value } from '../../document/value';
import { type FieldChange, fieldChanges } from './fields';

/** Beyond this many insertions and removals, a list is not worth aligning. */
const MAX_EDITS = 500;

/** A change as a person sees it: one item of a list that comes or goes does not change those after it. */
export interface AlignedChange extends FieldChange {
  /** Where `before` stood. */
  readonly oldPath: Path;
}

/** The fields that certainly differ, and those that may, because one side is not known. */
export function alignedChanges(before: Value, after: Value): { certain: AlignedChange[]; unknown: AlignedChange[] } {
  const all = align(before, after, [], []).filter((one) => !(isBlank(one.before) && isBlank(one.after)));
  const isCertain = ({ path, oldPath, before: old, after: now }: AlignedChange): boolean => {
    if (!old) return isLacking(before, oldPath);
    if (!now) return isLacking(after, path);
    if (old.kind !== 'unknown' && now.kind !== 'unknown') return true;
    // Of text that is partly unknown, the rest can still differ.
    const [from, to] = [old, now].map((side) => (side.kind === 'unknown' ? side.trace?.().text : undefined));
    return from !== undefined && to !== undefined && from !== to;
  };
  return { certain: all.filter(isCertain), unknown: all.filter((one) => !isCertain(one)) };
}

const QUANTITY = /^spec\b.* (?:(?:resources (?:requests|limits)|overhead|hard|capacity) \S+|emptyDir sizeLimit)$/;

/** The server stores a quantity of a built-in kind in its shortest form, but keeps it binary, decimal or exponential. */
export function isRespelling(type: string, { path, before, after }: FieldChange): boolean {
  if (type.includes('.') || !QUANTITY.test(path.join(' '))) return false;
  const [from, to] = [before, after].map((value) => /i$|e(?=[-+\d])/i.exec(spellingAt(value) ?? '')?.[0]);
  return from === to && Math.abs(quantityOf(before) / quantityOf(after) - 1) < 1e-15;
}

/** The API server takes null for absent. */
const isBlank = (value: Value | undefined): boolean => !value || isNull(value);

function isLacking(root: Value, path: Path): boolean {
  return typeof path.at(-1) === 'number' ? isClosed(root, ...path.slice(0, -1)) : isAbsent(root, ...path);
}

function align(before: Value | undefined, after: Value | undefined, oldBase: Path, base: Path): AlignedChange[] {
  const lists = new Set<string>();
  return fieldChanges(before, after).flatMap((change) => {
    const index = change.path.findIndex((step) => typeof step === 'number');
    const keys = index < 0 ? change.path : change.path.slice(0, index);
    const [old, now, oldPath, path] = [
      at(before, ...keys),
      at(after, ...keys),
      [...oldBase, ...keys],
      [...base, ...keys],
    ];
    if (old?.kind !== 'list' || now?.kind !== 'list') return { ...change, path, oldPath };
    if (lists.has(JSON.stringify(keys))) return [];
    lists.add(JSON.stringify(keys));
    return pairsOf(old, now).flatMap(({ from, to, isOld, isNew }) =>
      align(isNew ? undefined : old.items[from], isOld ? undefined : now.items[to], [...oldPath, from], [...path, to]),
    );
  });
}

export const nameOfItem = (item: Value | undefined): string | undefined =>
  rawTextAt(item, 'name') ?? rawTextAt(item, 'secretKey');

interface ItemPair {
  readonly from: number;
  readonly to: number;
  /** Only one of the lists has it. */
  readonly isOld?: boolean;
  readonly isNew?: boolean;
}

/** Items are paired by name or content, and the rest in order where they take one another's place. */
function pairsOf({ items: olds }: List, { items: news }: List): ItemPair[] {
  const comparator = (a: Value, b: Value): boolean =>
    nameOfItem(a) === undefined ? sameValue(a, b) : nameOfItem(a) === nameOfItem(b);
  const runs = diffArrays([...olds], [...news], { comparator, maxEditLength: MAX_EDITS }) ?? [];
  const pairs: ItemPair[] = [];
  let [from, to, oldEnd, newEnd] = [0, 0, 0, 0];
  const catchUp = (): void => {
    while (from < oldEnd && to < newEnd && nameOfItem(olds[from]) === nameOfItem(news[to]))
      pairs.push({ from: from++, to: to++ });
    while (from < oldEnd) pairs.push({ from: from++, to, isOld: true });
    while (to < newEnd) pairs.push({ from, to: to++, isNew: true });
  };
  for (const { added, removed, count } of runs) {
    if (!added && !removed) catchUp();
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
    if (!added && !removed) catchUp();
  }
  [oldEnd, newEnd] = [olds.length, news.length];
  catchUp();
  return pairs;
}
