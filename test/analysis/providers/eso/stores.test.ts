import { describe, expect, it } from 'vitest';
import {
  clusterWide,
  coreObject,
  generating,
  generator,
  inApp,
  inShop,
  pushSecret,
  secretFrom,
  SHOP,
  store,
} from '../../../rules/eso/support';
import { completionLabels, definitions, hover, references } from '../../../support/cursor';

const STORES = {
  ...inApp(
    'secrets',
    store('ClusterSecretStore', 'vault'),
    store('ClusterSecretStore', 'billing-only', { spec: 'conditions: [{ namespaces: [billing] }]' }),
  ),
  ...inApp('billing', store('SecretStore', 'ledger'), store('SecretStore', 'local')),
};
const using = (reference) => secretFrom('db', { store: `secretStoreRef:\n${reference.replace(/^/gm, '  ')}` });
const shop = (...manifests) => ({ ...STORES, ...inShop(store('SecretStore', 'local'), ...manifests) });

describe('the name of a store', () => {
  it('is completed with the stores of that kind which serve the namespace', () => {
    expect(completionLabels(shop(using('kind: ClusterSecretStore\nname: ‸')))).toEqual(['vault']);
    expect(completionLabels(shop(using('kind: SecretStore\nname: ‸')))).toEqual(['local']);
    expect(completionLabels(shop(using('name: ‸')))).toEqual(['local', 'vault']);
  });

  it('is completed in a ClusterExternalSecret and a PushSecret', () => {
    expect(completionLabels(shop(clusterWide(using('kind: ClusterSecretStore\nname: v‸'))))).toEqual([
      'vault',
      'billing-only',
    ]);
    expect(completionLabels(shop(pushSecret('secretStoreRefs:\n  - kind: SecretStore\n    name: ‸')))).toEqual([
      'local',
    ]);
  });

  it('leads to the store in its own namespace, and not to one of another kind', () => {
    expect(definitions(shop(using('name: lo‸cal')))).toEqual([`${SHOP}:4`]);
    expect(definitions(shop(using('kind: ClusterSecretStore\nname: va‸ult')))).toEqual(['secrets/all.yaml:4']);
    expect(definitions(shop(using('name: va‸ult')))).toEqual([]);
  });

  it('shows the provider and the file', () => {
    expect(hover(shop(using('kind: ClusterSecretStore\nname: va‸ult')))).toContain(
      '- ClusterSecretStore for `vault`, in `secrets/all.yaml`',
    );
  });

  it('is referred to by those that use it', () => {
    const files = {
      ...inApp('secrets', store('ClusterSecretStore', 'va‸ult')),
      ...inShop(secretFrom('db'), using('name: vault')),
    };
    expect(references(files)).toEqual([`${SHOP}:6`]);
  });
});

it('completes and follows the name of a generator', () => {
  const generators = [generator('Password', 'db'), generator('UUID', 'id')];
  const naming = (name) =>
    inShop(...generators, secretFrom('db', { fetches: generating(`kind: Password, name: ${name}`) }));
  expect(completionLabels(naming('‸'))).toEqual(['db']);
  expect(definitions(naming('d‸b'))).toEqual([`${SHOP}:4`]);
});

it("follows a store's ServiceAccount to the namespace that it names", () => {
  const account = coreObject('ServiceAccount', 'reader');
  const vault = store('ClusterSecretStore', 'vault', {
    auth: 'kubernetes:\n  serviceAccountRef: { name: rea‸der, namespace: secrets }',
  });
  expect(definitions({ ...inApp('secrets', account), ...inShop(account, vault) })).toEqual(['secrets/all.yaml:4']);
});
