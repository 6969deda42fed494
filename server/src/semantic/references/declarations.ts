import { CRD } from '../../deployment/kinds';
import type { Resource } from '../../deployment/model';
import { at, search, select, textAt } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import type { Origin } from '../../document/origin';
import type { Path, Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { EXTERNAL_SECRET_TYPES } from '../eso/kinds';
import { targetsOf } from '../eso/targets';
import { ofType, type Scope } from '../lookup';
import { maybeInNamespace } from '../narrowing';
import type { Place } from '../places';
import { MAKERS } from './makers';
import { isClusterWideType, type ObjectId } from './references';

/** A manifest, or a resource whose controller makes the object. */
export interface Declaration extends Place, ObjectId {
  readonly type: string;
  /** Where the name is written. */
  readonly origin: Origin;
}

/** The objects that exist once a resource is applied: itself first, and then what is made of it. */
export const declaredBy = memoize((resource: Resource): readonly Declaration[] => {
  const { type, value, namespace } = resource;
  const declared = (
    made: string,
    name: string | undefined,
    where: Value | undefined,
    isEverywhere = false,
  ): Declaration => ({
    resource,
    namespace: isEverywhere || isClusterWideType(made) ? '' : namespace,
    type: made,
    name,
    origin: (where ?? resource).origin,
  });
  // Resources name their CRD by its group and kind.
  const defined = type === CRD ? at(value, 'spec', 'names', 'kind') : undefined;
  return [
    defined
      ? declared(type, `${textAt(value, 'spec', 'group')}/${textAt(defined)}`, defined)
      : declared(type, resource.name, at(value, 'metadata', 'name')),
    ...(EXTERNAL_SECRET_TYPES.includes(type) ? targetsOf(resource) : []),
    ...(MAKERS.get(type) ?? []).flatMap(({ type: made, pattern, names, isEverywhere }) =>
      select(value, pattern).flatMap((match) => {
        const text = textAt(match.value);
        const all = names && text !== undefined ? names(text, value) : names?.('', value).length === 0 ? [] : [text];
        return all.map((name) => declared(made, name, match.value, isEverywhere));
      }),
    ),
  ];
});

const indexOf = memoize<Scope, Map<string, ReturnType<typeof declarationsByName>>>(() => new Map());

/** What declares objects of a type, by name, with the names that are not known under `undefined`. */
export function declarationsByName(
  scope: Scope,
  type: string,
): ReadonlyMap<string | undefined, readonly Declaration[]> {
  let index = indexOf(scope).get(type);
  if (!index) {
    const makers = [...MAKERS].flatMap(([maker, rows]) => (rows.some((made) => made.type === type) ? maker : []));
    const resources = [type, ...makers, ...(type === 'Secret' ? EXTERNAL_SECRET_TYPES : [])].flatMap((one) =>
      ofType(scope, one),
    );
    index = groupBy(
      resources.flatMap(declaredBy).filter((one) => one.type === type),
      ({ name }) => name,
    );
    indexOf(scope).set(type, index);
  }
  return index;
}

/** What declares an object under a name, or with `undefined` under one that is not known; in any namespace unless one is given. */
export function declarationsOf(
  scope: Scope,
  type: string,
  name: string | undefined,
  namespace?: string,
): readonly Declaration[] {
  return maybeInNamespace(declarationsByName(scope, type).get(name), namespace);
}

/** Whether anything in the repository may make the object. */
export function mayBeDeclared({ resource: { unit }, namespace }: Place, type: string, name: string): boolean {
  return (
    declarationsOf(unit.tree.model, type, name, namespace).length > 0 ||
    declarationsOf(unit.tree, type, undefined, namespace).length > 0
  );
}

const FOUND_BY_METADATA = /reflector|replicat|kubed|clone|secret-type/;

const copiedAround = memoizeByContent(({ value }: Resource) => {
  const isRequest = (_: Value, path: Path): boolean =>
    (path.at(-2) === 'labels' || path.at(-2) === 'annotations') && FOUND_BY_METADATA.test(String(path.at(-1)));
  return search(value, isRequest).length > 0;
});

/** Whether it has a label or annotation that asks a tool to copy the Secret to other namespaces, or that gets it read without being named. */
export function isCopiedAround({ resource }: Place): boolean {
  return copiedAround(resource);
}
