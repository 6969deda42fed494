import { distance } from 'fastest-levenshtein';
import { memoize, memoizeText } from '../../util/memoize';
import { didYouMean, isTransposition } from '../../util/spelling';
import { MAX_CANDIDATES } from '../many-names';

const wordsOf = (name: string): string[] => name.split(/[-._]/);

/** `db-1` and `db-2`, or `store-eu` and `store-us`, are siblings and not typos. */
function areSiblings(a: string, b: string): boolean {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  const differing = one.flatMap((word, index) => (word === other[index] ? [] : [word, other[index] ?? '']));
  const isVariant =
    one.length === other.length && differing.length === 2 && differing.every((word) => word.length <= 3);
  return isVariant || a.replace(/[-._]?\d+/g, '') === b.replace(/[-._]?\d+/g, '');
}

/** The name that an object's name is most plausibly a typo of. Stricter than for a field, since names come in families. */
export function misspeltName(name: string, byName: Known): string | undefined {
  return byName.size === 0 ? undefined : searchIn(byName)(name);
}

type Known = ReadonlyMap<string | undefined, unknown>;

/** Many resources miss the same name. */
const searchIn = memoize((byName: Known) => memoizeText((name) => closestTo(name, byName)));

function closestTo(name: string, byName: Known): string | undefined {
  const meant =
    byName.size > MAX_CANDIDATES
      ? undefined
      : didYouMean(
          name,
          [...byName.keys()].flatMap((one) => one ?? []),
        );
  if (meant === undefined || areSiblings(name, meant)) return undefined;
  const [written, wanted] = [wordsOf(name), wordsOf(meant)];
  if (written.join('') === wanted.join('')) return meant;
  const differing = written.flatMap((word, index) => (word === wanted[index] ? [] : [[word, wanted[index] ?? '']]));
  const [[word = '', other = ''] = []] = differing;
  const isTypo = `${word}s` === other || word === `${other}s` || didYouMean(word, [other]) !== undefined;
  return written.length === wanted.length && differing.length === 1 && isTypo ? meant : undefined;
}

/** Whether a name is another but for one slip of a finger. `db2` or `prod-b` for `db1` or `prod-a` may be a name of its own. */
export function isPlainTypo(written: string, meant: string): boolean {
  const [a = '', b = ''] = [written, meant].map((name) => wordsOf(name.toLowerCase()).join(''));
  if (a === b || isTransposition(a, b)) return a.replace(/\D/g, '') === b.replace(/\D/g, '');
  const endsOf = (name: string): string =>
    name
      .toLowerCase()
      .replace(/s?(?:[-._]|$)/g, '-')
      .replace(/[a-z](?=[a-z])/g, '');
  const isCutShort = meant.startsWith(written) && /[a-z]{5}$/i.test(written);
  if (areSiblings(written, meant)) return false;
  return distance(a, b) === 1 && (endsOf(written) === endsOf(meant) || (isCutShort && !/\d$/.test(meant)));
}

/** Whether two names have the same words but for one or two, as after a rename that missed a place. */
export function areAkin(a: string, b: string): boolean {
  const [one, other] = [wordsOf(a), wordsOf(b)];
  const shared = one.filter((word) => other.includes(word)).length;
  return shared >= 2 && shared * 2 > Math.max(one.length, other.length) && !areSiblings(a, b);
}

/** Whether one name is the other with a word put in the middle. One added at an end is how operators name what they make. */
export function hasOneMoreWord(a: string, b: string): boolean {
  const [shorter = [], longer = []] = [wordsOf(a), wordsOf(b)].sort((one, other) => one.length - other.length);
  return longer.slice(1, -1).some((_, index) => longer.toSpliced(index + 1, 1).join() === shorter.join());
}

export function hasSameWords(a: string, b: string): boolean {
  return a.length === b.length && wordsOf(a).sort().join() === wordsOf(b).sort().join();
}

/** Whether two names are akin, or one is the other with more at an end. `db-1` and `db-2` are, unless siblings are left out. */
export function areRelated(a: string, b: string, withoutSiblings: boolean): boolean {
  if (areSiblings(a, b)) return !withoutSiblings;
  const [shorter = '', longer = ''] = [a, b].sort((one, other) => one.length - other.length);
  return areAkin(a, b) || longer.startsWith(`${shorter}-`) || longer.endsWith(`-${shorter}`);
}
