import type { Gap } from '../../../deployment/gaps';
import type { RenderUnit } from '../../../deployment/model';
import { covers, type Location, locationKey, type Origin } from '../../../document/origin';
import type { Declaration } from '../../../semantic/references/declarations';
import { mentionsOf } from '../../../semantic/references/mentions';
import { isResource, type Reference, type Referrer, referrersIn } from '../../../semantic/references/references';
import { isInReach } from '../../../semantic/references/resolve';
import { groupBy } from '../../../util/group-by';
import { memoize, memoizeByKey } from '../../../util/memoize';
import { folderOf, joinPath } from '../../../workspace/paths';
import type { Analysis } from '../../analysis';
import { Places } from '../../diagnostics/places';

// What the rename of an object has in common with that of a key, port or listener.

export interface Refused {
  readonly reason: string;
}

/** A name, and every place that has to change with it. */
export interface Ranges {
  /** As it is written, which kustomize or an operator may add to. */
  readonly name: string;
  readonly ranges: readonly Location[];
  /** The range that the cursor is on. */
  readonly here: Location;
}

export const FROM_VALUES: Refused = { reason: 'This name comes from the values. Rename it where it is written.' };

export function placeIn({ snapshot }: Analysis, at: Location): string {
  return `${at.file}:${new Places(snapshot).lineOf(at)}`;
}

export const isEdited = ({ ranges }: Ranges, place: Location | undefined): boolean =>
  ranges.some(({ file, start }) => place && covers(place, file, start));

export const isAt = (origin: Origin, file: string, offset: number): boolean =>
  covers(origin, file, offset) || (origin.via !== undefined && covers(origin.via, file, offset));

export const allReferrers = memoize((analysis: Analysis): readonly Referrer[] =>
  analysis
    .units()
    .flatMap(referrersIn)
    .flatMap((one): Referrer[] => (isResource(one) ? [one, ...one.generated] : [one])),
);

/** A part of a unit that is not rendered. What a chart that is not rendered takes from us stands in its values. */
export const gapIn = ({ incomplete }: RenderUnit): Gap | undefined =>
  incomplete.find(({ kind }) => !['remote-chart', 'chart-alias', 'not-deployed'].includes(kind));

const writing = memoizeByKey((analysis: Analysis, word: string) => {
  const mentions = analysis.units().flatMap((unit) => (unit.isPartial ? [] : mentionsOf(word, unit)));
  return new Set(mentions.map(({ subject }) => subject));
});

/** Those that may be in an object's namespace, or that write one of some words, by which they may reach into it. */
export function referrersNear(
  analysis: Analysis,
  { namespace }: Declaration,
  words: readonly (string | undefined)[],
): Referrer[] {
  const reaching = words.flatMap((word) => (word ? writing(analysis, word) : []));
  const isNear = (one: Referrer): boolean =>
    !namespace || !one.namespace || one.namespace === namespace || reaching.some((all) => all.has(one));
  return allReferrers(analysis).filter((one) => !one.unit.isPartial && isNear(one));
}

/** Whether a reference means this for certain. A namesake in another environment or an unknown namespace is not enough. */
export function surelyMeans(reference: Reference, declaration: Declaration): boolean {
  const { from, target, basis } = reference;
  const { unit } = declaration.resource;
  if (basis === 'guess') return false;
  const isPlaced =
    target.namespace === '' || (target.namespace !== undefined && target.namespace === declaration.namespace);
  // A branch that today's values do not take belongs to the chart all the same, as a file that is left out does to its folder.
  if (from.unit.isPartial)
    return (
      isResource(from) &&
      (isPlaced || unit.files.has(from.file) || unit.files.has(joinPath(folderOf(from.file), 'kustomization.yaml')))
    );
  return isPlaced || isInReach(reference, declaration) || (from.unit === unit && declaration.namespace === '');
}

interface Links<D, R> {
  readonly declarations: readonly D[];
  readonly references: readonly R[];
}

/** All that hangs together with some declarations. One text may be rendered in several apps, and each copy may refer to something that is written elsewhere. */
export function linkedTo<D extends { readonly origin: Origin }, R extends { readonly origin: Origin }>(
  start: readonly D[],
  all: Links<D, R>,
  mayReferTo: (declaration: D) => readonly R[] | undefined,
  targetsOf: (reference: R) => readonly D[],
): Links<D, R> {
  const copies = groupBy(all.declarations, ({ origin }) => locationKey(origin));
  const referenceCopies = groupBy(all.references, ({ origin }) => locationKey(origin));
  const declarations = new Set(start);
  const references = new Set<R>();
  for (const declaration of declarations) {
    for (const copy of copies.get(locationKey(declaration.origin)) ?? []) declarations.add(copy);
    for (const reference of mayReferTo(declaration) ?? []) {
      if (references.has(reference) || !targetsOf(reference).includes(declaration)) continue;
      for (const copy of referenceCopies.get(locationKey(reference.origin)) ?? []) {
        references.add(copy);
        for (const target of targetsOf(copy)) declarations.add(target);
      }
    }
  }
  return { declarations: [...declarations], references: [...references] };
}
