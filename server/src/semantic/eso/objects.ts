import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Resource } from '../../deployment/model';
import { walk } from '../../document/access';
import { ofType, type Scope } from '../lookup';
import { maybeInNamespace } from '../narrowing';
import { type Place, placeOf } from './places';
import { targetsIn } from './targets';

/** Kinds whose controller makes a Secret of the same name. */
const SECRET_TYPES = ['Secret', 'bitnami.com/SealedSecret', 'onepassword.com/OnePasswordItem'];

const FOUND_BY_METADATA = /reflector|replicat|kubed|clone|secret-type/;

/** Something in the repository that brings an object into being. */
export interface Declaration extends Place {
  readonly name: string | undefined;
}

const declarationOf = (resource: Resource): Declaration => ({ ...placeOf(resource), name: resource.name });

const declaredAmong = memoize((manifests: readonly Resource[]) =>
  groupBy(manifests.map(declarationOf), ({ name }) => name),
);

const secretsIn = memoize((scope: Scope) => {
  const manifests = SECRET_TYPES.flatMap((type) => ofType(scope, type));
  return groupBy([...manifests.map(declarationOf), ...[...targetsIn(scope).values()].flat()], ({ name }) => name);
});

/** What declares an object of a core type under a name, or with `undefined` under one that is not known; in any namespace unless one is given. */
export function declarationsOf(
  scope: Scope,
  type: string,
  name: string | undefined,
  namespace?: string,
): readonly Declaration[] {
  const index = type === 'Secret' ? secretsIn(scope) : declaredAmong(ofType(scope, type));
  return maybeInNamespace(index.get(name), namespace);
}

/** Whether anything in the repository may make the object. */
export function mayBeDeclared({ resource: { unit }, namespace }: Place, type: string, name: string): boolean {
  return (
    declarationsOf(unit.tree.model, type, name, namespace).length > 0 ||
    declarationsOf(unit.tree, type, undefined, namespace).length > 0
  );
}

const copiedAround = memoize(({ value }: Resource) =>
  walk(value).some(
    ({ path }) => /^(?:labels|annotations)$/.test(String(path.at(-2))) && FOUND_BY_METADATA.test(String(path.at(-1))),
  ),
);

/** Whether it has a label or annotation that asks a tool to copy the Secret to other namespaces, or that gets it read without being named. */
export function isCopiedAround({ resource }: Place): boolean {
  return copiedAround(resource);
}
