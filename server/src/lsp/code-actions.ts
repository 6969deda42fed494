import { type CodeAction, CodeActionKind, type CodeActionParams } from 'vscode-languageserver';
import type { Finding } from '../analysis/finding';
import { fixAll } from '../analysis/fixes/fix-all';
import { type ResolvedFix, resolveFix, resolveFixes } from '../analysis/fixes/resolve';
import { silencingFix } from '../analysis/fixes/silence';
import { maintenanceActionsAt } from '../analysis/maintenance';
import { groupBy } from '../deployment/lazy';
import type { Client } from './client';
import { pageOf, shownIn, toDiagnostic } from './diagnostics';
import { editsTowards, toWorkspaceEdit } from './edits';
import type { Placed } from './projects';
import { COMMANDS } from './protocol';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.synclint`;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];

/** Each fix is tried before it is offered, so a selection of a whole file is not answered in full. */
const MAX_FINDINGS = 8;

export function codeActions(client: Client, placed: Placed, { range, context }: CodeActionParams): CodeAction[] {
  const { project, file, document } = placed;
  const isAsked = (kind: string): boolean =>
    context.only?.some((asked) => kind === asked || kind.startsWith(`${asked}.`)) ?? kind !== FIX_ALL;
  const { analysis } = project;
  const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
  const findings = isAsked(CodeActionKind.QuickFix)
    ? shownIn(client, project, file, analysis.findingsIn(file)).filter(({ at }) => at.start <= end && start <= at.end)
    : [];
  const maintenance = isAsked(CodeActionKind.RefactorRewrite) ? maintenanceActionsAt(analysis, file, start) : [];
  const fixes = quickFixes(client, placed, findings.slice(0, MAX_FINDINGS));
  return [
    ...fixes,
    ...maintenance
      .filter(({ title }) => !fixes.some((fix) => fix.title === title))
      .flatMap((fix) => resolveFix(analysis, fix) ?? [])
      .map((fix) => asAction(client, placed, fix, CodeActionKind.RefactorRewrite)),
    ...(isAsked(FIX_ALL) ? fixOnSave(client, placed) : []),
  ];
}

function asAction(
  client: Client,
  { project }: Placed,
  { title, edits }: Omit<ResolvedFix, 'safe'>,
  kind: string,
): CodeAction {
  return { title, kind, edit: toWorkspaceEdit(client, project, edits) };
}

function quickFixes(client: Client, placed: Placed, findings: readonly Finding[]): CodeAction[] {
  const { project } = placed;
  const { analysis } = project;
  const kind = CodeActionKind.QuickFix;
  const forFinding = (finding: Finding, fix: ResolvedFix): CodeAction => ({
    ...asAction(client, placed, fix, kind),
    diagnostics: [toDiagnostic(project, finding)],
  });
  const byCommand = (title: string, command: string, ...parameters: unknown[]): CodeAction => ({
    title,
    kind,
    command: { title, command, arguments: parameters },
  });
  const fixes = findings.flatMap((finding) =>
    resolveFixes(analysis, finding).map((fix, index) => ({ ...forFinding(finding, fix), isPreferred: index === 0 })),
  );
  const byRule = [...groupBy(findings, ({ rule }) => rule)].flatMap(([rule, [first]]) => {
    const silence = first && silencingFix(analysis, first);
    const count = first?.fixes.length ? (project.mendableCounts.get(rule) ?? 0) : 0;
    return [
      count > 1 ? byCommand(`Mend all ${count} findings of ${rule}…`, COMMANDS.mendRule, project.uri, rule) : [],
      silence ? forFinding(first, silence) : [],
      client.capabilities.window?.showDocument?.support
        ? byCommand(`Explain ${rule}`, COMMANDS.show, { uri: pageOf(rule) })
        : [],
    ].flat();
  });
  return [...fixes, ...byRule];
}

/** It runs on save, so it keeps to safe fixes within the file. */
function fixOnSave(client: Client, placed: Placed): CodeAction[] {
  const { project, file } = placed;
  const { texts } = fixAll(project.analysis, {
    allowsUnsafe: false,
    findingsOf: (analysis) =>
      analysis.findingsIn(file).map((finding) => ({
        ...finding,
        fixes: finding.fixes.filter(
          (fix) => fix.safe && resolveFix(analysis, fix)?.edits.every((edit) => edit.file === file),
        ),
      })),
  });
  const edits = editsTowards(project.analysis.snapshot, texts);
  return edits.length > 0 ? [asAction(client, placed, { title: 'Apply all safe Synclint fixes', edits }, FIX_ALL)] : [];
}
