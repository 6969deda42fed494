import type { Resource } from '../deployment/model';
import { isAppliedServerSide } from '../deployment/sync/options';
import { at, entryAt, search, walk } from '../document/access';
import { locationKey } from '../document/origin';
import { isNull, type Path, type Value } from '../document/value';
import { NONE } from '../util/memoize';
import { nullsIn } from './unsettled';

/** The paths of the keys that a manifest is certain to have with no value. kustomize drops some as it patches, and makes text of others. */
export function blankKeysOf(resource: Resource): Path[] {
  return (resource.tool === 'kustomize' ? NONE : nullsIn(resource)).filter((path) => {
    const entry = entryAt(resource.value, ...path);
    return (
      path[0] !== 'status' &&
      entry &&
      isNull(entry.value) &&
      !entry.keyOrigin.maybe &&
      !entry.value.origin.maybe &&
      !mayBeLost(entry.value, resource)
    );
  });
}

/** Client-side apply drops a null from an Application's `valuesObject`, so the chart never gets it. */
function mayBeLost({ origin }: Value, { source, owner }: Resource): boolean {
  const values = at(source?.value, 'helm', 'valuesObject');
  if (!values || !owner || isAppliedServerSide(owner.resource)) return false;
  // What toJson prints has the origin of the whole.
  return walk(values).some(
    ({ value }) => locationKey(value.origin) === locationKey(origin) && search(value, isNull).length > 0,
  );
}
