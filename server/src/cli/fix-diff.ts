import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatch, structuredPatch } from 'diff';
import type { Analysis } from '../analysis/analysis';
import type { Fixed } from '../analysis/fixes/fix-all';
import { LineIndex } from '../document/lines';
import { groupBy } from '../util/group-by';
import type { Session } from './session';
import { note, type Style, styled } from './terminal';

const STYLES = new Map<string, Style>([
  ['+', 'green'],
  ['-', 'red'],
  ['@', 'cyan'],
]);

/**
 * A unified diff. For a terminal it is made printable; otherwise it is exact, so that `patch` can apply it.
 * A change to a line with a secret cannot be both exact and hidden, so its file's part is a comment, which `patch` skips.
 */
export function formatDiff(session: Session, fixed: Fixed): string {
  const files = [...fixed.texts.keys()].sort().map((file) => ({ file, ...diffOf(session, fixed.analysis, file) }));
  const inert = new Set(files.filter(({ isExact }) => !isExact).map(({ file }) => file));
  // Half of a fix must not be applied. A set's iteration takes in what is added meanwhile.
  for (const file of inert)
    for (const { edits } of fixed.applied.map(({ fix }) => fix))
      if (edits.some((edit) => edit.file === file)) for (const edit of edits) inert.add(edit.file);
  for (const file of inert)
    note(`the diff of ${session.display(file)} is a comment, as a fix changes a line with a secret; --fix applies it`);
  const diff = files.map(({ file, text }) => (inert.has(file) ? text.replace(/^(?=.)/gm, '# ') : text)).join('');
  if (!process.stdout.isTTY) return diff;
  return diff
    .split(/\r?\n/)
    .map((line) => line && styled(STYLES.get(line.charAt(0)) ?? 'dim', line))
    .join('\n');
}

function diffOf(session: Session, after: Analysis, file: string): { text: string; isExact: boolean } {
  const before = session.analysis;
  const saved = before.snapshot.file(file);
  const mark = saved && 'bom' in saved && saved.bom ? '\uFEFF' : '';
  const name = session.display(file);
  const [oldText, newText] = [mark + (before.snapshot.text(file) ?? ''), mark + (after.snapshot.text(file) ?? '')];
  const [oldLines, newLines] = [shownLines(before, file), shownLines(after, file)];
  const withContext = (context: number): { text: string; isExact: boolean } => {
    const patch = structuredPatch(`a/${name}`, `b/${name}`, oldText, newText, undefined, undefined, { context });
    const hunks = patch.hunks.map((hunk): StructuredPatch['hunks'][number] => {
      let [oldLine, newLine] = [hunk.oldStart - 1, hunk.newStart - 1];
      const lines = hunk.lines.map((line) => {
        const sign = line.charAt(0);
        const old = sign === ' ' || sign === '-' ? oldLines(oldLine++) : undefined;
        const next = sign === ' ' || sign === '+' ? newLines(newLine++) : undefined;
        // A fix may move a value to where it no longer looks secret, or the other way round.
        const shown = old ?? next ?? line.slice(1);
        return sign + after.secrets.around(file).hide(before.secrets.around(file).hide(shown));
      });
      return { ...hunk, lines };
    });
    const text = formatPatch({ ...patch, hunks }, FILE_HEADERS_ONLY);
    return { text, isExact: text === formatPatch(patch, FILE_HEADERS_ONLY) };
  };
  const usual = withContext(3);
  return usual.isExact ? usual : withContext(0);
}

/** Gives a line with its secrets hidden, if it has any. Like `diff`, it ends lines at line feeds only. */
function shownLines(analysis: Analysis, file: string): (line: number) => string | undefined {
  const { snapshot, secrets } = analysis;
  const text = snapshot.text(file) ?? '';
  const index = new LineIndex(text.replaceAll('\r', ' '));
  const findings = analysis.findings().filter(({ at }) => at.file === file);
  const byLine = groupBy(findings, ({ at }) => index.positionAt(at.start).line);
  return (line) => {
    const [start, end] = [index.offsetAt({ line, character: 0 }), index.offsetAt({ line, character: Infinity })];
    const shown = secrets.excerpt({ file, start, end }, byLine.get(line));
    return shown === text.slice(start, end) ? undefined : shown;
  };
}
