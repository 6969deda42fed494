import { didYouMean } from '../../../document/spelling';
import { listed } from '../../wording';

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
