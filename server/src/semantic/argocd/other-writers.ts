import type { App, AppTree, RenderUnit, Resource } from '../../deployment/model';
import { isAbsent, numberAt, textAt, textOr } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { inNamespace, narrowingBy, onCluster } from '../narrowing';

// What controllers write to the objects that an app deploys.

const BOUNDS: Readonly<Record<string, readonly [least: string, most: string]>> = {
  'autoscaling/HorizontalPodAutoscaler': ['minReplicas', 'maxReplicas'],
  'keda.sh/ScaledObject': ['minReplicaCount', 'maxReplicaCount'],
};

const scalersIn = memoize(({ resources }: RenderUnit | AppTree) =>
  resources.filter(({ type, maybe }) => Object.hasOwn(BOUNDS, type) && !maybe),
);
const targeting = narrowingBy(({ value }: Resource) => textAt(value, 'spec', 'scaleTargetRef', 'name'));

/** The autoscaler that is certain to manage a workload, and may choose another count than Git has. */
export function autoscalerOf(workload: Resource): Resource | undefined {
  const { name, kind, namespace, owner, value, unit } = workload;
  if (name === undefined || workload.maybe) return undefined;
  const declared = numberAt(value, 'spec', 'replicas');
  const isPlaced = namespace !== undefined && owner?.cluster !== undefined;
  const beside = isPlaced ? onCluster(scalersIn(unit.tree), owner.cluster) : scalersIn(unit);
  return inNamespace(targeting(beside, name), namespace).find((scaler) => {
    const isPinned = BOUNDS[scaler.type]?.every((bound) => numberAt(scaler.value, 'spec', bound) === declared);
    // An autoscaler leaves alone a workload that is scaled to zero.
    const isPaused = declared === 0 && scaler.group === 'autoscaling';
    return !isPinned && !isPaused && textOr('Deployment', scaler.value, 'spec', 'scaleTargetRef', 'kind') === kind;
  });
}

/** The resources of an app that write a Secret, by its namespace and name. */
export const secretWriters = memoize((app: App) =>
  groupBy(app.resources, ({ type, value, name, namespace, maybe }) => {
    if (maybe) return undefined;
    if (type === 'cert-manager.io/Certificate') return `${namespace} ${textAt(value, 'spec', 'secretName')}`;
    const writes =
      type === 'external-secrets.io/ExternalSecret' &&
      isAbsent(value, 'spec', 'target', 'template') &&
      textOr('Owner', value, 'spec', 'target', 'creationPolicy') === 'Merge';
    return writes ? `${namespace} ${textOr(name ?? '', value, 'spec', 'target', 'name')}` : undefined;
  }),
);
