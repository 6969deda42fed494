import type { Resource } from '../../deployment/model';
import { at } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { declaredKeysOf, joinKeys, type Keys, writtenKeysOf } from './keys';
import { EXTERNAL_SECRET_TYPES, replacesAllKeys, templatePathOf, writesSecret } from './kinds';

export const SECRET_SOURCE_TYPES = ['Secret', ...EXTERNAL_SECRET_TYPES];

/** A Secret, as its own manifest or an ExternalSecret's template describes it. */
export interface SecretContent {
  /** To the map that has `type`, `data` and `metadata`. */
  readonly path: Path;
  readonly value: Value;
  readonly keys: Keys;
  readonly isTemplate: boolean;
  /** What happens if the API server objects to it. */
  readonly refusal: string;
}

export function secretContentOf(resource: Resource): SecretContent | undefined {
  if (resource.type === 'Secret')
    return {
      path: [],
      value: resource.value,
      keys: declaredKeysOf(resource),
      isTemplate: false,
      refusal: 'the API server refuses this Secret',
    };
  const path = templatePathOf(resource);
  const value = at(resource.value, ...path);
  if (!value || !writesSecret(resource)) return undefined;
  const keys = joinKeys([writtenKeysOf(resource), { known: new Map(), isOpen: !replacesAllKeys(resource) }]);
  return { path, value, keys, isTemplate: true, refusal: 'the API server refuses the Secret that this writes' };
}
