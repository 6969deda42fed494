import { at, rawTextAt, spellingAt, stepsOf } from './access';
import type { Truth, Value } from './value';

/** Whether a dotted field is set. To Go a zero is not, while a CRD's rule asks only whether it is there. */
export function isSet(root: Value | undefined, field: string, countsZero = false): Truth {
  const value = at(root, ...stepsOf(field));
  if (!value) return false;
  if (value.kind === 'unknown' || value.origin.maybe) return undefined;
  if (value.kind === 'list')
    return (
      value.items.some(({ origin }) => !origin.maybe) || (value.open || value.items.length > 0 ? undefined : false)
    );
  // Filling in a placeholder cannot empty a text that starts with a word.
  if (value.kind === 'map' || countsZero || /^[a-z\d]/i.test(rawTextAt(value) ?? '')) return true;
  return spellingAt(value) === undefined ? undefined : Boolean(value.value);
}
