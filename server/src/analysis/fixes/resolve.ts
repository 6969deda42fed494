import { EditSet, type TextEdit } from '../../document/edit/text-edit';
import type { Fix } from '../../rules/fix';
import { firstOfEach, groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { describe, type Draft, draftsOf, type ResolvedFix } from './draft';
import { foreseesBystanders } from './effects';
import { divide, prove, type ProvedFix } from './proof';
import { tryTogether } from './together';
import { withVersionPins } from './version-pins';

/** Each costs a proof, and the first is nearly always the one. */
const MAX_DRAFTS = 3;

/** A fix that works on its own subject, and is not yet proved in everything else that reads the edited files. */
export interface DraftFix {
  readonly title: string;
  readonly safe: boolean;
  /** Only to tell where it edits: they are not to be made. */
  readonly drafted: readonly TextEdit[];
  /** The fix as drafted, or with more edits, or unsafe with a title that says what else changes, or nothing. */
  prove(): ResolvedFix | undefined;
  /** What it would do, if the proof has withheld it. */
  harm?(): string | undefined;
}

const proofs = memoize<Analysis, Map<Fix, { readonly proved?: ProvedFix; readonly reason?: string }>>(() => new Map());

export function draftFixes(analysis: Analysis, finding: Finding): DraftFix[] {
  return distinct(finding.fixes.flatMap((fix) => firstDraft(analysis, fix, finding) ?? [])).map((draft) => {
    const { title, safe } = describe(draft);
    return {
      title,
      safe,
      drafted: draft.edits,
      prove: () => resolveFix(analysis, draft.fix, finding),
      harm: () => proofs(analysis).get(draft.fix)?.reason,
    };
  });
}

/** The fixes of a finding as proved edits. */
export function resolveFixes(analysis: Analysis, finding: Finding): ResolvedFix[] {
  const proved = distinct(finding.fixes.flatMap((fix) => resolveFix(analysis, fix, finding) ?? []));
  return proved.map(({ title, safe, edits }) => ({ title, safe, edits }));
}

/** The first way to write a fix that has no side effects, or else the first whose title can name them. */
export function resolveFix(analysis: Analysis, fix: Fix, finding?: Finding): ProvedFix | undefined {
  const known = proofs(analysis);
  if (known.has(fix)) return known.get(fix)?.proved;
  let best: ProvedFix | undefined;
  let reason: string | undefined;
  let tried = 0;
  for (const draft of carriedDrafts(analysis, fix, finding)) {
    const verdict = prove(analysis, [draft]);
    const [proved] = verdict.proved ?? [];
    if (!verdict.proved) reason ??= verdict.reason;
    best = proved?.needsJudgement === false ? proved : (best ?? proved);
    if (best?.needsJudgement === false || ++tried === MAX_DRAFTS) break;
  }
  known.set(fix, { proved: best, reason });
  return best;
}

/** Spares `resolveFix` most of its proofs, for a caller that will ask about all these findings. */
export function proveTogether(
  analysis: Analysis,
  findings: readonly Finding[],
  isWanted: (fix: Fix, finding: Finding) => boolean = () => true,
): void {
  const known = proofs(analysis);
  const wanted = findings.map((finding) => ({
    finding,
    fixes: finding.fixes.filter((fix) => !known.has(fix) && isWanted(fix, finding)),
  }));
  tryTogether(analysis, wanted);
  const batches: { edits: EditSet; whole: Set<string>; findings: Set<Finding>; drafts: Draft[] }[] = [];
  const alone: Draft[] = [];
  for (const { finding, fixes } of wanted) {
    for (const fix of fixes) {
      const draft = firstDraft(analysis, fix, finding);
      if (!draft) {
        known.set(fix, {});
        continue;
      }
      // It would fail any batch, and each failure costs a rendering.
      if (foreseesBystanders(analysis, draft)) {
        alone.push(draft);
        continue;
      }
      // A finding's fixes are alternatives, and two fixes that shared only some edits could each hide what the other lacks.
      const whole = JSON.stringify(draft.edits);
      let batch = batches.find(
        (one) => one.whole.has(whole) || (!one.findings.has(finding) && one.edits.addIfApart(draft.edits)),
      );
      if (!batch) batches.push((batch = { edits: new EditSet(), whole: new Set(), findings: new Set(), drafts: [] }));
      batch.edits.addIfApart(draft.edits);
      batch.whole.add(whole);
      batch.findings.add(finding);
      batch.drafts.push(draft);
    }
  }
  const proveAll = (drafts: readonly Draft[]): void => {
    if (drafts.length < 2) return;
    const verdict = prove(analysis, drafts);
    if (!verdict.proved) return divide(drafts, verdict.failedIn).forEach(proveAll);
    for (const proved of verdict.proved) if (!proved.needsJudgement) known.set(proved.draft.fix, { proved });
  };
  for (const { drafts } of batches) proveAll(drafts);
  for (const equals of groupBy(alone, ({ edits }) => JSON.stringify(edits)).values()) proveAll(equals);
}

export function firstDraft(analysis: Analysis, fix: Fix, finding: Finding): Draft | undefined {
  const [draft] = carriedDrafts(analysis, fix, finding);
  return draft;
}

function* carriedDrafts(analysis: Analysis, fix: Fix, finding: Finding | undefined): Generator<Draft> {
  let narrowest = Infinity;
  for (const draft of draftsOf(analysis, fix, finding)) {
    // What fails for one app alone is not made for all in its place.
    const reach = Math.max(1, ...draft.outcomes.map((outcome) => outcome.reach));
    if (reach > narrowest) return;
    narrowest = reach;
    yield* withVersionPins(analysis, draft);
  }
}

function distinct<T extends Pick<Draft, 'edits'>>(fixes: readonly T[]): T[] {
  return firstOfEach(fixes, ({ edits }) => JSON.stringify(edits));
}
