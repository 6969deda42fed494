import type { Resource } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import type { Match } from '../../document/access';
import type { Truth } from '../../document/value';
import { memoize } from '../../util/memoize';
import type { Place } from '../places';
import { referencesOf } from '../references/references';

/** A place where a resource reads a Secret. */
export interface SecretUse extends Place {
  readonly name: string;
  /** The field that has the name, and those that have the keys which it asks for. */
  readonly named: Match;
  readonly keys: readonly Match[];
  readonly isOptional: Truth;
  /** The kubelet reads it, so we know what happens if it is not there. */
  readonly isInPod: boolean;
}

/** The Secrets that a workload, a store or another operator's resource reads. */
export const secretUsesOf = memoize((resource: Resource): SecretUse[] => {
  const isInPod = podSpecPathOf(resource.type) !== undefined;
  const isReader = isInPod || /^(?:Cluster)?SecretStore$|^PushSecret$/.test(resource.kind);
  return referencesOf(resource).flatMap((named) => {
    const { target, basis, isOptional } = named;
    const { type, name, namespace } = target;
    // Where a cluster-wide kind looks by default is its operator's business.
    const isPlaced = namespace !== undefined || (resource.namespace === undefined && !/^Cluster./.test(resource.kind));
    if (type !== 'Secret' || !name || !isPlaced || !(isReader || basis === 'convention')) return [];
    return { resource, namespace, name, named, keys: named.parts, isOptional, isInPod };
  });
});
