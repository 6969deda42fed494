import type { AppTree, RenderUnit, RepositoryModel, Resource } from '../deployment/model';
import { groupBy } from '../util/group-by';
import { memoize, NONE } from '../util/memoize';
import { maybeInNamespace, maybeOnClusterOf, withType } from './narrowing';

// Thousands of namespaces or clusters may each have an object of one name, so look-ups are indexed by all three.
// The answer from a long list is a list that is kept, so `memoize` can hold what is worked out from the answer.

export type Scope = RenderUnit | AppTree | RepositoryModel;

export function ofType(scope: Scope, type: string): readonly Resource[] {
  return 'ofType' in scope ? scope.ofType(type) : withType(scope.resources, type);
}

const namesIn = memoize((resources: readonly Resource[]) => groupBy(resources, ({ name }) => name));

/** The resources of a type by name, with those whose name is not known under `undefined`. */
export function byName(scope: Scope, type: string): ReadonlyMap<string | undefined, readonly Resource[]> {
  return namesIn(ofType(scope, type));
}

/** What a resource may mean by a name: the matches in its own tree if there are any, and else those in the repository. */
export function namedFrom(from: Resource, type: string, name: string): readonly Resource[] {
  const { tree } = from.unit;
  const within = (scope: Scope): readonly Resource[] => maybeInNamespace(byName(scope, type).get(name), from.namespace);
  const inTree = within(tree);
  const near = maybeOnClusterOf(from, inTree);
  if (near.length > 0) return near;
  const anywhere = within(tree.model);
  if (anywhere.length === 0) return NONE;
  return renderedIfAny(inTree.length > 0 ? outsideTree(anywhere)(tree) : anywhere);
}

const outsideTree = memoize((resources: readonly Resource[]) =>
  memoize((tree: AppTree) => resources.filter(({ unit }) => unit.tree !== tree)),
);

const renderedIfAny = memoize((resources: readonly Resource[]) => {
  const rendered = resources.filter(({ isPartial }) => !isPartial);
  return rendered.length > 0 ? rendered : resources;
});

/** Whether the tree deploys one of this type within a resource's reach, under a name that we cannot work out. */
export function hasUnnamed({ unit, namespace }: Resource, type: string): boolean {
  return maybeInNamespace(byName(unit.tree, type).get(undefined), namespace).length > 0;
}
