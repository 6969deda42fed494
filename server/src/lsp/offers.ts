import { CodeActionKind, type Range } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { unaccepted } from '../analysis/baseline/stored';
import type { Finding } from '../analysis/diagnostics/finding';
import type { ResolvedFix } from '../analysis/fixes/draft';
import { fixAll } from '../analysis/fixes/fix-all';
import { type DraftFix, draftFixes, resolveFix } from '../analysis/fixes/resolve';
import { silencingFix } from '../analysis/fixes/silence';
import { maintenanceActionsAt } from '../analysis/ide/maintenance';
import { listed } from '../semantic/wording';
import { groupBy } from '../util/group-by';
import type { Snapshot } from '../workspace/snapshot';
import type { Client } from './client';
import { pageOf, shownIn } from './diagnostics';
import { editsTowards } from './edits';
import { fetchOffers } from './fetch';
import type { Placed } from './projects';
import { COMMANDS } from './protocol';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.synclint`;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL];

/** Each fix is tried before it is offered, so a selection of a whole file is not answered in full. */
const MAX_FINDINGS = 8;

export interface FixOffer extends DraftFix {
  readonly kind: string;
  /** The texts that its places are in. */
  readonly snapshot: Snapshot;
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
  const { breakage, held } = project.recovery;
  const offsetsIn = ({ snapshot }: Analysis): (number | undefined)[] =>
    [range.start, range.end].map((position) => project.offsetIn(snapshot, file, position));
  const fixesIn = (source: Analysis, findings: () => readonly Finding[]): Offer[] => {
    const [start, end] = offsetsIn(source);
    if (start === undefined || end === undefined || !isAsked(CodeActionKind.QuickFix, only)) return [];
    const here = shownIn(client, project, file, findings()).filter(
      ({ at }) => at.file === file && at.start <= end && start <= at.end,
    );
    return quickFixes(client, placed, source, here.slice(0, MAX_FINDINGS));
  };
  const [start] = offsetsIn(analysis);
  const maintenance =
    start !== undefined && isAsked(CodeActionKind.RefactorRewrite, only)
      ? maintenanceActionsAt(analysis, file, start)
      : [];
  const fixes = fixesIn(analysis, () => analysis.findingsIn(file));
  const offers = [
    ...fixes,
    ...(start !== undefined && isAsked(CodeActionKind.QuickFix, only)
      ? fetchOffers(client, placed, analysis, start)
      : []),
    ...maintenance
      .filter(({ title }) => !fixes.some((fix) => fix.title === title))
      .flatMap((fix) => resolveFix(analysis, fix) ?? [])
      .map((fix) => asOffer(fix, CodeActionKind.RefactorRewrite, analysis)),
    ...(isAsked(FIX_ALL, only) && !held.includes(file) ? fixOnSave(placed) : []),
  ];
  return [
    ...(breakage ? fixesIn(breakage.analysis, () => breakage.findings) : []),
    // No edit of a broken file could be proved.
    ...offers.filter((offer) => !('drafted' in offer && offer.drafted.some((edit) => held.includes(edit.file)))),
  ].map((offer) => ('prove' in offer ? namingOtherFiles(offer, file) : offer));
}

function namingOtherFiles(offer: FixOffer, own: string): FixOffer {
  const titled = (title: string, edits: ResolvedFix['edits']): string => {
    const others = new Set(edits.map(({ file }) => file).filter((file) => file !== own));
    return others.size === 0
      ? title
      : `${title} · ${edits.some(({ file }) => file === own) ? 'also edits' : 'edits'} ${listed(others, 2)}`;
  };
  const prove = (): ResolvedFix | undefined => {
    const fix = offer.prove();
    return fix && { ...fix, title: titled(fix.title, fix.edits) };
  };
  return { ...offer, title: titled(offer.title, offer.drafted), prove };
}

function asOffer(fix: ResolvedFix, kind: string, { snapshot }: Analysis): FixOffer {
  return { title: fix.title, safe: fix.safe, drafted: fix.edits, prove: () => fix, kind, snapshot };
}

function quickFixes({ can }: Client, { project }: Placed, analysis: Analysis, findings: readonly Finding[]): Offer[] {
  const kind = CodeActionKind.QuickFix;
  const { snapshot } = analysis;
  const byCommand = (title: string, command: string, ...parameters: unknown[]): Offer => ({
    title,
    kind,
    command,
    arguments: parameters,
  });
  const fixes = findings.flatMap((finding) =>
    draftFixes(analysis, finding).map((draft, rank) => ({ ...draft, kind, snapshot, finding, rank })),
  );
  const byRule = [...groupBy(findings, ({ rule }) => rule)].flatMap(([rule, [first]]) => {
    const silence = first && silencingFix(analysis, first);
    const count = first?.fixes.length && can.appliesEdits ? (project.fixableCounts.get(rule) ?? 0) : 0;
    const fixRule = `Fix all ${count} findings of ${rule}${can.previewsEdits ? '…' : ''}`;
    return [
      count > 1 ? byCommand(fixRule, COMMANDS.fixRule, project.uri, rule) : [],
      silence ? { ...silence, kind, snapshot, finding: first } : [],
      can.showsDocuments ? byCommand(`Explain ${rule}`, COMMANDS.show, { uri: pageOf(rule) }) : [],
    ].flat();
  });
  return [...fixes, ...byRule];
}

/** It runs on save, so it keeps to safe fixes within the file, of findings that are not accepted. */
function fixOnSave({ project, file }: Placed): Offer[] {
  const { texts } = fixAll(project.analysis, {
    allowsUnsafe: false,
    findingsOf: (analysis) =>
      unaccepted(analysis, analysis.findingsIn(file)).map((finding) => ({
        ...finding,
        fixes: finding.fixes.filter(
          (fix) => fix.safe && resolveFix(analysis, fix)?.edits.every((edit) => edit.file === file),
        ),
      })),
  });
  const edits = editsTowards(project.analysis.snapshot, texts);
  return edits.length > 0
    ? [asOffer({ title: 'Apply all safe Synclint fixes', safe: true, edits }, FIX_ALL, project.analysis)]
    : [];
}
