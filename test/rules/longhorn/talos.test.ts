import { application } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { APP, deployedOn, longhornApp, writes } from './support';

const LABEL = 'pod-security.kubernetes.io/enforce';
const CREATING = longhornApp('', undefined, { syncOptions: ['CreateNamespace=true'] });
const marked = (app: string) => app.replace('name: longhorn-system', 'name: «longhorn-system»');
const machine = (settings = 'defaults: { enforce: baseline }') => ({
  'talos/controlplane.yaml': `cluster:
  clusterName: live
  apiServer:
    admissionControl:
      - name: PodSecurity
        configuration: { ${settings} }
`,
});
const talhelper = (more = '') => ({
  'talos/talconfig.yaml': `clusterName: live\ntalosVersion: v1.11.0\nnodes: []\n${more}\n`,
});
const namespace = (name: string, labels = '{}') =>
  `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n  labels: ${labels}\n`;
const goingTo = (cluster: string) => CREATING.replace('server: https://kubernetes.default.svc', `name: ${cluster}`);
const setOf = (others: string, policy = '') => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: system, namespace: argocd }
spec:
  generators:
    - list:
        elements:
          - { name: ${policy ? 'longhorn' : '«longhorn»'}, url: 'https://charts.longhorn.io' }
          ${others}
  template:
    metadata: { name: '{{name}}' }
    spec:
      project: default
      source: { repoURL: '{{url}}', chart: '{{name}}', targetRevision: 1.9.1 }
      destination: { name: in-cluster, namespace: '{{name}}' }
      syncPolicy:
        syncOptions: [CreateNamespace=true]
        ${policy}
`;
const SHOP = "- { name: shop, url: 'https://charts.example.com' }";
const HIT = { [APP]: marked(CREATING) };
const MISS = { [APP]: CREATING };

testRule('longhorn/restricted-namespace', {
  hits: [
    {
      name: 'a machine configuration',
      files: { ...HIT, ...machine() },
      severity: 'warning',
      fixes: writes(`${LABEL}: privileged`, APP),
    },
    { name: 'the only app of a set', files: { [APP]: setOf(''), ...machine() }, fixes: [{ title: 'Allow' }] },
    { name: 'one app of a set', files: { [APP]: setOf(SHOP), ...machine() }, fixes: [] },
    {
      name: 'a level for all apps of a set',
      files: { [APP]: setOf(SHOP, `managedNamespaceMetadata: { labels: { ${LABEL}: «baseline» } }`) },
      fixes: [],
    },
    { name: "talhelper's default", files: { ...HIT, ...talhelper() }, message: 'level baseline' },
    {
      name: "Omni's default",
      files: { ...HIT, 'omni.yaml': 'kind: Cluster\nname: live\ntalos:\n  version: v1.11.0\n' },
    },
    {
      name: "Terraform's default",
      files: { ...HIT, 'main.tf': 'data "talos_machine_configuration" "a" {\n  machine_type = "controlplane"\n}\n' },
    },
    {
      name: 'a patch that exempts others',
      files: { ...HIT, ...talhelper(), ...machine('exemptions: { namespaces: [metrics] }') },
    },
    { name: 'the destination of that name', files: { [APP]: marked(goingTo('live')), ...machine() } },
    {
      name: 'a Namespace with no label beside one that has it',
      files: {
        ...HIT,
        ...machine(),
        ...deployedOn(undefined, namespace('metrics', `{ ${LABEL}: privileged }`), namespace('longhorn-system')),
      },
      fixes: writes(`{ ${LABEL}: privileged }\n---`),
    },
    {
      name: 'the Namespace of the plain manifest',
      files: {
        ...machine(),
        [APP]: application('longhorn-system'),
        'longhorn-system/kustomization.yaml':
          'resources:\n  - «https://raw.githubusercontent.com/longhorn/longhorn/v1.11.0/deploy/longhorn.yaml»\n',
      },
      fixes: [],
    },
  ],
  misses: [
    { name: 'no sign of Talos', files: MISS },
    { name: 'a namespace that is made by hand', files: { [APP]: longhornApp(''), ...machine() } },
    { name: 'another cluster', files: { [APP]: goingTo('edge'), ...machine() } },
    {
      name: 'a hub beside the Talos cluster',
      files: {
        ...MISS,
        ...machine(),
        'apps/a.yaml': goingTo('live')
          .replace('chart: longhorn', 'chart: a')
          .replace('name: longhorn-system', 'name: a'),
        'apps/kustomization.yaml': 'resources: [a.yaml, longhorn.yaml]',
      },
    },
    {
      name: 'a privileged default',
      files: { ...MISS, ...talhelper(), ...machine('defaults: { enforce: privileged }') },
    },
    {
      name: 'an exemption',
      files: { ...MISS, ...machine('defaults: { enforce: baseline }, exemptions: { namespaces: [longhorn-system] }') },
    },
    {
      name: 'a configuration with no admission settings',
      files: { ...MISS, 'talos/controlplane.yaml': 'version: v1alpha1\nmachine:\n  type: controlplane\n' },
    },
    {
      name: 'a patch that removes them',
      files: {
        ...MISS,
        ...talhelper('patches:\n  - |\n    - { op: remove, path: /cluster/apiServer/admissionControl }'),
      },
    },
    {
      name: 'a patch that deletes them',
      files: {
        ...MISS,
        ...talhelper(),
        'talos/a.yaml': 'cluster: { apiServer: { admissionControl: { $$patch: delete } } }',
      },
    },
    { name: 'a patch that is not here', files: { ...MISS, ...talhelper('patches: ["@./private.yaml"]') } },
    {
      name: 'a label from another app',
      files: {
        ...MISS,
        ...machine(),
        ...deployedOn(undefined, namespace('longhorn-system', `{ ${LABEL}: privileged }`)),
      },
    },
    {
      name: 'a label from Terraform',
      files: { ...MISS, ...machine(), 'main.tf': `name = "longhorn-system"\nlabels = { "${LABEL}" = "privileged" }\n` },
    },
  ],
});
