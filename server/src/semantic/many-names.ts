import { locationKey } from '../document/origin';
import type { Value } from '../document/value';
import { groupBy } from '../util/group-by';
import { memoize } from '../util/memoize';
import { didYouMean } from '../util/spelling';
import { listed } from './wording';

// Advice that draws on a set of names, at a cost that does not grow with the set: there may be a finding for each name.

export type Names = ReadonlyMap<string, unknown> | ReadonlySet<string>;

/** Among more names than this, a close one proves nothing. */
export const MAX_CANDIDATES = 300;

/** The most places of one sort that a finding points to. */
export const MAX_RELATED = 10;

export function meantKey(word: string, names: Names): string | undefined {
  return names.size > MAX_CANDIDATES ? undefined : didYouMean(word, names.keys());
}

export function listedKeys(names: Names, most = 4): string {
  if (names.size <= most) return listed(names.keys(), most);
  const keys = names.keys();
  const shown = Array.from({ length: most - 1 }, () => String(keys.next().value));
  return listed([...shown, `${names.size - shown.length} more`], most);
}

const FEW_NAMES = 200;
const MAX_LENGTH = 253;

/** A name and what is left of it without each letter in turn. Two names that are one typo apart share one of these. */
function stemsOf(name: string): Set<string> {
  const letters = name.slice(0, MAX_LENGTH).toLowerCase().replace(/[-_ ]/g, '');
  return new Set(Array.from({ length: letters.length + 1 }, (_, at) => letters.slice(0, at) + letters.slice(at + 1)));
}

const byStem = memoize((names: readonly string[]) =>
  groupBy(
    names.flatMap((name) => [...stemsOf(name)].map((stem) => ({ stem, name }))),
    ({ stem }) => stem,
  ),
);

/**
 * The names worth comparing with a word, itself included: all of a few, and of many only those about one typo away.
 * Among hundreds a looser likeness says little, and comparing each miss with each name would take quadratic time.
 * `names` must be the same list each time, for it is indexed once.
 */
export function namesNear(word: string, names: readonly string[]): readonly string[] {
  if (names.length <= FEW_NAMES) return names;
  const near = [...stemsOf(word)].flatMap((stem) => byStem(names).get(stem) ?? []);
  return [...new Set(near.map(({ name }) => name))];
}

/** In how many places some values are written. What is rendered twice counts once. */
export const countPlaces = memoize(
  (matches: readonly { readonly value: Value }[]) =>
    new Set(matches.map(({ value }) => locationKey(value.origin))).size,
);
