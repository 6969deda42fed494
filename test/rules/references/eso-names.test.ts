import { expect, it } from 'vitest';
import { application, check } from '../../support/repository';
import { coreObject, inShop, loading, object, secretFrom, store } from './support';

const said = (files) =>
  check(files)
    .filter(({ rule }) => /dangling|not-found|not-produced/.test(rule))
    .map(({ message }) => message);

it('finds the names that a prefix from kustomize leaves behind', () => {
  const built = (prefix) => ({
    'apps/shop.yaml': application('shop'),
    'shop/kustomization.yaml': `resources: [db.yaml, shop.yaml, vault.yaml]\n${prefix}`,
    'shop/db.yaml': secretFrom('db', { store: 'secretStoreRef: { name: vault }' }),
    'shop/shop.yaml': loading('secret', 'db'),
    'shop/vault.yaml': store('SecretStore', 'vault'),
  });
  expect(said(built(''))).toEqual([]);
  expect(said(built('namePrefix: prod-'))).toEqual([
    expect.stringMatching(/SecretStore vault.*kustomize names it prod-vault.*configuration for the field\.$/),
    expect.stringMatching(/Secret db: ExternalSecret prod-db writes prod-db/),
  ]);
});

const loggingIn = (name, namespace) =>
  store('ClusterSecretStore', name, { auth: `tokenSecretRef: { name: token, key: token, namespace: ${namespace} }` });
const TOKEN = coreObject('Secret', 'token', { metadata: 'namespace: eso', body: 'stringData: { token: a }' });
const SEALED = object(
  'bitnami.com/v1alpha1',
  'SealedSecret',
  'token',
  'spec: { encryptedData: { token: a } }',
  'namespace: eso',
);

it.each([
  ['that is sealed', inShop(SEALED, loggingIn('vault', 'other'))],
  ['that another store uses', inShop(TOKEN, loggingIn('first', 'eso'), loggingIn('vault', 'other'))],
  ['that a script names', { ...inShop(TOKEN, loggingIn('vault', 'other')), 'vault.sh': 'vault write role name=token' }],
])('finds a login in another namespace %s', (_, files) => {
  expect(said(files)).toEqual([expect.stringContaining('declared in the namespace eso and not in other')]);
});

it('takes a login for there if an operator sends it to that namespace', () => {
  const spec = 'spec: { managedSecret: { name: token, namespace: other } }';
  const sent = object('secrets.doppler.com/v1alpha1', 'DopplerSecret', 'token', spec, 'namespace: doppler');
  expect(said(inShop(sent, loggingIn('vault', 'other')))).toEqual([]);
});
