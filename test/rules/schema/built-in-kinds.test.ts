import { describe, expect, it } from 'vitest';
import { chart, check, externalSecret, versions, workload } from '../../support/repository';
import { deployed, manifest } from './manifests';

const found = (files) => check(files).filter(({ rule }) => /^(?:schema|yaml|kubernetes)\//.test(rule));
const summary = (files) => found(files).map(({ severity, rule, text }) => `${severity} ${rule} ${text}`);
const app = (text, ...options) => deployed({ 'a.yaml': text }, ...options);
const web = (container, pod = '') => workload('Deployment', 'web', { container, pod });
const on = (kubernetes, text) => ({ ...versions({ kubernetes }), ...app(text) });
const fixed = (files) => found(files)[0].fixes[0].files['shop/a.yaml'];
const CONFIG = manifest('v1', 'ConfigMap', 'data: { a: b }');
const CRON_JOB = manifest(
  'batch/v1',
  'CronJob',
  `spec:
  schedule: '@daily'
  jobTemplate: { spec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } } } }`,
);

describe('the fields of a built-in kind', () => {
  it.each([
    [web('imagePullPolicy: always'), 'invalid-value always'],
    [web('ports: [{ containerPort: 70000 }]'), 'invalid-value 70000'],
    [web('ports: [{ containerPort: "80" }]'), 'wrong-type "80"'],
    [web('ports: [{ name: http }]'), 'missing-field name'],
    [web('ports: [{ containerPort: 80, name: metrics-exporter }]'), 'invalid-value metrics-exporter'],
    [web('env: [{ name: A, value: 1 }]'), 'wrong-type 1'],
    [web('resources: { limits: { memory: 1GB } }'), 'invalid-value 1GB'],
    [web('resources: { limits: { memry: 1Gi } }'), 'invalid-value memry'],
    [web('resources: { requests: { cpu: 1, limits: } }'), 'invalid-value limits'],
    [web('', 'nodeSelector: { "a b": c }'), 'invalid-value "a b"'],
    ...['10.0.0', '10.0.0.256', '1::2::3', 'fd00::g'].map((ip) => [
      web('', `hostAliases: [{ ip: "${ip}" }]`),
      `invalid-value "${ip}"`,
    ]),
    [CONFIG.replace('name: shop', 'name: Shop'), 'invalid-value Shop'],
    [CONFIG.replace('name: shop', 'namespace: shop'), 'missing-field metadata'],
    [`${CRON_JOB}  timeZone: Europe/Pars\n`, 'invalid-value Europe/Pars'],
    [externalSecret('db', { metadata: 'labels: { version: 1.0+2 }' }), 'invalid-value 1.0+2'],
  ])('are refused in %#', (text, expected) => {
    expect(summary(app(text))).toEqual([`error schema/${expected}`]);
  });

  it.each([
    web('imagePullPolicy: ""'),
    web('resources: { limits: { cpu: 0.5, memory: 1e9, example.com/gpu: "1" }, requests: }'),
    web('env: [{ name: A, value: }]'),
    web('', 'hostAliases: [{ ip: 10.0.0.01 }, { ip: "::1" }, { ip: "2001:0DB8::a" }, { ip: "::ffff:10.0.0.1" }]'),
    web(
      'ports: [{ name: http, containerPort: 80 }]\nlivenessProbe: { httpGet: { port: http, httpHeaders: [{ name: X-A }] } }',
    ),
    web('resources: { limits: { memory: "${MEMORY}" } }'),
    workload('Job', 'web').replace('  name: web', '  generateName: web-'),
    manifest('rbac.authorization.k8s.io/v1', 'ClusterRole', 'rules: []').replace('shop', 'system:Shop'),
    `${CRON_JOB}  timeZone: Etc/UTC\n`,
    `${CONFIG}status: { a: b }\n`,
  ])('are accepted in %#', (text) => {
    expect(summary(app(text))).toEqual([]);
  });

  it('are refused where a chart prints an empty value into a list', () => {
    const ingress = manifest(
      'networking.k8s.io/v1',
      'Ingress',
      'spec:\n  rules: [{}]\n  tls:\n    - hosts:\n        - {{ .Values.host }}',
    );
    const withHost = (host) => summary({ ...deployed({}), ...chart('shop', { 'a.yaml': ingress }, `host: "${host}"`) });
    expect([withHost(''), withHost('example.com')]).toEqual([
      [expect.stringMatching(/^error schema.invalid-value/)],
      [],
    ]);
  });

  it('say what the apply mode does with an unknown one', () => {
    const text = web('imagePullPolcy: Always');
    expect(found(app(text))).toMatchObject([{ severity: 'warning', message: expect.stringMatching(/drops it\.$/) }]);
    expect(found(app(text, 'ServerSideApply=true'))).toMatchObject([
      { severity: 'error', message: expect.stringContaining('field not declared in schema') },
    ]);
    expect(fixed(app(text))).toBe(web('imagePullPolicy: Always'));
  });

  it('are moved to the level that has them', () => {
    expect(fixed(app(web('', 'imagePullPolicy: Always')))).toBe(web('imagePullPolicy: Always'));
  });

  it('are those of the version in use', () => {
    const text = web('lifecycle: { stopSignal: SIGINT }');
    expect(found(on('1.32', text))).toMatchObject([{ message: expect.stringContaining('it exists from 1.33') }]);
    expect([on('1.33', text), app(text)].flatMap(summary)).toEqual([]);
  });

  it('are not judged by the rules of a Go type that they once shared', () => {
    const spec =
      'spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi }, limits: { storage: 1Gi } } }';
    expect(summary(on('1.28', manifest('v1', 'PersistentVolumeClaim', spec)))).toEqual([]);
  });

  it('are reported in the values that gave them', () => {
    const files = chart('shop', { 'web.yaml': web('imagePullPolicy: {{ .Values.pull }}') }, 'pull: always\n');
    expect(found({ ...deployed({}), ...files })).toMatchObject([{ file: 'shop/values.yaml', text: 'always' }]);
  });

  it('get the number that was meant', () => {
    const probe = (port) => web(`livenessProbe: { tcpSocket: { port: ${port} } }`);
    const mode = (digits) => web('', `volumes: [{ name: a, secret: { secretName: a, defaultMode: ${digits} } }]`);
    expect(fixed(app(probe('"80"')))).toBe(probe('80'));
    expect(fixed(app(mode('644')))).toBe(mode('420'));
    expect(summary(app(mode('0644')))).toEqual([]);
  });

  it('are not missed in what may be a patch', () => {
    const partial = manifest('apps/v1', 'Deployment', 'spec: { replicas: 3 }');
    const schedule = manifest('batch/v1', 'CronJob', "spec: { schedule: '@daily' }");
    expect(summary(app(partial, 'ServerSideApply=true'))).toEqual([]);
    expect(summary({ 'a.yaml': partial.replace('shop', '.*'), 'patch.yaml': schedule })).toEqual([]);
    expect(summary(app(schedule))).toEqual(['error schema/missing-field spec']);
  });

  it('are missed in a new workload', () => {
    const text = manifest(
      'apps/v1',
      'Deployment',
      'spec: { template: { spec: { containers: [{ name: a, image: a }] } } }',
    );
    expect(summary(app(text))).toEqual(['error schema/missing-field spec']);
  });
});

describe('the API version of a built-in kind', () => {
  const old = CRON_JOB.replace('batch/v1', 'batch/v1beta1');

  it('is moved safely where nothing else changes', () => {
    expect(found(on('1.29', old))).toMatchObject([{ severity: 'error', fixes: [{ safe: true }] }]);
    expect(fixed(on('1.29', old))).toBe(CRON_JOB);
    expect(summary(on('1.24', old))).toEqual([]);
    expect(summary(app(old))).toEqual(['warning schema/unserved-api-version batch/v1beta1']);
  });

  it('is not moved where the fields or their meaning differ', () => {
    const ingress = manifest('extensions/v1beta1', 'Ingress', 'spec: { backend: { serviceName: a, servicePort: 80 } }');
    const budget = manifest('policy/v1beta1', 'PodDisruptionBudget', 'spec: { selector: {}, minAvailable: 1 }');
    for (const text of [ingress, budget])
      expect(found(on('1.29', text))).toMatchObject([{ severity: 'error', fixes: [] }]);
    const [{ fixes }] = found(on('1.29', web('').replace('apps/v1', 'extensions/v1beta1')));
    expect(fixes.filter(({ safe }) => safe)).toEqual([]);
  });
});

describe('the header of a manifest', () => {
  it.each([
    [web(''), 'apps/v1', 'app/v1'],
    [web(''), 'apps/v1', 'v1'],
    [web(''), 'Deployment', 'Deploymnt'],
    [CONFIG, 'ConfigMap', 'Configmap'],
    [CONFIG, 'apiVersion', 'apiversion'],
    [CONFIG, 'kind', 'knd'],
    [CONFIG, 'metadata', 'metdata'],
    [externalSecret('db'), 'external-secrets.io/v1', 'external-secret.io/v1'],
  ])('is corrected in %#', (text, right, wrong) => {
    const files = app(text.replace(right, wrong));
    expect(found(files)).toMatchObject([{ severity: 'error', text: wrong }]);
    expect(fixed(files)).toBe(text);
  });

  it.each(['apiVersion: v1\n', 'kind: ConfigMap\n', 'metadata:\n', 'metadata:\n  name: shop\n'])(
    'is missed without %j',
    (line) => {
      expect(found(app(CONFIG.replace(line, '')))).toMatchObject([{ severity: 'error', file: 'shop/a.yaml' }]);
    },
  );

  it("is left alone in other programs' formats", () => {
    const files = {
      'values.yaml': 'kind: Deployment\nmetadata: { name: a }\nhpa: { apiVersion: autoscaling/v2 }\n',
      'tool.yaml': manifest('tool/v1', 'Service', ''),
      'route.yaml': manifest('v1', 'Route', ''),
    };
    expect(summary(files)).toEqual([]);
    expect(summary(app('apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n'))).toEqual([]);
    expect(summary(app(manifest('networking.x-k8s.io/v1', 'Ingress', '')))).toEqual([]);
  });

  it('need not be whole in a patch that has a target', () => {
    const files = deployed({
      'kustomization.yaml': 'resources: [a.yaml]\npatches: [{ path: b.yaml, target: { kind: ConfigMap } }]\n',
      'a.yaml': CONFIG,
      'b.yaml': 'kind: ConfigMap\nmetadata: { name: NOT_USED }\ndata: { apiVersion: c }\n',
    });
    expect(summary(files)).toEqual([]);
  });
});
