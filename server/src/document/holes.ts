import { columnOf, indentOf, lineEndOf, lineStartOf, nextLineOf } from './lines';
import { withShiftApplied } from './syntax';
import type { Hole, TracedText } from './traced-text';
import { withEntry } from './update';
import { isNull, UNKNOWN_MARK, type Value } from './value';

/** Each of the others needs this, which is quicker to look for. */
const MARK_ENDS_LINE = new RegExp(`${UNKNOWN_MARK}[ \\t]*$`, 'm');
const MARK_ONLY_LINE = new RegExp(`^( *)${UNKNOWN_MARK}[${UNKNOWN_MARK} \\t]*(?=\\r?$)`, 'gm');
// Trimmed output after something complete, as in `key:{{- include … }}` or `"text"{{- include … }}`, can only start new lines.
const MARK_AFTER_TOKEN = new RegExp(
  `(?=${UNKNOWN_MARK})(?<=^[ \\t-]*[\\w./-]+:(?: +(?:"[^"\\n]*"|'[^'\\n]*'|\\{\\}|\\[\\]|[|>][-+]?))?)${UNKNOWN_MARK}+(?=\\r?$)`,
  'gm',
);
// In `- {{ toYaml . | nindent 2 | trim }}` with a key below it, the output can only be the first entries of that map.
const MARK_BEFORE_KEY = new RegExp(`^( *- +)${UNKNOWN_MARK}+(?=( *\\r?\\n)( +)[\\w./-]+:\\s)`, 'gm');

/** Blanks the unknown marks that stand for whole lines, so that the rest parses, and returns them as holes. */
export function extractHoles({ text, holes }: TracedText): { text: string; holes: readonly Hole[] } {
  if (!text.includes(UNKNOWN_MARK) || !MARK_ENDS_LINE.test(text)) return { text, holes };
  const found = [...holes];
  const blanked = text
    .replace(MARK_ONLY_LINE, (line: string, indent: string, at: number) => {
      found.push({ at: at + indent.length, indent: indent.length });
      return ' '.repeat(line.length);
    })
    .replace(MARK_AFTER_TOKEN, (marks: string, at: number) => {
      // In `- host:{{ .port }}` the output may as well finish a string, unless more lines belong to the item.
      const dash = /^( *)- .*:$/.exec(text.slice(lineStartOf(text, at), at))?.[1];
      const next = nextLineOf(text, at);
      if (dash !== undefined && indentOf(text.slice(next, lineEndOf(text, next))) <= dash.length) return marks;
      found.push({ at, indent: 0 });
      return ' '.repeat(marks.length);
    })
    .replace(MARK_BEFORE_KEY, (line: string, dash: string, lineEnd: string, indent: string, at: number) => {
      if (indent.length !== dash.length) return line;
      // The map starts at that key, and the hole must lie within it.
      found.push({ at: at + line.length + lineEnd.length + indent.length + 1, indent: indent.length });
      return dash.padEnd(line.length);
    });
  return { text: blanked, holes: found };
}

/** Opens every collection that the lines of a hole could add to, and makes unknown the scalar that they could continue. */
export function openAtHole(parsed: Value, hole: Hole, text: string, parentColumn = -1): Value {
  const value = withShiftApplied(parsed);
  const { origin } = value;
  if (value.kind === 'unknown') return value;
  if (value.kind === 'scalar') {
    const isInside = hole.at >= origin.start && hole.at < origin.end;
    // A literal block keeps its known lines: the hole travels with them when they are parsed again.
    if (isInside && value.style === 'literal') return value;
    const isContinued = isNull(value) || isInside || hole.indent > parentColumn;
    return isContinued ? { kind: 'unknown', origin } : value;
  }
  const isFlow = text[origin.start] === '[' || text[origin.start] === '{';
  if (isFlow && hole.at >= origin.end) return value;
  const column = columnOf(text, origin.start);
  if (value.kind === 'list') {
    const index = value.items.findLastIndex((item) => item.origin.start < hole.at);
    const item = value.items[index];
    const items = item ? value.items.with(index, openAtHole(item, hole, text, column)) : value.items;
    return { ...value, items, open: value.open || isFlow || hole.indent <= column || !item };
  }
  const last = [...value.entries.values()].findLast(({ keyOrigin }) => keyOrigin.start < hole.at);
  const map = last ? withEntry(value, { ...last, value: openAtHole(last.value, hole, text, column) }) : value;
  return { ...map, open: value.open || isFlow || hole.indent <= column || !last };
}
