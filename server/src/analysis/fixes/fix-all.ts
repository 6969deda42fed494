import { EditSet } from '../../document/edit/text-edit';
import { locationKey } from '../../document/origin';
import { changesOf, type Fix } from '../../rules/fix';
import { groupBy } from '../../util/group-by';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { describe, type Draft, type ResolvedFix } from './draft';
import { foreseesBystanders, foreseesJudgement } from './effects';
import { keysLeftBehind } from './left-behind';
import { prove, type ProvedFix } from './proof';
import { firstDraft, proveTogether, resolveFix } from './resolve';
import { prematureAmong, Removals, splittersAmong, turnOf, usurpersAmong } from './rivalry';

/** A fix may bring other findings to light, but fixes that keep doing so undo or repeat one another. */
const MAX_ROUNDS_WITHOUT_GAIN = 8;

export interface FixOptions {
  /** The findings to fix, asked again after each round. */
  findingsOf(analysis: Analysis): readonly Finding[];
  readonly allowsUnsafe: boolean | ((finding: Finding) => boolean);
  /** A fix that would edit one of these is left out whole. */
  readonly lockedFiles?: ReadonlySet<string>;
  /** With 1, the edits of every applied fix are relative to the text at the start. */
  readonly rounds?: number;
}

export interface AppliedFix {
  readonly rule: string;
  readonly file: string;
  readonly fix: ResolvedFix;
}

export interface Fixed {
  /** The new text of each file that changed. */
  readonly texts: ReadonlyMap<string, string>;
  readonly applied: readonly AppliedFix[];
  /** Left out because they would break or change something else. */
  readonly withheld: readonly AppliedFix[];
  /** Of the repository as the fixes leave it. */
  readonly analysis: Analysis;
}

/** Applies each finding's best fix, round after round, until none is left. Nothing is written. */
export function fixAll(start: Analysis, options: FixOptions): Fixed {
  let state: Fixed = { texts: new Map(), applied: [], withheld: [], analysis: start };
  let lastGain = state;
  let findings = options.findingsOf(start);
  for (let round = 1, withoutGain = 0; withoutGain < MAX_ROUNDS_WITHOUT_GAIN; round++) {
    const fixes = compatibleFixes(state.analysis, findings, options);
    let next: Fixed | undefined;
    // A single round has no later turn.
    for (const turn of groupBy(fixes, ({ fix }) => options.rounds === 1 || turnOf(fix.draft.fix)).values())
      next ??= nextRound(state, turn);
    if (!next) {
      const withheld = [...fixes, ...refusedByProof(state.analysis, findings, options)];
      return withoutUnchanged({ ...state, withheld }, start);
    }
    if (round === options.rounds) return withoutUnchanged(next, start);
    const left = options.findingsOf(next.analysis);
    if (left.length < findings.length) lastGain = next;
    else withoutGain++;
    [state, findings] = [next, left];
  }
  return withoutUnchanged(lastGain, start);
}

function withoutUnchanged(state: Fixed, { snapshot }: Analysis): Fixed {
  return { ...state, texts: new Map([...state.texts].filter(([file, text]) => text !== snapshot.text(file))) };
}

/** Fixes that are harmless one by one may not be so together. Then fewer are taken, and the rest are proved again. */
function nextRound(state: Fixed, fixes: readonly Chosen[]): Fixed | undefined {
  if (fixes.length === 0) return undefined;
  const drafts = fixes.map(({ fix }) => fix.draft);
  const verdict = prove(state.analysis, drafts);
  if (verdict.proved?.every((proved, index) => !proved.needsJudgement && proved.title === fixes[index]?.fix.title)) {
    const { analysis } = verdict;
    const files = new Set(verdict.proved.flatMap(({ edits }) => edits.map(({ file }) => file)));
    const edited = [...files].map((file) => [file, analysis.snapshot.text(file) ?? ''] as const);
    return { ...state, texts: new Map([...state.texts, ...edited]), applied: [...state.applied, ...fixes], analysis };
  }
  const half = fixes.length >> 1;
  return half === 0 ? undefined : (nextRound(state, fixes.slice(0, half)) ?? nextRound(state, fixes.slice(half)));
}

interface Chosen extends AppliedFix {
  readonly fix: ProvedFix;
}

