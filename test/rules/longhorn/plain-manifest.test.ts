import { application, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { APP, claim, deployedOn, setting, storageClass, writes } from './support';

const url = (tag: string, file = 'longhorn.yaml') =>
  `https://raw.githubusercontent.com/longhorn/longhorn/${tag}/deploy/${file}`;
const remote = (address = url('v1.8.1'), more = '', app = {}) => ({
  [APP]: application('longhorn-system', app),
  'longhorn-system/kustomization.yaml': `resources:\n  - ${address}\n${more}\n`,
});
const fromGit = (revision: string, more = 'path: deploy\ndirectory: { include: longhorn.yaml }') => ({
  [APP]: application('longhorn-system', {
    source: `repoURL: https://github.com/longhorn/longhorn.git\ntargetRevision: ${revision}\n${more}`,
  }),
});
const MANAGER = 'apiVersion: apps/v1\nkind: DaemonSet\nmetadata:\n  name: longhorn-manager\n';
const classMap = (isDefault: boolean) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: longhorn-storageclass
data:
  storageclass.yaml: |
    metadata:
      name: longhorn
      annotations: { storageclass.kubernetes.io/is-default-class: "${isDefault}" }
`;
const vendored = (...manifests: string[]) => ({
  [APP]: application('longhorn-system'),
  'longhorn-system/longhorn.yaml': [MANAGER, ...manifests].join('---\n'),
});
const patching = (kind: string, name: string, change = '$patch: delete') =>
  `patches:\n  - patch: '{ apiVersion: v1, kind: ${kind}, metadata: { name: ${name} }, ${change} }'`;
const ARGO_3 = versions({ argocd: '3.1' });

testRule('longhorn/chart-drift', {
  hits: [
    {
      name: 'a remote resource',
      files: { ...ARGO_3, ...remote(`«${url('v1.8.1')}»`) },
      message: "This manifest's CRDs",
      fixes: writes('/spec/preserveUnknownFields', APP),
    },
    {
      name: "a version's download",
      files: { ...ARGO_3, ...remote('«https://github.com/longhorn/longhorn/releases/download/v1.9.0/longhorn.yaml»') },
    },
    { name: 'a Git source', files: { ...ARGO_3, ...fromGit('«v1.7.2»') } },
    { name: "the chart's folder in Git", files: { ...ARGO_3, ...fromGit('«v1.7.2»', 'path: chart') } },
  ],
  misses: [
    { name: 'a later manifest', files: { ...ARGO_3, ...remote(url('v1.9.1')) } },
    { name: 'a branch', files: { ...ARGO_3, ...remote(url('master')) } },
    { name: 'a manifest on Argo CD 2', files: { ...versions({ argocd: '2.14' }), ...remote() } },
    {
      name: 'a prerequisite',
      files: { ...ARGO_3, ...remote(url('v1.8.1', 'prerequisite/longhorn-iscsi-installation.yaml')) },
    },
    {
      name: 'another file of the folder',
      files: { ...ARGO_3, ...fromGit('v1.8.1', 'path: deploy\ndirectory: { include: podsecuritypolicy.yaml }') },
    },
    {
      name: 'patched CRDs',
      files: {
        ...ARGO_3,
        ...remote(undefined, patching('CustomResourceDefinition', 'volumes.longhorn.io', 'spec: {}')),
      },
    },
  ],
});

const named = (name: string) => deployedOn(undefined, storageClass('numberOfReplicas: "2"', { name }));

testRule('longhorn/reserved-class', {
  hits: [
    {
      name: 'a copied manifest',
      files: { ...named('«longhorn»'), ...vendored(classMap(true)) },
      message: 'ConfigMap longhorn-storageclass',
    },
    {
      name: 'a Git source',
      files: { ...named('«longhorn»'), ...fromGit('v1.12.1') },
      message: 'ConfigMap longhorn-storageclass',
    },
    {
      name: 'a patch to another ConfigMap',
      files: {
        ...named('«longhorn»'),
        ...remote(undefined, patching('ConfigMap', 'longhorn-default-setting', 'data: {}')),
      },
    },
  ],
  misses: [
    { name: 'a copy without the ConfigMap', files: { ...named('longhorn'), ...vendored() } },
    {
      name: 'a patch that deletes the ConfigMap',
      files: { ...named('longhorn'), ...remote(undefined, patching('ConfigMap', 'longhorn-storageclass')) },
    },
  ],
});

const anotherDefault = (mark: string) =>
  deployedOn(
    undefined,
    storageClass('numberOfReplicas: "2"', {
      metadata: `annotations:\n  storageclass.kubernetes.io/is-default-class: ${mark}`,
    }),
  );

testRule('longhorn/two-default-classes', {
  hits: [
    {
      name: "a remote manifest's class",
      files: { ...anotherDefault('«"true"»'), ...remote() },
      fixes: [{ title: 'replicated' }],
    },
    { name: "a copied manifest's class", files: { ...anotherDefault('«"true"»'), ...vendored(classMap(true)) } },
  ],
  misses: [
    { name: 'a copy whose class is no default', files: { ...anotherDefault('"true"'), ...vendored(classMap(false)) } },
    {
      name: 'a patch that says so',
      files: {
        ...anotherDefault('"true"'),
        ...remote(undefined, 'patches: [{ path: class.yaml }]'),
        'longhorn-system/class.yaml': classMap(false),
      },
    },
  ],
});

testRule('longhorn/unsuitable-class', {
  hits: [
    {
      name: "a typo of the manifest's class",
      files: { ...deployedOn(undefined, claim({ className: '«longhron»' })), ...remote() },
    },
  ],
  misses: [
    {
      name: "the manifest's class",
      files: { ...deployedOn(undefined, claim({ className: 'longhorn' })), ...remote() },
    },
  ],
});

const inStorage = (namespace: string) => deployedOn(undefined, setting('log-level', 'Info', `namespace: ${namespace}`));

testRule('longhorn/wrong-namespace', {
  hits: [{ name: 'a Setting away from the manifest', files: { ...inStorage('«storage»'), ...remote() } }],
  misses: [
    {
      name: 'a manifest that kustomize moves',
      files: { ...inStorage('storage'), ...remote(undefined, 'namespace: storage') },
    },
  ],
});
