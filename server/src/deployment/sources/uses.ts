import type { Location } from '../../document/origin';
import { memoize } from '../../util/memoize';
import { rootOf } from '../../workspace/paths';
import { lineageOf, type RenderUnit, type SourceUse } from '../model';

/** What a unit and its ApplicationSets name outside the working tree. */
export const sourceUsesOf = memoize(({ uses, resources }: RenderUnit): readonly SourceUse[] => [
  ...uses,
  ...resources.flatMap(({ generatorUses }) => generatorUses),
]);

/** The place in the working tree that brings in, however indirectly, the root that holds a location. */
export function placeThatBringsIn(at: Location, unit: RenderUnit): Location | undefined {
  const uses = lineageOf(unit).flatMap(sourceUsesOf);
  const places = new Set([at]);
  for (const place of places) {
    const root = rootOf(place.file);
    if (root === '') return place;
    for (const use of uses) if (use.location.root === root) places.add(use.at);
  }
  return undefined;
}
