import { describe, expect, it } from 'vitest';
import { doubtsOf } from '../../server/src/analysis/apps/doubts';
import { appOf, deploy } from '../deployment/support';
import { appWith, configMap, web } from '../support/builds/helm';
import { kustomized } from '../support/builds/kustomize';
import { application, chart, check, type Files, workload } from '../support/repository';

const doubts = (files: Files) => doubtsOf(deploy(files).app('web')).map(({ kind, message }) => `${kind}: ${message}`);
const plain = (manifest: string, more = {}) => ({
  'apps/web.yaml': application('web'),
  'web/a.yaml': manifest,
  ...more,
});
const WEB = workload('Deployment', 'web');

describe('a template that fails under a condition', () => {
  const under = (condition: string, more = {}) =>
    web(`{{- if ${condition} }}\n${configMap('{{ required "need a colour" .Values.colour }}')}{{- end }}`, { more });
  const kubernetes = (range: string) => `semverCompare "${range}" .Capabilities.KubeVersion.Version`;
  const MONITORED = '.Capabilities.APIVersions.Has "monitoring.coreos.com/v1"';

  it('is an error if every supported Kubernetes meets it, and nothing if none does', () => {
    expect(check(under(kubernetes('>=1.19-0'))).map(({ rule }) => rule)).toEqual(['helm/template-fails']);
    expect(check(under(kubernetes('<1.19-0')))).toEqual([]);
    expect(doubts(under(kubernetes('<1.19-0')))).toEqual([]);
  });

  it.each([MONITORED, kubernetes('>=1.30-0'), kubernetes('<1.90-0'), kubernetes('>=1.24.3')])(
    'makes the app incomplete, without a finding: %s',
    (condition) => {
      expect(check(under(condition))).toEqual([]);
      expect(doubts(under(condition))).toEqual([
        'conditional-failure: web/templates/config.yaml:7 may fail, as a required value is not set ("need a colour")',
      ]);
    },
  );

  it('is settled by each remedy', () => {
    expect(doubts(under(MONITORED, { 'web/prod.yaml': 'colour: blue' }))).toEqual([]);
    expect(doubts(under(MONITORED, appWith('apiVersions: [example.com/v1]')))).toEqual([]);
    expect(doubts(under(kubernetes('<1.30-0'), { '.synclint.yaml': 'versions: { kubernetes: "1.33" }' }))).toEqual([]);
  });

  it('does not show a value that the template puts in its message', () => {
    const template = `{{ if ${MONITORED} }}{{ fail (printf "bad %s" .Values.word) }}{{ end }}`;
    expect(doubts(web(template, { values: 'word: sunshine' }))).toEqual([expect.stringContaining('("bad …")')]);
  });
});

it.each([
  ['version: ${VERSION}', ['unfilled: the version in web/Chart.yaml holds a placeholder']],
  ['version: <VERSION>', ['unfilled: the version in web/Chart.yaml holds a placeholder']],
  ['version: 1.0.0\nappVersion: ${VERSION}', []],
])('doubts a chart only if Helm needs what a placeholder stands for: %j', (text, expected) => {
  const more = { 'web/Chart.yaml': `apiVersion: v2\nname: web\n${text}\n` };
  expect(doubts(web(configMap('blue'), { more }))).toEqual(expected);
});

describe('a root chart whose values are guessed', () => {
  const root = (values: string) => ({
    ...chart('root', { 'web.yaml': appOf('web', '{{ .Values.cluster.name }}') }, values),
    'prod/a.yaml': WEB,
  });

  it('names the value that leaves an app unknown, first', () => {
    expect(doubts(root(''))[0]).toMatch(
      /^guessed-failure: root\/templates\/web.yaml:\d+ may fail, as cluster is not set/,
    );
    expect(doubts(root('cluster: { name: prod }'))).toEqual([expect.stringMatching(/^guessed-values/)]);
  });
});

