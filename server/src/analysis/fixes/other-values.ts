import type { Resource } from '../../deployment/model';
import { at, entryAt, headOf, mapAt } from '../../document/access';
import { isRelocation, takesAway, targetOf } from '../../document/edit/change';
import { columnOf } from '../../document/lines';
import type { Path } from '../../document/value';
import { isResource } from '../../semantic/references/references';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';
import { documentOf } from './intended';
import type { Outcome } from './trial';

const CONTROL = /\{\{-?\s*(if|with|range|define|block|else|end)\b/g;

const partialsOf = memoize((analysis: Analysis) =>
  groupBy(
    analysis.units().flatMap(({ isPartial, resources }) => (isPartial ? resources : [])),
    documentOf,
  ),
);

/** A proof renders only today's values and overlays, so this looks for what an edit would do under others. */
export function harmsOtherValues(analysis: Analysis, outcome: Outcome): boolean {
  const { subject, changes, edits } = outcome;
  const isMove = changes.some(takesAway) && changes.some(({ op }) => op !== 'remove' && op !== 'rename');
  if (isMove && leavesItsPlace(analysis, outcome)) return true;
  if (!isResource(subject)) return false;
  const partials = edits.some(({ file }) => file === subject.template) && partialsOf(analysis).get(documentOf(subject));
  return !!partials && partials.some((partial) => repeatsKey(partial, outcome));
}

/** What is moved must stay under the same conditions, and in its file: a base, a template or a default serves others too. */
function leavesItsPlace({ snapshot }: Analysis, { edits }: Outcome): boolean {
  const sorted = edits.toSorted((a, b) => a.start - b.start);
  return sorted.slice(1).some(({ file, start }, index) => {
    const previous = sorted[index];
    if (previous?.file !== file) return true;
    let depth = 0;
    for (const [, word] of snapshot.text(file)?.slice(previous.end, start).matchAll(CONTROL) ?? []) {
      if (word !== 'else' && word !== 'end') depth++;
      else if (depth === 0) return true;
      else if (word === 'end') depth--;
    }
    return depth > 0;
  });
}

/** Whether a key that is added is also written in a branch that is not taken, or is a block that values may print beside it. */
function repeatsKey(partial: Resource, { subject, changes, after }: Outcome): boolean {
  const { value } = partial;
  return changes.some((change) => {
    if (change.op === 'remove' || (isRelocation(change) && !entryAt(value, ...change.path))) return false;
    const path = targetOf(change);
    const added = path.findIndex(
      (step, index) => typeof step === 'string' && !entryAt(subject.value, ...path.slice(0, index + 1)),
    );
    const key = path.slice(0, added + 1);
    const mayBePrinted = takesPrintedKeys(partial, key.slice(0, -1)) && at(after, ...key)?.kind !== 'scalar';
    return added >= 0 && (mayBePrinted || entryAt(value, ...key) !== undefined);
  });
}

/** The next turn of a loop leaves a map open too, so the template must also indent something to that map's column. */
function takesPrintedKeys({ value, unit, file }: Resource, path: Path): boolean {
  const map = mapAt(value, ...path);
  const head = headOf(map);
  if (!map?.open || !head) return false;
  const text = unit.tree.model.snapshot.text(file) ?? '';
  return head.file !== file || new RegExp(String.raw`indent +${columnOf(text, head.start)}\b`).test(text);
}
