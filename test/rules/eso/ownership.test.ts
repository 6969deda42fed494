import { remoteChart } from '../references/support';
import { application, versions, workload, yaml } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  clusterWide,
  coreObject,
  EXTRACT,
  fetching,
  inApp,
  inChart,
  inOverlay,
  inShop,
  pushSecret,
  readingKey,
  secretFrom,
  SHOP,
  store,
} from './support';

const writer = (name, secret, policy = '', key = name) =>
  secretFrom(name, { target: `name: ${secret}${policy && `\ncreationPolicy: ${policy}`}`, fetches: fetching(key) });
const inNamespace = (namespace, manifest) => manifest.replace('metadata:\n', `metadata:\n  namespace: ${namespace}\n`);

testRule('eso/two-writers', {
  hits: [
    { name: 'two owners', files: inShop(writer('db', 'env'), writer('mail', '«env»')), severity: 'error' },
    {
      name: 'a target that is named after the other',
      files: inShop(secretFrom('db'), writer('mail', '«db»', 'Merge')),
      message: 'owned by another',
    },
    {
      name: 'two apps',
      files: { ...inApp('billing', inNamespace('shop', writer('db', 'env'))), ...inShop(writer('mail', '«env»')) },
    },
    {
      name: 'an overlay with no app or namespace',
      files: {
        'kustomization.yaml': 'resources: [a.yaml, b.yaml]\n',
        'a.yaml': writer('db', 'env'),
        'b.yaml': writer('mail', '«env»'),
      },
    },
    { name: 'a ClusterExternalSecret', files: inShop(writer('db', 'env'), clusterWide(writer('mail', '«env»'))) },
    {
      name: 'Orphan',
      files: inShop(writer('db', 'env', 'Orphan'), writer('mail', '«env»', 'Merge')),
      severity: 'warning',
    },
    {
      name: 'Merge with one key in both',
      files: inShop(writer('db', 'env', 'Merge', 'url'), writer('mail', '«env»', 'Merge', 'url')),
      message: 'overwriting url',
    },
  ],
  misses: [
    {
      name: 'Merge with different keys',
      files: inShop(writer('db', 'env', 'CreateOrMerge'), writer('mail', 'env', 'Merge')),
    },
    {
      name: 'Merge into an owned Secret before 0.11',
      files: { ...versions({ eso: '0.10' }), ...inShop(writer('db', 'env'), writer('mail', 'env', 'Merge')) },
    },
    { name: 'two namespaces', files: { ...inApp('billing', writer('db', 'env')), ...inShop(writer('mail', 'env')) } },
    {
      name: 'two clusters',
      files: {
        ...inApp('edge', inNamespace('shop', writer('db', 'env'))),
        'apps/edge.yaml': application('edge').replace('kubernetes.default.svc', 'edge.example.com'),
        ...inShop(writer('mail', 'env')),
      },
    },
    {
      name: 'alternatives in a folder that nothing deploys',
      files: {
        'a.yaml': inNamespace('shop', writer('db', 'env')),
        'b.yaml': inNamespace('shop', writer('mail', 'env')),
      },
    },
    {
      name: 'the branches of a chart',
      files: inChart(`{{- if .Values.a }}\n${writer('db', 'env')}{{- else }}\n${writer('mail', 'env')}{{- end }}\n`),
    },
    { name: 'one that writes nothing', files: inShop(writer('db', 'env'), writer('mail', 'env', 'None')) },
    {
      name: 'one that writes a ConfigMap',
      files: inShop(
        writer('db', 'env'),
        secretFrom('env', { target: 'manifest: { apiVersion: v1, kind: ConfigMap }' }),
      ),
    },
  ],
});

const declared = (key) => coreObject('Secret', 'env', { body: key && `stringData: { ${key}: hunter2 }` });

testRule('eso/secret-also-in-git', {
  hits: [
    {
      name: 'an owner that erases a declared key',
      files: inShop(writer('db', '«env»'), declared('host')),
      message: /^(?!.*hunter2).*sets host/,
    },
    { name: 'Merge over the same key', files: inShop(writer('db', '«env»', 'Merge'), declared('db')) },
  ],
  misses: [
    { name: 'Merge beside other keys', files: inShop(writer('db', 'env', 'Merge'), declared('host')) },
    { name: 'an empty shell', files: inShop(writer('db', 'env'), declared('')) },
    { name: 'another namespace', files: inShop(writer('db', 'env'), inNamespace('billing', declared('host'))) },
    {
      name: 'data that is ignored',
      files: {
        ...inShop(writer('db', 'env'), declared('host')),
        'apps/shop.yaml': application('shop', { spec: 'ignoreDifferences: [{ kind: Secret, jsonPointers: [/data] }]' }),
      },
    },
  ],
});