describe('a kustomization that needs a build option', () => {
  const outside = (more = {}) => kustomized('  - ../common/a.yaml', { 'common/a.yaml': WEB, ...more });

  it('is incomplete where nothing gives Argo CD that option', () => {
    const expected = ['build-option: web/kustomization.yaml builds only with --load-restrictor LoadRestrictionsNone'];
    expect(doubts(outside())).toEqual(expected);
    expect(doubts(outside({ 'ci.yaml': 'run: kustomize build --load-restrictor LoadRestrictionsNone' }))).toEqual(
      expected,
    );
  });

  it.each([
    ['main.tf', '"kustomize.buildOptions" = "--load-restrictor LoadRestrictionsNone"'],
    ['plugin.yaml', 'kind: ConfigManagementPlugin\nargs: [kustomize build --load-restrictor=LoadRestrictionsNone]'],
  ])('is complete where %s does', (file, text) => {
    expect(doubts(outside({ [file]: text }))).toEqual([]);
  });
});

describe('text that nothing is known to replace', () => {
  const secret = (lines: string) => `apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n${lines}\n`;
  const ENCRYPTED = 'data: { password: "ENC[AES256_GCM,data:abc]" }\nsops: { version: 3.9.0 }';

  it.each([
    [
      WEB.replace('spec:', 'spec:\n  replicas: ${REPLICAS}'),
      'spec.replicas of a Deployment in web/a.yaml holds a placeholder',
    ],
    [WEB.replace('name: web', 'name: <NAME>'), 'metadata.name of a Deployment in web/a.yaml holds a placeholder'],
    [secret('data: { password: <path:db#password> }'), 'data of a Secret in web/a.yaml holds a placeholder'],
    [secret('data: { token: TOKEN_HERE }'), 'data of a Secret in web/a.yaml holds a placeholder'],
    [
      WEB.replace('name: web', 'name: enter your name'),
      'metadata.name of a Deployment in web/a.yaml holds a placeholder',
    ],
    [secret(ENCRYPTED), 'data of a Secret in web/a.yaml is encrypted'],
    [
      workload('Deployment', 'web', { metadata: 'labels: { REDACTED/team: shop }' }),
      'metadata.labels.REDACTED/team of a Deployment in web/a.yaml holds a placeholder',
    ],
  ])('makes the app incomplete: %#', (manifest, message) => {
    expect(doubts(plain(manifest))).toEqual([`unfilled: ${message}`]);
  });

  it.each([
    ['a script', configMap('echo ${HOME} <b>')],
    ['a variable for the container', workload('Deployment', 'web', { container: 'args: ["${PORT}"]' })],
    ['a valid name', WEB.replace('name: web', 'name: placeholder')],
    [
      "an operator's encrypted resource",
      secret(ENCRYPTED).replace('v1\nkind: Secret', 'example.com/v1\nkind: SopsSecret'),
    ],
  ])('leaves %s alone', (_, manifest) => {
    expect(doubts(plain(manifest))).toEqual([]);
  });

  it('is left to a plugin that the source names', () => {
    const more = {
      'web/config.yaml': secret(ENCRYPTED),
      'apps/web.yaml': appOf('web', 'web', 'plugin: { name: sops }'),
      '.synclint.yaml': 'plugins: { sops: kustomize }',
    };
    expect(doubts(kustomized('', more))).toEqual([]);
  });
});

describe('an alpha API', () => {
  const object = (apiVersion: string, kind: string) =>
    plain(`apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: a }\n`);

  it('of Kubernetes makes the app incomplete, and that of a custom resource does not', () => {
    expect(doubts(object('admissionregistration.k8s.io/v1alpha1', 'MutatingAdmissionPolicy'))).toEqual([
      'alpha-api: admissionregistration.k8s.io/v1alpha1 in web/a.yaml is off by default',
    ]);
    expect(doubts(object('gateway.networking.k8s.io/v1alpha2', 'TCPRoute'))).toEqual([]);
  });
});

describe('what the configuration leaves unchecked', () => {
  const configured = (text: string) => doubts(plain(WEB, { '.synclint.yaml': text }));

  it('is a version before the schemas, for an app with kinds of that product', () => {
    expect(configured('versions: { kubernetes: "1.23" }')).toEqual([
      'old-version: there are no schemas for Kubernetes 1.23, so its kinds are not validated',
    ]);
    expect(configured('versions: { argocd: "2.7" }')).toEqual([expect.stringContaining('Argo CD 2.7')]);
    expect(configured('versions: { kubernetes: "1.24", longhorn: "1.4" }')).toEqual([]);
  });

  it('is an excluded file that an app deploys', () => {
    expect(configured('exclude: [web]')).toEqual(['excluded: web/a.yaml is deployed, and excluded from the check']);
    expect(configured('exclude: [archive]\nvendored: [web]')).toEqual([]);
  });
});
