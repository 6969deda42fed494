import { distance } from 'fastest-levenshtein';
import { memoizeText } from './memoize';

const squashed = memoizeText((word) => word.toLowerCase().replace(/[-_ ]/g, ''));

/** The candidate that a word is most plausibly a typo of, if one stands out. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > 200) return undefined;
  const typed = squashed(word);
  const allowed = typed.length < 4 ? 0 : Math.max(1, Math.floor(typed.length / 5));
  let best: string | undefined;
  let bestDistance = allowed + 1;
  for (const candidate of new Set(candidates)) {
    if (candidate === word) continue;
    const wanted = squashed(candidate);
    if (Math.abs(wanted.length - typed.length) > allowed) continue;
    const apart = isTransposition(typed, wanted) ? 1 : distance(typed, wanted);
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
    else if (apart === bestDistance) best = undefined;
  }
  return best;
}

export function isTransposition(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}
