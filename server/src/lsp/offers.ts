import { CodeActionKind, type Range } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import type { Finding } from '../analysis/diagnostics/finding';
import { fixAll } from '../analysis/fixes/fix-all';
import { type DraftFix, draftFixes, type ResolvedFix, resolveFix } from '../analysis/fixes/resolve';
import { silencingFix } from '../analysis/fixes/silence';
import { maintenanceActionsAt } from '../analysis/ide/maintenance';
import { groupBy } from '../util/group-by';
import type { Client } from './client';
import { pageOf, shownIn } from './diagnostics';
import { editsTowards } from './edits';
import type { Placed } from './projects';
import { COMMANDS } from './protocol';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.synclint`;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];

/** Each fix is tried before it is offered, so a selection of a whole file is not answered in full. */
const MAX_FINDINGS = 8;

export interface FixOffer extends DraftFix {
  readonly kind: string;
  readonly finding?: Finding;
  /** Its place among the fixes of its finding, best first. */
  readonly rank?: number;
}

interface CommandOffer {
  readonly kind: string;
  readonly title: string;
  readonly command: string;
  readonly arguments: unknown[];
}

export type Offer = FixOffer | CommandOffer;

export function isAsked(kind: string, only: readonly string[] | undefined): boolean {
  return only?.some((asked) => kind === asked || kind.startsWith(`${asked}.`)) ?? kind !== FIX_ALL;
}

/** What can be done in a range, whatever form the editor takes it in. */
export function offersIn(
  client: Client,
  placed: Placed,
  analysis: Analysis,
  range: Range,
  only: readonly string[] | undefined,
): Offer[] {
  const { project, file } = placed;
  const [start, end] = [range.start, range.end].map((position) => project.offsetIn(analysis.snapshot, file, position));
  if (start === undefined || end === undefined) return [];
  const findings = isAsked(CodeActionKind.QuickFix, only)
    ? shownIn(client, project, file, analysis.findingsIn(file)).filter(({ at }) => at.start <= end && start <= at.end)
    : [];
  const maintenance = isAsked(CodeActionKind.RefactorRewrite, only) ? maintenanceActionsAt(analysis, file, start) : [];
  const fixes = quickFixes(client, placed, analysis, findings.slice(0, MAX_FINDINGS));
  return [
    ...fixes,
    ...maintenance
      .filter(({ title }) => !fixes.some((fix) => fix.title === title))
      .flatMap((fix) => resolveFix(analysis, fix) ?? [])
      .map((fix) => asOffer(fix, CodeActionKind.RefactorRewrite)),
    ...(isAsked(FIX_ALL, only) ? fixOnSave(placed) : []),
  ];
}

function asOffer(fix: ResolvedFix, kind: string): FixOffer {
  return { title: fix.title, safe: fix.safe, prove: () => fix, kind };
}

function quickFixes({ can }: Client, { project }: Placed, analysis: Analysis, findings: readonly Finding[]): Offer[] {
  const kind = CodeActionKind.QuickFix;
  const byCommand = (title: string, command: string, ...parameters: unknown[]): Offer => ({
    title,
    kind,
    command,
    arguments: parameters,
  });
  const fixes = findings.flatMap((finding) =>
    draftFixes(analysis, finding).map((draft, rank) => ({ ...draft, kind, finding, rank })),
  );
  const byRule = [...groupBy(findings, ({ rule }) => rule)].flatMap(([rule, [first]]) => {
    const silence = first && silencingFix(analysis, first);
    const count = first?.fixes.length && can.appliesEdits ? (project.fixableCounts.get(rule) ?? 0) : 0;
    const fixRule = `Fix all ${count} findings of ${rule}${can.previewsEdits ? '…' : ''}`;
    return [
      count > 1 ? byCommand(fixRule, COMMANDS.fixRule, project.uri, rule) : [],
      silence ? { ...silence, kind, finding: first } : [],
      can.showsDocuments ? byCommand(`Explain ${rule}`, COMMANDS.show, { uri: pageOf(rule) }) : [],
    ].flat();
  });
  return [...fixes, ...byRule];
}

/** It runs on save, so it keeps to safe fixes within the file. */
function fixOnSave({ project, file }: Placed): Offer[] {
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
  return edits.length > 0 ? [asOffer({ title: 'Apply all safe Synclint fixes', safe: true, edits }, FIX_ALL)] : [];
}