const tracked = (argocd, setting, ...manifests) => ({
  ...versions({ argocd }),
  ...inApp('argocd', coreObject('ConfigMap', 'argocd-cm', { body: `data: { ${setting} }` })),
  ...inShop(...manifests),
});

const ignoringOfSecret = (fields, policy = 'Merge') => ({
  ...tracked('3.1', '', writer('db', 'env', policy), declared('host')),
  'apps/shop.yaml': application('shop', { spec: `ignoreDifferences: [{ kind: Secret, ${fields} }]` }),
});

testRule('eso/copied-tracking', {
  hits: [
    {
      name: 'an orphan under the old default',
      files: tracked('2.14', '', writer('db', 'env', '«Orphan»')),
      message: 'pruned',
      fixes: [{ title: 'empty template', safe: false, has: { [SHOP]: 'metadata: {}' } }],
    },
    {
      name: 'an orphan under chosen label tracking',
      files: tracked('3.1', 'application.resourceTrackingMethod: label', writer('db', 'env', '«Orphan»')),
    },
    {
      name: 'Merge into a Secret of the app',
      files: tracked('3.1', '', writer('db', 'env', '«Merge»'), declared('host')),
      message: 'tracking id',
    },
    { name: 'a Secret of which only the data is ignored', files: ignoringOfSecret('jsonPointers: [/data]', '«Merge»') },
  ],
  misses: [
    ...[
      'jsonPointers: [/metadata/annotations]',
      'jsonPointers: [/metadata/annotations/argocd.argoproj.io~1tracking-id]',
      'managedFieldsManagers: [external-secrets]',
    ].map((fields) => ({ name: fields, files: ignoringOfSecret(fields) })),
    { name: 'an orphan under annotation tracking', files: tracked('3.1', '', writer('db', 'env', 'Orphan')) },
    { name: 'an owner', files: tracked('2.14', '', writer('db', 'env', 'Owner')) },
    {
      name: "Merge into the same app's Secret under label tracking",
      files: tracked('2.14', '', writer('db', 'env', 'Merge'), declared('host')),
    },
    {
      name: 'IgnoreExtraneous',
      files: tracked(
        '2.14',
        '',
        secretFrom('db', {
          metadata: 'annotations: { argocd.argoproj.io/compare-options: IgnoreExtraneous }',
          target: 'creationPolicy: Orphan',
        }),
      ),
    },
    {
      name: 'a configuration that is not here',
      files: { ...versions({ argocd: '2.14' }), ...inShop(writer('db', 'env', 'Orphan')) },
    },
  ],
});

const reading = (secret, key) => workload('Deployment', 'shop', { container: readingKey(secret, key) });
const DB = secretFrom('db');
const URL_ONLY = secretFrom('db', { template: 'data: { url: "a:{{ .password }}" }' });
const custom = (reference) => yaml`
  apiVersion: example.com/v1
  kind: Connection
  metadata:
    name: main
  spec:
    secretRef: { ${reference} }
`;

