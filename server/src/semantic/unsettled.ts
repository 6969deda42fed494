import type { Resource } from '../deployment/model';
import { at, type Match, rawTextAt, search } from '../document/access';
import { memoizeByContent, withAnyOrigins } from '../document/content-id';
import { isNull, type Path, type Value } from '../document/value';
import { NONE } from '../util/memoize';

const isUnsettled = (value: Value): unknown =>
  value.kind === 'unknown' || (value.kind === 'scalar' && rawTextAt(value)?.includes('{{'));

/** Both are rare, so one search of each manifest serves for them. */
const rareIn = memoizeByContent(({ value }: Resource) => {
  const found = search(withAnyOrigins(value), (one) => isUnsettled(one) || isNull(one));
  const where = (wanted: boolean): readonly Path[] =>
    found.filter((one) => isNull(one.value) === wanted).map(({ path }) => path);
  return found.length > 0 ? { unsettled: where(false), nulls: where(true) } : undefined;
});

export const nullsIn = (resource: Resource): readonly Path[] => rareIn(resource)?.nulls ?? NONE;

/** The values of a manifest that are unknown, or hold the braces of a template. Most manifests have none. */
export function unsettledIn(resource: Resource): Match[] {
  return (rareIn(resource)?.unsettled ?? NONE).map((path) => ({
    path,
    value: at(resource.value, ...path) ?? resource.value,
  }));
}
