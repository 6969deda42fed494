import { describe, expect, it } from 'vitest';
import { chart } from '../support/repository';
import { appOf, configMap, deploy, kindsAndNames, plainAt, UNKNOWN } from './support';

const SHOP = chart('shop', { 'values.yaml': configMap('shop', '{{ toJson .Values }}') });

const shop = (files, source = '') => deploy({ 'apps/shop.yaml': appOf('shop', 'shop', source), ...files }).app('shop');
const valuesOf = (helm, files = {}) =>
  plainAt(shop({ ...SHOP, ...files }, `helm: ${JSON.stringify(helm)}`).resources[0], 'data');

describe('a Helm parameter', () => {
  it.each([
    ['a,b', 'a,b'],
    ['a\\,b', 'a,b'],
    ['a\\.b', 'a.b'],
    ['C:\\\\temp', 'C:\\temp'],
    ['a\\', 'a'],
    ['a$$b', 'a$b'],
    ['$$ARGOCD', '$ARGOCD'],
    ['pa$word.x', 'pa.x'],
    ['/$1/x', '//x'],
    ['^a$', '^a$'],
    ['tr\\ue', true],
    ['+5', 5],
    ['-007', -7],
    ['{a,b\\,c,1,true}', ['a', 'b,c', 1, true]],
    ['{}', ['']],
  ])('%s is %j', (value, expected) => {
    expect(valuesOf({ parameters: [{ name: 'a', value }] })).toEqual({ a: expected });
  });

  it.each(['$ARGOCD_APP_NAME-x', 'v$KUBE_VERSION', '${ARGOCD_APP_NAME}', 'a\\\\,b', '{a}{b}', '{a'])(
    '%s is not known',
    (value) => {
      const files = chart('shop', { 'a.yaml': configMap('shop', '{ a: "{{ .Values.a }}" }') });
      const app = shop(files, `helm: ${JSON.stringify({ parameters: [{ name: 'a', value }] })}`);
      expect(plainAt(app.resources[0], 'data.a')).toBe(UNKNOWN);
    },
  );

  it('fills a list with nulls up to its index, in whichever order the items come', () => {
    const parameters = [
      { name: 'a[2].b', value: 'x' },
      { name: 'a[0]', value: 'y' },
    ];
    expect(valuesOf({ parameters })).toEqual({ a: ['y', null, { b: 'x' }] });
  });

  it('with forceString beats a later one without, and keeps the items of a list as text', () => {
    const parameters = [
      { name: 'a', value: '{1,true}', forceString: true },
      { name: 'a', value: '2' },
    ];
    expect(valuesOf({ parameters })).toEqual({ a: ['1', 'true'] });
  });
});

describe('a glob in valueFiles', () => {
  const files = Object.fromEntries(['a', 'z', 'nested/c'].map((name) => [`shop/env/${name}.yaml`, `last: ${name}\n`]));

  it.each([
    [['env/*.yaml'], 'z'],
    [['env/**/*.yaml'], 'nested/c'],
    [['env/z.yaml', 'env/*.yaml'], 'a'],
    [['env/*.yaml', 'env/a.yaml'], 'a'],
    [['env/z*', 'env/*.yaml'], 'a'],
    [['{env,other}/a.y?ml'], 'a'],
  ])('%j ends with %s', (valueFiles, last) => {
    expect(valuesOf({ valueFiles }, files)).toEqual({ last });
  });
});

describe('.argocd-source.yaml', () => {
  const plain = { 'shop/a.yaml': configMap('a'), 'shop/below/b.yaml': configMap('b') };

  it.each([
    ['.argocd-source.yaml', 'plugin: { name: fill }', '', 'plugin'],
    ['.argocd-source-shop.yaml', 'plugin: {}', '', 'plugin'],
    ['.argocd-source-argocd_shop.yaml', 'plugin: {}', '', 'plugin'],
    ['.argocd-source-other.yaml', 'plugin: {}', '', 'helm'],
    ['.argocd-source.yaml', 'directory: {}', '', 'directory'],
    ['.argocd-source.yaml', 'plugin: null', 'plugin: { name: fill }', 'helm'],
    ['.argocd-source.yaml', 'helm: { releaseName: a }', 'kustomize: {}', 'helm'],
  ])('%s with %s, beside "%s", chooses %s', (file, text, source, tool) => {
    expect(shop({ ...SHOP, [`shop/${file}`]: text }, source).sources[0].tool).toBe(tool);
  });

  it('changes how the folder is read, but not which folder', () => {
    const override = { 'shop/.argocd-source.yaml': 'path: shop/below\nchart: web\ndirectory: { recurse: true }' };
    expect(kindsAndNames(shop({ ...plain, ...override }))).toEqual(['ConfigMap a', 'ConfigMap b']);
  });
});
