import type { Resource } from '../../deployment/model';
import { at, textAt } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import type { Origin } from '../../document/origin';
import type { Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { ofType, type Scope } from '../lookup';
import { type Place, placesReachedBy } from '../places';
import { CLUSTER_EXTERNAL_SECRET, creationPolicyOf, EXTERNAL_SECRET_TYPES, specAt, targetsSecret } from './kinds';

/** A Secret that an ExternalSecret writes. */
export interface Target extends Place {
  readonly type: 'Secret';
  readonly name: string | undefined;
  /** Where the name is written. */
  readonly origin: Origin;
}

/** The field that names the Secret: the first of its fallbacks that is set. */
function targetNameOf(resource: Resource): Value | undefined {
  const names = [
    specAt(resource, 'target', 'name'),
    resource.type === CLUSTER_EXTERNAL_SECRET ? at(resource.value, 'spec', 'externalSecretName') : undefined,
    at(resource.value, 'metadata', 'name'),
  ];
  return names.find((name) => name && textAt(name) !== '');
}

const writtenNamesOf = memoizeByContent((resource: Resource): (string | undefined)[] => {
  const mayBeSecret = targetsSecret(resource) || textAt(specAt(resource, 'target', 'manifest', 'kind')) === undefined;
  if (!mayBeSecret || creationPolicyOf(resource) === 'None') return [];
  const named = targetNameOf(resource);
  return [named?.origin.maybe ? undefined : textAt(named)];
});

export const targetsOf = memoize((resource: Resource): Target[] =>
  writtenNamesOf(resource).flatMap((name) =>
    placesReachedBy(resource).map((place) => ({
      ...place,
      type: 'Secret',
      name,
      get origin(): Origin {
        return targetNameOf(resource)?.origin ?? resource.origin;
      },
    })),
  ),
);

/** The Secrets that ExternalSecrets write, by name. */
export const targetsIn = memoize((scope: Scope): ReadonlyMap<string | undefined, readonly Target[]> =>
  groupBy(EXTERNAL_SECRET_TYPES.flatMap((type) => ofType(scope, type)).flatMap(targetsOf), ({ name }) => name),
);
