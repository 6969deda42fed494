import { describe, expect, it } from 'vitest';
import { application, chart, check, versions, workload } from '../support/repository';
import { manifest } from './argocd/sync-fixtures';
import { WIDGETS } from './schema/widgets';

const rulesOf = (files, ...only) => check(files, { only }).map(({ rule }) => rule);

it('says nothing of a JSON patch that follows a patch from a URL', () => {
  const built = (before) => ({
    'apps/web.yaml': application('web'),
    'web/web.yaml': workload('Deployment', 'web'),
    'web/kustomization.yaml': `resources: [web.yaml]
patches:${before}
  - target: { kind: Deployment }
    patch: '- {op: replace, path: /spec/template/spec/containers/0/env/2, value: {name: A}}'
`,
  });
  const remote = (kind) => `\n  - { path: "https://example.com/patch.yaml", target: { kind: ${kind} } }`;
  expect(rulesOf(built(remote('Deployment')), 'kustomize/build-fails')).toEqual([]);
  expect(rulesOf(built(remote('Service')), 'kustomize/build-fails')).toEqual(['kustomize/build-fails']);
});

it('lets a custom resource that no app deploys go without a name', () => {
  const files = {
    'apps/web.yaml': application('web'),
    'crds/crd.yaml': WIDGETS,
    'profiles/widget.yaml':
      'apiVersion: example.com/v1\nkind: Widget\nmetadata: { namespace: web }\nspec: { size: 1 }\n',
  };
  const messages = check(files, { only: ['schema/missing-field'] }).map(({ message }) => message);
  expect(messages).toEqual([expect.stringContaining('"colour"')]);
});

it('knows the core kinds that no manifest has', () => {
  const permitting = (kind) => ({
    'project.yaml': manifest(
      'argoproj.io/v1alpha1',
      'AppProject',
      'web',
      '',
      `spec:\n  namespaceResourceWhitelist:\n    - { group: "", kind: ${kind} }`,
    ),
  });
  expect(rulesOf(permitting('Binding'), 'argocd/project-entry-matches-nothing')).toEqual([]);
  expect(rulesOf(permitting('Route'), 'argocd/project-entry-matches-nothing')).toHaveLength(1);
});

it('reports a setting that is no string once', () => {
  const files = { 'cm.yaml': manifest('v1', 'ConfigMap', 'argocd-cm', '', 'data:\n  exec.enabled: true') };
  expect(rulesOf(files, 'schema/wrong-type', 'argocd/invalid-config-value')).toEqual(['argocd/invalid-config-value']);
});

it("says nothing of a tag in the namespace of a set's apps, which the controller replaces", () => {
  const tagging = (metadata) => ({
    'set.yaml': manifest(
      'argoproj.io/v1alpha1',
      'ApplicationSet',
      'sites',
      '',
      `spec:
  generators: [{ list: { elements: [{ site: a, extra: x }, { site: b }] } }]
  template:
    metadata: { name: '{{site}}', ${metadata} }
    spec: { project: default, destination: { name: in-cluster } }`,
    ),
  });
  expect(rulesOf(tagging("namespace: '{{extra}}'"), 'argocd/appset-unknown-parameter')).toEqual([]);
  expect(rulesOf(tagging("labels: { a: '{{extra}}' }"), 'argocd/appset-unknown-parameter')).toHaveLength(1);
});

it('reads an unknown value after a colon in a list item as the end of a string', () => {
  const inChart = (args) => ({
    'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'web/templates/pod.yaml': manifest(
      'v1',
      'Pod',
      'web',
      '',
      `spec:\n  containers:\n  - name: web\n    args:\n      ${args}`,
    ),
    'apps/other.yaml': application('other'),
  });
  expect(rulesOf(inChart('- 0.0.0.0:{{ .Values.port }}\n      - run'), 'schema/wrong-type')).toEqual([]);
  expect(rulesOf(inChart('- 0.0.0.0: {{ .Values.port }}\n      - run'), 'schema/wrong-type')).toHaveLength(1);
});

it("knows Terraform's templates, unless an app deploys them as they are", () => {
  const inFlow = manifest('v1', 'Pod', 'web', '', 'imagePullSecrets: [${secret}]');
  const branching = 'apiVersion: v1\n# %{ if big }\nkind: Secret\n# %{ else }\nkind: ConfigMap\n# %{ endif }\n';
  expect(rulesOf({ 'web/a.yaml': inFlow, 'web/b.yaml': branching }, 'yaml/syntax', 'yaml/repeated-key')).toEqual([]);
  expect(rulesOf({ 'web/a.yaml': inFlow, 'app.yaml': application('web') }, 'yaml/syntax')).toHaveLength(1);
  expect(rulesOf({ 'web/a.yaml': inFlow.replace('[${secret}]', '${secret}\n bad: 1') }, 'yaml/syntax')).toHaveLength(1);
});

