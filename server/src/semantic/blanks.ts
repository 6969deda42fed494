import type { Resource } from '../deployment/model';
import { entryAt, search } from '../document/access';
import { memoizeByContent, withAnyOrigins } from '../document/content-id';
import { isNull, type Path } from '../document/value';
import { NONE } from '../util/memoize';

const nullsIn = memoizeByContent(({ value }: Resource): readonly Path[] => {
  const found = search(withAnyOrigins(value), (one, path) => isNull(one) && path[0] !== 'status');
  return found.length > 0 ? found.map(({ path }) => path) : NONE;
});

/** The paths of the keys that a manifest is certain to have with no value. kustomize drops some as it patches, and makes text of others. */
export function blankKeysOf(resource: Resource): Path[] {
  return (resource.tool === 'kustomize' ? NONE : nullsIn(resource)).filter((path) => {
    const entry = entryAt(resource.value, ...path);
    return entry && isNull(entry.value) && !entry.keyOrigin.maybe && !entry.value.origin.maybe;
  });
}
