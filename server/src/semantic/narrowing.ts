import type { Resource } from '../deployment/model';
import { groupBy } from '../util/group-by';
import { memoize, NONE } from '../util/memoize';

const WORTH_AN_INDEX = 8;

type OfResource = Resource | { readonly resource: Resource };

type InNamespace = { readonly namespace: string | undefined } | { readonly target: InNamespace };

/**
 * A filter that is a look-up, for lists of the model that a rule searches once for each resource. A long list is indexed
 * on first use, and what comes back can be narrowed again. A list that is made anew for each call gains nothing.
 */
export function narrowingBy<T, K>(keyOf: (item: T) => K): (items: readonly T[], key: K) => readonly T[] {
  const indexOf = memoize((items: readonly T[]) => groupBy(items, keyOf));
  return (items, key) =>
    items.length < WORTH_AN_INDEX ? items.filter((item) => keyOf(item) === key) : (indexOf(items).get(key) ?? NONE);
}

export const withType = narrowingBy(({ type }: Resource) => type);
export const withName = narrowingBy(({ name }: Resource) => name);
export const inNamespace = narrowingBy(({ namespace }: Resource) => namespace);
export const onCluster = narrowingBy(({ owner }: Resource) => owner?.cluster);

/** Like `narrowingBy`, but what has the key is followed by what may have any: its own is unknown or empty. */
function candidatesBy<Item>(keyOf: (item: Item) => string | undefined) {
  const indexOf = memoize((items: readonly Item[]) => {
    const groups = groupBy(items, keyOf);
    const anywhere = [...(groups.get(undefined) ?? []), ...(groups.get('') ?? [])];
    return { groups, anywhere, withTheRest: memoize((group: Item[]) => [...group, ...anywhere]) };
  });
  return <T extends Item>(items: readonly T[], key: string): readonly T[] => {
    const { groups, anywhere, withTheRest } = indexOf(items);
    const group = groups.get(key);
    return (group ? withTheRest(group) : anywhere) as T[];
  };
}

const namespaceOf = (item: InNamespace): string | undefined =>
  'target' in item ? namespaceOf(item.target) : item.namespace;
const byNamespace = candidatesBy(namespaceOf);

/** Those of a list that may be in a namespace, or that are cluster-wide. */
export function maybeInNamespace<T extends InNamespace>(
  items: readonly T[] | undefined,
  namespace: string | undefined,
): readonly T[] {
  return items && namespace ? byNamespace(items, namespace) : (items ?? NONE);
}

const byCluster = candidatesBy((item: OfResource) => ('resource' in item ? item.resource : item).owner?.cluster);

/** Those of a list from a resource's own tree that may go to its cluster. */
export function maybeOnClusterOf<T extends OfResource>(
  { owner }: Pick<Resource, 'owner'>,
  items: readonly T[],
): readonly T[] {
  return owner?.cluster ? byCluster(items, owner.cluster) : items;
}
