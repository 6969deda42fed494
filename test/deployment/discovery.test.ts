import { describe, expect, it } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { isApp } from '../../server/src/deployment/model';
import {
  analyse,
  application,
  catalog,
  chart,
  check,
  EXAMPLE_REPOSITORY,
  type Files,
  workspaceOf,
} from '../support/repository';

const TLS =
  'apiVersion: v1\nkind: Secret\nmetadata:\n  name: tls\ntype: kubernetes.io/tls\nstringData:\n  tls.crt: abc\n';
const only = ['kubernetes/secret-missing-key', 'yaml/syntax'];
const APP = { 'apps/shop.yaml': application('shop') };

describe('a manifest that mentions none of the three products', () => {
  const json = JSON.stringify({
    kind: 'Secret',
    apiVersion: 'v1',
    metadata: { name: 'tls' },
    type: 'kubernetes.io/tls',
  });

  it.each<[string, Files]>([
    ['alone', { 'tls.yaml': TLS }],
    ['as JSON', { 'tls.json': json }],
    ['indented', { 'tls.yaml': `# a note\n---\n${TLS.replace(/^(?=.)/gm, '  ')}` }],
    ['in a kustomization', { 'web/tls.yaml': TLS, 'web/kustomization.yaml': 'resources: [tls.yaml]\n' }],
    ['in a chart', chart('web', { 'tls.yaml': TLS })],
  ])('is checked %s', (_, files) => {
    expect(check(files, { only }).map(({ rule }) => rule)).toContain(only[0]);
  });

  it('is checked in a branch that is not taken', () => {
    const template = `{{ if .Values.tls }}\n${TLS.replace('name: tls', 'labels: {tier: 1}')}{{ end }}`;
    const files = { ...APP, ...chart('shop', { 'tls.yaml': template }) };
    expect(check(files, { only: ['kubernetes/metadata-not-a-string'] })).toHaveLength(1);
  });

  it('is checked in an editor only if the workspace uses one of them', () => {
    const units = (files: Files) =>
      new Analysis(workspaceOf(files, { checksUnrelated: false }).snapshot(), { catalog }).unitsConcerning(
        'web/tls.yaml',
      );
    const unrelated = { 'web/tls.yaml': TLS, 'web/kustomization.yaml': 'resources: [tls.yaml]\n' };
    expect(units(unrelated)).toHaveLength(0);
    expect(units({ ...unrelated, ...APP })).toHaveLength(1);
  });

  it.each<[string, Files]>([
    ['policy/.chainsaw-test/resources/tls.yaml', {}],
    ['policy/01-assert.yaml', {}],
    ['policy/tls.yaml', { 'policy/kyverno-test.yaml': '' }],
  ])("may lack a field as a test's data, in %s", (file, others) => {
    expect(check({ [file]: TLS, ...others }, { only })).toEqual([]);
    expect(check({ [file]: `${TLS}a: b: c\n`, ...others }, { only })).toHaveLength(1);
  });

  it('is not looked for inside another format', () => {
    const playbook = `- hosts: all\n  tasks:\n    - definition:\n        apiVersion: v1\n        kind: Secret\n       broken: [\n`;
    expect(analyse({ 'play.yaml': playbook }).units()).toEqual([]);
  });
});

describe('a pulled copy of a published chart', () => {
  const PACKAGED = 'apiVersion: v2\nhome: https://example.com\nname: shop\nversion: 1.0.0\n';
  const FILE = 'shop/templates/tls.yaml';
  const mistake = TLS.replace('name: tls', 'name: tls\n  labels: {tier: 1}');
  const found = (metadata: string, condition: string, openFiles: string[] = []) => {
    const template = `{{ if ${condition} }}\n${mistake}{{ end }}`;
    const files = { ...APP, ...chart('shop', { 'tls.yaml': template }), 'shop/Chart.yaml': metadata };
    const options = { catalog, only: ['kubernetes/metadata-not-a-string'], openFiles };
    return new Analysis(workspaceOf(files).snapshot(), options).findings().length;
  };

  it('is checked as it is deployed, and not in its other branches', () => {
    expect([found(PACKAGED, 'not .Values.tls'), found(PACKAGED, '.Values.tls')]).toEqual([1, 0]);
  });

  it('is checked in every branch of a template that is open', () => {
    expect(found(PACKAGED, '.Values.tls', [FILE])).toBe(1);
  });

  it.each([
    ['keys in their usual order', 'apiVersion: v2\nname: shop\nversion: 1.0.0\nhome: https://example.com\n'],
    ['a comment', `# ours\n${PACKAGED}`],
    ['nothing that a publisher adds', 'apiVersion: v2\ndescription: A shop\nname: shop\nversion: 1.0.0\n'],
  ])('is not a chart with %s', (_, metadata) => {
    expect(found(metadata, '.Values.tls')).toBe(1);
  });
});

describe('a submodule that is not fetched', () => {
  const MODULES = { '.gitmodules': '[submodule "base"]\n\tpath = shop/base\n\turl = ../base.git\n' };
  const from = (source: string) => ({
    'apps/shop.yaml': application('shop', { source: `repoURL: ${EXAMPLE_REPOSITORY}\n${source}` }),
  });
  const gaps = (files: Files) =>
    analyse({ ...MODULES, 'shop/tls.yaml': TLS, ...files })
      .units()
      .filter(isApp)
      .flatMap(({ incomplete }) => incomplete.map(({ kind, fails }) => ({ kind, fails })));

  it.each<[string, Files]>([
    ['is its path', from('path: shop/base')],
    ['holds its path', from('path: shop/base/prod')],
    ['lies below its directory', from('path: shop\ndirectory: {recurse: true}')],
    ['holds its base', { ...APP, 'shop/kustomization.yaml': 'resources: [base/prod]\n' }],
    ['holds its values', { ...from('path: web\nhelm: {valueFiles: [/shop/base/prod.yaml]}'), ...chart('web', {}) }],
  ])('makes an app incomplete, and no failure, if it %s', (_, files) => {
    expect(gaps(files)).toEqual([{ kind: 'submodule', fails: false }]);
  });

  it.each([
    ['shop/*/*', ['submodule']],
    ['shop/*', []],
  ])('leaves it open what the directories %s generate', (path, kinds) => {
    const generators = [{ git: { repoURL: EXAMPLE_REPOSITORY, revision: 'HEAD', directories: [{ path }] } }];
    const set = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name: 'all' },
      spec: { generators, template: {} },
    };
    const { model } = analyse({ ...MODULES, 'set.json': JSON.stringify(set) });
    expect(model.ofType('argoproj.io/ApplicationSet')[0].generatedIncomplete.map(({ kind }) => kind)).toEqual(kinds);
  });

  it('leaves an app complete that does not reach it, or once it is fetched', () => {
    expect(gaps(APP)).toEqual([]);
    expect(gaps({ ...from('path: shop/base'), 'shop/base/tls.yaml': TLS })).toEqual([]);
  });
});
