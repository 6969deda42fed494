import { describe } from 'vitest';
import { application, chart, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  clusterWide,
  fetching,
  generating,
  generator,
  inChart,
  inOverlay,
  inShop,
  pushSecret,
  secretFrom,
  SHOP,
  store,
} from './support';

const on = (eso, ...manifests) => ({ ...versions({ eso }), ...inShop(...manifests) });
const db = (options) => secretFrom('db', options);
const provider = (lines) => store('SecretStore', 'vault', { provider: lines });
const TWO_SOURCES = 'dataFrom:\n  - extract: { key: a }\n    «find»: { path: b }';
const FROM_VALUES =
  'data:\n  {{- range .Values.keys }}\n  - { secretKey: {{ . }}, remoteRef: { key: a } }\n  {{- end }}';

testRule('eso/field-combination', {
  hits: [
    {
      name: 'two sources in one item',
      files: inShop(db({ fetches: TWO_SOURCES })),
      severity: 'error',
      message: 'only one of "extract" and "find", or the webhook refuses this ExternalSecret',
    },
    {
      name: 'the same in a ClusterExternalSecret',
      files: inShop(clusterWide(db({ fetches: TWO_SOURCES }))),
      message: 'every ExternalSecret that this makes',
    },
    {
      name: 'a template and nothing to fetch',
      files: inShop(db({ template: 'data: { a: b }', fetches: 'data: []' }).replace('spec:', '«spec»:')),
      message: '"data" or "dataFrom"',
    },
    {
      name: 'no spec',
      files: inShop('apiVersion: external-secrets.io/v1\nkind: «ExternalSecret»\nmetadata: { name: db }\n'),
    },
    { name: 'an item with only a rewrite', files: inShop(db({ fetches: 'dataFrom:\n  - «rewrite»: []' })) },
    {
      name: 'an AppRole with no role',
      files: inShop(store('SecretStore', 'vault', { auth: '«appRole»: { path: a, secretRef: { name: a, key: b } }' })),
      message: '"roleId" or "roleRef"',
    },
    {
      name: 'a token with no key',
      files: inShop(provider('onepassword:\n  auth:\n    secretRef:\n      «connectTokenSecretRef»: { name: a }')),
      message: 'must have "key"',
    },
    {
      name: 'a client certificate without its key',
      files: inShop(provider('vault:\n  «tls»: { certSecretRef: { name: a } }')),
      message: 'beside "certSecretRef"',
    },
    {
      name: 'a CEL rule, whose fields prove the version',
      files: inShop(
        pushSecret(
          'dataTo:\n  - storeRef: { name: a }\n    remoteKey: a\n    «rewrite»: [{ regexp: { source: a, target: b } }]',
        ),
      ),
      severity: 'error',
      message: 'the API server refuses',
    },
    { name: 'a reserved tag', files: on('2.5', provider('aws:\n  customSessionTags: { «esoStoreName»: a }')) },
    {
      name: 'a Kubernetes store with no authority, while that was refused',
      files: on('2.0', provider('«kubernetes»:\n  server: { url: a }')),
    },
  ],
  misses: [
    {
      name: 'a Kubernetes store with no authority, since that is allowed',
      files: on('2.1', provider('kubernetes:\n  server: { url: a }')),
    },
    {
      name: 'a store beside extract',
      files: inShop(db({ fetches: 'dataFrom:\n  - extract: { key: a }\n    sourceRef: { storeRef: { name: a } }' })),
    },
    {
      name: 'an empty rewrite beside remoteKey',
      files: inShop(pushSecret('dataTo:\n  - { storeRef: { name: a }, remoteKey: a, rewrite: [] }')),
    },
    { name: 'a flag that is off', files: inShop(provider('gitlab:\n  groupIDs: ["1"]\n  inheritFromGroups: false')) },
    { name: 'a version before the check', files: on('0.9.8', db({ fetches: '' })) },
    {
      name: 'data that an overlay adds',
      files: inOverlay(
        'patches:\n  - target: { kind: ExternalSecret }\n    patch: \'[{ "op": "add", "path": "/spec/dataFrom", "value": [{ "extract": { "key": "a" } }] }]\'',
        db({ fetches: '' }),
      ),
    },
    {
      name: 'a chart made for reuse, whose defaults fetch nothing',
      files: chart('shop', { 'all.yaml': db({ fetches: FROM_VALUES }) }, 'keys: []\n'),
    },
    {
      name: 'alternatives under a condition that is not known',
      files: inChart(
        db({
          fetches:
            'dataFrom:\n  - extract: { key: a }\n    {{- if urlParse "a" }}\n    find: { path: b }\n    {{- end }}',
        }),
      ),
    },
  ],
});

const policies = (creation, deletion) =>
  db({ target: `${creation && `creationPolicy: ${creation}\n`}deletionPolicy: ${deletion}` });

