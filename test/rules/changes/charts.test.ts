import { application, chart, EXAMPLE_REPOSITORY, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { change, chartApplication, configMap, longhornObject, markName, storageClass } from './manifests';

const edit = (before, after, shared = {}) => change(shared, { 'apps/a.yaml': before }, { 'apps/a.yaml': after });
const vault = (helm = '') => chartApplication('vault', 'vault', '1.4.0', helm);
const renamed = (text) => text.replace('name: vault', 'name: secrets');
const local = (name) =>
  application('shop', { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\nhelm:\n  releaseName: ${name}` });
const inflated = (name) => ({
  'shop/kustomization.yaml': `helmCharts:\n  - name: ${name === 'a' ? 'shop' : '«shop»'}\n    repo: https://charts.example.com\n    releaseName: ${name}\n`,
});

testRule('argocd/release-name-changed', {
  hits: [
    {
      name: 'a release name that is added',
      ...edit(vault(), vault('releaseName: «secrets»')),
      severity: 'warning',
      message: 'from vault to secrets',
      fixes: [],
    },
    {
      name: 'a renamed Application',
      ...edit(vault(), markName(renamed(vault()))),
      fixes: [{ title: 'Keep the release name vault', safe: false, has: { 'apps/a.yaml': 'releaseName: vault' } }],
    },
    {
      name: 'a rendered chart, naming what it renames',
      ...edit(local('a'), local('«b»'), chart('shop', { 'c.yaml': configMap('{{ .Release.Name }}-env') })),
      message: 'renames ConfigMap a-env',
    },
    {
      name: 'a chart whose names may be fixed',
      ...edit(
        vault('valuesObject: { fullnameOverride: v }'),
        vault('releaseName: «s»\nvaluesObject: { fullnameOverride: v }'),
      ),
      severity: 'info',
    },
    {
      name: 'a chart that kustomize inflates',
      ...change({ 'apps/a.yaml': application('shop') }, inflated('a'), inflated('b')),
    },
  ],
  misses: [
    { name: 'the default written out', ...edit(vault(), vault('releaseName: vault')) },
    { name: 'a renamed Application that pins it', ...edit(vault(), renamed(vault('releaseName: vault'))) },
    {
      name: 'a rendered chart with fixed names',
      ...edit(local('a'), local('b'), chart('shop', { 'c.yaml': configMap('env') })),
    },
    { name: 'a second installation', ...change({ 'apps/a.yaml': vault() }, {}, { 'apps/b.yaml': renamed(vault()) }) },
    { name: 'another chart', ...edit(vault(), chartApplication('vault', 'openbao', '1.0.0', 'releaseName: bao')) },
    { name: 'a name that is not known', ...edit(vault(), vault('releaseName: ${RELEASE}')) },
    {
      name: "Longhorn's chart",
      ...edit(chartApplication('a', 'longhorn', '1.9.0'), chartApplication('a', 'longhorn', '1.9.0', 'releaseName: b')),
    },
  ],
});

const longhorn = (version, values = '') =>
  chartApplication('longhorn', 'longhorn', version, values && `valuesObject: ${values}`);
const umbrella = (version) =>
  chart(
    'storage',
    {},
    '',
    `dependencies:\n  - { name: longhorn, repository: "https://charts.example.com", version: ${version} }\n`,
  );

testRule('longhorn/version-change-refused', {
  hits: [
    {
      name: 'a skipped minor',
      ...edit(longhorn('1.8.2'), longhorn('«1.10.0»')),
      severity: 'error',
      message: 'Go to 1.9 first',
    },
    {
      name: 'an older minor',
      ...edit(longhorn('1.10.0'), longhorn('«1.9.2»')),
      message: 'go back from 1.10.0 to 1.9.2',
    },
    { name: 'an older patch', ...edit(longhorn('1.9.2'), longhorn('«1.9.1»')) },
    { name: 'ranges two minors apart', ...edit(longhorn('1.8.x'), longhorn('«1.10.x»')) },
    {
      name: 'a check that is off',
      ...edit(longhorn('1.8.2'), longhorn('«1.10.0»', '{ preUpgradeChecker: { upgradeVersionCheck: false } }')),
      severity: 'warning',
    },
    {
      name: "an umbrella chart's dependency",
      ...change({ 'apps/a.yaml': application('storage') }, umbrella('1.7.3'), umbrella('«1.9.0»')),
      severity: 'error',
    },
  ],
  misses: [
    { name: 'the next minor', ...edit(longhorn('1.9.2'), longhorn('1.10.0')) },
    { name: 'a range that is pinned', ...edit(longhorn('1.9.x'), longhorn('1.9.1')) },
    { name: 'a first installation', ...change({}, {}, { 'apps/a.yaml': longhorn('1.11.0') }) },
    {
      name: 'another cluster',
      ...change(
        { 'apps/a.yaml': longhorn('1.8.0') },
        {},
        { 'edge/a.yaml': longhorn('1.11.0').replace(/server: .*/, 'name: edge') },
      ),
    },
    {
      name: 'another chart',
      ...edit(chartApplication('a', 'vault', '1.9.0'), chartApplication('a', 'vault', '1.6.0')),
    },
  ],
});

const inApp = (before, after) =>
  change({ 'apps/a.yaml': application('a') }, { 'a/x.yaml': before }, { 'a/x.yaml': after });
const count = (value) => longhornObject('Setting', 'default-replica-count', `value: ${value}`);

testRule('longhorn/replica-count-changed', {
  hits: [
    {
      name: 'a class',
      ...inApp(storageClass('numberOfReplicas: "2"'), storageClass('numberOfReplicas: «"3"»')),
      severity: 'info',
    },
    { name: 'the Setting', ...inApp(count('"3"'), count('«"2"»')) },
    {
      name: "the chart's value",
      ...edit(longhorn('1.9.0'), longhorn('1.9.0', '{ persistence: { defaultClassReplicaCount: «2» } }')),
    },
    {
      name: 'the value of a chart that is rendered',
      ...change(
        {
          'apps/a.yaml': application('longhorn'),
          ...chart('longhorn', { 'manager.yaml': workload('Deployment', 'manager') }),
        },
        { 'longhorn/values.yaml': 'persistence: { defaultClassReplicaCount: 3 }' },
        { 'longhorn/values.yaml': 'persistence: { defaultClassReplicaCount: «2» }' },
      ),
    },
  ],
  misses: [
    { name: 'the same count for each engine', ...inApp(count('"2"'), count(`'{"v1":"2","v2":"2"}'`)) },
    {
      name: 'the default written out',
      ...edit(longhorn('1.9.0'), longhorn('1.9.0', '{ persistence: { defaultClassReplicaCount: 3 } }')),
    },
    { name: 'a new class', ...inApp(configMap('c'), storageClass('numberOfReplicas: "2"')) },
  ],
});
