import { indentOf, lineAt, lineBreakOf, lineStartOf } from '../../document/lines';
import { sameValue } from '../../document/value';
import { rewrite } from '../../rules/fix';
import { CONFIG_FILE } from '../../workspace/config';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { IGNORE_COMMENT, silences, suppressionsIn } from '../diagnostics/suppressions';
import { type DraftFix, resolveFix } from './resolve';

/** A comment that silences a finding: on the nearest line where it is a comment, and not part of a string or a template's output. */
export function silencingFix(analysis: Analysis, finding: Finding): DraftFix | undefined {
  const { rule, at } = finding;
  const text = analysis.snapshot.text(at.file) ?? '';
  if (at.file.endsWith('.json') || at.file === CONFIG_FILE) return undefined;
  const comments = [
    ...enclosingLines(text, at.start).map((start) => ({
      start,
      line: `${' '.repeat(indentOf(lineAt(text, start)))}# ${IGNORE_COMMENT} ${rule}`,
      title: `Silence ${rule} here`,
    })),
    { start: 0, line: `# ${IGNORE_COMMENT}-file ${rule}`, title: `Silence ${rule} in this file` },
  ];
  for (const { start, line, title } of comments) {
    const comment = line + lineBreakOf(text);
    const trial = analysis.snapshot.withTexts([[at.file, text.slice(0, start) + comment + text.slice(start)]]);
    const moved = { rule, at: { ...at, start: at.start + comment.length } };
    const changesNothing = (): boolean =>
      analysis
        .unitsConcerning(at.file)
        .filter(({ files }) => files.has(at.file))
        .flatMap(({ resources, charts }) => [...resources, ...charts])
        .every((subject) => sameValue(subject.value, subject.reread(trial)?.value));
    if (suppressionsIn(trial, at.file).some((one) => silences(one, moved)) && changesNothing()) {
      const fix = { title, safe: true, intents: [rewrite({ file: at.file, start, end: start }, comment)] };
      return {
        title,
        safe: true,
        drafted: [{ file: at.file, start, end: start, text: comment }],
        prove: () => resolveFix(analysis, fix),
      };
    }
  }
  return undefined;
}

/** The starts of the line at an offset and of the less indented lines above it, innermost first. */
function enclosingLines(text: string, offset: number): number[] {
  const starts: number[] = [];
  let indent = Infinity;
  for (let start = lineStartOf(text, offset); indent > 0; start = lineStartOf(text, start - 1)) {
    const line = lineAt(text, start);
    if (/^\s*[^\s#]/.test(line) && indentOf(line) < indent) {
      starts.push(start);
      indent = indentOf(line);
    }
    if (start === 0) break;
  }
  return starts;
}
