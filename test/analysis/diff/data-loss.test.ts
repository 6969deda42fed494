import { describe, expect, it } from 'vitest';
import { EXAMPLE_REPOSITORY } from '../../support/repository';
import { app, application, AUTOMATED, claim, configMap, diffOf, syncOptions, versions } from './support';
import { listSet, database } from '../../rules/changes/manifests';

const FINALIZER = 'finalizers: [resources-finalizer.argocd.argoproj.io]';
const parent = (name: string, path: string, options = {}) =>
  application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${path}`, spec: AUTOMATED, ...options });
const TREE = { 'root.yaml': parent('root', 'apps'), 'apps/kept.yaml': configMap('kept'), 'shop/a.yaml': claim('data') };
const SHOP = application('shop', { metadata: FINALIZER, spec: AUTOMATED });
const LOST =
  'shop: PersistentVolumeClaim data recreated (as its Application is deleted and made again); loses its volume, unless that is retained';
const ofShop = (base, edits) => diffOf({ ...TREE, ...base }, edits).fates.filter((fate) => fate.startsWith('shop:'));
const inApps = (text: string) => ({ 'apps/a.yaml': text });

describe('an app whose Application changes hands', () => {
  it.each([
    ['to a set', SHOP, listSet('s', ['shop'])],
    ['from a set', listSet('s', ['shop']), SHOP],
    ['to a renamed set', listSet('s', ['shop']), listSet('t', ['shop'])],
    [
      'between sets',
      `${listSet('s', ['shop', 'a'])}---\n${listSet('t', ['b'])}`,
      `${listSet('s', ['a'])}---\n${listSet('t', ['shop', 'b'])}`,
    ],
  ])('loses its data on the way %s', (_, before, after) => {
    expect(ofShop(inApps(before), inApps(after))).toEqual([LOST]);
  });

  it('shows no change to the finalizer that a set gives by default', () => {
    const { resources } = diffOf({ ...TREE, ...inApps(SHOP) }, inApps(listSet('s', ['shop']))).app('root');
    const { fate, fields } = resources.find(({ kind }) => kind === 'Application');
    expect(fate).toBe('recreated');
    expect(fields.map(({ path }) => path)).not.toContain('metadata.finalizers');
  });

  it.each([
    ['no finalizer', inApps(application('shop', { spec: AUTOMATED }))],
    ['a parent that does not prune', { ...inApps(SHOP), 'root.yaml': parent('root', 'apps', { spec: '' }) }],
    ['Prune=false', inApps(application('shop', { metadata: `${FINALIZER}\n${syncOptions('Prune=false')}` }))],
    ['a set that preserves resources', inApps(listSet('t', ['shop'], 'preserveResourcesOnDeletion: true'))],
    ['the same set', inApps(listSet('s', ['shop', 'a']))],
  ])('keeps its data with %s', (_, base) => {
    expect(ofShop(base, inApps(listSet('s', ['shop'])))).toEqual([]);
  });

  it('may keep it if the set can adopt it before the prune', () => {
    const base = {
      ...inApps(SHOP),
      'root.yaml': parent('root', 'apps', { syncOptions: ['PruneLast=true'], spec: '' }).replace(
        'syncPolicy:\n',
        'syncPolicy:\n    automated: { prune: true }\n',
      ),
    };
    expect(ofShop(base, inApps(listSet('s', ['shop'])))).toEqual([LOST.replace('recreated', 'perhaps recreated')]);
  });

  it('loses it with a renamed parent, if that has the finalizer', () => {
    const renamed = (metadata: string) =>
      ofShop(
        { ...inApps(parent('mid', 'mid', { metadata })), 'mid/shop.yaml': SHOP },
        inApps(parent('middle', 'mid', { metadata }).replace('namespace: middle', 'namespace: mid')),
      );
    expect(renamed(FINALIZER)).toEqual([LOST]);
    expect(renamed('')).toEqual([]);
  });

  it.each([SHOP, listSet('s', ['shop'])])('may lose it between parents, case %#', (text) => {
    const base = { ...inApps(text), 'other.yaml': parent('other', 'more'), 'more/c.yaml': configMap('c') };
    expect(ofShop(base, { 'apps/a.yaml': undefined, 'more/a.yaml': text })).toEqual([
      LOST.replace('recreated', 'perhaps recreated'),
    ]);
  });
});

describe('the objects of an app', () => {
  const fatesOf = (base, edits) => diffOf({ ...versions({ argocd: '3.1' }), ...app('shop'), ...base }, edits).fates;
  const edited = (before: string, after: string) => fatesOf({ 'shop/a.yaml': before }, { 'shop/a.yaml': after });

  it.each([
    [3, 1, 'whenScaled: Delete', 'updated; loses the claims of 2 pods'],
    [1, 3, 'whenScaled: Delete', 'updated'],
    [3, 1, 'whenDeleted: Delete', 'updated'],
  ])('scale from %d to %d with %s', (from, to, policy, fate) => {
    expect(edited(database(policy, from), database(policy, to))).toEqual([`shop: StatefulSet db ${fate}`]);
  });

  it('stay if none would be left', () => {
    expect(fatesOf({ 'shop/README.md': '', 'shop/a.yaml': claim('data') }, { 'shop/a.yaml': undefined })).toEqual([
      'shop: PersistentVolumeClaim data left behind (its app would be empty, which an automatic sync refuses without allowEmpty)',
    ]);
  });

  it.each([
    ['shop', 'deleted (as its Namespace is deleted); loses its volume, unless that is retained'],
    ['spare', 'left behind (it has Prune=false or Prune=confirm)'],
  ])('are removed with the Namespace %s', (name, fate) => {
    const namespace = `apiVersion: v1\nkind: Namespace\nmetadata: { name: ${name} }\n`;
    const base = {
      'shop/a.yaml': `${namespace}---\n${claim('data', { metadata: syncOptions('Prune=false') })}`,
      'shop/b.yaml': configMap('b'),
    };
    expect(fatesOf(base, { 'shop/a.yaml': undefined })).toContain(`shop: PersistentVolumeClaim data ${fate}`);
  });

  it.each([
    ['500m', '0.5', false],
    ['1Gi', '1024Mi', false],
    ['1Gi', '1000Mi', true],
    ['1Gi', '1073741824', true],
  ])('go from the quantity %s to %s', (from, to, restarts) => {
    const asking = (amount: string) =>
      database('').replace('resources: {}', `resources: { limits: { memory: ${amount} } }`);
    expect(edited(asking(from), asking(to))).toEqual(restarts ? ['shop: StatefulSet db updated; pods restart'] : []);
  });
});
