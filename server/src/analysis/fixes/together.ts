import type { Resource } from '../../deployment/model';
import { applyChanges, type Change } from '../../document/edit/change';
import type { EditableText } from '../../document/edit/plan';
import { combineEdits, EditSet, type TextEdit } from '../../document/edit/text-edit';
import { sameValue } from '../../document/value';
import { changesOf, type Fix } from '../../rules/fix';
import { isResource } from '../../semantic/references/references';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';
import { directEdits } from './candidates';
import { additionsTo } from './differences';
import { losesEmptiedMap } from './empty-maps';
import { editableTextIn, siblingsOf, withEdits } from './trial';

// Trying a fix renders its unit again, so trying each alone would take time by the square of the unit's size.
// Fixes that edit apart, each where its resource is written, can share one trial.

/** Fewer than this are tried alone. */
const WORTH_SHARING = 8;

interface Planned {
  readonly fix: Fix;
  readonly subject: Resource;
  readonly changes: readonly Change[];
  readonly edits: readonly TextEdit[];
}

/** The edits of the fixes that have been seen to do just what they say in their own unit. */
export const confirmedEdits = memoize<Analysis, Map<Fix, readonly TextEdit[]>>(() => new Map());

/** Spares `draftsOf` most of its trials, for a caller that will ask about all these findings' fixes. */
export function tryTogether(analysis: Analysis, findings: readonly { readonly fixes: readonly Fix[] }[]): void {
  if (findings.length < WORTH_SHARING) return;
  const textOf = editableTextIn(analysis);
  // A finding's fixes are alternatives, so the first ones share a trial, then the second ones.
  const ranked = findings.flatMap(({ fixes }) => fixes.map((fix, rank) => ({ fix, rank })));
  for (const fixes of groupBy(ranked, ({ rank }) => rank).values()) {
    const planned = fixes.flatMap(({ fix }) => plan(fix, textOf) ?? []);
    for (const inUnit of groupBy(planned, ({ subject }) => siblingsOf(subject)).values()) {
      const taken = new EditSet();
      confirm(
        analysis,
        inUnit.filter(({ edits }) => taken.addIfApart(edits)),
      );
    }
  }
}

function plan(fix: Fix, textOf: EditableText): Planned | undefined {
  const changes = changesOf(fix);
  const subject = changes[0]?.subject;
  if (!subject || !isResource(subject) || changes.length < fix.intents.length) return undefined;
  if (changes.some((change) => change.subject !== subject)) return undefined;
  const edits = combineEdits(directEdits(subject, changes, textOf) ?? []);
  return edits?.length ? { fix, subject, changes, edits } : undefined;
}

function confirm(analysis: Analysis, batch: readonly Planned[]): void {
  if (batch.length < WORTH_SHARING) return;
  if (haveJustTheirEffects(analysis, batch)) {
    for (const { fix, edits } of batch) confirmedEdits(analysis).set(fix, edits);
    return;
  }
  confirm(analysis, batch.slice(0, batch.length >> 1));
  confirm(analysis, batch.slice(batch.length >> 1));
}

function haveJustTheirEffects(analysis: Analysis, batch: readonly Planned[]): boolean {
  const edits = combineEdits(batch.flatMap((one) => one.edits));
  const before = batch[0]?.subject;
  const after = edits && before?.reread(withEdits(analysis.snapshot, edits));
  if (!edits || !before || !after || after.unit.problems.length > before.unit.problems.length) return false;
  const [old, fresh] = [siblingsOf(before), siblingsOf(after)];
  const bySubject = groupBy(batch, ({ subject }) => subject);
  const isAsExpected = (resource: Resource, index: number): boolean => {
    const changes = bySubject.get(resource)?.flatMap((one) => one.changes);
    const actual = fresh[index]?.value;
    return changes
      ? additionsTo(applyChanges(resource.value, changes), actual)?.length === 0 &&
          !losesEmptiedMap(resource, changes, actual)
      : sameValue(resource.value, actual);
  };
  return old.length === fresh.length && old.every(isAsExpected);
}
