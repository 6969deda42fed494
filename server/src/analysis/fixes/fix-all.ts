import { applyEdits, combineEdits, EditSet } from '../../document/edit/text-edit';
import { locationKey } from '../../document/origin';
import type { Fix } from '../../rules/fix';
import type { Analysis } from '../analysis';
import type { Finding } from '../finding';
import { damageIn } from './damage';
import { type ResolvedFix, resolveFix } from './resolve';
import { Removals, usurpersAmong } from './rivalry';
import { tryTogether } from './together';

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
  /** Left out because they would break a file, an app or an overlay's patch. */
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
    const next = nextRound(state, fixes);
    if (!next) return withoutUnchanged({ ...state, withheld: fixes }, start);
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

/** No fix was tried with all the others, or in every app. If they break something, fewer are taken. */
function nextRound(state: Fixed, fixes: readonly AppliedFix[]): Fixed | undefined {
  const edits = combineEdits(fixes.flatMap(({ fix }) => fix.edits));
  if (edits?.length) {
    const edited = applyEdits(edits, (file) => state.analysis.snapshot.text(file));
    const analysis = state.analysis.withTexts(edited);
    if (damageIn(analysis, edited.keys()) <= damageIn(state.analysis, edited.keys()))
      return { ...state, texts: new Map([...state.texts, ...edited]), applied: [...state.applied, ...fixes], analysis };
  }
  const half = Math.floor(fixes.length / 2);
  return half === 0 ? undefined : (nextRound(state, fixes.slice(0, half)) ?? nextRound(state, fixes.slice(half)));
}

/** Fixes that cannot disturb one another. The others wait for the next round. */
function compatibleFixes(analysis: Analysis, findings: readonly Finding[], options: FixOptions): AppliedFix[] {
  const chosen: AppliedFix[] = [];
  const taken = new EditSet();
  const extended = new Set<string>();
  const removals = new Removals();
  const usurps = usurpersAmong(findings);
  const { allowsUnsafe } = options;
  tryTogether(analysis, findings, (fix) => !fix.needsJudgement && (fix.safe || allowsUnsafe !== false));
  for (const finding of findings) {
    const { rule, at, fixes } = finding;
    const best = bestFix(analysis, fixes, typeof allowsUnsafe === 'boolean' ? allowsUnsafe : allowsUnsafe(finding));
    if (!best || best.fix.edits.some(({ file }) => options.lockedFiles?.has(file))) continue;
    if (usurps(finding, best.intent) || removals.emptiesJointly(best.intent)) continue;
    // Two additions to one thing could each create the same map.
    const subjects = best.fix.edits.some(({ start, end }) => start === end) ? subjectsOf(best.intent) : [];
    if (subjects.some((subject) => extended.has(subject)) || !taken.addIfApart(best.fix.edits)) continue;
    for (const subject of subjects) extended.add(subject);
    removals.add(best.intent);
    chosen.push({ rule, file: at.file, fix: best.fix });
  }
  return chosen;
}

export function bestFix(
  analysis: Analysis,
  fixes: readonly Fix[],
  allowsUnsafe: boolean,
): { intent: Fix; fix: ResolvedFix } | undefined {
  for (const intent of fixes) {
    const fix = !intent.needsJudgement && (intent.safe || allowsUnsafe) ? resolveFix(analysis, intent) : undefined;
    if (fix && (fix.safe || allowsUnsafe)) return { intent, fix };
  }
  return undefined;
}

function subjectsOf({ intents }: Fix): string[] {
  return intents.flatMap((intent) => (intent.op === 'rewrite' ? [] : locationKey(intent.subject.value.origin)));
}
