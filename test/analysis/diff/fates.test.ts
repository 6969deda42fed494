import { describe, expect, it } from 'vitest';
import { EXAMPLE_REPOSITORY } from '../../support/repository';
import { app, application, chart, claim, configMap, diffOf, syncOptions, versions, workload } from './support';

const KEPT = { ...versions({ argocd: '3.1' }), 'shop/kept.yaml': configMap('kept') };
const WEB = workload('Deployment', 'web');
const HOOK = 'annotations:\n  argocd.argoproj.io/hook: PreSync';
const FINALIZER = 'finalizers: [resources-finalizer.argocd.argoproj.io]';
const bumped = (text: string) => text.replace(':1.0.0', ':1.1.0');

/** The fates when one file of the app goes from one text to another. */
const fatesOf = (before: string | undefined, after: string | undefined, options = {}) =>
  diffOf(
    { ...KEPT, ...app('shop', options), ...(before && { 'shop/a.yaml': before }) },
    { 'shop/a.yaml': after },
  ).fates.map((fate) => fate.replace('shop: ', ''));

describe('an object of an app', () => {
  const forced = (options: string) => workload('Deployment', 'web', { metadata: syncOptions(options) });
  const paused = WEB.replace('spec:\n', 'spec:\n  paused: true\n');
  const hook = workload('Job', 'migrate', { metadata: HOOK });
  const job = workload('Job', 'seed', { metadata: syncOptions('Replace=true,Force=true') });
  const test = workload('Job', 'probe', { metadata: 'annotations:\n  helm.sh/hook: test' });
  const selected = (text: string) => text.replaceAll('app: web', 'app: www');

  it.each([
    [undefined, configMap('a'), 'ConfigMap a created'],
    [configMap('a'), configMap('a', 'a: c'), 'ConfigMap a updated'],
    [configMap('a'), undefined, 'ConfigMap a pruned'],
    [
      configMap('a', 'a: b', syncOptions('Prune=false')),
      undefined,
      'ConfigMap a left behind (it has Prune=false or Prune=confirm)',
    ],
    [WEB, bumped(WEB), 'Deployment web updated; pods restart'],
    [WEB, WEB.replace('spec:\n', 'spec:\n  replicas: 3\n'), 'Deployment web updated'],
    [paused, bumped(paused), 'Deployment web updated'],
    [WEB, selected(WEB), 'Deployment web refused (spec.selector.matchLabels.app cannot be updated)'],
    [forced('Force=true'), bumped(forced('Force=true')), 'Deployment web updated; pods restart'],
    [
      forced('Force=true'),
      selected(forced('Force=true')),
      'Deployment web recreated (spec.selector.matchLabels.app cannot be updated, and it has Force=true); pods restart',
    ],
    [job, bumped(job), 'Job seed recreated (it has Replace=true and Force=true)'],
    [hook, bumped(hook), 'Job migrate recreated (it is a PreSync hook); not applied until a manual sync'],
    [hook, undefined, 'Job migrate left behind (hooks are never pruned)'],
    [test, bumped(test), 'Job probe not applied (Argo CD skips this hook)'],
    [
      claim('data'),
      claim('data', { size: '5Gi' }),
      'PersistentVolumeClaim data refused (spec.resources.requests.storage cannot shrink)',
    ],
    [claim('data'), undefined, 'PersistentVolumeClaim data pruned; loses its volume, unless that is retained'],
  ])('meets its fate, case %#', (before, after, fate) => {
    expect(fatesOf(before, after)).toEqual([fate]);
  });

  it('waits for a person, and is not pruned, without automated sync', () => {
    expect(fatesOf(WEB, bumped(WEB), { spec: '' })).toEqual([
      'Deployment web updated; pods restart; not applied until a manual sync',
    ]);
    expect(fatesOf(claim('data'), undefined, { spec: '' })).toEqual([
      'PersistentVolumeClaim data left behind (its app does not prune by itself)',
    ]);
  });

  it('starts no sync by a field that Argo CD ignores', () => {
    const spec = 'syncPolicy:\n  automated: {}\nignoreDifferences:\n  - { kind: ConfigMap, jsonPointers: [/data/a] }';
    expect(fatesOf(configMap('a'), configMap('a', 'a: c'), { spec })).toEqual([
      'ConfigMap a updated (Argo CD ignores differences in these fields); not applied until a manual sync',
    ]);
  });

  it('restarts its pods by the checksum of a ConfigMap', () => {
    const checksum =
      'annotations:\n        checksum/config: {{ include (print $.Template.BasePath "/a.yaml") . | sha256sum }}';
    const templates = {
      'a.yaml': configMap('a', 'a: {{ .Values.a }}'),
      'web.yaml': WEB.replace('labels: {', `${checksum}\n      labels: {`),
    };
    expect(
      diffOf({ ...app('shop'), ...chart('shop', templates, 'a: b\n') }, { 'shop/values.yaml': 'a: c\n' }).fates,
    ).toEqual(['shop: ConfigMap a updated', 'shop: Deployment web updated; pods restart']);
  });

  it('is compared with the one whose place it takes', () => {
    const diff = diffOf({ ...app('shop'), 'shop/a.yaml': configMap('a') }, { 'shop/a.yaml': configMap('b') });
    expect(diff.fates).toEqual(['shop: ConfigMap b created in place of a', 'shop: ConfigMap a pruned']);
    expect(diff.app('shop').resources[0].fields).toMatchObject([{ path: 'metadata.name', before: 'a', after: 'b' }]);
  });

  it('is made anew when the destination namespace changes', () => {
    const base = { ...app('shop'), 'shop/a.yaml': claim('data') };
    const { fates } = diffOf(base, {
      'apps/shop.yaml': base['apps/shop.yaml'].replace('namespace: shop', 'namespace: store'),
    });
    expect(fates).toContain('shop: PersistentVolumeClaim data pruned; loses its volume, unless that is retained');
  });

  it('loses no data if its class retains the volume', () => {
    const kept =
      'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: kept\nprovisioner: a\nreclaimPolicy: Retain\n';
    const base = {
      ...app('shop'),
      'shop/class.yaml': kept,
      'shop/a.yaml': claim('data', { spec: 'storageClassName: kept' }),
    };
    expect(diffOf(base, { 'shop/a.yaml': undefined }).fates).toEqual(['shop: PersistentVolumeClaim data pruned']);
  });

  it('is not new to the cluster if it comes from another app', () => {
    const text = configMap('a', 'a: b', 'namespace: shared');
    const base = { ...KEPT, ...app('shop'), ...app('blog'), 'blog/b.yaml': configMap('b'), 'shop/a.yaml': text };
    expect(diffOf(base, { 'shop/a.yaml': undefined, 'blog/a.yaml': text }).fates).toEqual([
      'blog: ConfigMap a updated (it comes from the app shop)',
      'shop: ConfigMap a perhaps pruned (it moves to the app blog, which must sync first to keep it)',
    ]);
  });
});

