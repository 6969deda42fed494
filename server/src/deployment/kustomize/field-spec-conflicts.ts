import { at, flagAt, itemsAt, rawTextAt, textAt } from '../../document/access';
import type { Truth, Value } from '../../document/value';
import type { FailureDetails } from '../failure';

/** A path of kustomize's own, whether it creates that, and each `group/version/kind` that it is for. */
type Row = readonly [path: string, creates: boolean, kinds: string];

const metadata = (map: string, statefulSet: string): Row[] => [
  [`metadata/${map}`, true, '//'],
  [
    `spec/template/metadata/${map}`,
    true,
    `//Deployment //ReplicaSet //DaemonSet ${statefulSet} batch//Job /v1/ReplicationController`,
  ],
  [`spec/jobTemplate/metadata/${map}`, true, 'batch//CronJob'],
  [`spec/jobTemplate/spec/template/metadata/${map}`, true, 'batch//CronJob'],
];
const TEMPLATE_LABELS = metadata('labels', 'apps//StatefulSet');
const POD_SELECTORS = ['podAffinity', 'podAntiAffinity'].flatMap((kind) => [
  `affinity/${kind}/requiredDuringSchedulingIgnoredDuringExecution`,
  `affinity/${kind}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
]);
const COMMON_LABELS: Row[] = [
  ...TEMPLATE_LABELS,
  ['spec/volumeClaimTemplates[]/metadata/labels', true, 'apps//StatefulSet'],
  ['spec/selector', true, '/v1/Service /v1/ReplicationController'],
  ['spec/selector/matchLabels', true, '//Deployment //ReplicaSet //DaemonSet apps//StatefulSet'],
  ['spec/selector/matchLabels', false, 'batch//Job policy//PodDisruptionBudget'],
  ['spec/jobTemplate/spec/selector/matchLabels', false, 'batch//CronJob'],
  ...[...POD_SELECTORS, 'topologySpreadConstraints'].map((path): Row => [
    `spec/template/spec/${path}/labelSelector/matchLabels`,
    false,
    'apps//Deployment apps//StatefulSet',
  ]),
  ...['spec', 'spec/ingress/from', 'spec/egress/to'].map((path): Row => [
    `${path}/podSelector/matchLabels`,
    false,
    'networking.k8s.io//NetworkPolicy',
  ]),
];
const BUILT_IN: Record<string, readonly Row[]> = {
  commonLabels: COMMON_LABELS,
  commonAnnotations: metadata('annotations', '//StatefulSet'),
  replicas: [['spec/replicas', true, '//Deployment //ReplicaSet //StatefulSet //ReplicationController']],
  images: ['spec', 'spec/template/spec'].flatMap((pod) =>
    ['containers', 'initContainers'].map((list): Row => [`${pod}/${list}[]/image`, true, '//']),
  ),
};

/** Kustomize sorts these kinds first, and those of webhooks last. */
const FIRST_KINDS = ['Service', 'Deployment', 'StatefulSet', 'CronJob', 'PodDisruptionBudget'];

interface Spec {
  readonly path: string | undefined;
  readonly creates: Truth;
  readonly gvk: readonly string[];
  readonly written?: Value;
}

const builtIn = (rows: readonly Row[]): Spec[] =>
  rows.flatMap(([path, creates, kinds]) => kinds.split(' ').map((kind) => ({ path, creates, gvk: kind.split('/') })));

const given = (specs: readonly Value[]): Spec[] =>
  specs.map((spec) => ({
    path: rawTextAt(spec, 'path'),
    creates: flagAt(spec, 'create'),
    gvk: ['group', 'version', 'kind'].map((key) => textAt(spec, key) ?? ''),
    written: at(spec, 'path'),
  }));

function sorted(specs: readonly Spec[]): Spec[] {
  const keyOf = ({ gvk: [group, version, kind = ''] }: Spec): string => {
    const rank = FIRST_KINDS.includes(kind) ? FIRST_KINDS.indexOf(kind) : /WebhookConfiguration$/.test(kind) ? 9 : 8;
    return `${rank} ${[group, version, kind].map((part) => part || '~').join('_')}`;
  };
  return specs.toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
}

/** A spec that selects one which is there already is dropped, and must agree with it on `create`. */
function merged(specs: readonly Spec[], incoming: readonly Spec[], conflicts: FailureDetails[]): Spec[] {
  const all = [...specs];
  for (const spec of incoming) {
    const { path, gvk, creates } = spec;
    const first = all.find((one) => one.path === path && gvk.every((part, index) => !part || part === one.gvk[index]));
    const written = spec.written ?? first?.written;
    if (!first) all.push(spec);
    else if (written && creates !== undefined && first.creates === !creates)
      conflicts.push({
        at: written.origin,
        problem: `${spec.written && first.written ? 'another entry' : "an entry of kustomize's own"} has this path with another create`,
        error: 'conflicting fieldspecs',
        advice: 'Remove this one, or turn its create the other way.',
      });
  }
  return all;
}

/** The first entry of a `configurations` file that kustomize cannot merge with the others and its own. */
export function configurationConflicts(configuration: Value | undefined): FailureDetails[] {
  const conflicts: FailureDetails[] = [];
  for (const [use, rows] of Object.entries(BUILT_IN)) {
    const own = merged([], sorted(given(itemsAt(configuration, use))), conflicts);
    if (own.length > 0) merged([], sorted(merged(sorted(builtIn(rows)), own, conflicts)), conflicts);
  }
  return conflicts.slice(0, 1);
}

/** The same for the `fields` of an item of `labels`. */
export function labelConflicts(set: Value): FailureDetails[] {
  const conflicts: FailureDetails[] = [];
  const fields = given(itemsAt(set, 'fields'));
  const others = TEMPLATE_LABELS.slice(0, flagAt(set, 'includeTemplates') ? undefined : 1);
  const rows = flagAt(set, 'includeSelectors') ? COMMON_LABELS : others;
  if (fields.length > 0) merged(fields, sorted(builtIn(rows)), conflicts);
  return conflicts.slice(0, 1);
}
