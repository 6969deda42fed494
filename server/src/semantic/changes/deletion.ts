import { APPLICATION, APPLICATION_SET, CRD } from '../../deployment/kinds';
import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { annotationItems, hasAppOption, SYNC_OPTIONS } from '../../deployment/sync/options';
import { at, flagAt, isAbsent, textAt, textsAt } from '../../document/access';
import { inNamespace, onCluster, withName } from '../narrowing';

/** Argo CD reads a resource's own option from the live object, so only that of the base revision counts. */
export function isKept(old: Resource, verb: 'Prune' | 'Delete', unit: RenderUnit): boolean {
  const options = [`${verb}=false`, `${verb}=confirm`];
  const own = annotationItems(old, SYNC_OPTIONS);
  if (!own || options.some((option) => own.includes(option))) return true;
  const appDecides = isApp(unit) && unit.versions.isWithin('argocd', { since: '3.4' }) !== false;
  return appDecides && options.some((option) => hasAppOption(unit, option) !== false);
}

const FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(?:\/(?:fore|back)ground)?$/;

/** Whether deleting an Application deletes what it deployed. */
export function cascades({ value, generatedBy }: Resource): boolean {
  if (generatedBy && isAbsent(value, 'metadata', 'finalizers', 0))
    return flagAt(generatedBy.value, 'spec', 'syncPolicy', 'preserveResourcesOnDeletion') === false;
  return textsAt(value, 'metadata', 'finalizers').some((finalizer) => FINALIZER.test(finalizer));
}

/** What is deleted along with an Application or ApplicationSet, through any depth of apps. */
export function deletedWith(resource: Resource): Resource[] {
  const found = new Set([resource]);
  for (const one of found) {
    if (one.type === APPLICATION_SET) for (const generated of one.generated) found.add(generated);
    const { app } = one;
    if (!app || !cascades(one)) continue;
    for (const member of app.resources) {
      const isSpared = textAt(member.value, 'metadata', 'annotations', 'helm.sh/resource-policy') === 'keep';
      if (!member.maybe && member.type !== CRD && !isSpared && !isKept(member, 'Delete', app)) found.add(member);
    }
  }
  return [...found].slice(1);
}

/** The types whose deletion takes stored data along. */
export const DATA_TYPES: readonly string[] = ['PersistentVolumeClaim', 'longhorn.io/Volume'];

/** What goes with an object when it is deleted, if anything does. */
export const LOSSES = new Map<string, (resource: Resource) => string | false>([
  ['PersistentVolumeClaim', ({ value }) => !at(value, 'spec', 'volumeName') && 'its volume'],
  ['longhorn.io/Volume', () => 'its data'],
  ['postgresql.cnpg.io/Cluster', () => 'its database'],
  ['objectbucket.io/ObjectBucketClaim', () => 'its bucket'],
  [
    'apps/StatefulSet',
    ({ value }) =>
      textAt(value, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete' && 'its claims',
  ],
  ['Namespace', (namespace) => dataIn(namespace).length > 0 && 'the volumes in it'],
  [APPLICATION, (application) => cascades(application) && 'everything that it deploys'],
]);

function onSameCluster({ unit, owner }: Resource, type: string): readonly Resource[] {
  return onCluster(unit.tree.ofType(type), owner?.cluster);
}

export function dataIn(namespace: Resource): Resource[] {
  return DATA_TYPES.flatMap((type) => inNamespace(onSameCluster(namespace, type), namespace.name)).filter(
    ({ maybe }) => !maybe,
  );
}

export function isRetained(resource: Resource): boolean {
  const named = (type: string, field: string): Resource | undefined => {
    const name = textAt(resource.value, 'spec', field);
    return name ? withName(onSameCluster(resource, type), name).find(({ maybe }) => !maybe) : undefined;
  };
  const volume = named('PersistentVolume', 'volumeName');
  // A volume that is made by hand is retained by default.
  if (volume) return textAt(volume.value, 'spec', 'persistentVolumeReclaimPolicy') !== 'Delete';
  return textAt(named('storage.k8s.io/StorageClass', 'storageClassName')?.value, 'reclaimPolicy') === 'Retain';
}
