// Applies a manifest and then a changed one to a real API server, and compares its verdict with ours.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { IMMUTABLE_KINDS } from '../../server/src/catalog/immutable-fields';
import { application, check } from '../support/repository';
import { ApiServer } from './apiserver/launch';

const POD =
  '{ containers: [{ name: app, image: "app:1", ports: [{ containerPort: 80 }], env: [{ name: A, value: a }, { name: B, value: b }], resources: { limits: { cpu: 500m } } }] }';
const CLAIM = '{ accessModes: [ReadWriteOnce], storageClassName: growing, resources: { requests: { storage: 2Gi } } }';
const LABELS = '{ app: shop, tier: web }';
const workload = (kind, spec = '') =>
  `{ apiVersion: apps/v1, kind: ${kind}, spec: { selector: { matchLabels: { app: shop } }, template: { metadata: { labels: ${LABELS} }, spec: ${POD} }, ${spec} } }`;
const job = (spec = '') =>
  `{ apiVersion: batch/v1, kind: Job, spec: { template: { spec: ${POD.replace('{', '{ restartPolicy: Never,')} }, ${spec} } }`;
const SELECTORS = ['spec.selector.matchLabels.tier: web', 'spec.template.spec.containers.0.image: "app:2"'];
const CONTAINER = 'spec.template.spec.containers.0';

