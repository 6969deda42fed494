import {
  APP,
  application,
  applicationSet,
  chart,
  CHART,
  edited,
  HERE,
  manifest,
  ROOT,
  testRule,
  withSources,
} from './support';

const map = (name, rest = '') => manifest('v1', 'ConfigMap', name, rest);
const twice = (second) => ({
  [APP]: application('web'),
  'web/a.yaml': map('settings', 'data: { a: b }'),
  'web/b.yaml': second,
});

testRule('argocd/duplicate-resource', {
  hits: [
    {
      name: 'an override from another source of the same folder',
      files: {
        ...withSources(
          `${HERE}\npath: a\ndirectory: { include: a.yaml }`,
          `${HERE}\npath: a\ndirectory: { exclude: a.yaml }`,
        ),
        'a/a.yaml': map('settings', 'data: {}'),
        'a/b.yaml': map('«settings»'),
      },
      severity: 'info',
    },
    {
      name: 'a copy that kept its name',
      files: twice(map('«settings»')),
      severity: 'warning',
      message: 'only the last',
    },
    { name: "a copy that spells out the destination's namespace", files: twice(map('«settings»\nnamespace: web')) },
    { name: 'an equal copy', files: twice(map('«settings»', 'data: { a: b }')), severity: 'info' },
    {
      name: 'an override from another source',
      files: {
        ...withSources(`${HERE}\npath: a`, `${HERE}\npath: b`),
        'a/a.yaml': map('settings', 'data: {}'),
        'b/a.yaml': map('«settings»'),
      },
      severity: 'info',
    },
  ],
  misses: [
    { name: 'another namespace', files: twice(map('settings\nnamespace: other')) },
    { name: 'another kind', files: twice(manifest('v1', 'Secret', 'settings')) },
    {
      name: 'the branches of an unknown condition',
      files: {
        [APP]: application('web'),
        ...chart('web', {
          'a.yaml': `{{- if urlParse "a" }}\n${map('a')}{{- end }}\n`,
          'b.yaml': map('a', 'data: {}'),
        }),
      },
    },
  ],
});

const remote = (name) => application('x', { source: CHART }).replace('name: x', `name: ${name}`);
const alternatives = {
  'roots/a.yaml': application('a'),
  'roots/b.yaml': application('b'),
  'a/web.yaml': application('web'),
  'b/web.yaml': application('web', { syncOptions: ['CreateNamespace=true'] }),
};

/** An Application that two other apps deploy, one with a change. */
const reachedTwice = (name, change) => ({
  ...ROOT,
  'apps/a.yaml': application('a'),
  'apps/b.yaml': application('b'),
  'a/kustomization.yaml': 'resources: [../common]\n',
  'b/kustomization.yaml': `resources: [../common]\n${change}\n`,
  'common/kustomization.yaml': 'resources: [web.yaml]\n',
  'common/web.yaml': remote(name),
});

testRule('argocd/duplicate-app-name', {
  hits: [
    {
      name: 'a copy under one root',
      files: { ...ROOT, 'apps/a.yaml': remote('blog'), 'apps/b.yaml': remote('«blog»') },
      severity: 'warning',
    },
    {
      name: 'one manifest with two specs',
      files: reachedTwice(
        '«web»',
        "patches:\n  - target: { kind: Application }\n    patch: '[{ op: replace, path: /spec/destination/namespace, value: other }]'",
      ),
      severity: 'warning',
    },
    { name: 'a constant name in a set', files: applicationSet({ name: '«site»' }), severity: 'error' },
    {
      name: 'a name that a set makes too',
      files: { ...ROOT, ...applicationSet(), 'apps/wiki.yaml': remote('«wiki»') },
      message: 'ApplicationSet sites makes',
    },
  ],
  misses: [
    { name: 'one manifest under two sets of labels', files: reachedTwice('web', 'labels: [{ pairs: { team: web } }]') },
    { name: 'loose files', files: { 'apps/a.yaml': remote('blog'), 'apps/b.yaml': remote('blog') } },
    { name: 'the children of loose roots', files: alternatives },
    { name: 'a root that deploys itself', files: { 'apps/apps.yaml': application('apps') } },
    {
      name: 'a bootstrap copy',
      files: { ...ROOT, 'apps/root.yaml': application('apps', { syncOptions: ['CreateNamespace=true'] }) },
    },
    {
      name: 'a constant name over clusters that are not known',
      files: applicationSet({ generators: '- clusters: {}', name: 'site' }),
    },
  ],
});

const namespace = (name = 'shared') => manifest('v1', 'Namespace', name);
const pair = (first, second) => ({
  ...ROOT,
  'apps/a.yaml': application('a'),
  'apps/b.yaml': application('b'),
  'a/x.yaml': first,
  'b/x.yaml': second,
});
const crd = (name) => manifest('apiextensions.k8s.io/v1', 'CustomResourceDefinition', name);
const elsewhere = application('b').replace('server: https://kubernetes.default.svc', 'name: edge');

testRule('argocd/resource-owned-twice', {
  hits: [
    {
      name: 'a Namespace',
      files: pair(namespace(), namespace('«shared»')),
      severity: 'warning',
      message: 'the app a and the app b',
    },
    { name: 'one folder', files: edited(pair(namespace('«shared»'), ''), 'path: b', 'path: a') },
    { name: 'a CRD', files: pair(crd('as.example.com'), crd('«as.example.com»')), severity: 'info' },
  ],
  misses: [
    { name: 'two namespaces', files: pair(map('settings'), map('settings')) },
    { name: 'two clusters', files: { ...pair(namespace(), namespace()), 'apps/b.yaml': elsewhere } },
    {
      name: 'a hook',
      files: pair(namespace(), namespace('shared\nannotations: { argocd.argoproj.io/hook: PreSync }')),
    },
    { name: 'loose roots', files: { ...alternatives, 'a/x.yaml': namespace(), 'b/x.yaml': namespace() } },
  ],
});
