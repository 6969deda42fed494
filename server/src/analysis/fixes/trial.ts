import { APPLICATION } from '../../deployment/kinds';
import type { Resource, Subject } from '../../deployment/model';
import { at, itemsAt } from '../../document/access';
import { applyChanges, type Change } from '../../document/edit/change';
import type { EditableText } from '../../document/edit/plan';
import { applyEdits, combineEdits, type TextEdit } from '../../document/edit/text-edit';
import { type Mapping, type Path, sameValue } from '../../document/value';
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

/** The same edits are looked at from several sides, one after another. */
const lastTrials = new WeakMap<Snapshot, { readonly key: string; readonly trial: Snapshot }>();

export function withEdits(snapshot: Snapshot, edits: readonly TextEdit[]): Snapshot {
  const key = JSON.stringify(edits);
  const last = lastTrials.get(snapshot);
  const trial = last?.key === key ? last.trial : snapshot.withTexts(applyEdits(edits, (file) => snapshot.text(file)));
  lastTrials.set(snapshot, { key, trial });
  return trial;
}

/** Those that are rendered with a resource, itself included. */
export function siblingsOf(resource: Resource): readonly Resource[] {
  return resource.generatedBy?.generated ?? resource.unit.resources;
}

export interface Outcome {
  readonly edits: readonly TextEdit[];
  readonly after: Mapping;
  readonly additions: readonly string[];
  /** How many resources beside and with the subject change. */
  readonly reach: number;
  readonly isApp: boolean;
}

/** The first candidate that changes only the subject, or else the one that changes fewest others. */
export function bestOutcome(
  snapshot: Snapshot,
  subject: Subject,
  changes: readonly Change[],
  textOf: EditableText,
): Outcome | undefined {
  let best: Outcome | undefined;
  for (const candidate of candidatesFor(subject, changes, textOf)) {
    const outcome = tryCandidate(snapshot, subject, changes, candidate);
    if (outcome && outcome.reach <= 1) return outcome;
    if (outcome && (!best || outcome.reach < best.reach)) best = outcome;
  }
  return best;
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
  if (!isResource(subject) || !isResource(after))
    return { edits, after: after.value, additions: [], reach: 1, isApp: false };
  const [old, fresh] = [siblingsOf(subject), siblingsOf(after)];
  if (old.length !== fresh.length || after.unit.problems.length > subject.unit.problems.length) return undefined;
  const changed = old.filter((resource, index) => !sameValue(resource.value, fresh[index]?.value));
  // A shared line of a template may hold something else for each resource, which the fix did not mean to take away.
  const losesOther = ({ value }: Resource): boolean =>
    changes.some(({ op, path }) => op === 'remove' && !holdsSame(value, subject.value, path));
  if (changed.some(losesOther)) return undefined;
  return { edits, after: after.value, additions, reach: changed.length, isApp: subject.type === APPLICATION };
}

/** In a list the same item may stand at another index. */
function holdsSame(other: Mapping, own: Mapping, path: Path): boolean {
  const removed = at(own, ...path);
  const candidates = typeof path.at(-1) === 'number' ? itemsAt(other, ...path.slice(0, -1)) : [at(other, ...path)];
  return candidates.some((value) => (value && removed ? sameValue(value, removed) : value === removed));
}

export function isResource(subject: Subject): subject is Resource {
  return 'apiVersion' in subject;
}