/** A manifest, and changes to it as `path: value`. Null removes. Each change is also tried in reverse. */
const TRIALS: [manifest: string, changes: string[]][] = [
  [
    '{ apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: driver.longhorn.io, parameters: { a: "1" } }',
    [
      ...['parameters.a: "2"', 'parameters.b: x', 'parameters: null', 'provisioner: example.com/other'],
      ...['reclaimPolicy: Retain', 'reclaimPolicy: Delete', 'volumeBindingMode: WaitForFirstConsumer'],
      ...['volumeBindingMode: Immediate', 'allowVolumeExpansion: true', 'mountOptions: [noatime]'],
    ],
  ],
  [
    job('completions: 2'),
    [
      ...[`${CONTAINER}.image: "app:2"`, `${CONTAINER}.args: [run]`, `${CONTAINER}.args: []`],
      ...[`${CONTAINER}.env: [{ name: B, value: b }, { name: A, value: a }]`, `${CONTAINER}.env.0.value: ""`],
      ...[`${CONTAINER}.resources.limits.cpu: 0.5`, `${CONTAINER}.resources.limits.cpu: 1`, `${CONTAINER}.tty: false`],
      ...[`${CONTAINER}.imagePullPolicy: IfNotPresent`, `${CONTAINER}.ports.0.protocol: TCP`, `${CONTAINER}.tty: true`],
      ...['spec.template.metadata: { annotations: { a: b } }', 'spec.template.spec.dnsPolicy: ClusterFirst'],
      ...[
        'spec.template.spec.terminationGracePeriodSeconds: 30',
        'spec.template.spec.terminationGracePeriodSeconds: 5',
      ],
      ...['spec.template.spec.securityContext: {}', 'spec.template.spec.serviceAccountName: runner'],
      ...['spec.completions: 3', 'spec.completionMode: NonIndexed', 'spec.completionMode: Indexed'],
      ...['spec.backoffLimit: 1', 'spec.parallelism: 2', 'spec.activeDeadlineSeconds: 60'],
      'spec.podFailurePolicy: { rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }] }',
    ],
  ],
  [
    job('completionMode: Indexed, completions: 2, parallelism: 2'),
    ['{ spec.completions: 3, spec.parallelism: 3 }', 'spec.successPolicy: { rules: [{ succeededCount: 1 }] }'],
  ],
  [workload('Deployment'), [...SELECTORS, 'spec.selector.matchExpressions: []', 'spec.replicas: 3']],
  [workload('DaemonSet'), SELECTORS],
  [workload('ReplicaSet'), SELECTORS],
  [
    workload('StatefulSet', `serviceName: shop, volumeClaimTemplates: [{ metadata: { name: data }, spec: ${CLAIM} }]`),
    [
      ...SELECTORS,
      ...['spec.serviceName: other', 'spec.podManagementPolicy: Parallel', 'spec.podManagementPolicy: OrderedReady'],
      ...[
        ...['spec.resources.requests.storage: 3Gi', 'spec.resources.requests.storage: 2048Mi', 'apiVersion: v1'],
        ...['spec.volumeMode: Filesystem', 'metadata.labels: { a: b }', 'kind: PersistentVolumeClaim'],
        ...['spec.storageClassName: other', 'metadata.creationTimestamp: null', 'status: { phase: Pending }'],
      ].map((change) => `spec.volumeClaimTemplates.0.${change}`),
      'spec.volumeClaimTemplates: null',
    ],
  ],
  [
    `{ apiVersion: v1, kind: PersistentVolumeClaim, spec: ${CLAIM.replace('{', '{ volumeName: one,')} }`,
    [
      ...['spec.storageClassName: other', 'spec.accessModes: [ReadWriteMany]', 'spec.volumeName: two'],
      ...['spec.volumeMode: Block', 'spec.volumeMode: Filesystem', 'spec.selector: { matchLabels: { a: b } }'],
      ...['spec.resources.requests.storage: 2G', 'spec.resources.requests.storage: 2048Mi'],
      'spec.resources.limits: { storage: 9Gi }',
    ],
  ],
  ...['dataSource', 'dataSourceRef'].map((field): [string, string[]] => [
    `{ apiVersion: v1, kind: PersistentVolumeClaim, spec: ${CLAIM.replace('{', `{ ${field}: { kind: PersistentVolumeClaim, name: a },`)} }`,
    [`spec.${field}.name: b`],
  ]),
  ...[
    [
      'csi: { driver: driver.longhorn.io, volumeHandle: a }',
      'csi.driver: b',
      'csi.volumeHandle: b',
      'csi.fsType: xfs',
      'csi.volumeAttributes: { a: b }',
      'csi.readOnly: true',
      'csi.readOnly: false',
      'csi.nodeStageSecretRef: { name: a, namespace: a }',
      'csi.nodePublishSecretRef: { name: a, namespace: a }',
    ],
    [
      'nfs: { server: a, path: /a }',
      'nfs.server: b',
      'volumeMode: Block',
      'capacity.storage: 2Gi',
      'persistentVolumeReclaimPolicy: Delete',
    ],
    ['iscsi: { targetPortal: a, iqn: iqn.2001-04.com.example:a, lun: 0 }', 'iscsi.fsType: xfs'],
    ['hostPath: { path: /a }', 'hostPath.path: /b', 'hostPath.type: ""'],
    [
      'local: { path: /a }, nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: a, operator: Exists }] }] } }',
      'local.path: /b',
    ],
  ].map(([source, ...changes]): [string, string[]] => [
    `{ apiVersion: v1, kind: PersistentVolume, spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, ${source} } }`,
    changes.map((change) => `spec.${change}`),
  ]),
  ['{ apiVersion: v1, kind: Secret, data: { a: YQ== } }', ['type: example.com/other', 'type: Opaque', 'data.a: Yg==']],
  [
    '{ apiVersion: v1, kind: Secret, immutable: true, data: { a: YQ== }, stringData: { b: b } }',
    ['data.a: Yg==', 'stringData.b: c', '{ data: null, stringData.a: a }'],
  ],
  [
    '{ apiVersion: v1, kind: Service, spec: { ports: [{ port: 80 }] } }',
    ['spec.clusterIP: None', 'spec.ports.0.port: 81'],
  ],
  [
    '{ apiVersion: v1, kind: Service, spec: { type: LoadBalancer, loadBalancerClass: a.io/a, ports: [{ port: 80 }] } }',
    ['spec.loadBalancerClass: a.io/b'],
  ],
  [
    '{ apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 10 }',
    ['value: 20', 'preemptionPolicy: Never', 'preemptionPolicy: PreemptLowerPriority', 'description: a'],
  ],
  ['{ apiVersion: v1, kind: ConfigMap, data: { a: b } }', ['data.a: c']],
  [
    '{ apiVersion: v1, kind: ConfigMap, immutable: true, data: { a: b } }',
    ['data.a: c', 'data.b: c', 'binaryData: { c: YQ== }'],
  ],
];

function changed(manifest, change: string) {
  const copy = structuredClone(manifest);
  for (const [path, value] of Object.entries(parse(change))) {
    const keys = path.split('.');
    const parent = keys.slice(0, -1).reduce((node, key) => node[key], copy);
    if (value === null && !path.endsWith('Timestamp')) delete parent[keys.at(-1)];
    else parent[keys.at(-1)] = value;
  }
  return copy;
}

const pairs = TRIALS.flatMap(([text, changes]) =>
  changes.flatMap((change) => {
    const [one, other] = [parse(text), changed(parse(text), change)];
    return [
      { title: `${one.kind} gets ${change}`, before: one, after: other },
      { title: `${one.kind} loses ${change}`, before: other, after: one },
    ];
  }),
);

function ourFindings(before: string, after: string, syncOptions: string[]) {
  const repository = (text) => ({ 'app.yaml': application('default', { syncOptions }), 'default/it.yaml': text });
  return check(repository(after), { base: repository(before), only: ['kubernetes/immutable-field-changed'] });
}

let server: ApiServer;

beforeAll(async () => {
  server = await ApiServer.start();
  const growing = { metadata: { name: 'growing' }, provisioner: 'example.com/growing', allowVolumeExpansion: true };
  expect((await server.send('POST', '/apis/storage.k8s.io/v1/storageclasses', growing)).ok).toBe(true);
}, 180_000);

afterAll(() => server?.stop());

const named = (name: string, manifest) => stringify({ ...manifest, metadata: { name } });

async function create(manifests: string[], flags: string[] = []) {
  const { ok, output } = await server.kubectl(['apply', ...flags], manifests.join('---\n'));
  expect(ok, output).toBe(true);
}

/** No controller runs to do it, and only a bound claim may be resized. */
async function bindClaims() {
  const claims = '/api/v1/namespaces/default/persistentvolumeclaims';
  for (const claim of (await server.send('GET', claims)).body.items) {
    const status = { phase: 'Bound', capacity: claim.spec.resources.requests };
    expect((await server.send('PUT', `${claims}/${claim.metadata.name}/status`, { ...claim, status })).ok).toBe(true);
  }
}

describe.each([
  ['client-side', [], []],
  ['server-side', ['--server-side', '--force-conflicts'], ['ServerSideApply=true']],
])('under %s apply', (mode, flags, syncOptions) => {
  const trials = pairs.map(({ title, before, after }, index) => {
    const name = `${mode}-${index}-it`;
    return [title, name, named(name, before), named(name, after)];
  });
  let answers: string[];

  // One kubectl for all, since starting it takes longer than the rest. It goes on after a refusal.
  beforeAll(async () => {
    await create(
      trials.map(([, , old]) => old),
      flags,
    );
    await bindClaims();
    const { output } = await server.kubectl(['apply', ...flags], trials.map(([, , , now]) => now).join('---\n'));
    answers = output.split('\n');
  }, 300_000);

  it.each(trials)('%s', (_, name, old, now) => {
    const answer = answers.findLast((line) => line.includes(name));
    const isRefused = !/ (?:configured|unchanged|serverside-applied)$/.test(answer);
    if (isRefused) expect(answer).toMatch(/is invalid|is forbidden/);
    expect(ourFindings(old, now, syncOptions).length > 0, answer).toBe(isRefused);
  });
});

it.each([
  ['growing', 'spec.storageClassName: null'],
  ['growing', 'spec.storageClassName: ""'],
  ['""', 'spec.storageClassName: null'],
  ...['growing', 'rigid', '""'].map((name) => [name, 'spec.resources.requests.storage: 3Gi']),
])('agrees on a claim of class %s that gets %s', async (className, change) => {
  const name = `claim-${`${className}${change}`.replace(/[^a-z]/g, '')}`;
  const before = parse(`{ apiVersion: v1, kind: PersistentVolumeClaim, spec: ${CLAIM.replace('growing', className)} }`);
  const rigid = named('rigid', parse('{ apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a.io/b }'));
  const [old, now] = [before, changed(before, change)].map((claim) => `${rigid}---\n${named(name, claim)}`);
  await create([old]);
  await bindClaims();
  const { ok, output } = await server.kubectl(['apply'], now);
  expect(ourFindings(old, now, []).length === 0, output).toBe(ok);
});

it('tries every built-in field that we call immutable', () => {
  const messages = pairs.flatMap(({ before, after }) => {
    return ourFindings(named('it', before), named('it', after), []).map(({ message }) => message);
  });
  const untried = Object.entries(IMMUTABLE_KINDS)
    .filter(([type]) => !type.startsWith('longhorn.io/'))
    .flatMap(([type, { fields }]) => fields.map(({ path }) => [type.replace(/.*\//, ''), path]))
    .filter(
      ([kind, path]) => !messages.some((message) => message.includes(` ${kind} it`) && message.includes(` ${path}`)),
    );
  expect(untried).toEqual([]);
});

it.each([
  ['StorageClass gets parameters.a: "2"', ['replace', '--force'], ['replace']],
  [`Job gets ${CONTAINER}.image: "app:2"`, ['replace', '--force'], ['replace']],
  [`Deployment gets ${SELECTORS[0]}`, ['apply', '--force'], ['apply']],
])('our fix gets through where %s', async (title, forced, unforced) => {
  const { before, after } = pairs.find((pair) => pair.title === title);
  const [old, now] = [named('fixed', before), named('fixed', after)];
  await create([old]);
  const [{ fixes }] = ourFindings(old, now, []);
  const fixed = fixes[0].files['default/it.yaml'];
  expect(fixed).toMatch(forced[0] === 'replace' ? ': Replace=true,Force=true' : ': Force=true');
  expect((await server.kubectl(unforced, fixed)).ok).toBe(false);
  expect(await server.kubectl(forced, fixed)).toMatchObject({ ok: true });
});

it('refuses to replace a Job that has not changed, as argocd/unchangeable-job says', async () => {
  const old = named('unchanged', parse(job()));
  await create([old]);
  const files = { 'app.yaml': application('default', { syncOptions: ['Replace=true'] }), 'default/it.yaml': old };
  const [{ message }] = check(files, { only: ['argocd/unchangeable-job'] });
  expect((await server.kubectl(['replace'], old)).output).toContain(/"(.*)"/.exec(message)[1]);
});