it.each([
  ['FreeMarker', '<#if big>', '</#if>'],
  ['FreeMarker, indented', '  <#list sizes as size>', '  </#list>'],
  ['FreeMarker, with a macro', '<@sized>', '</@sized>'],
  ['FreeMarker, in brackets', '[#if big]', '[/#if]'],
  ['Mako', '% if big:', '% endif'],
])('knows a template of %s, unless an app deploys it as it is', (_, start, end) => {
  const files = {
    'web/a.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n${start}\n  size: big\n${end}\n`,
  };
  expect(rulesOf(files, 'yaml/syntax')).toEqual([]);
  expect(rulesOf({ ...files, 'app.yaml': application('web') }, 'yaml/syntax')).toHaveLength(1);
});

it.each(['  text: "<#if big>"', '  text: |\n    <#if big>', '  text: ping <@team>', '  # <#if big>'])(
  'takes no file for a template because of %j',
  (line) => {
    const text = `apiVersion: v1\nkind: ConfigMap\ndata:\n${line}\nmetadata:\n  namespace: web\n  name: a\n   bad: 1\n`;
    expect(rulesOf({ 'web/a.yaml': text }, 'yaml/syntax')).toHaveLength(1);
  },
);

it.each(['dispatcher', 'patch-operator'])('follows a whole Application in %s.yaml', (name) => {
  const files = { 'apps/web.yaml': application('web'), 'web/a.yaml': workload('Deployment', 'web') };
  const gone = application('gone');
  expect(rulesOf({ ...files, [`apps/${name}.yaml`]: gone }, 'argocd/missing-path')).toHaveLength(1);
  const part = gone.replace('  project: default\n', '');
  expect(rulesOf({ ...files, 'apps/patch.yaml': part }, 'schema/missing-field')).toEqual([]);
});

it('fails on a Helm condition around a resource of a kustomization', () => {
  const files = {
    'apps/web.yaml': application('web'),
    'web/kustomization.yaml': 'resources: [web.yaml]\n',
    'web/web.yaml': `{{ if .Values.on -}}\n${workload('Deployment', 'web')}{{- end }}\n`,
  };
  expect(check(files, { only: ['yaml/syntax'] })).toMatchObject([
    { severity: 'error', line: 1, message: expect.stringContaining('no chart renders this file') },
  ]);
});

it('gives one cause for all that one file of parameters lacks', () => {
  const template = application('{{ .name }}')
    .replace(/^apiVersion.*\nkind.*\n/, '')
    .replace(/(\{\{.*\}\})/g, '"$1"');
  const spec = `spec:\n  goTemplate: true\n  generators:\n    - list: { elements: [{ name: web }, { other: a }] }\n  template:\n${template.replace(/^(?=.)/gm, '    ')}`;
  const files = { 'set.yaml': manifest('argoproj.io/v1alpha1', 'ApplicationSet', 'all', '', spec) };
  const causes = check(files, { only: ['argocd/appset-unknown-parameter'] }).map(({ commonCause }) => commonCause);
  expect(causes.length).toBeGreaterThan(1);
  expect(causes).toEqual(causes.map(() => ({ at: causes[0].at, message: expect.stringContaining('One set') })));
});

it("takes a root app's Ansible variables for text that is filled in before Helm sees it", () => {
  const given = (text) => ({
    'root.yaml': application('web').replace(
      'path: web\n',
      `path: web\n    helm:\n      valuesObject: { host: "${text}" }\n`,
    ),
    ...chart('web', {
      'a.yaml': manifest('v1', 'ConfigMap', 'a', '', 'data:\n  host: {{ .Values.host }}.example.com'),
    }),
  });
  expect(rulesOf(given('{{ domain }}'), 'yaml/syntax')).toEqual([]);
  expect(rulesOf(given('{{ tpl .Values.a . }}'), 'yaml/syntax')).toEqual(['yaml/syntax']);
  expect(rulesOf(given('{{ .domain }}'), 'yaml/syntax')).toEqual(['yaml/syntax']);
});

