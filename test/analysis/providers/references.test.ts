import { describe, expect, it } from 'vitest';
import { symbolsMatching } from '../../../server/src/analysis/ide/symbols';
import { recurringJob } from '../../../server/src/rules/longhorn/support/examples';
import { storageClass } from '../../../server/src/rules/examples';
import {
  claim,
  configMap,
  coreObject,
  custom,
  inApp,
  inChart,
  ingress,
  inOverlay,
  inShop,
  loading,
  mounting,
  object,
  pod,
  remoteChart,
  secret,
  secretFrom,
  service,
  SHOP,
  store,
} from '../../rules/references/support';
import { complete, completionLabels, definitions, hover, references, rename } from '../../support/cursor';
import { analyse, application } from '../../support/repository';

describe('a field that names an object', () => {
  it('leads to the object, and back', () => {
    expect(definitions({ ...inShop(mounting('me‸dia')), 'shop/claim.yaml': claim('media') })).toEqual([
      'shop/claim.yaml:4',
    ]);
    expect(references({ ...inShop(claim('me‸dia')), ...remoteChart('existingClaim: media') })).toEqual([
      'apps/wiki.yaml:12',
    ]);
  });

  it('leads to a port', () => {
    expect(definitions(inShop(service('shop'), ingress('a', 'name: shop, port: { name: ht‸tp }')))).toEqual([
      `${SHOP}:8`,
    ]);
  });

  it('offers the names in its namespace, and their ports', () => {
    const others = inApp('blog', configMap('elsewhere'));
    expect(
      completionLabels({ ...others, ...inShop(configMap('settings'), secret('login'), loading('configMap', '‸')) }),
    ).toEqual(['settings']);
    expect(complete(inShop(service('shop'), ingress('a', 'name: shop, port: { number: ‸ }')), '80')).toContain(
      'number: 80 }',
    );
  });

  it('says where the object is declared, or that it is not', () => {
    expect(hover(inShop(secret('login'), loading('secret', 'lo‸gin')))).toMatch(
      /Declared in `shop\/all.yaml`.*Keys: `user`/s,
    );
    expect(hover(inShop(loading('secret', 'lo‸gin')))).toContain('Not declared in this repository');
  });
});

it('leads from an include to its define', () => {
  const files = {
    ...inChart(configMap('{{ include "shop.na‸me" . }}')),
    'shop/templates/_helpers.tpl': '{{/* a */}}\n{{- define "shop.name" }}shop{{ end }}',
  };
  expect(definitions(files)).toEqual(['shop/templates/_helpers.tpl:2']);
});

it('lists objects by kind and rendered name', () => {
  const analysis = analyse(
    inOverlay('namePrefix: eu-', configMap('settings'), secretFrom('db', { target: 'name: login' })),
  );
  const found = (query) => symbolsMatching(analysis, query).map(({ kind, name }) => `${kind} ${name}`);
  expect(found('eu-set')).toEqual(['ConfigMap eu-settings']);
  expect(found('secret login')).toEqual(['Secret login']);
});

