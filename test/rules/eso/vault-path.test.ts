import { testRule } from '../../support/rule-harness';
import { clusterWide, inApp, inChart, inShop, pushSecret, secretFrom, SHOP, store } from './support';

const vault = (settings: string, name = 'vault', provider = 'vault') =>
  store('ClusterSecretStore', name, { provider: `${provider}: { ${settings} }` });
const reading = (key: string, more = '') =>
  secretFrom('db', { fetches: `data:\n  - { secretKey: a, remoteRef: { key: ${key} }${more} }` });
const from = (item: string) => secretFrom('db', { fetches: `dataFrom:\n  - ${item}` });
const KV = vault('path: kv');
const OTHER = ', sourceRef: { storeRef: { kind: ClusterSecretStore, name: other } }';
const becomes = (text: string) => [{ title: 'Change to', safe: false, has: { [SHOP]: text } }];

testRule('eso/vault-path', {
  hits: [
    {
      name: 'the API version after the server',
      files: inShop(vault('server: «https://vault:8200/v1/»')),
      fixes: [{ title: 'Remove', safe: false, has: { [SHOP]: 'vault:8200 }' } }],
    },
    {
      name: 'auth/ before a mount',
      files: inShop(vault('auth: { kubernetes: { mountPath: «auth/kubernetes» } }')),
      fixes: [{ title: 'Remove', has: { [SHOP]: 'mountPath: kubernetes' } }],
    },
    { name: 'the same for an AppRole', files: inShop(vault('auth: { appRole: { path: «/auth/approle» } }')) },
    {
      name: 'a path that ends in data',
      files: inShop(vault('path: «kv/data»')),
      severity: 'warning',
      fixes: becomes('path: kv }'),
    },
    {
      name: 'a path that goes on into folders',
      files: inShop(vault('path: «teams/kv/data/live/», version: v2'), reading('shop/data/db')),
      message: 'only the mount, teams/kv, and start the keys with live/',
      fixes: [],
    },
    { name: 'metadata in the path of OpenBao', files: inShop(vault('path: «kv/metadata»', 'bao', 'openBao')) },
    {
      name: 'an address with a leading slash',
      files: inShop(KV, reading('«/kv/data/shop/db»')),
      severity: 'warning',
      message: 'asks for kv/data/kv/data/shop/db',
      fixes: becomes('key: shop/db'),
    },
    {
      name: 'the path of the URL',
      files: inShop(KV, clusterWide(from('extract: { key: «v1/kv/data/db» }'))),
      fixes: becomes('key: db'),
    },
    {
      name: 'the address of the metadata',
      files: inShop(KV, reading('«kv/metadata/db»')),
      message: 'asks for kv/data/metadata/db',
    },
    {
      name: 'an address to search under',
      files: inShop(KV, from('find: { path: «kv/data/shop» }')),
      message: 'kv/metadata/kv/data/shop',
    },
    { name: 'an address for OpenBao', files: inShop(vault('path: kv', 'vault', 'openBao'), reading('«kv/data/db»')) },
    { name: 'data at the start of a key, as advice', files: inShop(KV, reading('«data/shop/db»')), severity: 'info' },
    {
      name: 'a key with no mount, where the store has none',
      files: inShop(vault('version: v2'), reading('«db»')),
      fixes: [],
    },
    {
      name: 'metadata, where the store has no mount',
      files: inShop(vault('version: v2'), reading('«kv/metadata/db»')),
      fixes: becomes('key: kv/db'),
    },
    { name: "the item's own store", files: inShop(KV, vault('version: v2', 'other'), reading('«db»', OTHER)) },
    {
      name: 'a key that is pushed to',
      files: inShop(
        KV,
        pushSecret(
          'secretStoreRefs: [{ kind: ClusterSecretStore, name: vault }]\ndata:\n  - match: { remoteRef: { remoteKey: «/kv/data/db» } }',
        ),
      ),
    },
  ],
  misses: [
    { name: 'a server behind a proxy', files: inShop(vault('server: https://proxy/vault/v1')) },
    { name: 'a mount that starts like auth', files: inShop(vault('auth: { kubernetes: { mountPath: authn/prod } }')) },
    ...['db', 'kv/db', 'kv/data/db', 'shop/data/db', 'data', 'database/db', 'metadata/db'].map((key) => ({
      name: `the key ${key}`,
      files: inShop(KV, reading(key)),
    })),
    ...['path: data', 'path: teams/kv', 'path: kv/database', 'path: kv/data, version: v1'].map((settings) => ({
      name: settings,
      files: inShop(vault(settings), reading('shop/db')),
    })),
    {
      name: 'a whole address, where the store has no mount',
      files: inShop(vault('version: v2'), reading('kv/data/db')),
    },
    { name: 'another provider', files: inShop(vault('region: eu-west-1', 'vault', 'aws'), reading('/kv/data/db')) },
    { name: 'a store that is not here', files: inShop(reading('/kv/data/db')) },
    { name: 'an item with a store of its own', files: inShop(vault('version: v2'), reading('db', OTHER)) },
    { name: 'stores that differ', files: { ...inShop(KV, reading('db')), ...inApp('secrets', vault('version: v2')) } },
    { name: 'a version that is not known', files: inChart(vault('path: kv/data, version: "{{ randAlpha 2 }}"')) },
  ],
});