it("leaves alone an empty pattern of a manifest, and Backstage's entities", () => {
  const claim = manifest('v1', 'PersistentVolumeClaim', 'a', '', 'spec: {}');
  expect(rulesOf({ 'web/a.yaml': claim }, 'schema/missing-field')).toEqual([]);
  expect(rulesOf({ 'web/a.yaml': claim, 'app.yaml': application('web') }, 'schema/missing-field')).toHaveLength(1);
  const entity = manifest('backstage.io/v1alpha1', 'Component', 'a', 'annotations: { argocd.argoproj.io/project: a }');
  expect(rulesOf({ 'catalog-info.yaml': entity }, 'argocd/unknown-annotation')).toEqual([]);
});

it('lets values that cannot be read fill an empty probe', () => {
  const reading = (file) => ({
    'app.yaml': application('web').replace('path: web\n', `path: web\n    helm:\n      valueFiles: ["${file}"]\n`),
    ...chart(
      'web',
      {
        'a.yaml': manifest(
          'v1',
          'Pod',
          'a',
          '',
          'spec:\n  containers:\n    - name: a\n      image: a\n      readinessProbe:\n        {{- toYaml .Values.probe | nindent 8 }}',
        ),
      },
      'probe: {}\n',
    ),
  });
  expect(rulesOf(reading('values-${STAGE}.yaml'), 'schema/invalid-combination')).toEqual([]);
  expect(rulesOf(reading('values.yaml'), 'schema/invalid-combination')).toHaveLength(1);
});

it.each([
  [
    'an image with a tagSuffix',
    'images: [{ name: web, tagSuffix: -a }]',
    'kind: Pod, fieldPath: spec.containers.0.image, options: { delimiter: "-", index: 1 }',
  ],
  [
    'a file that is no text',
    'configMapGenerator: [{ name: a, files: [a.bin] }]',
    'kind: ConfigMap, fieldPath: "binaryData.[a.bin]"',
  ],
])('lets a replacement read %s', (_, field, source) => {
  const target = '{ select: { kind: Pod }, fieldPaths: [metadata.labels.a], options: { create: true } }';
  const failures = (line) =>
    rulesOf(
      {
        'app.yaml': application('web'),
        'web/a.bin': new Uint8Array([0x61, 0xff, 0x80]),
        'web/pod.yaml': manifest('v1', 'Pod', 'a', '', 'spec: { containers: [{ name: a, image: "web:1" }] }'),
        'web/kustomization.yaml': `resources: [pod.yaml]\n${line}\nreplacements: [{ path: "", source: { ${source} }, targets: [${target}] }]\n`,
      },
      'kustomize/build-fails',
    );
  expect(failures(field)).toEqual([]);
  expect(failures('')).toHaveLength(1);
});

it('compares a collection that Go has as nil', () => {
  const comparing = (test) => ({
    'app.yaml': application('web'),
    ...chart('web', { 'a.yaml': `{{ if ${test} }}{{ end }}` }, 'hosts: []\n'),
  });
  expect(rulesOf(comparing('ne .Chart.Annotations dict'), 'helm/template-fails')).toEqual([]);
  expect(rulesOf(comparing('ne .Values.hosts list'), 'helm/template-fails')).toHaveLength(1);
});

