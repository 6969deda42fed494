import { distance } from 'fastest-levenshtein';
import { at, entriesAt, entryAt, startsWith } from '../../document/access';
import { type Change, targetOf } from '../../document/edit/change';
import { isTransposition } from '../../util/spelling';
import type { Outcome } from './trial';

/** The keys that a fix leaves as they are, although they seem to be the mistake that it works around. */
export function keysLeftBehind(outcome: Outcome): string[] {
  return outcome.changes.flatMap((change) => [...lookAlikes(change, outcome), ...headings(change, outcome)]);
}

function isOneTypoApart(one: string, other: string): boolean {
  const [a, b] = [one.toLowerCase(), other.toLowerCase()];
  if (one === other || a.length < 3 || a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  return distance(a, b) < 2 || isTransposition(a, b);
}

/** `kiind`, beside a new `kind`. */
function lookAlikes(change: Change, { subject, after }: Outcome): string[] {
  const path = targetOf(change);
  const depth = path.findIndex((_, index) => !at(subject.value, ...path.slice(0, index + 1)));
  const [holder, added] = [path.slice(0, depth), path[depth]];
  if (typeof added !== 'string') return [];
  return entriesAt(subject.value, ...holder)
    .map(({ key }) => key)
    .filter((key) => isOneTypoApart(key, added) && entryAt(after, ...holder, key));
}

/** A section's key that was indented, above what moves to that section: the rest of its content would stay. */
function headings(change: Change, { subject, after }: Outcome): string[] {
  if (change.op !== 'move') return [];
  const key = change.to.at(-2);
  const path = [...change.path.slice(0, -1), key ?? ''];
  const [heading, moved] = [path, change.path].map((one) => entryAt(subject.value, ...one)?.keyOrigin);
  const isAbove = heading && heading.file === moved?.file && heading.start < moved.start;
  return isAbove && !startsWith(change.to, path) && entryAt(after, ...path) ? [String(key)] : [];
}
