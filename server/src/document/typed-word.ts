import { lineEndOf, lineStartOf } from './lines';

/** A bare word at the end of a line, whose last character has just been typed, perhaps over a selection, or deleted. */
export interface TypedWord {
  readonly start: number;
  readonly end: number;
  /** Nothing else is on its line, so it is a key without its colon yet. */
  readonly isAlone: boolean;
}

/** The length of what two texts start with alike. V8 compares a stretch about as fast as a loop does one character. */
function commonStartOf(a: string, b: string): number {
  let length = 0;
  for (const step of [4096, 64, 1])
    while (length < b.length && a.slice(length, length + step) === b.slice(length, length + step)) length += step;
  return length;
}

export function typedWordOf(before: string, after: string): TypedWord | undefined {
  if (before === after || after.length > before.length + 1) return undefined;
  const common = commonStartOf(before, after);
  const end = lineEndOf(after, common);
  // One key adds a character at most, but replaces all that was selected.
  if (end > common + 1 || after.slice(end) !== before.slice(lineEndOf(before, common))) return undefined;
  const line = after.slice(Math.max(lineStartOf(after, end), end - 200), end);
  const [, word] = /(?:^| )([A-Za-z][\w./-]*|-)$/.exec(line) ?? [];
  // These two are more likely finished than the start of another word.
  if (word === undefined || word === 'true' || word === 'false') return undefined;
  return { start: end - word.length, end, isAlone: line.trimStart() === word };
}

/** The key whose value is being typed: at most a dash and one word stand between its colon and the end of an edit. */
export function awaitingKeyOf(before: string, after: string): Pick<TypedWord, 'start' | 'end'> | undefined {
  if (before === after) return undefined;
  const cursor = commonStartOf(before, after) + Math.max(0, after.length - before.length);
  const [tail = '', key = ''] =
    /([\w./-]+):(?:\s+(?:- *)?[\w./-]*)?$/.exec(after.slice(Math.max(0, cursor - 200), cursor)) ?? [];
  return tail ? { start: cursor - tail.length, end: cursor - tail.length + key.length } : undefined;
}