testRule('eso/conflicting-policies', {
  hits: [
    {
      name: 'Delete with Merge',
      files: inShop(policies('Merge', '«Delete»')),
      severity: 'error',
      fixes: [
        { title: 'Remove deletionPolicy', safe: false, lacks: { [SHOP]: 'deletionPolicy' } },
        { title: 'Owner', safe: false, has: { [SHOP]: 'creationPolicy: Owner' } },
      ],
    },
    {
      name: 'Merge with None in a ClusterExternalSecret',
      files: inShop(clusterWide(policies('None', '«Merge»'))),
      severity: 'error',
    },
    {
      name: 'Delete with Orphan, which is admitted',
      files: inShop(policies('Orphan', '«Delete»')),
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'Delete with the default', files: inShop(policies('', 'Delete')) },
    { name: 'Merge with Merge', files: inShop(policies('Merge', 'Merge')) },
    { name: 'a policy that is filled in later', files: inShop(policies('${POLICY}', 'Delete')) },
  ],
});

const TWICE = 'data:\n  - { secretKey: url, remoteRef: { key: a } }\n  - { secretKey: «url», remoteRef: { key: b } }';

testRule('eso/duplicate-secret-key', {
  hits: [
    {
      name: 'one key from two places',
      files: inShop(db({ fetches: TWICE })),
      severity: 'error',
      fixes: [{ title: 'earlier', safe: false, lacks: { [SHOP]: 'key: a' } }],
    },
    { name: 'the same before the webhook checked', files: on('0.9.11', db({ fetches: TWICE })), severity: 'warning' },
    {
      name: 'an exact repeat under another policy',
      files: inShop(db({ target: 'deletionPolicy: Delete', fetches: TWICE.replace('key: b', 'key: a') })),
      severity: 'warning',
      fixes: [{ title: 'earlier', safe: true }],
    },
  ],
  misses: [
    {
      name: 'a fallback under deletionPolicy Delete',
      files: inShop(db({ target: 'deletionPolicy: Delete', fetches: TWICE.replace(/[«»]/g, '') })),
    },
    { name: 'keys that differ in case', files: inShop(db({ fetches: fetching('url', 'URL') })) },
    {
      name: 'the two branches of a condition',
      files: inChart(
        db({
          fetches:
            'data:\n  {{- if .Values.a }}\n  - { secretKey: url, remoteRef: { key: a } }\n  {{- else }}\n  - { secretKey: url, remoteRef: { key: b } }\n  {{- end }}',
        }),
      ),
    },
  ],
});

const TOKEN = 'kubernetes.io/service-account-token';
const aimedAt = (target) => `templateFrom:\n  - { literal: "a: b", target: ${target} }`;

testRule('eso/forbidden-template', {
  hits: [
    {
      name: 'a bootstrap token',
      files: on('2.4.1', db({ template: 'type: «bootstrap.kubernetes.io/token»' })),
      severity: 'error',
    },
    {
      name: 'a token for a named account',
      files: on(
        '2.9',
        db({ template: `type: «${TOKEN}»\nmetadata:\n  annotations: { kubernetes.io/service-account.name: a }` }),
      ),
    },
    {
      name: 'a token whose annotations are templated',
      files: on('2.9', db({ template: `type: «${TOKEN}»\n${aimedAt('annotations')}` })),
    },
    { name: 'a misspelt target', files: on('2.9', db({ template: aimedAt('«Label»') })), fixes: [{ title: 'Labels' }] },
  ],
  misses: [
    {
      name: 'a bootstrap token before the check',
      files: on('2.4.0', db({ template: 'type: bootstrap.kubernetes.io/token' })),
    },
    { name: 'a target in another case', files: on('2.9', db({ template: aimedAt('labels') })) },
    {
      name: 'a path in another kind of object',
      files: on('2.9', db({ target: 'manifest: { apiVersion: v1, kind: ConfigMap }', template: aimedAt('spec.a') })),
    },
  ],
});

const every = (interval) => db({ spec: `refreshInterval: ${interval}` });