describe('the objects of a whole app', () => {
  const root = (spec: string) => application('root', { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: apps`, spec });
  const tree = (metadata: string, spec = 'syncPolicy:\n  automated: { prune: true }') => ({
    'root.yaml': root(spec),
    'apps/kept.yaml': configMap('kept'),
    ...app('shop', { metadata }),
    'shop/a.yaml': claim('data'),
  });
  const ofShop = (diff) => diff.fates.filter((fate) => /^(?:shop|store):/.test(fate));

  it.each([
    [tree(FINALIZER), 'deleted (as its Application is deleted); loses its volume, unless that is retained'],
    [tree(''), 'left behind (its Application has no finalizer)'],
    [tree(FINALIZER, ''), 'left behind (its Application is left behind)'],
    [
      { ...tree(FINALIZER), 'shop/a.yaml': claim('data', { metadata: syncOptions('Delete=false') }) },
      'left behind (it is kept when its Application is deleted)',
    ],
  ])('follow its removal, case %#', (base, fate) => {
    const diff = diffOf(base, { 'apps/shop.yaml': undefined });
    expect(diff.app('shop').status).toBe('removed');
    expect(ofShop(diff)).toEqual([`shop: PersistentVolumeClaim data ${fate}`]);
  });

  it('survive a new name, unless the finalizer deletes them', () => {
    const renamed = (base) =>
      diffOf(base, { 'apps/shop.yaml': base['apps/shop.yaml'].replace('name: shop', 'name: store') });
    expect(ofShop(renamed(tree('')))).toEqual([]);
    expect(renamed(tree(FINALIZER)).print()).toMatch(/^Data loss: PersistentVolumeClaim data in shop is deleted/);
  });

  it('stay on the old cluster', () => {
    const base = tree(FINALIZER);
    const moved = base['apps/shop.yaml'].replace('https://kubernetes.default.svc', 'https://edge.example.com');
    expect(ofShop(diffOf(base, { 'apps/shop.yaml': moved }))).toEqual([
      'shop: PersistentVolumeClaim data left behind (its app moves to another cluster)',
      'shop: PersistentVolumeClaim data created',
    ]);
  });

  it('wait with a new app for the sync of its parent', () => {
    const { 'apps/shop.yaml': shop, ...base } = tree('', '');
    expect(ofShop(diffOf(base, { 'apps/shop.yaml': shop }))).toEqual([
      'shop: PersistentVolumeClaim data created; not applied until a manual sync',
    ]);
  });

  it.each([
    ['', 'deleted (as its Application is deleted); loses its volume, unless that is retained'],
    ['  syncPolicy: { applicationsSync: create-update }\n', 'left behind (its Application is left behind)'],
    ['  syncPolicy: { preserveResourcesOnDeletion: true }\n', 'left behind (its Application has no finalizer)'],
  ])('follow the policy %j of a set that stops generating it', (policy, fate) => {
    const set = (names: string[]) =>
      `apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata:\n  name: all\nspec:\n${policy}  generators:\n    - list: { elements: ${JSON.stringify(names.map((name) => ({ name })))} }\n  template:\n${application(
        "'{{name}}'",
      )
        .replace(/^.*\n.*\n/, '')
        .replace(/^(?=.)/gm, '    ')}`;
    const base = { 'set.yaml': set(['shop', 'blog']), 'shop/a.yaml': claim('data'), 'blog/b.yaml': configMap('b') };
    expect(ofShop(diffOf(base, { 'set.yaml': set(['blog']) }))).toEqual([`shop: PersistentVolumeClaim data ${fate}`]);
  });
});
