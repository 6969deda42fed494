import type { Coverage } from '../coverage';
import { toJson } from '../terminal';
import { describeCause } from './causes';
import { printableFixes, type Reported, tryAllFixes } from './report';

export function formatJson(reported: readonly Reported[], coverage: Coverage): string {
  tryAllFixes(reported);
  const findings = reported.map((entry) => {
    const { session, finding } = entry;
    const { rule, severity, message } = finding;
    const related = finding.related.map((one) => {
      const { file, line, column } = session.spanOf(one.at);
      return { file, line, column, message: one.message };
    });
    const fixes = printableFixes(entry).map(({ title, safe, edits }) => ({
      title,
      safe,
      edits: edits.map((edit) => ({ ...session.spanOf(edit), text: edit.text })),
    }));
    return { rule, severity, message, ...session.spanOf(finding.at), related, fixes, cause: describeCause(entry) };
  });
  return toJson({ findings, coverage });
}
