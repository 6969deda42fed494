import { APPLICATION } from '../../deployment/kinds';
import type { Resource, Subject } from '../../deployment/model';
import { at, itemsAt } from '../../document/access';
import { applyChanges, type Change } from '../../document/edit/change';
import type { EditableText } from '../../document/edit/plan';
import { applyEdits, combineEdits, composeEdits, type TextEdit } from '../../document/edit/text-edit';
import { type Mapping, type Path, sameValue } from '../../document/value';
import { isResource } from '../../semantic/references/references';
import { groupBy } from '../../util/group-by';
import { query, type Snapshot } from '../../workspace/snapshot';
import type { Analysis } from '../analysis';
import { type Candidate, candidatesFor } from './candidates';
import { additionsTo } from './differences';
import { losesEmptiedMap } from './empty-maps';

/** Any edit would break the signature of a SOPS file. */
const isSigned = query((snapshot, file) => {
  const text = snapshot.text(file) ?? '';
  return text.includes('ENC[') && /^(?:sops:|\s*"sops":)/m.test(text);
});

export function editableTextIn(analysis: Analysis): EditableText {
  const { snapshot } = analysis;
  return (file) => (analysis.isOwn(file) && !snapshot.ask(isSigned, file) ? snapshot.text(file) : undefined);
}

export function withEdits(snapshot: Snapshot, edits: readonly TextEdit[]): Snapshot {
  return snapshot.withTexts(applyEdits(edits, (file) => snapshot.text(file)));
}

/** Those that are rendered with a resource, itself included. */
export function siblingsOf(resource: Resource): readonly Resource[] {
  return resource.generatedBy?.generated ?? resource.unit.resources;
}

/** What some edits do to a fix's subject. */
export interface Outcome {
  readonly subject: Subject;
  readonly changes: readonly Change[];
  readonly edits: readonly TextEdit[];
  readonly after: Mapping;
  /** The whole of it, if it was rendered again for these edits alone. */
  readonly reread?: Resource;
  readonly additions: readonly string[];
  /** How many resources beside and with the subject change. */
  readonly reach: number;
  readonly isApp: boolean;
}

/** The candidates that work: first those that change only the subject, then those that change fewest others. */
export function* outcomesOf(
  snapshot: Snapshot,
  subject: Subject,
  changes: readonly Change[],
  textOf: EditableText,
): Generator<Outcome> {
  const wider: Outcome[] = [];
  function* candidates(): Generator<Candidate> {
    yield* candidatesFor(subject, changes, textOf);
    yield* stepByStep(snapshot, subject, changes, textOf);
  }
  for (const candidate of candidates()) {
    const outcome = tryCandidate(snapshot, subject, changes, candidate);
    if (outcome && outcome.reach <= 1) yield outcome;
    else if (outcome) wider.push(outcome);
  }
  yield* wider.sort((a, b) => a.reach - b.reach);
}

/** A template may take each of a fix's changes from another value, so each is made in its own best way, after the one before. */
function* stepByStep(
  snapshot: Snapshot,
  subject: Subject,
  changes: readonly Change[],
  textOf: EditableText,
): Generator<Candidate> {
  const isAddition = ({ op }: Change): boolean => op === 'set' || op === 'append';
  // Removals go last and together, since they shift the indexes in paths.
  const additions = groupBy(changes.filter(isAddition), ({ path }) => String(path)).values();
  const steps = [...additions, changes.filter((change) => !isAddition(change))].filter((step) => step.length > 0);
  if (steps.length < 2 || !isResource(subject) || !subject.reads) return;
  let edits: readonly TextEdit[] | undefined = [];
  for (const step of steps) {
    const trial = withEdits(snapshot, edits);
    const current = subject.reread(trial);
    const textInTrial: EditableText = (file) => textOf(file) && trial.text(file);
    const [best] = current ? outcomesOf(trial, current, step, textInTrial) : [];
    edits = best && composeEdits(edits, edits, best.edits);
    if (!edits) return;
  }
  yield { edits, isIndirect: true };
}

function tryCandidate(
  snapshot: Snapshot,
  subject: Subject,
  changes: readonly Change[],
  candidate: Candidate,
): Outcome | undefined {
  const edits = combineEdits(candidate.edits);
  const after = edits && subject.reread(withEdits(snapshot, edits));
  const additions = after && additionsTo(applyChanges(subject.value, changes), after.value);
  // Removing one of a chart's values brings its default back.
  if (!edits || !after || !additions || (additions.length > 0 && !candidate.isIndirect && isResource(subject)))
    return undefined;
  if (losesEmptiedMap(subject, changes, after.value)) return undefined;
  const outcome = { subject, changes, edits, after: after.value };
  if (!isResource(subject) || !isResource(after)) return { ...outcome, additions: [], reach: 1, isApp: false };
  const [old, fresh] = [siblingsOf(subject), siblingsOf(after)];
  if (old.length !== fresh.length || after.unit.problems.length > subject.unit.problems.length) return undefined;
  const changed = old.filter((resource, index) => !sameValue(resource.value, fresh[index]?.value));
  // A shared line of a template may hold something else for each resource, which the fix did not mean to take away.
  const losesOther = ({ value }: Resource): boolean =>
    changes.some(({ op, path }) => op === 'remove' && !holdsSame(value, subject.value, path));
  if (changed.some(losesOther)) return undefined;
  return { ...outcome, reread: after, additions, reach: changed.length, isApp: subject.type === APPLICATION };
}

/** In a list the same item may stand at another index. */
function holdsSame(other: Mapping, own: Mapping, path: Path): boolean {
  const removed = at(own, ...path);
  const candidates = typeof path.at(-1) === 'number' ? itemsAt(other, ...path.slice(0, -1)) : [at(other, ...path)];
  return candidates.some((value) => (value && removed ? sameValue(value, removed) : value === removed));
}
