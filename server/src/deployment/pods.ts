import { at, type Match, select } from '../document/access';
import type { Mapping, Path } from '../document/value';

const TEMPLATED = [
  'apps/Deployment',
  'apps/StatefulSet',
  'apps/DaemonSet',
  'apps/ReplicaSet',
  'batch/Job',
  'ReplicationController',
  'argoproj.io/Rollout',
];

const POD_SPEC_PATHS = new Map<string, Path>([
  ['Pod', ['spec']],
  ['batch/CronJob', ['spec', 'jobTemplate', 'spec', 'template', 'spec']],
  ...TEMPLATED.map((type): [string, Path] => [type, ['spec', 'template', 'spec']]),
]);

/** The resource types that run pods. */
export const WORKLOAD_TYPES = [...POD_SPEC_PATHS.keys()];

interface Typed {
  readonly type: string;
  readonly value: Mapping;
}

export function podSpecPathOf(type: string): Path | undefined {
  return POD_SPEC_PATHS.get(type);
}

/** The values at a dotted pattern below a workload's pod spec, with their paths from the resource. */
export function selectInPod({ type, value }: Typed, pattern: string): Match[] {
  const path = POD_SPEC_PATHS.get(type);
  return path ? select(value, [...path, ...pattern.split('.')]) : [];
}

export function containersOf(workload: Typed): Match[] {
  return [...selectInPod(workload, 'initContainers.*'), ...selectInPod(workload, 'containers.*')];
}

/** The maps of labels and annotations that a resource has, with a workload's selector. */
export function stringMapsOf({ type, value }: Typed): Path[] {
  const template = podSpecPathOf(type)?.slice(0, -1) ?? [];
  const holders: Path[] = [
    [],
    ...(template.length > 0 ? [template] : []),
    ...(type === 'batch/CronJob' ? [['spec', 'jobTemplate']] : []),
    ...(type === 'apps/StatefulSet' ? select(value, 'spec.volumeClaimTemplates.*').map(({ path }) => path) : []),
  ];
  const maps = holders.flatMap((holder) => ['annotations', 'labels'].map((field) => [...holder, 'metadata', field]));
  const selector = template.length > 0 ? [[...template.slice(0, -1), 'selector', 'matchLabels']] : [];
  return [...maps, ...selector].filter((path) => at(value, ...path)?.kind === 'map');
}

const inContainers = (pattern: string): string[] => [`containers.*.${pattern}`, `initContainers.*.${pattern}`];

/** The fields of a pod's spec that name an object in its namespace, with the type of that object. */
export const POD_FIELDS = Object.entries({
  ServiceAccount: ['serviceAccountName'],
  Secret: [
    ...inContainers('env.*.valueFrom.secretKeyRef.name'),
    ...inContainers('envFrom.*.secretRef.name'),
    'volumes.*.projected.sources.*.secret.name',
    'imagePullSecrets.*.name',
    'volumes.*.secret.secretName',
  ],
  ConfigMap: [
    ...inContainers('env.*.valueFrom.configMapKeyRef.name'),
    ...inContainers('envFrom.*.configMapRef.name'),
    'volumes.*.configMap.name',
    'volumes.*.projected.sources.*.configMap.name',
  ],
  PersistentVolumeClaim: ['volumes.*.persistentVolumeClaim.claimName'],
}).flatMap(([type, patterns]) => patterns.map((pattern) => [pattern, type] as const));
