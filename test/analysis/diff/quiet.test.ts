import { describe, expect, it } from 'vitest';
import { comparedValues } from '../../../server/src/semantic/changes/compare';
import { archive } from '../../deployment/support';
import { EXAMPLE_REPOSITORY } from '../../support/repository';
import { app, application, chart, chartApplication, claim, configMap, diffOf, workload } from './support';

const BASE = { ...app('shop'), 'shop/a.yaml': configMap('a', 'x: "1"\ny: "2"') };
const APP = BASE['apps/shop.yaml'];

describe('is no change', () => {
  it.each([
    ['a comment', { 'shop/a.yaml': `# Why.\n${BASE['shop/a.yaml']}` }],
    ['the order of keys', { 'shop/a.yaml': configMap('a', "y: '2'\nx: '1'") }],
    ['a null for an absent field', { 'shop/a.yaml': configMap('a', 'x: "1"\ny: "2"', 'labels:') }],
    ['line ends and a byte-order mark', { 'shop/a.yaml': `\uFEFF${BASE['shop/a.yaml'].replaceAll('\n', '\r\n')}` }],
    ['a moved manifest', { 'shop/a.yaml': undefined, 'shop/b.yaml': BASE['shop/a.yaml'] }],
    ['a moved Application', { 'apps/shop.yaml': undefined, 'argo/all/store.yaml': APP }],
  ])('%s', (_, edits) => {
    const diff = diffOf(BASE, edits);
    expect(diff.fates).toEqual([]);
    expect(diff.print()).toBe('No changes since main. Apps: 1 unchanged.\n\nNo new findings.\n');
  });

  it('in an app that moves with all its files, but for its path', () => {
    const moved = { 'argo/shop.yaml': APP.replace('path: shop', 'path: store'), 'store/a.yaml': BASE['shop/a.yaml'] };
    const diff = diffOf(BASE, { 'apps/shop.yaml': undefined, 'shop/a.yaml': undefined, ...moved });
    expect(diff.fates).toEqual(['argo/: Application shop updated']);
  });

  it('a random value, when its chart is rendered again', () => {
    const base = {
      ...app('shop'),
      ...chart('shop', { 'a.yaml': configMap('a', 'x: {{ randAlpha 8 }}') }, 'unused: 1\n'),
    };
    expect(diffOf(base, { 'shop/values.yaml': 'unused: 2\n' }).isQuiet).toBe(true);
  });
});

describe('is not compared', () => {
  const remote = (version: string, helm = '') => ({
    'apps/db.yaml': chartApplication('db', 'postgres', version, helm),
  });

  it('a value that stops being known', () => {
    const template = (value: string) => ({ 'shop/templates/a.yaml': configMap('a', `x: ${value}`) });
    const diff = diffOf({ ...app('shop'), ...chart('shop', {}), ...template('b') }, template('{{ randAlpha 8 }}'));
    expect(diff.app('shop')).toMatchObject({ status: 'not-compared', isTouched: true, resources: [] });
    expect(diff.print()).toContain('data.x of ConfigMap a may differ');
  });

  it('a remote chart, which alone is no change', () => {
    const diff = diffOf(remote('1.0.0'), {});
    expect(diff.isQuiet).toBe(true);
    expect(diff.print()).toMatch(/Apps: 1 not compared\.\n {2}Not compared, with no change in what could be read: db/);
  });

  it('a new version of a remote chart, which is one', () => {
    const diff = diffOf(remote('1.0.0'), remote('1.1.0'));
    expect(diff.app('db')).toMatchObject({ status: 'not-compared', isTouched: true });
    expect(diff.print()).toContain('The chart postgres goes from 1.0.0 to 1.1.0.');
  });

  it("a dependency that is not downloaded, though its values and the chart's own objects are", () => {
    const dependency = (version: string) =>
      `dependencies:\n  - { name: redis, version: ${version}, repository: "https://charts.example.com" }\n`;
    const base = {
      ...app('shop'),
      ...chart(
        'shop',
        { 'a.yaml': configMap('a'), 'b.yaml': configMap('b') },
        'redis: { size: 1 }\n',
        dependency('1.0.0'),
      ),
    };
    const diff = diffOf(base, {
      ...chart('shop', {}, 'redis: { size: 2 }\n', dependency('1.1.0')),
      'shop/templates/b.yaml': undefined,
    });
    expect(diff.fates).toEqual(['shop: ConfigMap b perhaps pruned']);
    expect(diff.app('shop').values).toMatchObject([
      { chart: 'redis', fields: [{ path: 'size', before: '1', after: '2' }] },
    ]);
  });

  it('an app that stops rendering, and the apps below it', () => {
    const root = application('root', {
      source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: apps`,
      spec: 'syncPolicy:\n  automated: { prune: true }',
    });
    const finalized = app('shop', { metadata: 'finalizers: [resources-finalizer.argocd.argoproj.io]' });
    const diff = diffOf(
      { 'root.yaml': root, ...finalized, 'shop/a.yaml': claim('data') },
      { 'apps/shop.yaml': `${finalized['apps/shop.yaml']}  x: [\n` },
    );
    expect(diff.fates.filter((fate) => /^(?:root|shop):/.test(fate))).toEqual([]);
    expect(['root', 'shop'].map((name) => diff.app(name).status)).toEqual(['not-compared', 'not-compared']);
    expect(diff.print()).not.toContain('Data loss');
  });

  it("a plugin's app, which a file in its folder reaches", () => {
    const base = {
      ...app('shop', { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\nplugin: {}` }),
      'shop/main.cue': 'a: 1',
    };
    expect(diffOf(base, { 'shop/main.cue': 'a: 2' }).app('shop')).toMatchObject({
      status: 'not-compared',
      isTouched: true,
    });
    expect(diffOf(base, { 'other/main.cue': 'a: 2' }).isQuiet).toBe(true);
  });

  it('a patch to a remote base', () => {
    const kustomization = (replicas: number, comment = '') => ({
      'shop/kustomization.yaml': `${comment}resources: ["https://example.com/web.yaml"]\nreplicas: [{ name: web, count: ${replicas} }]\n`,
    });
    const base = { ...app('shop'), ...kustomization(1) };
    expect(diffOf(base, kustomization(2)).app('shop')).toMatchObject({ status: 'not-compared', isTouched: true });
    expect(diffOf(base, kustomization(1, '# Why.\n')).isQuiet).toBe(true);
  });

  it('a value that SOPS encrypts anew', () => {
    const encrypted = (text: string) => ({
      'shop/a.yaml': `${configMap('a', `x: ENC[AES256_GCM,data:${text}]`)}sops: { version: 3.9.0 }\n`,
    });
    expect(diffOf({ ...app('shop'), ...encrypted('b25l') }, encrypted('dHdv')).app('shop').notCompared).toEqual([
      'data.x of ConfigMap a may differ',
    ]);
  });
});

