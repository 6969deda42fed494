import { blockEndOf, commentsIn } from '../../document/edit/block-extent';
import { lineEndOf, lineStartOf, nextLineOf } from '../../document/lines';
import type { Location } from '../../document/origin';
import { query, type Snapshot } from '../../workspace/snapshot';

export const IGNORE_COMMENT = 'synclint-ignore';

/** One rule named in a `# synclint-ignore` or `# synclint-ignore-file` comment. */
export interface Suppression {
  /** Empty if the comment names none. */
  readonly rule: string;
  readonly at: Location;
  readonly silences: Location;
}

const COMMENT = /(?<!\S)#[ \t]*synclint-ignore(-file)?(?!\S)(.*)/g;

const suppressions = query((snapshot, file): Suppression[] => {
  const text = snapshot.text(file) ?? '';
  if (!text.includes(IGNORE_COMMENT)) return [];
  return [...text.matchAll(COMMENT)].flatMap(({ 0: comment, 1: isForFile, 2: rest = '', index }) => {
    if (commentsIn(text.slice(lineStartOf(text, index), lineEndOf(text, index))).length === 0) return [];
    const silences = { file, ...(isForFile ? { start: 0, end: text.length } : reachOf(text, index)) };
    const offset = index + comment.length - rest.length;
    const names = [...(rest.split(/(?:^|\s)--(?:\s|$)/)[0] ?? '').matchAll(/[^\s,]+/g)];
    if (names.length === 0) return { rule: '', at: { file, start: index, end: offset }, silences };
    return names.map(({ 0: rule, index: start }) => ({
      rule,
      at: { file, start: offset + start, end: offset + start + rule.length },
      silences,
    }));
  });
});

export function suppressionsIn(snapshot: Snapshot, file: string): readonly Suppression[] {
  return snapshot.ask(suppressions, file);
}

/** A comment's own line or, if it has that to itself, the node below. Above a document's first key, that is the document. */
function reachOf(text: string, comment: number): { start: number; end: number } {
  const start = lineStartOf(text, comment);
  if (text.slice(start, comment).trim() !== '') return { start, end: lineEndOf(text, comment) };
  const content = /^[ \t]*(?=[^\s#])(?!\{\{|---)/gm;
  content.lastIndex = nextLineOf(text, comment);
  const match = content.exec(text);
  if (!match) return { start, end: start };
  const node = match.index + match[0].length;
  const documentStart = text.lastIndexOf('\n---', node) + 1;
  const isFirst = match[0] === '' && !/^[ \t]*[^\s#{-]/m.test(text.slice(documentStart, node));
  const documentEnd = text.indexOf('\n---', node);
  return { start, end: isFirst ? (documentEnd < 0 ? text.length : documentEnd) : blockEndOf(text, node) };
}

export function silences({ rule, silences: range }: Suppression, finding: { rule: string; at: Location }): boolean {
  return rule === finding.rule && range.start <= finding.at.start && finding.at.start <= range.end;
}
