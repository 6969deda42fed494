import type { Resource } from '../deployment/model';
import { at, type Match, rawTextAt, search } from '../document/access';
import { memoizeByContent, withAnyOrigins } from '../document/content-id';
import type { Value } from '../document/value';

const isUnsettled = (value: Value): unknown =>
  value.kind === 'unknown' || (value.kind === 'scalar' && rawTextAt(value)?.includes('{{'));

const pathsIn = memoizeByContent(({ value }: Resource) =>
  search(withAnyOrigins(value), isUnsettled).map(({ path }) => path),
);

/** The values of a manifest that are unknown, or hold the braces of a template. Most manifests have none. */
export function unsettledIn(resource: Resource): Match[] {
  return pathsIn(resource).map((path) => ({ path, value: at(resource.value, ...path) ?? resource.value }));
}