testRule('eso/invalid-duration', {
  hits: [
    ...[
      ['1d', '24h'],
      ['1d12h', '36h'],
      ['2 weeks', '336h'],
      ['1H', '1h'],
      ['15min', '15m'],
      ['0.5d', '12h'],
    ].map(([written, meant]) => ({
      name: written,
      files: inShop(every(`«${written}» # often`)),
      severity: 'error',
      fixes: [{ title: meant, safe: true, has: { [SHOP]: `refreshInterval: ${meant} # often` } }],
    })),
    ...['"60"', '""', '1M', 'never', '9999999h'].map((written) => ({
      name: `${written}, with no guess`,
      files: inShop(every(`«${written}»`)),
      fixes: [],
    })),
    { name: 'a kind with no webhook', files: inShop(clusterWide(db({}), 'refreshTime: «1d»')), message: 'cannot read' },
    {
      name: "a store's interval, since it may be a duration",
      files: on('2.8', store('SecretStore', 'vault', { spec: 'refreshInterval: «1d»' })),
    },
    {
      name: 'a negative one',
      files: on('2.8', store('SecretStore', 'vault', { spec: 'refreshInterval: «-5»' })),
      message: 'negative',
    },
    {
      name: "a chart's value, where it is written",
      files: inChart(every('{{ .Values.interval }}'), 'interval: «7d»\n'),
      fixes: [{ title: '168h', has: { 'shop/values.yaml': 'interval: 168h' } }],
    },
  ],
  misses: [
    ...['1h30m', '1.5h', '.5h', '-1h', '"0"', '0s', '300ms', '5µs', '${INTERVAL}'].map((written) => ({
      name: written,
      files: inShop(every(written)),
    })),
    { name: 'a number, which the schema reports', files: inShop(every('0')) },
    {
      name: "a store's text where the schema reports it",
      files: on('2.7', store('SecretStore', 'vault', { spec: 'refreshInterval: 1d' })),
    },
  ],
});

const retrying = (
  interval,
  provider = 'vault: { server: https://vault.example.com }',
) => `apiVersion: external-secrets.io/v1beta1
kind: SecretStore
metadata: { name: main }
spec:
  provider: { ${provider} }
  retrySettings: { retryInterval: ${interval} }
`;

describe("a store's retry interval", () =>
  testRule('eso/invalid-duration', {
    hits: [{ name: 'no unit', files: on('0.10', retrying('«"10"»')), severity: 'error' }],
    misses: [
      { name: 'a duration', files: on('0.10', retrying('10s')) },
      { name: 'a provider that never reads it', files: on('0.10', retrying('"10"', 'fake: { data: [] }')) },
      { name: 'a version in which Vault does not', files: on('0.9.4', retrying('"10"')) },
    ],
  }));

testRule('eso/respelt-interval', {
  hits: [
    {
      name: '90m on 1.1.0',
      files: on('1.1.0', every('«90m»')),
      severity: 'info',
      fixes: [{ title: '1h30m0s', safe: true }],
    },
  ],
  misses: [
    { name: '1.1.1', files: on('1.1.1', every('90m')) },
    { name: 'a version that is not known', files: inShop(every('90m')) },
    { name: "Go's own spelling", files: on('1.1.0', every('15s')) },
    {
      name: 'self-heal',
      files: {
        ...on('1.1.0', every('90m')),
        'apps/shop.yaml': application('shop', { spec: 'syncPolicy: { automated: { selfHeal: true } }' }),
      },
    },
  ],
});

const rewriting = (source, target = 'b') =>
  db({
    fetches: `dataFrom:\n  - extract: { key: a }\n    rewrite:\n      - regexp: { source: ${source}, target: ${target} }`,
  });

const renaming = (target) => inShop(rewriting("'(.*)'", target));

testRule('eso/invalid-regexp', {
  hits: [
    { name: "a group in sed's spelling", files: renaming(String.raw`«'db_\1'»`), severity: 'warning', message: '${1}' },
    { name: 'a slash in a key', files: renaming('«db/$1»') },
    { name: 'a group that runs into the text after it', files: renaming('«$1_id»'), severity: 'warning' },
    { name: 'a look-ahead', files: inShop(rewriting("«'^(?!tmp)(.*)'»")), severity: 'error', message: 'look-around' },
    {
      name: 'a glob in a condition',
      files: inShop(store('ClusterSecretStore', 'vault', { spec: 'conditions:\n  - namespaceRegexes: [«"*-prod"»]' })),
      message: 'the webhook refuses',
    },
  ],
  misses: [
    {
      name: 'a slash that a later rewrite takes out',
      files: inShop(
        secretFrom('db', {
          fetches:
            'dataFrom:\n  - extract: { key: a }\n    rewrite:\n      - regexp: { source: (.+), target: a/$1 }\n      - regexp: { source: /, target: _ }',
        }),
      ),
    },
    { name: 'two groups of one name', files: inShop(rewriting("'(?P<n>a)|(?P<n>b)'")) },
    { name: 'a long name for a class', files: inShop(rewriting(String.raw`'\p{Letter}'`)) },
    ...['"${1}_id"', '$1-id', '$$1_id', '"${PREFIX:-a}$1"'].map((target) => ({
      name: `the target ${target}`,
      files: renaming(target),
    })),
    { name: 'a named group', files: inShop(rewriting("'(?P<name>[[:alpha:]]+)\\z'")) },
    { name: 'a placeholder', files: inShop(rewriting("'${OPEN}a)'")) },
  ],
});

