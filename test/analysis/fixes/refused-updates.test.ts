import { describe, expect, it } from 'vitest';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { secretFrom } from '../../../server/src/rules/eso/support/examples';
import { claim, coreObject, storageClass } from '../../../server/src/rules/examples';
import { analyse, application, chart, check, workload, yaml } from '../../support/repository';

const inShop = (...manifests) => ({ 'apps/shop.yaml': application('shop'), 'shop/it.yaml': manifests.join('---\n') });
const fixedInBulk = (files, base = undefined) => [
  ...fixAll(analyse(files, { base }), { allowsUnsafe: true, findingsOf: (one) => one.findings() }).texts.keys(),
];
const titlesOf = (files) => check(files).flatMap(({ fixes }) => fixes.map(({ title }) => title));

const statefulSet = (claimSpec, spec = '') => yaml`
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: { name: db }
  spec:
    ${spec}
    selector: { matchLabels: { app: db } }
    template:
      metadata: { labels: { app: db } }
      spec: { containers: [{ name: db, image: "db:1" }] }
    volumeClaimTemplates:
      - metadata: { name: data }
        spec:
          accessModes: [ReadWriteOnce]
          resources: { requests: { storage: 1Gi } }
          ${claimSpec}
`;
const misspelt = claim('data', { spec: 'storageClasName: fast' });
const forced = 'annotations: { argocd.argoproj.io/sync-options: "Replace=true,Force=true" }';
const job = (container, metadata = '') => workload('Job', 'migrate', { container, metadata });
const volume = (csi) =>
  coreObject('PersistentVolume', 'data', {
    body: `spec:\n  accessModes: [ReadWriteOnce]\n  capacity: { storage: 1Gi }\n  csi: { driver: a.example.com, volumeHandle: a, ${csi} }`,
  });

describe('a fix that a live object would refuse', () => {
  it.each([
    [
      'spec.storageClassName cannot be updated: a live PersistentVolumeClaim data must be deleted, so copy any data first',
      misspelt,
    ],
    ['spec.volumeName cannot be', claim('data', { spec: 'volumName: one' })],
    ['spec.volumeMode cannot be', claim('data', { spec: 'volumemode: Block' })],
    ['spec.dataSource.name cannot be', claim('data', { spec: 'datasource: { kind: PersistentVolumeClaim, name: a }' })],
    [
      '(spec.volumeClaimTemplates[0].spec.storageClassName cannot be updated: a live StatefulSet db must be deleted with --cascade=orphan)',
      statefulSet('storageClasName: fast'),
    ],
    ['spec.podManagementPolicy cannot be', statefulSet('', 'podManagmentPolicy: Parallel')],
    ['spec.csi.readOnly cannot be', volume('readonly: true')],
    ['a live Job migrate must be deleted, which runs it again', job('workingdir: /app')],
    ['limits.memory cannot be', job('resources: { limits: { memory: 512m } }')],
    ['parameters.dataLocality cannot be', storageClass('dataLocality: best-efort')],
    ['reclaimPolicy cannot be', storageClass('numberOfReplicas: "3"', { fields: 'reclaimPolcy: Retain' })],
    [
      'spec.clusterIP cannot be',
      coreObject('Service', 'db', { body: 'spec: { clusterIp: None, ports: [{ port: 1 }] }' }),
    ],
    [
      'a live Pod web',
      coreObject('Pod', 'web', { body: 'spec: { containers: [{ name: a, image: "a:1", workingdir: /a }] }' }),
    ],
    ['a live Secret of ExternalSecret db', secretFrom('db', { template: 'tpye: example.com/login' })],
    ['spec.scopes cannot be', coreObject('ResourceQuota', 'a', { body: 'spec: { scpoes: [Terminating] }' })],
    ['controllerPublishSecretRef.name', volume('controlerPublishSecretRef: { name: a, namespace: a }')],
    [
      'spec.attachRequired cannot be',
      'apiVersion: storage.k8s.io/v1\nkind: CSIDriver\nmetadata: { name: a }\nspec: { atachRequired: false }\n',
    ],
    ['type cannot be', coreObject('Secret', 'db', { body: 'tpye: example.com/login' })],
  ])('is left to a person, and says %s', (note, manifest) => {
    expect(titlesOf(inShop(manifest))).toEqual([expect.stringContaining(note)]);
    expect(fixedInBulk(inShop(manifest))).toEqual([]);
  });

  it('is found where a chart or a patch makes the change', () => {
    const printed = claim('data', { spec: '{{- toYaml .Values.claim | nindent 2 }}' });
    const charted = chart('shop', { 'claim.yaml': printed }, 'claim:\n  storageClasName: fast\n');
    const patched = {
      'shop/claim.yaml': claim('data'),
      'shop/patch.yaml': coreObject('PersistentVolumeClaim', 'data', { body: 'spec:\n  storageClasName: fast' }),
      'shop/kustomization.yaml': 'resources: [claim.yaml]\npatches: [{ path: patch.yaml }]\n',
    };
    for (const source of [charted, patched]) {
      const files = { 'apps/shop.yaml': application('shop'), ...source };
      expect(titlesOf(files)).toEqual([expect.stringContaining('cannot be updated')]);
      expect(fixedInBulk(files)).toEqual([]);
    }
  });

  it('is not excused by Force=true where that would delete data', () => {
    const files = inShop(claim('data', { spec: 'volumemode: Block', metadata: forced }));
    expect(titlesOf(files)).toContainEqual(expect.stringContaining('copy any data first'));
  });

  it('does not hold up the other fixes', () => {
    const files = {
      ...inShop(misspelt),
      'shop/web.yaml': workload('Deployment', 'web', { container: 'workingdir: /app' }),
    };
    expect(fixedInBulk(files)).toEqual(['shop/web.yaml']);
  });

  it('is applied if the base revision shows that the object or the mistake is new', () => {
    const files = inShop(misspelt);
    expect(fixedInBulk(files, inShop(claim('other')))).toEqual(['shop/it.yaml']);
    expect(fixedInBulk(files, inShop(claim('data', { className: 'fast' })))).toEqual(['shop/it.yaml']);
    expect(fixedInBulk(files, inShop(claim('data')))).toEqual([]);
    expect(fixedInBulk(files, files)).toEqual([]);
  });
});

it.each([
  ['a value that the API server refuses', claim('data', { mode: 'readWriteOnce' })],
  ['a selector that is empty as written', workload('Deployment', 'web').replace('matchLabels', 'matchLabel')],
  ['the default', claim('data', { spec: 'volumemode: Filesystem' })],
  ['a field that may change', statefulSet('', 'replica: 2')],
  [
    "a Pod's tolerations",
    coreObject('Pod', 'web', {
      body: 'spec: { toleration: [{ operator: Exists }], containers: [{ name: a, image: "a:1" }] }',
    }),
  ],
  ['a hook', job('workingdir: /app', 'annotations: { argocd.argoproj.io/hook: PreSync }')],
  ['a class that is recreated', storageClass('dataLocality: best-efort', { metadata: forced })],
])('still applies a fix of %s', (_, manifest) => {
  expect(fixedInBulk(inShop(manifest))).toEqual(['shop/it.yaml']);
});

it('takes the removal of a dropped field for no change', () => {
  const files = inShop(statefulSet('storageClassName: fast\nstorageClasName: fast'));
  expect(titlesOf(files)).toEqual(['Remove "storageClasName"']);
});
