import type { Resource } from '../../deployment/model';
import { at, type Match, textAt, walk } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { VAULT_GENERATOR } from './kinds';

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