describe('rename', () => {
  it('changes the references, and no remote key or namesake', () => {
    const files = (name) =>
      inShop(
        secretFrom(name, { fetches: 'dataFrom:\n  - extract: { key: db }' }),
        configMap('db'),
        loading('secret', name.replace('‸', '')),
      );
    expect(rename({ ...files('d‸b'), ...inApp('blog', secret('db'), loading('secret', 'db')) })).toEqual({
      [SHOP]: files('fresh')[SHOP],
      warnings: '',
    });
  });

  it('starts from a reference, and crosses apps', () => {
    const files = (name, used = name) => ({
      ...inApp('secrets', store('ClusterSecretStore', name)),
      ...inShop(secretFrom('db', { store: `secretStoreRef: { kind: ClusterSecretStore, name: "${used}" }` })),
    });
    expect(rename(files('vault', 'va‸ult'))).toEqual({
      [SHOP]: files('fresh')[SHOP],
      'secrets/all.yaml': files('fresh')['secrets/all.yaml'],
      warnings: '',
    });
  });

  it('edits the values that a template prints, and those of a remote chart', () => {
    const result = rename({
      ...inChart(
        `${secret('lo‸gin')}---\n${loading('secret', '{{ .Values.secret }}')}`,
        'secret: login\nother: login\n',
      ),
      ...remoteChart('existingSecret: login'),
    });
    expect(result['shop/values.yaml']).toBe('secret: fresh\nother: login\n');
    expect(result['apps/wiki.yaml']).toContain('existingSecret: fresh');
  });

  it('follows a name that kustomize adds to', () => {
    const generating = (name) =>
      inOverlay(
        `namePrefix: eu-\nconfigMapGenerator:\n  - { name: ${name}, literals: [a=b] }`,
        loading('configMap', name.replace('‸', '')),
      );
    const { 'apps/shop.yaml': app, 'base/kustomization.yaml': base, ...changed } = generating('fresh');
    expect({ app, base, ...rename(generating('set‸tings')) }).toEqual({ app, base, ...changed, warnings: '' });
  });

  it('keeps patches matching', () => {
    const patched = (name) =>
      inOverlay(
        `patches:\n  - target: { kind: ConfigMap, name: ${name.replace('‸', '')} }\n    patch: '[{ "op": "add", "path": "/data/c", "value": "d" }]'`,
        loading('configMap', name.replace('‸', '')),
        configMap(name),
      );
    expect({ ...patched('settings'), ...rename(patched('set‸tings')) }).toEqual({ ...patched('fresh'), warnings: '' });
  });

  it("follows an operator's suffix", () => {
    const result = rename(
      inShop(object('postgresql.cnpg.io/v1', 'Cluster', 'ord‸ers'), loading('secret', 'orders-app')),
    );
    expect(result[SHOP]).toContain('name: fresh-app');
    expect(result.warnings).toContain('deletes its data');
  });

  it("reaches into Argo CD's settings, and Longhorn's labels and selectors", () => {
    const settings = coreObject('ConfigMap', 'argocd-cm', {
      body: 'data:\n  oidc.config: |\n    name: staff\n    clientID: $staff:staff',
    });
    expect(rename(inShop(secret('sta‸ff'), settings))[SHOP]).toContain('name: staff\n    clientID: $fresh:staff');
    const labelled = claim('media').replace(
      'name: media',
      'name: media\n  labels: { recurring-job.longhorn.io/nightly: enabled }',
    );
    const text = rename(
      inShop(recurringJob('', 'nigh‸tly'), labelled, storageClass(`recurringJobSelector: '[{"name":"nightly"}]'`)),
    )[SHOP];
    expect(text).not.toContain('nightly');
    expect(text.match(/fresh/g)).toHaveLength(3);
  });

  it('does not take the name of another object for a mention', () => {
    const namesake = 'apiVersion: example.com/v1\nkind: Scaler\nmetadata:\n  name: checkout\n';
    expect(rename(inShop(service('check‸out'), namesake)).warnings).toBe('');
  });

  it('warns of data that is lost, and of text that it leaves', () => {
    expect(rename(inShop(claim('me‸dia'), mounting('media'))).warnings).toContain('deletes the data');
    const result = rename(
      inShop(
        service('check‸out'),
        pod('env: [{ name: URL, value: "http://checkout:80" }]'),
        custom('backend: checkout'),
      ),
    );
    expect(result[SHOP]).toContain('http://checkout:80');
    expect(result.warnings).toMatch(/left as it is, in shop\/all.yaml:\d+ and shop\/all.yaml:\d+/);
  });

  it.each([
    [
      'a computed name',
      inChart(`${secret('{{ .Release.Name }}-login')}---\n${loading('secret', 'shop-lo‸gin')}`),
      'computed',
    ],
    [
      'a value that names two objects',
      inChart(`${secret('{{ .Values.name }}')}---\n${configMap('{{ .Values.name }}')}`, 'name: sh‸op\n'),
      'shared',
    ],
    [
      'a value that is printed elsewhere too',
      inChart(configMap('{{ .Values.name }}', 'title: {{ .Values.name }}'), 'name: sh‸op\n'),
      'data.title',
    ],
    [
      'a name that a patch selects by a pattern',
      inOverlay(
        'patches:\n  - target: { name: sett.* }\n    patch: \'[{ "op": "add", "path": "/data/c", "value": "d" }]\'',
        configMap('set‸tings'),
      ),
      'data.c',
    ],
    ['an object that is not declared', inShop(loading('secret', 'lo‸gin')), 'not certainly declared'],
    ['a name that is taken', inShop(secret('lo‸gin'), secretFrom('fresh')), 'already'],
    [
      'an Application',
      { ...inShop(secret('a')), 'apps/shop.yaml': application('shop').replace('name: shop', 'name: sh‸op') },
      'Application',
    ],
    [
      'a reference that another app renders without the object',
      {
        ...inOverlay('  \nconfigMapGenerator: [{ name: set‸tings }]', loading('configMap', 'settings')),
        'apps/blog.yaml': application('blog'),
        'blog/kustomization.yaml': 'resources: [../base]\n',
      },
      'shared',
    ],
  ])('refuses %s', (_, files, reason) => expect(rename(files)).toContain(reason));

  it.each(['Two Words', '123', 'a: b'])('refuses the new name %s', (name) => {
    expect(rename(inShop(secret('lo‸gin')), name)).toMatch(/not a valid name|not read/);
  });

  it('is not offered on other text', () => {
    expect(rename(inShop(configMap('a', 'b: te‸xt')))).toBeUndefined();
  });
});
