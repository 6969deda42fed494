import { at, childrenOf, startsWith } from '../../document/access';
import { isRelocation, takesAway, targetOf } from '../../document/edit/change';
import { type Location, locationKey } from '../../document/origin';
import type { Value } from '../../document/value';
import { changesOf, type Fix, type Intent } from '../../rules/fix';
import { groupBy } from '../../util/group-by';
import type { Snapshot } from '../../workspace/snapshot';
import { type Finding, isAtLeast } from '../diagnostics/finding';
import type { Draft } from './draft';

// Fixes whose edits lie apart may still spoil one another.

const subjectKey = ({ subject }: Intent): string => locationKey(subject.value.origin);

/**
 * A finding may only be the result of another mistake, as a finalizer is out of place on a misspelt kind. So names are
 * corrected first, then values, and only what is still reported after that has something added or removed.
 */
export function turnOf(fix: Fix): number {
  const changes = changesOf(fix);
  const correctsName = (change: Intent): boolean =>
    isRelocation(change) || /^(?:kind|apiVersion)$/.test(change.path.join());
  if (fix.safe || changes.length === 0 || changes.some(correctsName)) return 0;
  return changes.every(({ op, subject, path }) => op === 'set' && at(subject.value, ...path)) ? 1 : 2;
}

/** Tells of a fix whether it would add a key that another finding wants for a misspelt or misplaced one. */
export function usurpersAmong(findings: readonly Finding[]): (finding: Finding, fix: Fix) => boolean {
  const claims = groupBy(
    findings.flatMap((claimant) =>
      claimant.fixes.flatMap((fix) => changesOf(fix).filter(isRelocation)).map((intent) => ({ claimant, intent })),
    ),
    ({ intent }) => subjectKey(intent),
  );
  return (finding, fix) =>
    !changesOf(fix).some(isRelocation) &&
    changesOf(fix).some(
      (addition) =>
        addition.op !== 'remove' &&
        claims
          .get(subjectKey(addition))
          ?.some(({ claimant, intent }) => claimant !== finding && startsWith(addition.path, targetOf(intent))),
    );
}

/** Tells of a fix whether it adds to or takes from a document in which another finding has a misspelt or misplaced key. */
export function prematureAmong(
  findings: readonly Finding[],
  snapshot: Snapshot,
): (finding: Finding, draft: Draft) => boolean {
  const unsettled = groupBy(
    findings.filter(
      ({ severity, fixes }) => isAtLeast(severity, 'warning') && fixes.flatMap(changesOf).some(isRelocation),
    ),
    ({ at }) => at.file,
  );
  const isOneDocument = (a: Location, b: Location): boolean =>
    !/^---/m.test(snapshot.text(a.file)?.slice(Math.min(a.start, b.start), Math.max(a.start, b.start)) ?? '');
  return (finding, { fix, edits }) =>
    turnOf(fix) === 2 &&
    edits.some((edit) => unsettled.get(edit.file)?.some((other) => other !== finding && isOneDocument(other.at, edit)));
}

/** What a round's fixes take away. Each was planned alone, so none would see to a collection that they empty between them. */
export class Removals {
  private readonly gone = new Set<string>();

  emptiesJointly(fix: Fix): boolean {
    const own = new Set(removedBy(fix));
    const jointly = (place: string): boolean => own.has(place) || this.gone.has(place);
    return changesOf(fix)
      .filter(takesAway)
      .flatMap(({ subject, path }) => path.flatMap((_, length) => at(subject.value, ...path.slice(0, length)) ?? []))
      .some((holder) => isEmptied(holder, jointly) && !isEmptied(holder, (place) => own.has(place)));
  }

  add(fix: Fix): void {
    for (const place of removedBy(fix)) this.gone.add(place);
  }
}

function removedBy(fix: Fix): string[] {
  return changesOf(fix)
    .filter(takesAway)
    .flatMap(({ subject, path }) => at(subject.value, ...path) ?? [])
    .map(({ origin }) => locationKey(origin));
}

function isEmptied(value: Value, isGone: (place: string) => boolean): boolean {
  const children = childrenOf(value);
  return (
    children.length > 0 && children.every(([, child]) => isGone(locationKey(child.origin)) || isEmptied(child, isGone))
  );
}
