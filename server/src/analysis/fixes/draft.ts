import { applyChanges } from '../../document/edit/change';
import { combineEdits, type TextEdit } from '../../document/edit/text-edit';
import type { Mapping } from '../../document/value';
import { changesOf, type Fix, rewritesOf } from '../../rules/fix';
import { listed } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { harmsOtherValues } from './other-values';
import { confirmedEdits } from './together';
import { editableTextIn, type Outcome, outcomesOf } from './trial';

/** Edits that do what a fix says to its own subjects. What they do elsewhere is for the proof to find. */
export interface Draft {
  readonly fix: Fix;
  /** Absent for an action that no finding asks for. */
  readonly finding: Finding | undefined;
  readonly edits: readonly TextEdit[];
  readonly outcomes: readonly Outcome[];
}

export interface ResolvedFix {
  readonly title: string;
  readonly safe: boolean;
  readonly edits: readonly TextEdit[];
}

/** The ways to write a fix, best first. There is none if it cannot be traced to text, or does something else. */
export function* draftsOf(analysis: Analysis, fix: Fix, finding?: Finding): Generator<Draft> {
  const textOf = editableTextIn(analysis);
  const rewrites = rewritesOf(fix).map(({ at, text }) => ({ ...at, text }));
  function* drafted(outcomes: readonly Outcome[]): Generator<Draft, void> {
    const edits = combineEdits([...rewrites, ...outcomes.flatMap((outcome) => outcome.edits)]);
    if (!edits?.length || edits.some(({ file }) => textOf(file) === undefined)) return;
    if (outcomes.some((outcome) => harmsOtherValues(analysis, outcome))) return;
    // The title will quote the additions.
    const printable = outcomes.map((outcome) => ({
      ...outcome,
      additions: outcome.additions.map((text) => analysis.secrets.hide(text, [outcome.subject.value.origin, ...edits])),
    }));
    yield { fix, finding, edits, outcomes: printable };
  }
  const [first, ...others] = groupBy(changesOf(fix), ({ subject }) => subject);
  if (!first) return yield* drafted([]);
  const [subject, changes] = first;
  const edits = confirmedEdits(analysis).get(fix);
  if (edits) {
    const after = applyChanges(subject.value, changes) as Mapping;
    yield* drafted([{ subject, changes, edits, after, additions: [], reach: 1, isApp: false }]);
  }
  const rest: Outcome[] = [];
  for (const other of others) {
    const [best] = outcomesOf(analysis.snapshot, ...other, textOf);
    if (!best) return;
    rest.push(best);
  }
  for (const outcome of outcomesOf(analysis.snapshot, subject, changes, textOf))
    if (JSON.stringify(combineEdits(outcome.edits)) !== JSON.stringify(edits)) yield* drafted([outcome, ...rest]);
}

/** A draft as it is offered: its title says what it does beyond what the rule asked for. */
export function describe({ fix, edits, outcomes }: Draft, moreNotes: readonly string[] = [], wider = 0): ResolvedFix {
  const additions = outcomes.flatMap((outcome) => outcome.additions);
  const reach = Math.max(wider, ...outcomes.map((outcome) => outcome.reach));
  const notes = [
    additions.length > 0 && `the template also adds ${listed(additions)}`,
    reach > Math.max(1, outcomes.length) &&
      `changes ${reach} ${outcomes.some(({ isApp }) => isApp) ? 'apps' : 'resources'}`,
    ...moreNotes,
  ].filter(Boolean);
  return {
    title: notes.length > 0 ? `${fix.title} (${notes.join('; ')})` : fix.title,
    safe: fix.safe && additions.length === 0,
    edits,
  };
}
