import { groupBy } from '../../deployment/lazy';
import { applyChanges } from '../../document/edit/change';
import { combineEdits, type TextEdit } from '../../document/edit/text-edit';
import type { Mapping } from '../../document/value';
import type { Fix } from '../../rules/fix';
import { listed } from '../../rules/wording';
import type { Analysis } from '../analysis';
import type { Finding } from '../finding';
import { breaksAnotherUse } from './damage';
import { confirmedEdits } from './together';
import { bestOutcome, editableTextIn, type Outcome } from './trial';

export interface ResolvedFix {
  readonly title: string;
  readonly safe: boolean;
  readonly edits: readonly TextEdit[];
}

/** A fix that works on its own subject, and is not yet proved in everything else that reads the edited files. */
export interface DraftFix {
  readonly title: string;
  readonly safe: boolean;
  /** The fix as drafted, or with more edits, or unsafe with a title that says what else changes, or nothing. */
  prove(): ResolvedFix | undefined;
}

export function draftFixes(analysis: Analysis, finding: Finding): DraftFix[] {
  return resolveFixes(analysis, finding).map((fix) => ({ title: fix.title, safe: fix.safe, prove: () => fix }));
}

/** The fixes of a finding as edits, each tried on a second snapshot. One that cannot be traced, or does something else, is left out. */
export function resolveFixes(
  analysis: Analysis,
  finding: Finding,
  isWanted: (fix: Fix) => boolean = () => true,
): ResolvedFix[] {
  const resolved = finding.fixes.filter(isWanted).flatMap((fix) => resolveFix(analysis, fix) ?? []);
  return [...groupBy(resolved, ({ edits }) => JSON.stringify(edits)).values()].flatMap(([first]) => first ?? []);
}

export function resolveFix(analysis: Analysis, fix: Fix): ResolvedFix | undefined {
  const edits = confirmedEdits(analysis).get(fix);
  if (!edits) return triedAlone(analysis, fix);
  const changes = fix.intents.flatMap((intent) => (intent.op === 'rewrite' ? [] : intent));
  const caveat = fix.caveat?.(applyChanges(changes[0]?.subject.value, changes) as Mapping);
  return { title: caveat ? `${fix.title} (${caveat})` : fix.title, safe: fix.safe, edits };
}

function triedAlone(analysis: Analysis, { title, safe, intents, caveat }: Fix): ResolvedFix | undefined {
  const { snapshot } = analysis;
  const textOf = editableTextIn(analysis);
  const rewrites = intents.flatMap((intent) => (intent.op === 'rewrite' ? { ...intent.at, text: intent.text } : []));
  const bySubject = groupBy(
    intents.flatMap((intent) => (intent.op === 'rewrite' ? [] : intent)),
    ({ subject }) => subject,
  );
  const outcomes: Outcome[] = [];
  for (const [subject, changes] of bySubject) {
    const outcome = bestOutcome(snapshot, subject, changes, textOf);
    if (!outcome) return undefined;
    outcomes.push(outcome);
  }
  const edits = combineEdits([...rewrites, ...outcomes.flatMap((outcome) => outcome.edits)]);
  if (!edits?.length || edits.some(({ file }) => textOf(file) === undefined)) return undefined;
  if (breaksAnotherUse(analysis, edits)) return undefined;
  const additions = outcomes.flatMap((outcome) => outcome.additions);
  const [widest] = outcomes.toSorted((a, b) => b.reach - a.reach);
  const notes = [
    additions.length > 0 && `the template also adds ${listed(additions)}`,
    widest && widest.reach > bySubject.size && `changes ${widest.reach} ${widest.isApp ? 'apps' : 'resources'}`,
    outcomes[0] && caveat?.(outcomes[0].after),
  ].filter(Boolean);
  return {
    title: notes.length > 0 ? `${title} (${notes.join('; ')})` : title,
    safe: safe && additions.length === 0,
    edits,
  };
}