describe('is shown briefly', () => {
  const labels = 'labels:\n  helm.sh/chart: shop-{{ .Chart.Version }}';
  const bump = (templates) => {
    const base = { ...app('shop'), ...chart('shop', templates) };
    return diffOf(base, { 'shop/Chart.yaml': base['shop/Chart.yaml'].replace('0.1.0', '0.2.0') }).print();
  };

  it("a chart's version in labels", () => {
    const text = bump({ 'a.yaml': configMap('a', 'a: b', labels), 'b.yaml': configMap('b', 'a: b', labels) });
    expect(text).toContain('Version labels change on 2 resources: shop-0.1.0 → shop-0.2.0.');
    expect(text).not.toContain('ConfigMap');
  });

  it('but not if it restarts pods, or is refused', () => {
    const [web, label] = [workload('Deployment', 'web'), 'app: web, helm.sh/chart: "shop-{{ .Chart.Version }}" }'];
    expect(bump({ 'a.yaml': web.replace('labels: { app: web }', `labels: { ${label}`) })).toContain(
      'Deployment web: updated; pods restart',
    );
    expect(bump({ 'a.yaml': web.replaceAll('app: web }', label) })).toMatch(
      /refused[^]*spec\.selector\.matchLabels\.helm\.sh\/chart:/,
    );
  });

  it('an item that is put at the top of a list', () => {
    const env = (...items: string[]) => ({
      'shop/a.yaml': workload('Deployment', 'web', { container: `env: [${items.join()}]` }),
    });
    const diff = diffOf(
      { ...app('shop'), ...env('{ name: A, value: a }', '{ name: B, value: b }') },
      env('{ name: NEW, value: new }', '{ name: A, value: a }', '{ name: B, value: c }'),
    );
    expect(diff.app('shop').resources[0].fields).toMatchObject([
      { path: 'spec.template.spec.containers[web].env[NEW]', before: undefined },
      { path: 'spec.template.spec.containers[web].env[B].value', before: 'b', after: 'c' },
    ]);
  });
});

const fields = Array.from(
  { length: 400 },
  (_, index) => `            field${index}:\n              type: string\n`,
).join('');
const crd = `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: a.example.com\nspec:\n  group: example.com\n  versions:\n    - name: v1\n      schema:\n        openAPIV3Schema:\n          type: object\n          properties:\n${fields}`;

it('sees a change in the schema of a large CRD, and counts many', () => {
  const diff = diffOf({ ...app('shop'), 'shop/a.yaml': crd }, { 'shop/a.yaml': crd.replace('string', 'number') });
  expect(diff.app('shop').unit.resources[0].inFull).toBeDefined();
  expect(diff.app('shop').resources[0].fields).toMatchObject([{ before: 'string', after: 'number' }]);
  const regenerated = crd.replace(/ +field0:\n.*\n/, '').replaceAll('string', 'number');
  expect(diffOf({ ...app('shop'), 'shop/a.yaml': crd }, { 'shop/a.yaml': regenerated }).print()).toContain(
    'in the schema: 0 added, 399 changed, 1 removed\n  -   spec.versions[v1].field0\n',
  );
});

it('leaves the schema of a packed CRD unparsed, unless it has changed', () => {
  const packed = (text) => ({ 'shop/charts/kinds-0.1.0.tgz': archive(chart('kinds', { 'a.yaml': text })) });
  const base = { ...app('shop'), ...chart('shop', { 'a.yaml': configMap('a') }), ...packed(crd) };
  const { resources } = diffOf(base, { 'shop/templates/a.yaml': configMap('b') }).app('shop').unit;
  const definition = resources.find(({ inFull }) => inFull);
  expect(comparedValues(definition, definition)[0]).toBe(definition.value);
  expect(diffOf(base, packed(crd.replace('string', 'number'))).app('shop').resources[0].fields).toMatchObject([
    { before: 'string', after: 'number' },
  ]);
});
