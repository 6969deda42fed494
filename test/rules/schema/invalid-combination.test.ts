import { describe, expect, it } from 'vitest';
import { schemaOf } from '../../../server/src/catalog/schemas';
import { objectionsTo, ROWS } from '../../../server/src/rules/schema/support/combinations/table';
import { version } from '../../catalog/support';
import { analyse, catalog, chart, check, versions, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { COMBINATIONS } from './combinations';
import { deployed, manifest } from './manifests';

const RULE = 'schema/invalid-combination';
const serverSide = (text) => deployed({ 'a.yaml': text }, 'ServerSideApply=true');
const mounting = (name, pod = '') =>
  workload('Deployment', 'web', { pod, container: `volumeMounts: [{ ${name}, mountPath: /cache }]` });
const CACHE = 'volumes: [{ name: cache, emptyDir: {} }]';
const inChart = (template, values) => ({ ...deployed({}), ...chart('shop', { 'web.yaml': template }, values) });
const RESOURCES = workload('Deployment', 'web', { container: 'resources: {{ toJson .Values.resources }}' });
const SAME_PORT = workload('Deployment', 'web', { container: 'ports: [{ containerPort: 80 }, { containerPort: 80 }]' });
const PARTIAL = manifest(
  'apps/v1',
  'Deployment',
  'spec: { template: { spec: { containers: [{ name: web, volumeMounts: [{ name: cache, mountPath: /a }] }] } } }',
);

testRule(RULE, {
  hits: [
    {
      name: 'a value that looks partly like a placeholder, beside valueFrom',
      files: deployed({
        'a.yaml': workload('Deployment', 'web', {
          container:
            'env: [{ name: A, value: Bot <bot@example.com>, «valueFrom»: { fieldRef: { fieldPath: metadata.name } } }]',
        }),
      }),
    },
    {
      name: 'a mount of a misspelt volume',
      files: deployed({ 'a.yaml': mounting('«name»: cach', CACHE) }),
      severity: 'error',
    },
    {
      name: 'a request above its limit, in the values that gave it',
      files: inChart(
        RESOURCES.replace('{{ toJson .Values.resources }}', '{{- toYaml .Values.resources | nindent 12 }}'),
        'resources:\n  requests:\n    «memory»: 2Gi\n  limits:\n    memory: 1Gi\n',
      ),
    },
    {
      name: 'a repeated port under server-side apply',
      files: serverSide(SAME_PORT.replace('{ containerPort: 80 }]', '{ «containerPort»: 80 }]')),
    },
  ],
  misses: [
    { name: 'a repeated port under client-side apply', files: deployed({ 'a.yaml': SAME_PORT }) },
    {
      name: 'a volume whose name is a placeholder',
      files: deployed({ 'a.yaml': mounting('name: a', CACHE.replace('cache', '"${NAME}"')) }),
    },
    { name: 'a manifest that is applied over an existing object', files: serverSide(PARTIAL) },
    {
      name: 'a mount whose volume a patch adds',
      files: deployed({
        'kustomization.yaml': 'resources: [a.yaml]\npatches: [{ path: b.yaml }]\n',
        'a.yaml': mounting('name: cache'),
        'b.yaml': `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: { template: { spec: { ${CACHE} } } }\n`,
      }),
    },
    {
      name: "a mount of a StatefulSet's claim",
      files: deployed({
        'a.yaml': `${mounting('name: cache').replace('Deployment', 'StatefulSet')}  volumeClaimTemplates: [{ metadata: { name: cache } }]\n`,
      }),
    },
    {
      name: 'a Helm test',
      files: deployed({
        'a.yaml': mounting('name: cache').replace('name: web\n', 'name: web\n  annotations: { helm.sh/hook: test }\n'),
      }),
    },
    {
      name: 'a dump of a live object',
      files: { 'dump.yaml': mounting('name: cache').replace('name: web\n', 'name: web\n  uid: 1f0c-a\n') },
    },
    {
      name: 'a chart that nothing gives values to',
      files: chart('web', { 'web.yaml': RESOURCES }, 'resources: { requests: { cpu: 2 }, limits: { cpu: 1 } }'),
    },
  ],
});

describe('the table of combinations', () => {
  const found = (text, kubernetes = '1.34') =>
    check({ ...serverSide(text), ...(kubernetes && versions({ kubernetes })) }).filter(({ rule }) =>
      /^(?:schema|yaml)\//.test(rule),
    );

  it('tells each refused manifest from its accepted neighbour', () => {
    const messages = COMBINATIONS.map(({ refused, accepted, rule, severity }) => {
      expect.soft(found(accepted), accepted).toEqual([]);
      const findings = found(refused);
      expect.soft(findings, refused).toMatchObject([{ rule, severity }]);
      return findings[0]?.message;
    });
    expect([...new Set(messages)]).toMatchSnapshot();
  });

  it.each([
    ['CRON_TZ=', { '': 'warning', '1.28': undefined, '1.29': 'warning' }],
    ['2048-game', { '': 'warning', '1.35': 'error', '1.36': undefined }],
    ['amd64,arm64', { '': 'warning', '1.32': 'warning', '1.33': 'error' }],
    ['net.ipv4', { '': 'warning', '1.28': 'warning', '1.29': 'error' }],
    ['scaleTargetRef: { kind', { '': 'warning', '1.33': 'warning', '1.34': 'error' }],
  ])('judges %s by the version', (text, severities) => {
    const { refused } = COMBINATIONS.find((one) => one.refused.includes(text))!;
    for (const [kubernetes, severity] of Object.entries(severities))
      expect(found(refused, kubernetes)[0]?.severity, kubernetes).toBe(severity);
  });

  it.each([
    ['type: RollingUpdate, rollingUpdate: { maxUnavailable: 0', 'RollingUpdate'],
    ['minReadySeconds: 30, progressDeadlineSeconds: 30', '30'],
    ['minReplicas: 0, metrics: [{ type: Resource', 'Resource'],
    ['default: { cpu: 2 }', '2'],
    ['timeZone: "PST"', '"PST"'],
  ])('says nothing of %s with a placeholder', (text, known) => {
    const { refused } = COMBINATIONS.find((one) => one.refused.includes(text))!;
    expect(found(refused.replace(text, () => text.replace(known, () => '"${VALUE}"')))).toEqual([]);
  });

  it('lets an autoscaler with an external metric go to zero, as a cluster may allow', () => {
    const { accepted } = COMBINATIONS.find((one) => one.accepted.includes('type: External,'))!;
    expect(found(accepted.replace('maxReplicas', 'minReplicas: 0, maxReplicas'))).toEqual([]);
  });

  it('has a manifest for every row', () => {
    const tried = COMBINATIONS.flatMap(({ refused }) => {
      const [resource] = analyse(serverSide(refused)).model.trees[0].apps[0].resources;
      const root = schemaOf(catalog, resource.apiVersion, resource.kind, version('1.34'))!;
      return objectionsTo(resource, root).map(({ row }) => row);
    });
    expect(ROWS.filter((row) => !tried.includes(row))).toEqual([]);
  });
});