/** Fixes that cannot disturb one another. The others wait for the next round. */
function compatibleFixes(analysis: Analysis, findings: readonly Finding[], options: FixOptions): Chosen[] {
  const chosen: Chosen[] = [];
  const taken = new EditSet();
  const extended = new Set<string>();
  const removals = new Removals();
  const usurps = usurpersAmong(findings);
  const splits = splittersAmong(findings);
  const isPremature = prematureAmong(findings, analysis.snapshot);
  proveTogether(analysis, findings, (fix, finding) => fix === bulkFixesOf(finding, mayBeUnsafe(finding, options))[0]);
  const offers = findings.flatMap((finding) => {
    const best = bestFix(analysis, finding, mayBeUnsafe(finding, options));
    return best ? { finding, best, turn: turnOf(best.draft.fix) } : [];
  });
  for (const { finding, best } of offers.sort((a, b) => a.turn - b.turn)) {
    const { rule, at } = finding;
    if (best.edits.some(({ file }) => options.lockedFiles?.has(file))) continue;
    const { fix } = best.draft;
    if (usurps(finding, fix) || splits(finding, fix) || isPremature(finding, best.draft)) continue;
    if (removals.emptiesJointly(fix)) continue;
    // Two additions to one thing could each create the same map.
    const subjects = best.edits.some(({ start, end }) => start === end) ? subjectsOf(fix) : [];
    if (subjects.some((subject) => extended.has(subject)) || !taken.addIfApart(best.edits)) continue;
    for (const subject of subjects) extended.add(subject);
    removals.add(fix);
    chosen.push({ rule, file: at.file, fix: best });
  }
  return chosen;
}

/** Those that may be applied without a person choosing, if their proof agrees. */
function bulkFixesOf({ fixes }: Finding, allowsUnsafe: boolean): Fix[] {
  return fixes.filter(({ safe, needsJudgement }) => !needsJudgement && (safe || allowsUnsafe));
}

/** Then the finding's other fixes would only work around that mistake too. */
const missesTheMistake = ({ outcomes }: Draft): boolean => outcomes.some((one) => keysLeftBehind(one).length > 0);

export function bestFix(analysis: Analysis, finding: Finding, allowsUnsafe: boolean): ProvedFix | undefined {
  for (const fix of bulkFixesOf(finding, allowsUnsafe)) {
    const proved = resolveFix(analysis, fix, finding);
    if (proved && !proved.needsJudgement && (proved.safe || allowsUnsafe)) return proved;
    if (proved && missesTheMistake(proved.draft)) break;
  }
  return undefined;
}

/** What `bestFix` gives, unless the proof finds that it does more. */
export function bestDraft(analysis: Analysis, finding: Finding, allowsUnsafe: boolean): ResolvedFix | undefined {
  for (const draft of bulkDraftsOf(analysis, finding, allowsUnsafe)) {
    if (missesTheMistake(draft)) break;
    if (foreseesJudgement(analysis, draft)) continue;
    const described = describe(draft);
    const changesOthers = draft.outcomes.some(({ reach }) => reach > 1) && foreseesBystanders(analysis, draft);
    const safe = described.safe && !changesOthers;
    if (safe || allowsUnsafe) return { ...described, safe };
  }
  return undefined;
}

function* bulkDraftsOf(analysis: Analysis, finding: Finding, allowsUnsafe: boolean): Generator<Draft, void> {
  for (const fix of bulkFixesOf(finding, allowsUnsafe)) {
    const draft = firstDraft(analysis, fix, finding);
    if (draft && (allowsUnsafe || describe(draft).safe)) yield draft;
  }
}

/** The fixes that would have been made but for their proof, with the title that it gave them. */
function refusedByProof(analysis: Analysis, findings: readonly Finding[], options: FixOptions): AppliedFix[] {
  return findings.flatMap((finding) => {
    const allowsUnsafe = mayBeUnsafe(finding, options);
    const [draft] = bestFix(analysis, finding, allowsUnsafe) ? [] : bulkDraftsOf(analysis, finding, allowsUnsafe);
    const [proved] = draft
      ? bulkFixesOf(finding, allowsUnsafe).flatMap((fix) => resolveFix(analysis, fix, finding) ?? [])
      : [];
    return draft ? { rule: finding.rule, file: finding.at.file, fix: proved ?? describe(draft) } : [];
  });
}

function mayBeUnsafe(finding: Finding, { allowsUnsafe }: FixOptions): boolean {
  return typeof allowsUnsafe === 'boolean' ? allowsUnsafe : allowsUnsafe(finding);
}

function subjectsOf(fix: Fix): string[] {
  return changesOf(fix).map(({ subject }) => locationKey(subject.value.origin));
}