testRule('eso/key-not-produced', {
  hits: [
    {
      name: 'a near miss',
      files: inShop(DB, reading('db', '«PASSWORD»')),
      severity: 'error',
      fixes: [{ title: 'password', safe: false }],
    },
    {
      name: 'a key that the template leaves out',
      files: inShop(URL_ONLY, reading('db', '«password»')),
      fixes: [{ title: 'Merge', has: { [SHOP]: 'mergePolicy: Merge' } }],
    },
    {
      name: "a volume's item",
      files: inShop(
        DB,
        workload('Job', 'backup', {
          pod: 'volumes:\n  - name: db\n    secret: { secretName: db, items: [{ key: «ca.crt», path: ca }] }',
        }),
      ),
      message: 'It has password',
    },
    {
      name: 'a PushSecret',
      files: inShop(DB, pushSecret('data: [{ match: { secretKey: «token», remoteRef: { remoteKey: a } } }]')),
    },
    {
      name: 'an optional near miss',
      files: inShop(DB, reading('db', '«pasword», optional: true')),
      severity: 'warning',
    },
    { name: "another operator's resource", files: inShop(DB, custom('name: db, key: «token»')), severity: 'warning' },
    {
      name: 'a store',
      files: {
        ...inApp(
          'secrets',
          store('ClusterSecretStore', 'other', { auth: 'tokenSecretRef: { name: db, key: «token», namespace: shop }' }),
        ),
        ...inShop(DB),
      },
    },
    {
      name: 'the values of a chart from elsewhere',
      files: { ...inShop(DB), ...remoteChart('secretKeyRef: { name: db, key: «passwort» }') },
    },
    {
      name: "a chart's value",
      files: inChart(`${DB}---\n${reading('db', '{{ .Values.key }}')}`, 'key: «passwort»\n'),
      fixes: [{ title: 'password', has: { 'shop/values.yaml': 'key: password' } }],
    },
  ],
  misses: [
    {
      name: 'a key that a chart from elsewhere may respell',
      files: { ...inShop(DB), ...remoteChart('secretKeyRef: { name: db, key: PASS_WORD }') },
    },
    { name: 'a key of the template', files: inShop(URL_ONLY, reading('db', 'url')) },
    { name: 'dataFrom', files: inShop(secretFrom('db', { fetches: EXTRACT }), reading('db', 'url')) },
    {
      name: 'a literal template',
      files: inShop(secretFrom('db', { template: 'templateFrom: [{ literal: "url: a" }]' }), reading('db', 'url')),
    },
    {
      name: 'a key from a ConfigMap',
      files: inShop(
        secretFrom('db', { template: 'templateFrom: [{ configMap: { name: a, items: [{ key: url }] } }]' }),
        reading('db', 'url'),
      ),
    },
    { name: 'Merge', files: inShop(writer('db', 'db', 'Merge'), reading('db', 'url')) },
    { name: 'an optional key', files: inShop(DB, reading('db', 'url, optional: true')) },
    {
      name: 'a Secret of that name in another namespace',
      files: { ...inApp('billing', DB), ...inShop(reading('db', 'url')) },
    },
  ],
});

const LOGIN = writer('db', 'db-login', '', 'password');

testRule('eso/secret-not-produced', {
  hits: [
    {
      name: 'the name of the ExternalSecret',
      files: inShop(LOGIN, reading('«db»', 'password')),
      severity: 'warning',
      fixes: [
        { title: 'Read the Secret db-login', safe: false, has: { [SHOP]: 'name: db-login, key' } },
        { title: 'deletes db-login', safe: false, lacks: { [SHOP]: 'db-login' } },
      ],
    },
    { name: 'a misspelling', files: inShop(LOGIN, reading('«db-logins»', 'password')) },
    { name: 'one more word', files: inShop(LOGIN, custom('name: «db-main-login»')) },
    { name: 'an overlay', files: inOverlay('namespace: shop', LOGIN, reading('«db»', 'password')) },
    {
      name: 'another namespace',
      files: inShop(inNamespace('billing', LOGIN), reading('«db-login»', 'password')),
      message: 'writes it to billing',
      fixes: [],
    },
  ],
  misses: [
    { name: 'a Secret that is made by hand', files: inShop(LOGIN, reading('mail', 'password')) },
    {
      name: 'a Secret that an operator derives from the name',
      files: inShop(LOGIN, reading('db-login-app', 'password')),
    },
    {
      name: 'an operator that may read another namespace',
      files: inShop(inNamespace('billing', LOGIN), custom('name: db-login')),
    },
    {
      name: 'a Secret that is declared too',
      files: inShop(LOGIN, coreObject('Secret', 'db'), reading('db', 'password')),
    },
    {
      name: 'a target that something reads',
      files: inShop(LOGIN, custom('name: db-login'), reading('db', 'password')),
    },
    {
      name: 'a name that a Certificate makes',
      files: inShop(
        LOGIN,
        custom('name: db-login-x').replace(/secretRef.*/, 'secretName: db-logins'),
        reading('db-logins', 'password'),
      ),
    },
    {
      name: 'a numbered sibling',
      files: inShop(writer('db', 'database-1', '', 'password'), reading('database-2', 'password')),
    },
    {
      name: 'a target that is copied around',
      files: inShop(
        secretFrom('db', {
          metadata: 'namespace: billing\nannotations: { replicator.v1.mittwald.de/replicate-to: shop }',
        }),
        reading('db', 'password'),
      ),
    },
  ],
});
