import { composeSyntax } from './compose';
import { indentOf, lineAt, lineEndOf, lineStartOf, nextLineOf, withLineFeeds } from './lines';
import type { Hunk } from './shift';

/** The typo behind a parser's complaint, which may stand far below it. */
export interface SyntaxCause {
  readonly start: number;
  readonly end: number;
  /** A clause that says what to do. It quotes none of the text, which may be secret. */
  readonly reason: string;
  readonly fix?: { readonly title: string; readonly edits: readonly Hunk[] };
}

interface Line {
  readonly start: number;
  readonly text: string;
}

/** `lines` are those of the document, and `index` is the one that the parser complains of. */
type Finder = (lines: readonly Line[], index: number) => SyntaxCause | undefined;

/** Where a line's value starts: after its dashes and its key. */
const BEFORE_VALUE = /^ *(?:- +)*(?:(?:[^\s"'#:[{][^\s:]*|"[^"]*"|'[^']*'): +)?/;
const QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!'))/;
const PASTED = /^[ \u00a0-]*(?:[\w./-]+:[ \u00a0]+)?/;
/** A template's actions are no YAML, with or without the typo. */
const ACTIONS = /\{\{(?:(?!\{\{)[^])*?\}\}/g;
/** An unclosed quote is noticed at most this far below. */
const MAX_LINES_BACK = 5000;

/** The parser's commonest complaints, in terms of what people do. */
const PLAINER_REASONS: Readonly<Record<string, string>> = {
  'Nested mappings are not allowed in compact mappings':
    'a value that holds ": " must be quoted, or else the next line is indented too far',
  'Implicit keys need to be on a single line': 'a key lacks its colon, or a line is wrongly indented',
  'Implicit map keys need to be followed by map values': 'a key lacks its colon, or the space after it',
  'A block sequence may not be used as an implicit map key': 'a list item stands among the keys of a map',
  'Unexpected block-seq-ind on same line with key': 'a list cannot start on the line of its key',
  'Unexpected scalar token': 'text stands where a key or a list item should. If it is a comment, start it with #',
  'All sequence items must start at the same column': 'this line is not indented like the other items of its list',
  'All mapping items must start at the same column': 'this line is not indented like the other keys of its map',
};

/** Without the text that the parser quotes after a colon, which may be part of a secret. */
export function plainReason(message: string): string {
  const bare = message.replace(/(?<=\w): [^]*|\.$/, '');
  return PLAINER_REASONS[bare] ?? bare;
}

/** A cause counts only if the parser gets past it once it is corrected. */
export function syntaxCauseAt(saved: string, offset: number): SyntaxCause | undefined {
  const text = withLineFeeds(saved);
  const lines = linesOfDocument(text, offset);
  const index = lines.findLastIndex(({ start }) => start <= offset);
  const [first, last] = [lines[0]?.start ?? 0, lines.at(-1)];
  const source = text.slice(first, last && nextLineOf(text, last.start));
  const helps = ({ end, fix }: SyntaxCause): boolean => {
    if (!fix) return true;
    const fixed = fix.edits.reduceRight(
      (all, edit) => all.slice(0, edit.start - first) + edit.text + all.slice(edit.end - first),
      source,
    );
    const { problem } = composeSyntax(
      fixed.replace(ACTIONS, (action) => action.replace(/./g, ' ')),
      'kubectl',
    );
    if (!problem) return true;
    const lineOf = (within: string, at: number): number => within.slice(0, at).split('\n').length - 1;
    const line = lineOf(fixed, problem.start);
    return line > lineOf(source, end - first) + 1 && line !== index;
  };
  const finders: Finder[] = [noBreakSpace, tab, unclosedQuote, textAfterQuote, indicator, unclosedBracket];
  for (const find of finders) {
    const cause = index < 0 ? undefined : find(lines, index);
    // An action may hold quotes and signs of its own.
    const mayBeTemplate = cause && find !== unclosedQuote && /\{[{%]|<%|[$%]\{/.test(lineAt(text, cause.start));
    if (cause && !mayBeTemplate && helps(cause)) return cause;
  }
  return undefined;
}

function linesOfDocument(text: string, offset: number): Line[] {
  let start = lineStartOf(text, offset);
  while (start > 0 && !text.startsWith('---', lineStartOf(text, start - 1))) start = lineStartOf(text, start - 1);
  const lines: Line[] = [];
  for (; start < text.length && (lines.length === 0 || !text.startsWith('---', start)); start = nextLineOf(text, start))
    lines.push({ start, text: text.slice(start, lineEndOf(text, start)) });
  return lines;
}

const withoutComment = (text: string): string => text.split(/\s#/, 1)[0]?.trimEnd() ?? '';
const singleQuoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const quoted = (text: string): string => (/["\\]/.test(text) ? singleQuoted(text) : `"${text}"`);

function valueOf({ start, text }: Line): Line {
  const { length } = BEFORE_VALUE.exec(text)?.[0] ?? '';
  return { start: start + length, text: text.slice(length) };
}

/** A parser may notice a typo only on the next line, or blame the one before. */
const around = (lines: readonly Line[], index: number): Line[] =>
  [index, index - 1, index + 1].flatMap((one) => lines[one] ?? []);

function noBreakSpace(lines: readonly Line[], index: number): SyntaxCause | undefined {
  const editsIn = ({ start, text }: Line): Hunk[] =>
    [...(PASTED.exec(text)?.[0] ?? '').matchAll(/\u00a0+/g)].map(({ index: at, 0: { length } }) => ({
      start: start + at,
      end: start + at + length,
      text: ' '.repeat(length),
    }));
  const [found] = around(lines, index).flatMap(editsIn);
  if (!found) return undefined;
  const reason = 'this is a no-break space (U+00A0), as text from a web page has. Type a plain space';
  return {
    ...found,
    reason,
    fix: { title: 'Replace the no-break spaces with plain ones', edits: lines.flatMap(editsIn) },
  };
}

function tab(lines: readonly Line[], index: number): SyntaxCause | undefined {
  const marginOf = ({ text }: Line): string => text.slice(0, indentOf(text));
  const written = lines.filter(({ text }) => /^\s*[^\s#]/.test(text));
  const line = around(lines, index).find((one) => written.includes(one) && marginOf(one).includes('\t'));
  if (!line) return undefined;
  const replaced = (one: Line, width: number): Hunk => ({
    start: one.start,
    end: one.start + indentOf(one.text),
    text: ' '.repeat(width),
  });
  const tabbed = written.filter((one) => marginOf(one).includes('\t'));
  const [above, below] = [-1, 1].map((step) => written[written.indexOf(line) + step]?.text ?? '') as [string, string];
  const column = /^ *(?:- +)*/.exec(above)?.[0].length ?? 0;
  // A tab does not say how deep it goes, so only the lines around it can.
  const width = withoutComment(above).endsWith(':')
    ? indentOf(below) > column
      ? indentOf(below)
      : column + 2
    : indentOf(below) === column
      ? column
      : undefined;
  const edits = written.every((one) => !marginOf(one).includes(' '))
    ? tabbed.map((one) => replaced(one, 2 * indentOf(one.text)))
    : width === undefined || marginOf({ ...line, text: below }).includes('\t')
      ? undefined
      : [replaced(line, width)];
  return {
    ...replaced(line, 0),
    reason: 'a tab cannot indent a line. Use spaces',
    fix: edits && { title: 'Indent with spaces', edits },
  };
}

function unclosedQuote(lines: readonly Line[], index: number): SyntaxCause | undefined {
  const open = lines
    .slice(Math.max(0, index - MAX_LINES_BACK), index + 1)
    .map(valueOf)
    .findLast(({ text }) => /^["']/.test(text) && !QUOTED.test(text));
  if (!open) return undefined;
  const [quote, written] = [open.text.charAt(0), withoutComment(open.text)];
  const end = open.start + written.length;
  // It may have been closed with the other kind.
  const start = written.length > 1 && /^[^"']*["']$/.test(written.slice(1)) ? end - 1 : end;
  const fix = { title: 'Close the quote at the end of the line', edits: [{ start, end, text: quote }] };
  return { start: open.start, end, reason: `this quote is not closed. Add a ${quote} where the value ends`, fix };
}

function unclosedBracket(lines: readonly Line[], index: number): SyntaxCause | undefined {
  const values = lines
    .slice(0, index + 1)
    .filter(({ text }) => /^\s*[^\s#]/.test(text))
    .map(valueOf);
  const open = values.slice(-2).find(({ text }) => /^(?:\[[^\]]*|\{[^}]*)$/.test(withoutComment(text)));
  if (!open) return undefined;
  const [end, bracket] = [open.start + withoutComment(open.text).length, open.text.startsWith('[') ? ']' : '}'];
  const fix = { title: 'Close the bracket at the end of the line', edits: [{ start: end, end, text: bracket }] };
  return { start: open.start, end, reason: `this bracket is not closed. Add a ${bracket} where the value ends`, fix };
}

function textAfterQuote(lines: readonly Line[], index: number): SyntaxCause | undefined {
  const { start, text } = valueOf(lines[index] ?? { start: 0, text: '' });
  const [first = ''] = QUOTED.exec(text) ?? [];
  const rest = withoutComment(text.slice(first.length));
  if (!first || rest === '' || rest.startsWith(':')) return undefined;
  const whole = first + rest;
  const end = start + whole.length;
  const cause = { start: end - rest.trimStart().length, end };
  if (/^\s*(?:,|["'])$/.test(rest))
    return {
      ...cause,
      reason: 'nothing may follow a closing quote. Remove this',
      fix: { title: 'Remove what follows the quote', edits: [{ start: start + first.length, end, text: '' }] },
    };
  // Escapes would mean something else between other quotes.
  const isOneString = whole.endsWith(first.charAt(0)) && !/^\s/.test(rest);
  const edits = whole.includes('\\')
    ? undefined
    : [{ start, end, text: quoted(isOneString ? whole.slice(1, -1) : whole) }];
  const reason = 'text follows a closing quote. Put the whole value in one pair of quotes';
  return { ...cause, reason, fix: edits && { title: 'Quote the whole value', edits } };
}

function indicator(lines: readonly Line[], index: number): SyntaxCause | undefined {
  const { start, text } = valueOf(lines[index] ?? { start: 0, text: '' });
  const value = withoutComment(text);
  // An alias whose anchor is missing, or a key, is another mistake.
  if (!/^(?:[*@%`]|[>|](?![-+\d]{0,2}$))/.test(value) || /^\*[\w-]+$/.test(value) || /:(?: |$)/.test(value))
    return undefined;
  const end = start + value.length;
  const fix = { title: 'Quote the value', edits: [{ start, end, text: quoted(value) }] };
  return { start, end, reason: `a value that starts with ${value.charAt(0)} must be quoted`, fix };
}
