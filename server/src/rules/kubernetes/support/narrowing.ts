import { groupBy, oncePer } from '../../../deployment/lazy';
import type { Resource } from '../../../deployment/model';

const WORTH_AN_INDEX = 8;

/**
 * A filter that is a look-up, for lists of the model that a rule searches once for each resource. A long list is indexed
 * on first use, and what comes back can be narrowed again. A list that is made anew for each call gains nothing.
 */
export function narrowingBy<T, K>(keyOf: (item: T) => K): (items: readonly T[], key: K) => readonly T[] {
  const indexOf = oncePer((items: readonly T[]) => groupBy(items, keyOf));
  return (items, key) =>
    items.length < WORTH_AN_INDEX ? items.filter((item) => keyOf(item) === key) : (indexOf(items).get(key) ?? []);
}

export const withType = narrowingBy(({ type }: Resource) => type);
export const withName = narrowingBy(({ name }: Resource) => name);
export const inNamespace = narrowingBy(({ namespace }: Resource) => namespace);
export const onCluster = narrowingBy(({ owner }: Resource) => owner?.cluster);