it('only notes what the webhook alone refuses, where the operator is installed without it', () => {
  const provider = 'kubernetes: { auth: { serviceAccount: { name: a, namespace: web } } }';
  const severities = (operator) =>
    check(
      {
        'apps/web.yaml': application('web'),
        'web/store.yaml': manifest(
          'external-secrets.io/v1beta1',
          'SecretStore',
          'a',
          '',
          `spec:\n  provider:\n    ${provider}`,
        ),
        ...operator,
      },
      { only: ['eso/store-reference-namespace'] },
    ).map(({ severity }) => severity);
  const fromChart = (create) => ({
    'apps/eso.yaml': application('eso', {
      source: `repoURL: https://charts.external-secrets.io\nchart: external-secrets\ntargetRevision: 0.9.11\nhelm: { valuesObject: { webhook: { create: ${create} } } }`,
    }),
  });
  const byHand = {
    'apps/eso.yaml': application('eso'),
    'eso/a.yaml': workload('Deployment', 'eso').replace(
      /image: .*/,
      'image: ghcr.io/external-secrets/external-secrets:v0.9.11',
    ),
  };
  const rules = 'webhooks: [{ name: a.b.c, rules: [{ apiGroups: [external-secrets.io] }] }]';
  const webhook = manifest('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'a', '', rules);
  expect([fromChart(true), fromChart(false), byHand, { ...byHand, 'eso/b.yaml': webhook }].flatMap(severities)).toEqual(
    ['error', 'info', 'info', 'error'],
  );
});

it('takes a Service with an external name for a whole one', () => {
  const service = (spec) => ({
    'app.yaml': application('web'),
    'web/a.yaml': manifest('v1', 'Service', 'a', '', `spec: { ${spec}externalName: a.example.com }`),
  });
  expect(rulesOf(service(''), 'schema/invalid-combination')).toHaveLength(1);
  expect(rulesOf(service('type: ExternalName, '), 'schema/invalid-combination')).toEqual([]);
});

describe("a root chart's default of the wrong type", () => {
  const severities = (name: string, values: string, more = {}) => {
    const template = application('web')
      .replace(/server: .*/, 'server: {{ .Values.server }}')
      .replace('name: web', `name: ${name}`);
    const files = { ...chart('root', { 'web.yaml': template }, values), ...more };
    return check(files, { only: ['schema/wrong-type'] }).map(({ severity }) => severity);
  };
  const NEEDS_MORE = '{{ .Values.site.name }}';

  it('is a note if the chart cannot be rendered without values from outside', () =>
    expect(severities(NEEDS_MORE, 'server: "no"\n')).toEqual(['info']));

  it('is a warning if the chart renders as it is', () =>
    expect(severities('web', 'server: "no"\n')).toEqual(['warning']));

  it('is a warning if a values file supplies the rest', () =>
    expect(severities(NEEDS_MORE, 'server: "no"\n', { 'root/values-a.yaml': 'site: { name: a }\n' })).toEqual([
      'warning',
    ]));

  it('is no excuse for a value that a values file gives', () =>
    expect(severities(NEEDS_MORE, 'server: a\n', { 'root/values-a.yaml': 'server: "no"\n' })).toEqual(['warning']));
});

const severitiesOf = (files, rule) => check(files, { only: [rule] }).map(({ severity }) => severity);

const controller = (version) =>
  workload('StatefulSet', 'argocd-application-controller').replace(
    /image: .*/,
    `image: quay.io/argoproj/argocd:v${version}`,
  );

it.each([
  ['1.7.9', 'warning'],
  ['2.4.0', 'error'],
])('beside Argo CD %s, a dropped API version in a file that no app deploys is of severity %s', (version, severity) => {
  const files = {
    'apps/web.yaml': application('web'),
    'web/web.yaml': workload('Deployment', 'web'),
    'argocd/controller.yaml': controller(version),
    'setup/role.yaml': 'apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: ClusterRole\nmetadata: { name: proxy }\n',
  };
  expect(severitiesOf(files, 'schema/unserved-api-version')).toEqual([severity]);
});

describe('the settings of a second installation of Argo CD, which no app deploys', () => {
  const beside = (version) => ({
    'apps/argocd.yaml': application('argocd'),
    'argocd/controller.yaml': controller('3.1.0'),
    'first/kustomization.yaml': 'resources: [controller.yaml, settings.yaml]\n',
    'first/controller.yaml': controller(version),
    'first/settings.yaml': `apiVersion: v1
kind: ConfigMap
metadata: { name: argocd-cm }
data:
  repositories: '- url: https://git.example.com/acme/gitops.git'
  configManagementPlugins: '- name: sops'
`,
  });
  const severities = (files) =>
    ['argocd/removed-config-key', 'argocd/unknown-config-key'].map((rule) => severitiesOf(files, rule));

  it('are left to its version, if that is older than the data', () =>
    expect(severities(beside('2.2.5'))).toEqual([[], ['info']]));

  it('are held to the deployed version otherwise', () =>
    expect(severities(beside('2.14.0'))).toEqual([['warning'], ['warning']]));

  it('are held to a version that is stated', () =>
    expect(severities({ ...beside('2.2.5'), ...versions({ argocd: '3.1' }) })).toEqual([['warning'], ['warning']]));
});

it.each([
  ['samples', '<NAME>', 'info'],
  ['samples', '${NAME}', 'warning'],
  ['samples', 'settings', 'warning'],
  ['web', '<NAME>', 'warning'],
])('a repeated key in the folder %s, under the name %s, is of severity %s', (folder, name, severity) => {
  const files = {
    'apps/web.yaml': application('web'),
    [`${folder}/map.yaml`]: `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: '${name}' }\ndata: { a: b }\ndata: { c: d }\n`,
  };
  expect(severitiesOf(files, 'yaml/repeated-key')).toEqual([severity]);
});

it.each([
  ['argoproj.io/resources-finalizer', ['warning']],
  ['argoproj.io/finalizer', []],
  ['example.com/resources-finalizer', []],
])('tells whether the finalizer %s was meant for Argo CD', (finalizer, severities) => {
  const files = { 'apps/web.yaml': application('web', { metadata: `finalizers: [${finalizer}]` }) };
  expect(severitiesOf(files, 'argocd/stuck-finalizer')).toEqual(severities);
});
