import { memoize } from '../../util/memoize';
import { memoizeByContent } from '../../document/content-id';
import type { Resource } from '../../deployment/model';
import { at, isAbsent, type Match, select, textAt, textOr, walk } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { namedFrom } from '../lookup';
import {
  CLUSTER_SECRET_STORE,
  inSpec,
  PUSH_SECRET_TYPES,
  SECRET_STORE,
  specAt,
  STORE_TYPES,
  VAULT_GENERATOR,
} from './kinds';

/** A place where an ExternalSecret or PushSecret names a store. */
export interface StoreUse {
  /** To the map that has `name` and `kind`. */
  readonly path: Path;
  readonly nameValue: Value;
  readonly name: string;
  /** The type of store; `undefined` if it is not known. */
  readonly type: string | undefined;
  readonly isKindOmitted: boolean;
  /** Something is fetched or pushed through it. */
  readonly isInUse: boolean;
}

const TYPES_BY_KIND = new Map([
  ['', SECRET_STORE],
  ['SecretStore', SECRET_STORE],
  ['ClusterSecretStore', CLUSTER_SECRET_STORE],
]);

/** The items that fetch through `secretStoreRef`, for want of a source of their own. */
export function itemsUsingDefaultStore(resource: Resource): Match[] {
  const items = (list: string): Match[] => select(resource.value, inSpec(resource, list, '*'));
  const fetches = ({ value }: Match): boolean => !isAbsent(value, 'extract') || !isAbsent(value, 'find');
  return [...items('data'), ...items('dataFrom').filter(fetches)].filter(
    ({ value }) => value.kind === 'map' && isAbsent(value, 'sourceRef'),
  );
}

export const storeUsesOf = memoize((resource: Resource): StoreUse[] =>
  writtenUsesOf(resource).map(({ path, name, type, isKindOmitted, isInUse }) => {
    const nameValue = at(resource.value, ...path, 'name') ?? resource.value;
    return { path, nameValue, name, type, isKindOmitted, isInUse };
  }),
);

const writtenUsesOf = memoizeByContent((resource: Resource): Omit<StoreUse, 'nameValue'>[] => {
  const patterns = PUSH_SECRET_TYPES.includes(resource.type)
    ? ['secretStoreRefs.*', 'dataTo.*.storeRef']
    : ['secretStoreRef', 'data.*.sourceRef.storeRef', 'dataFrom.*.sourceRef.storeRef'];
  return patterns
    .flatMap((pattern) => select(resource.value, inSpec(resource, ...pattern.split('.'))))
    .flatMap(({ path, value }) => {
      const [name, kind] = [textAt(value, 'name'), at(value, 'kind')];
      if (!name) return [];
      const type = kind?.origin.maybe ? undefined : TYPES_BY_KIND.get(textOr('', kind) ?? 'unknown');
      const isInUse = value !== specAt(resource, 'secretStoreRef') || itemsUsingDefaultStore(resource).length > 0;
      return { path, name, type, isKindOmitted: !kind, isInUse };
    });
});

/** The stores in the repository that a use may mean. */
export function storesOf(resource: Resource, { name, type }: Pick<StoreUse, 'name' | 'type'>): readonly Resource[] {
  if (type !== undefined) return namedFrom(resource, type, name);
  return STORE_TYPES.flatMap((one) => namedFrom(resource, one, name));
}

/** A Secret, ServiceAccount or ConfigMap that a store names. */
export interface StoreReference extends Match {
  readonly type: 'Secret' | 'ServiceAccount' | 'ConfigMap' | undefined;
  /** Its path below `spec.provider`. */
  readonly inProvider: Path;
}

const PROVIDER: Path = ['spec', 'provider'];
/** Maps that have a `name` and refer to nothing. */
const NOT_REFERENCES = /^(?:fake\.|crd\.whitelist|webhook\.(?:headers|secrets\.\d+$))|[tT]ags|headers|Filter|labels/;

export function referencesOfStore({ type, value }: Resource): StoreReference[] {
  const provider = at(value, ...PROVIDER);
  const implied = type === VAULT_GENERATOR ? ['vault'] : [];
  return [...(provider ? walk(provider, implied) : [])]
    .filter(
      ({ path, value: map }) =>
        path.length > 1 && map.kind === 'map' && map.entries.has('name') && !NOT_REFERENCES.test(path.join('.')),
    )
    .map(({ path, value: map }) => ({
      path: [...PROVIDER, ...path.slice(implied.length)],
      inProvider: path,
      value: map,
      type: typeOfReference(String(path.at(-1)), map),
    }));
}

function typeOfReference(field: string, reference: Value): StoreReference['type'] {
  if (/^serviceAccount(?:Ref)?$/.test(field)) return 'ServiceAccount';
  if (field === 'credConfig') return 'ConfigMap';
  if (field !== 'caProvider') return 'Secret';
  const type = textAt(reference, 'type');
  return type === 'Secret' || type === 'ConfigMap' ? type : undefined;
}