const pushingTo = (provider, name = 'keys') =>
  inShop(store('SecretStore', 'keys', { provider }), pushSecret(`secretStoreRefs: [{ name: ${name} }]`));

testRule('eso/no-effect', {
  hits: [
    {
      name: 'conditions in a SecretStore',
      files: inShop(store('SecretStore', 'vault', { spec: '«conditions»: [{ namespaces: [a] }]' })),
      fixes: [{ title: 'Remove', lacks: { [SHOP]: 'conditions' } }],
    },
    { name: 'a push to a provider that is only read', files: pushingTo('gitlab: { projectID: "1" }', '«keys»') },
    {
      name: 'a generator under data',
      files: inShop(
        db({
          fetches:
            'data:\n  - secretKey: a\n    remoteRef: { key: a }\n    sourceRef:\n      «generatorRef»: { kind: UUID, name: a }',
        }),
      ),
    },
    {
      name: 'a store in an item of its own',
      files: inShop(db({ fetches: 'dataFrom:\n  - extract: { key: a }\n  - «sourceRef»: { storeRef: { name: a } }' })),
    },
    {
      name: 'a ClusterExternalSecret with no namespace',
      files: inShop(clusterWide(db({}), 'refreshTime: 1m').replace('spec:', '«spec»:')),
    },
  ],
  misses: [
    { name: 'a push to Vault', files: pushingTo('') },
    { name: 'a push to a store that is not here', files: pushingTo('gitlab: {}', 'other') },
    { name: 'an empty selector, which selects all', files: inShop(clusterWide(db({}), 'namespaceSelector: {}')) },
    { name: 'a generator under dataFrom', files: inShop(db({ fetches: generating('kind: UUID, name: a') })) },
  ],
});

testRule('eso/regenerated-secret', {
  hits: [
    {
      name: 'a password with the default interval',
      files: inShop(db({ fetches: generating('kind: «Password», name: a') })),
      severity: 'info',
      fixes: [{ title: 'Stop', has: { [SHOP]: 'refreshInterval: "0"' } }],
    },
  ],
  misses: [
    {
      name: 'a chosen interval',
      files: inShop(db({ spec: 'refreshInterval: 720h', fetches: generating('kind: Password, name: a') })),
    },
    {
      name: 'CreatedOnce',
      files: inShop(db({ spec: 'refreshPolicy: CreatedOnce', fetches: generating('kind: Password, name: a') })),
    },
    {
      name: 'a token that expires',
      files: inShop(db({ fetches: generating('kind: ECRAuthorizationToken, name: a') })),
    },
  ],
});

testRule('eso/generator-not-found', {
  hits: [
    {
      name: 'a misspelt name',
      files: inShop(
        generator('Password', 'db-password'),
        db({ fetches: generating('kind: Password, name: «db-pasword»') }),
      ),
      fixes: [{ title: 'db-password' }],
    },
    {
      name: 'another kind',
      files: inShop(generator('UUID', 'db'), db({ fetches: generating('kind: «Password», name: db') })),
      fixes: [{ title: 'UUID' }],
    },
  ],
  misses: [
    {
      name: 'one that is defined elsewhere',
      files: inShop(generator('Password', 'mail'), db({ fetches: generating('kind: Password, name: db') })),
    },
    {
      name: 'both kinds',
      files: inShop(
        generator('UUID', 'db'),
        generator('Password', 'db'),
        db({ fetches: generating('kind: Password, name: db') }),
      ),
    },
  ],
});

testRule('eso/invalid-provider-setting', {
  hits: [
    {
      name: 'two vaults of one rank',
      files: inShop(provider('onepassword:\n  «vaults»: { a: 1, b: 1 }')),
      severity: 'error',
    },
    { name: 'no vault', files: inShop(provider('onepassword:\n  «vaults»: {}')) },
    {
      name: 'a short recovery window',
      files: inShop(provider('aws:\n  secretsManager: { «recoveryWindowInDays»: 3 }')),
    },
    {
      name: 'check-and-set on KV 1',
      files: on('0.20', provider('vault:\n  version: v1\n  «checkAndSet»: { required: true }')),
    },
    {
      name: 'Azure Stack with no endpoints',
      files: on('2.0', provider('azurekv:\n  «environmentType»: AzureStackCloud')),
    },
  ],
  misses: [
    { name: 'ranked vaults', files: inShop(provider('onepassword:\n  vaults: { a: 1, b: 2 }')) },
    {
      name: 'a recovery window of zero, which is unset',
      files: inShop(provider('aws:\n  secretsManager: { recoveryWindowInDays: 0 }')),
    },
    {
      name: 'check-and-set on the default version',
      files: on('0.20', provider('vault:\n  checkAndSet: { required: true }')),
    },
  ],
});
