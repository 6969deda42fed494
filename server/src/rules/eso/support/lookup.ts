import { groupBy, NONE, oncePer } from '../../../deployment/lazy';
import type { Deployment, Resource, Tree, Unit } from '../../../deployment/model';
import type { Place } from './places';

// Thousands of namespaces or clusters may each have an object of one name, so look-ups are indexed by all three.
// Each takes a list that is kept and gives one that is kept, so `oncePer` can hold what is worked out from the answer.

export type Scope = Unit | Tree | Deployment;

interface InNamespace {
  readonly namespace: string | undefined;
}

const typesIn = oncePer((unit: Unit) => groupBy(unit.resources, ({ type }) => type));

export function ofType(scope: Scope, type: string): readonly Resource[] {
  return 'ofType' in scope ? scope.ofType(type) : (typesIn(scope).get(type) ?? NONE);
}

const namesIn = oncePer((resources: readonly Resource[]) => groupBy(resources, ({ name }) => name));

/** The resources of a type by name, with those whose name is not known under `undefined`. */
export function byName(scope: Scope, type: string): ReadonlyMap<string | undefined, readonly Resource[]> {
  return namesIn(ofType(scope, type));
}

/** Finds the items of a list that have a key, followed by those that may have any. */
function candidatesBy<Item>(keyOf: (item: Item) => string | undefined) {
  const indexOf = oncePer((items: readonly Item[]) => {
    const groups = groupBy(items, keyOf);
    const anywhere = [...(groups.get(undefined) ?? []), ...(groups.get('') ?? [])];
    return { groups, anywhere, withTheRest: oncePer((group: Item[]) => [...group, ...anywhere]) };
  });
  return <T extends Item>(items: readonly T[], key: string): readonly T[] => {
    const { groups, anywhere, withTheRest } = indexOf(items);
    const group = groups.get(key);
    return (group ? withTheRest(group) : anywhere) as T[];
  };
}

const byNamespace = candidatesBy(({ namespace }: InNamespace) => namespace);

/** Those of a list that may be in a namespace, or that are cluster-wide. */
export function inNamespace<T extends InNamespace>(
  items: readonly T[] | undefined,
  namespace: string | undefined,
): readonly T[] {
  return items && namespace ? byNamespace(items, namespace) : (items ?? []);
}

const byCluster = candidatesBy((item: Resource | Place) => ('resource' in item ? item.resource : item).owner?.cluster);

/** Those of a list from a resource's own tree that may go to its cluster. */
export function onClusterOf<T extends Resource | Place>({ owner }: Resource, items: readonly T[]): readonly T[] {
  return owner?.cluster ? byCluster(items, owner.cluster) : items;
}

/** What a resource may mean by a name: the matches in its own tree if there are any, and else those in the repository. */
export function namedFrom(from: Resource, type: string, name: string): readonly Resource[] {
  const { tree } = from.unit;
  const within = (scope: Scope): readonly Resource[] => inNamespace(byName(scope, type).get(name), from.namespace);
  const inTree = within(tree);
  const near = onClusterOf(from, inTree);
  if (near.length > 0) return near;
  const anywhere = within(tree.deployment);
  return renderedIfAny(inTree.length > 0 ? outsideTree(anywhere)(tree) : anywhere);
}

const outsideTree = oncePer((resources: readonly Resource[]) =>
  oncePer((tree: Tree) => resources.filter(({ unit }) => unit.tree !== tree)),
);

const renderedIfAny = oncePer((resources: readonly Resource[]) => {
  const rendered = resources.filter(({ isSketched }) => !isSketched);
  return rendered.length > 0 ? rendered : resources;
});

/** Whether the tree deploys one of this type within a resource's reach, under a name that we cannot work out. */
export function hasUnnamed({ unit, namespace }: Resource, type: string): boolean {
  return inNamespace(byName(unit.tree, type).get(undefined), namespace).length > 0;
}
