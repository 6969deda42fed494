import { columnOf, indentOf, lineAt, lineEndOf, lineStartOf, nextLineOf } from '../lines';
import { Untraceable } from './text-edit';

// Block YAML is measured by its lines rather than parsed, so that it works inside templates and `|` strings too.

const CONTROL_LINE = /^\s*\{\{-?\s*(?:(?:if|else|end|range|with|define|block)\b|\/\*|\$\w+\s*:?=).*\}\}\s*$/;
const BLOCK_ACTION = /\{\{-?\s*(if|range|with|define|block|end)\b/g;
const BLOCK_SCALAR_HEADER = /(?:^|\s)[|>][-+\d]*\s*$/;

/** How many template blocks the text opens and does not close; `undefined` if it closes one that it did not open. */
export function openBlocksIn(text: string): number | undefined {
  let depth = 0;
  for (const [, keyword] of text.matchAll(BLOCK_ACTION)) {
    depth += keyword === 'end' ? -1 : 1;
    if (depth < 0) return undefined;
  }
  return depth;
}

/** The end of the last line of the entry or item that starts at an offset. */
export function blockEndOf(text: string, start: number): number {
  const column = columnOf(text, start);
  const isItem = /^-\s/.test(text.slice(start, start + 2));
  let end = lineEndOf(text, start);
  let isInScalar = BLOCK_SCALAR_HEADER.test(withoutComment(text.slice(start, end)));
  for (let at = nextLineOf(text, start); at < text.length; at = nextLineOf(text, at)) {
    const line = text.slice(at, lineEndOf(text, at));
    if (line.trim() === '') continue;
    if (CONTROL_LINE.test(line)) {
      if (openBlocksIn(text.slice(start, end))) end = at + line.length;
      continue;
    }
    const indent = Number(/^\s*\{\{.*\bn?indent (\d+)/.exec(line)?.[1] ?? indentOf(line));
    if (/^\s*#/.test(line) && !(isInScalar && indent > column)) continue;
    const isSibling = indent < column || (indent === column && (isItem || !/^\s*-(?:\s|$)/.test(line)));
    // The bracket that closes a flow collection may stand as far left as it likes.
    if (isSibling && !/^\s*[\]}]/.test(line)) break;
    isInScalar ||= BLOCK_SCALAR_HEADER.test(withoutComment(line));
    end = at + line.length;
  }
  return end;
}

/** The same, but past the comments that follow it further in, which are about its content. */
export function commentedEndOf(text: string, start: number): number {
  const end = blockEndOf(text, start);
  const comments = new RegExp(`(?:\\s*\\n {${columnOf(text, start) + 1},}#.*)*`, 'y');
  comments.lastIndex = end;
  return end + (comments.exec(text)?.[0].length ?? 0);
}

/** The start of the comments right above the entry at an offset, or of its line. Those that open a document are about all of it. */
export function commentedStartOf(text: string, start: number): number {
  const own = lineStartOf(text, start);
  // One further in ends the entry before, and one in the margin is most likely a line that was commented out.
  const comment = new RegExp(`^ {${Math.min(1, start - own)},${start - own}}#`);
  let first = own;
  while (first > 0 && text.slice(own, start).trim() === '' && comment.test(lineAt(text, first - 1)))
    first = lineStartOf(text, first - 1);
  return first === 0 || text.startsWith('---', lineStartOf(text, first - 1)) ? own : first;
}

/** The offset of the dash that introduces the item at an offset. */
export function dashBefore(text: string, offset: number): number {
  const from = Math.max(0, offset - 400);
  const match = /(?<!\S)-(?:\s+(?:[&!]\S+|#.*))*\s*["']?$/.exec(text.slice(from, offset));
  if (!match) throw new Untraceable();
  return from + match.index;
}

/** The end of the parent's line, if only template conditions stand between it and the first member at an offset. */
export function beforeConditions(text: string, start: number): number | undefined {
  let isGuarded = false;
  for (let at = lineStartOf(text, start); at > 0;) {
    at = lineStartOf(text, at - 1);
    const line = text.slice(at, lineEndOf(text, at));
    if (CONTROL_LINE.test(line)) isGuarded = true;
    else if (withoutComment(line).trim() !== '')
      return isGuarded && /:\s*$/.test(withoutComment(line)) ? at + line.length : undefined;
  }
  return undefined;
}

function withoutComment(line: string): string {
  const comment = [...line.matchAll(/(?<![^\s[{,:])(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?<!\S)#/g)].find(
    ([found]) => found === '#',
  );
  return comment ? line.slice(0, comment.index) : line;
}

/** The comments in some lines, leaving out what only looks like one inside a block scalar. */
export function commentsIn(text: string): string[] {
  const comments: string[] = [];
  let scalarIndent = Infinity;
  for (const line of text.split(/\r?\n/)) {
    if (indentOf(line) > scalarIndent || line.trim() === '') continue;
    const content = withoutComment(line);
    if (content !== line) comments.push(line.slice(content.length));
    scalarIndent = BLOCK_SCALAR_HEADER.test(content) ? indentOf(line) : Infinity;
  }
  return comments;
}

/** The offset just after the colon that introduces the block collection at an offset, if one does. */
export function colonBefore(text: string, start: number): number | undefined {
  for (let end = start; end > 0; end = lineStartOf(text, end) - 1) {
    const lineStart = lineStartOf(text, end);
    const content = withoutComment(text.slice(lineStart, end)).trimEnd();
    if (!/^[\s-]*$/.test(content)) return content.endsWith(':') ? lineStart + content.length : undefined;
  }
  return undefined;
}
