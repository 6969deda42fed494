import type { Resource } from '../../deployment/model';
import { at, isAbsent, itemsAt, numberAt, textAt } from '../../document/access';
import { inNamespace, onCluster, withName } from '../narrowing';
import { counted } from '../wording';

const CLAIM = 'PersistentVolumeClaim';
const STATEFUL_SET = 'apps/StatefulSet';

/** The types that store data, with what is lost when one is deleted. */
const STORES = new Map([
  [CLAIM, 'its volume'],
  ['longhorn.io/Volume', 'its data'],
  ['postgresql.cnpg.io/Cluster', 'its database'],
  ['objectbucket.io/ObjectBucketClaim', 'its bucket'],
  [STATEFUL_SET, 'its claims'],
]);

/** The types whose deletion may take stored data along. */
export const DATA_TYPES: readonly string[] = [...STORES.keys(), 'Namespace'];

const storesData = ({ type, value }: Resource): boolean =>
  STORES.has(type) && (type !== STATEFUL_SET || at(value, 'spec', 'volumeClaimTemplates', 0) !== undefined);

const deletesClaims = ({ value }: Resource, when: 'whenDeleted' | 'whenScaled'): boolean =>
  textAt(value, 'spec', 'persistentVolumeClaimRetentionPolicy', when) === 'Delete';

/** The objects whose data goes when this one is deleted: itself, or those in a Namespace. */
export function dataDeletedWith(resource: Resource): Resource[] {
  if (resource.type === 'Namespace') {
    return [...STORES.keys()]
      .flatMap((type) => inNamespace(onSameCluster(resource, type), resource.name))
      .filter((one) => !one.maybe && storesData(one));
  }
  const keepsClaims = resource.type === STATEFUL_SET && !deletesClaims(resource, 'whenDeleted');
  return storesData(resource) && !keepsClaims ? [resource] : [];
}

/** The same in words. */
export function dataLostWith(resource: Resource): string | undefined {
  return dataDeletedWith(resource).length > 0 ? (STORES.get(resource.type) ?? 'the volumes in it') : undefined;
}

/** The policy is applied together with the new count, so the new one holds. */
export function dataLostByScaling(old: Resource, now: Resource): string | undefined {
  if (now.type !== STATEFUL_SET || !storesData(old) || !deletesClaims(now, 'whenScaled') || isRetained(old))
    return undefined;
  const from = isAbsent(old.value, 'spec', 'replicas') ? 1 : numberAt(old.value, 'spec', 'replicas');
  const fewer = (from ?? NaN) - (numberAt(now.value, 'spec', 'replicas') ?? NaN);
  return fewer > 0 ? `the claims of ${counted(fewer, 'pod')}` : undefined;
}

function onSameCluster({ unit, owner }: Resource, type: string): readonly Resource[] {
  return onCluster(unit.tree.ofType(type), owner?.cluster);
}

/** Whether the repository shows that its storage outlasts it. */
export function isRetained(resource: Resource): boolean {
  const named = (type: string, name: string | undefined): Resource | undefined =>
    name ? withName(onSameCluster(resource, type), name).find(({ maybe }) => !maybe) : undefined;
  const templates = itemsAt(resource.value, 'spec', 'volumeClaimTemplates');
  return (templates.length > 0 ? templates : [resource.value]).every((claim) => {
    const volume = named('PersistentVolume', textAt(claim, 'spec', 'volumeName'));
    // A volume that is made by hand is retained by default.
    if (volume) return textAt(volume.value, 'spec', 'persistentVolumeReclaimPolicy') !== 'Delete';
    const className = textAt(claim, 'spec', 'storageClassName') ?? textAt(claim, 'spec', 'storage', 'storageClass');
    return textAt(named('storage.k8s.io/StorageClass', className)?.value, 'reclaimPolicy') === 'Retain';
  });
}
