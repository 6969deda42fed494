import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatch, structuredPatch } from 'diff';
import { mayHoldSecret } from './secrets';
import type { Session } from './session';
import { type Style, styled } from './terminal';

const STYLES = new Map<string, Style>([
  ['+', 'green'],
  ['-', 'red'],
  ['@', 'cyan'],
]);

/** A unified diff. For a terminal it is made printable; otherwise it is exact, so that `patch` can apply it. */
export function formatDiff(session: Session, texts: ReadonlyMap<string, string>): string {
  const files = [...texts].sort(([a], [b]) => (a < b ? -1 : 1));
  const diff = files.map(([file, text]) => formatPatch(patchOf(session, file, text), FILE_HEADERS_ONLY)).join('');
  if (!process.stdout.isTTY) return diff;
  return diff
    .split(/\r?\n/)
    .map((line) => line && styled(STYLES.get(line.charAt(0)) ?? 'dim', line))
    .join('\n');
}

function patchOf(session: Session, file: string, text: string): StructuredPatch {
  const saved = session.analysis.snapshot.file(file);
  const old = session.analysis.snapshot.text(file) ?? '';
  const mark = saved && 'bom' in saved && saved.bom ? '\uFEFF' : '';
  const name = session.display(file);
  const withContext = (context: number): StructuredPatch =>
    structuredPatch(`a/${name}`, `b/${name}`, mark + old, mark + text, undefined, undefined, { context });
  const patch = withContext(3);
  const lines = session.places.indexOf(file);
  const showsSecret = patch.hunks.some(({ oldStart, oldLines }) =>
    Array.from({ length: oldLines }, (_, index) => lines.offsetAt({ line: oldStart - 1 + index, character: 0 })).some(
      (offset) => mayHoldSecret(old, offset),
    ),
  );
  return showsSecret ? withContext(0) : patch;
}
