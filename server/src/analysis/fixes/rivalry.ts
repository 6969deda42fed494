import type { ChartUse } from '../../deployment/model';
import { at, childrenOf, entriesAt, entryAt, startsWith } from '../../document/access';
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

/** Tells of a fix whether it moves a section out from above a key that is out of place too, and may be the rest of it. */
export function splittersAmong(findings: readonly Finding[]): (finding: Finding, fix: Fix) => boolean {
  const reported = new Set(findings.map(({ rule, at }) => `${rule} ${locationKey(at)}`));
  return ({ rule }, fix) =>
    changesOf(fix).some((change) => {
      const { subject, path } = change;
      const section = entryAt(subject.value, ...path);
      if (change.op !== 'move' || change.to.length >= path.length || section?.value.kind !== 'map') return false;
      const { file, start } = section.keyOrigin;
      const [next] = entriesAt(subject.value, ...path.slice(0, -1))
        .map(({ keyOrigin }) => keyOrigin)
        .filter((origin) => origin.file === file && origin.start > start)
        .sort((a, b) => a.start - b.start);
      return next !== undefined && reported.has(`${rule} ${locationKey(next)}`);
    });
}

/** The values of an app's charts are one document, in whichever files they are written. */
const chartOwnersOf = (changes: readonly Intent[]): unknown[] =>
  changes.flatMap(({ subject }) => ('given' in subject ? (subject as ChartUse).unit : []));

/** Tells of a fix whether it adds to or takes from a document in which another finding has a misspelt or misplaced key. */
export function prematureAmong(
  findings: readonly Finding[],
  snapshot: Snapshot,
): (finding: Finding, draft: Draft) => boolean {
  const relocationsOf = ({ severity, fixes }: Finding): Intent[] =>
    isAtLeast(severity, 'warning') ? fixes.flatMap(changesOf).filter(isRelocation) : [];
  const unsettled = groupBy(
    findings.filter((finding) => relocationsOf(finding).length > 0),
    ({ at }) => at.file,
  );
  const unsettledValues = groupBy(
    findings.flatMap((other) => chartOwnersOf(relocationsOf(other)).map((unit) => ({ other, unit }))),
    ({ unit }) => unit,
  );
  const isOneDocument = (a: Location, b: Location): boolean =>
    !/^---/m.test(snapshot.text(a.file)?.slice(Math.min(a.start, b.start), Math.max(a.start, b.start)) ?? '');
  return (finding, { fix, edits }) =>
    turnOf(fix) === 2 &&
    (edits.some((edit) =>
      unsettled.get(edit.file)?.some((other) => other !== finding && isOneDocument(other.at, edit)),
    ) ||
      chartOwnersOf(changesOf(fix)).some((unit) => unsettledValues.get(unit)?.some(({ other }) => other !== finding)));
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
