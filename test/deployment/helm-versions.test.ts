import { describe, expect, it } from 'vitest';
import { toPlain } from '../../server/src/document/value';
import { application, chart, check, versions, workload, yaml } from '../support/repository';
import { appOf, configMap, deploy, plainAt, remoteChartApp, UNKNOWN } from './support';

const shop = (data: string, values = '') => ({
  'apps/shop.yaml': appOf('shop', 'shop'),
  ...chart('shop', { 'a.yaml': configMap('a', data) }, values),
});
const dataOf = (files) => plainAt(deploy(files).app('shop').resources[0], 'data');
const argo = (version: string, more = '') => ({ 'apps/argo.yaml': remoteChartApp('argo', 'argo-cd', version, more) });
const manifests = (revision: string, more = '') => ({
  'apps/argo.yaml': application('argo'),
  'argo/kustomization.yaml': `resources: [https://raw.githubusercontent.com/argoproj/argo-cd/${revision}/manifests/install.yaml]\n${more}`,
});

describe('a null default', () => {
  const repoServer = workload('Deployment', 'argocd-repo-server').replace(/image: .*/, 'image: argoproj/argocd:v3.5.1');
  const files = shop('{ has: "{{ hasKey .Values "a" }}", b: "{{ .Values.b }}" }', 'a: null\nb: 1');
  const [THREE, FOUR] = ['true', 'false'];

  it.each([
    ['a stated 3.4', versions({ argocd: '3.4' }), THREE],
    ['a stated 3.5, whatever is installed', { ...versions({ argocd: '3.5' }), ...argo('8.0.0') }, FOUR],
    ['an older chart', argo('8.0.0'), THREE],
    ['a later chart', argo('10.3.3'), FOUR],
    ['a floating chart', argo('"*"'), FOUR],
    ['pinned manifests', manifests('v3.1.0'), THREE],
    ['stable manifests', manifests('stable'), FOUR],
    [
      'a dependency',
      chart('argo', {}, '', 'dependencies: [{ name: argo-cd, version: 10.3.3, repository: "https://example.com" }]\n'),
      FOUR,
    ],
    ['its own image', { 'a.yaml': `${configMap('argocd-cm')}\n---\n${repoServer}` }, FOUR],
    [
      'a copy of the chart',
      chart('argo-cd', {}, '', 'appVersion: v3.1.4\nhome: https://github.com/argoproj/argo-helm\n'),
      THREE,
    ],
    ['another chart of that name', chart('argo-cd', {}, '', 'appVersion: v3.1.4\n'), UNKNOWN],
    ['no installation', {}, UNKNOWN],
    ['two that disagree', { ...argo('8.0.0'), 'apps/b.yaml': remoteChartApp('b', 'argo-cd', '10.3.3') }, UNKNOWN],
    ['an image over the chart', argo('8.0.0', 'helm: { values: "global: { image: { tag: v3.5.1 } }" }'), UNKNOWN],
    [
      'an image over the manifests',
      manifests('stable', 'images: [{ name: argoproj/argocd, newTag: v3.0.1 }]'),
      UNKNOWN,
    ],
  ])('follows the Helm of %s', (_, more, has) => {
    expect(dataOf({ ...files, ...more })).toEqual({ has, b: '1' });
  });
});

describe('a chart that no Application deploys', () => {
  it('follows the same Helm', () => {
    const root = chart('root', { 'a.yaml': appOf('has-{{ hasKey .Values "a" }}', 'shop') }, 'a: null');
    expect(deploy({ ...root, ...versions({ argocd: '3.5' }) }).app('has-false')).toMatchObject({ name: 'has-false' });
  });

  it('may use any function', () => {
    const files = chart('root', { 'a.yaml': appOf('a{{ mustToYaml 1 }}', 'shop') });
    expect(check({ ...files, ...versions({ argocd: '3.4' }) }, { only: ['yaml/syntax'] })).toEqual([]);
  });
});

describe('with Helm not known', () => {
  it('a manifest that only one gives is only maybe there', () => {
    const template = `{{ if .Values.a }}\n${configMap('a')}{{ end }}`;
    const files = {
      'apps/shop.yaml': appOf('shop', 'shop'),
      ...chart('shop', { 'a.yaml': template }, 'a: { b: null }'),
    };
    expect(deploy(files).app('shop').resources).toMatchObject([{ maybe: true }]);
  });

  it("a child's other values stay known", () => {
    const child = remoteChartApp(
      'child',
      'shop',
      '1.0.0',
      'helm:\n  values: |\n    {{- toYaml .Values.child | nindent 8 }}',
    );
    const values = yaml`
      child:
        image: { tag: null }
        replicas: 2
    `;
    const [{ value }] = deploy(chart('root', { 'a.yaml': child }, values)).app('child').charts;
    expect(toPlain(value)).toMatchObject({ replicas: 2 });
  });
});

it.each([
  [
    'mustToYaml',
    '3.4',
    'function "mustToYaml" not defined (it needs Helm 4.0, and the Argo CD in use has Helm 3.19.4)',
  ],
  ['toYamlPretty', '2.14', 'it needs Helm 3.17'],
  ['toYamlPretty', '3.0', undefined],
  ['mustToYaml', '3.5', undefined],
  ['mustToYaml', undefined, undefined],
])('%s on Argo CD %s', (name, argocd, message) => {
  const findings = check(
    { ...shop(`{ a: "{{ ${name} 1 }}" }`), ...(argocd && versions({ argocd })) },
    { only: ['yaml/syntax'] },
  );
  expect(findings).toMatchObject(message ? [{ text: name, message: expect.stringContaining(message) }] : []);
});

it.each([
  ['3.1.0', 'v3.18.4'],
  ['3.99.0', UNKNOWN],
])("gives Helm's version on Argo CD %s", (argocd, version) => {
  expect(dataOf({ ...shop('{ a: "{{ .Capabilities.HelmVersion.Version }}" }'), ...versions({ argocd }) })).toEqual({
    a: version,
  });
});
