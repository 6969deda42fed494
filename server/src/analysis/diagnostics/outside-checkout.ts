import { isSealed } from '../../deployment/discovery';
import { isApp, lineageOf } from '../../deployment/model';
import { placeThatBringsIn, sourceUsesOf } from '../../deployment/sources/uses';
import { locationKey } from '../../document/origin';
import type { Fix } from '../../rules/fix';
import { lazy } from '../../util/memoize';
import { rootOf, withoutRoot } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import type { Occurrence } from './check-unit';
import { silences, suppressionsIn } from './suppressions';

export interface Judge {
  readonly snapshot: Snapshot;
  isOwn(file: string): boolean;
  isExcluded(file: string): boolean;
  isChangeRule(id: string): boolean;
}

/**
 * Moves what is found in a download, another checkout or a pinned revision to the place that brings that in.
 * Only what the user can act on is kept: a failing sync, a change that they made, and what a fix to their Application ends.
 */
export function broughtHome(occurrences: readonly Occurrence[], judge: Judge): Occurrence[] {
  const likeness = ({ rule, at, message }: Occurrence): string => `${rule} ${withoutRoot(at.file)} ${message}`;
  const inWorkingTree = lazy(() => new Set(occurrences.filter(({ at }) => rootOf(at.file) === '').map(likeness)));
  return occurrences.flatMap((one) => {
    const { at, unit, rule, severity } = one;
    const root = rootOf(at.file);
    if (root === '') return judge.isOwn(at.file) ? one : errorInVendored(one, judge);
    const applications = new Set<unknown>(lineageOf(unit).flatMap((above) => (isApp(above) ? above.resource : [])));
    const isOwnFix = ({ intents }: Fix): boolean =>
      intents.every(
        (intent) =>
          intent.op !== 'rewrite' && applications.has(intent.subject) && judge.isOwn(intent.subject.value.origin.file),
      );
    const fixes = one.fixes.filter(isOwnFix);
    const isActionable =
      severity === 'error' || judge.isChangeRule(rule) || (severity === 'warning' && fixes.length > 0);
    const place = isActionable ? placeThatBringsIn(at, unit) : undefined;
    if (!place || !judge.isOwn(place.file) || isSilenced(one, judge)) return [];
    const isRevision = lineageOf(unit)
      .flatMap(sourceUsesOf)
      .some(({ location }) => location.root === root && location.kind === 'revision');
    // The working tree's copy of the mistake is the one to fix first.
    if (isRevision && (!judge.isOwn(withoutRoot(at.file)) || inWorkingTree().has(likeness(one)))) return [];
    const key = `${one.key} ${locationKey(place)}`;
    return { ...one, at: place, key, fixes, message: `In ${at.file}: ${one.message}` };
  });
}

const isSilenced = (one: Occurrence, { snapshot }: Judge): boolean =>
  suppressionsIn(snapshot, one.at.file).some((suppression) => silences(suppression, one));

/** An error stops the sync whoever wrote the file. It stays on its line if that can be edited, and else moves to what deploys it. */
function errorInVendored(one: Occurrence, judge: Judge): Occurrence[] {
  const { at, unit, resource } = one;
  if (one.severity !== 'error' || at.file === '' || unit.isPartial || judge.isExcluded(at.file)) return [];
  if (!isSealed(judge.snapshot, at.file)) return [one];
  const place = [
    resource?.chart?.origin,
    ...lineageOf(unit).map((above) => (isApp(above) ? above.origin : undefined)),
  ].find((origin) => origin && rootOf(origin.file) === '' && judge.isOwn(origin.file));
  if (!place || isSilenced(one, judge)) return [];
  const related = [{ at, message: 'It is written here' }, ...one.related];
  // The way out is another version of the chart, however many of its files have the mistake.
  const key = `${one.rule} ${locationKey(place)} sealed`;
  return [{ ...one, at: place, key, related, message: `In ${at.file}: ${one.message}` }];
}
