import { application, versions, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  clusterWide,
  coreObject,
  generating,
  generator,
  inApp,
  inChart,
  inOverlay,
  inShop,
  pushSecret,
  secretFrom,
  SHOP,
  store,
} from './support';

const using = (reference, options = {}) => secretFrom('db', { store: `secretStoreRef: { ${reference} }`, ...options });
const VAULT = inApp('secrets', store('ClusterSecretStore', 'shared-vault'));
const SECRETS = 'secrets/all.yaml';

testRule('eso/store-not-found', {
  hits: [
    {
      name: 'an omitted kind',
      files: { ...VAULT, ...inShop(using('name: «shared-vault»')) },
      severity: 'warning',
      message: 'With no kind',
      fixes: [{ title: 'ClusterSecretStore', safe: false, has: { [SHOP]: 'kind: ClusterSecretStore' } }],
    },
    {
      name: 'a SecretStore taken for a cluster-wide one',
      files: inShop(store('SecretStore', 'local'), using('kind: ClusterSecretStore, name: «local»')),
    },
    {
      name: "an item's reference, which does not inherit the kind",
      files: {
        ...VAULT,
        ...inShop(
          using('kind: ClusterSecretStore, name: shared-vault', {
            fetches:
              'data:\n  - { secretKey: a, remoteRef: { key: a }, sourceRef: { storeRef: { name: «shared-vault» } } }',
          }),
        ),
      },
    },
    { name: 'a PushSecret', files: { ...VAULT, ...inShop(pushSecret('secretStoreRefs: [{ name: «shared-vault» }]')) } },
    {
      name: 'a misspelt name',
      files: { ...VAULT, ...inShop(using('kind: ClusterSecretStore, name: «shared-valut»')) },
      fixes: [{ title: 'shared-vault' }],
    },
    {
      name: 'a SecretStore in another namespace',
      files: inShop(store('SecretStore', 'local', { metadata: 'namespace: billing' }), using('name: «local»')),
      message: 'billing',
    },
    {
      name: 'no store',
      files: inShop(secretFrom('db', { store: '', fetches: 'data:\n  - { «secretKey»: a, remoteRef: { key: a } }' })),
      severity: 'error',
    },
  ],
  misses: [
    { name: 'a store that is defined elsewhere', files: { ...VAULT, ...inShop(using('name: other')) } },
    {
      name: 'both kinds under one name',
      files: { ...VAULT, ...inShop(store('SecretStore', 'shared-vault'), using('name: shared-vault')) },
    },
    { name: 'a numbered sibling', files: inShop(store('SecretStore', 'vault-team-1'), using('name: vault-team-2')) },
    {
      name: 'a sibling in another region',
      files: inShop(store('SecretStore', 'secrets-manager-eu'), using('name: secrets-manager-us')),
    },
    {
      name: 'a sibling for another stage',
      files: inShop(store('SecretStore', 'platform-secrets-vault-test'), using('name: platform-secrets-vault-prod')),
    },
    {
      name: "another app's SecretStore of that name",
      files: { ...inApp('billing', store('SecretStore', 'local')), ...inShop(using('name: local')) },
    },
    {
      name: 'a reference that no item uses',
      files: { ...VAULT, ...inShop(using('name: shared-vault', { fetches: generating('kind: UUID, name: a') })) },
    },
    {
      name: 'a generator and no store',
      files: inShop(secretFrom('db', { store: '', fetches: generating('kind: UUID, name: a') })),
    },
    {
      name: 'a SecretStore whose name is not known',
      files: { ...VAULT, ...inShop(store('SecretStore', '${STORE}'), using('name: shared-vault')) },
    },
    {
      name: 'a kind that the overlay sets',
      files: {
        ...VAULT,
        ...inOverlay(
          'patches:\n  - target: { kind: ExternalSecret }\n    patch: \'[{ "op": "add", "path": "/spec/secretStoreRef/kind", "value": "ClusterSecretStore" }]\'',
          using('name: shared-vault'),
        ),
      },
    },
    {
      name: 'a store in another cluster',
      files: {
        ...VAULT,
        'apps/secrets.yaml': application('secrets').replace('kubernetes.default.svc', 'edge.example.com'),
        ...inShop(using('name: shared-vault')),
      },
    },
  ],
});

const restricted = (conditions, ...more) => ({
  ...inApp('secrets', store('ClusterSecretStore', 'vault', { spec: `conditions: ${conditions}` })),
  ...inShop(...more),
});
const DENIED = using('kind: ClusterSecretStore, name: «vault»');
const ALLOWED = secretFrom('db');
const SELECTOR = '[{ namespaceSelector: { matchLabels: { vault: allowed } } }]';

testRule('eso/store-denies-namespace', {
  hits: [
    {
      name: 'a list without it',
      files: restricted('[{ namespaces: [billing] }]', DENIED),
      severity: 'error',
      fixes: [{ title: 'shop', safe: false, has: { [SECRETS]: '[billing, shop]' } }],
    },
    {
      name: 'an app that a cluster generator may make',
      files: {
        ...restricted('[{ namespaces: [billing] }]', DENIED),
        'apps/shop.yaml': `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: shop, namespace: argocd }
spec:
  generators: [{ clusters: { selector: { matchLabels: { shop: "yes" } } } }]
  template:
    metadata: { name: shop }
    spec:
      project: default
      source: { repoURL: https://git.example.com/acme/gitops.git, path: shop }
      destination: { server: https://kubernetes.default.svc, namespace: shop }
`,
      },
    },
    {
      name: 'a pattern that does not match',
      files: restricted('[{ namespaceRegexes: ["^hop"] }]', DENIED),
      severity: 'error',
    },
    {
      name: 'a declared namespace without the label',
      files: restricted(SELECTOR, coreObject('Namespace', 'shop'), DENIED),
      severity: 'warning',
    },
    {
      name: "one of a ClusterExternalSecret's namespaces",
      files: restricted('[{ namespaces: [shop] }]', clusterWide(DENIED, 'namespaces: [shop, mail]')),
      message: 'namespace mail',
    },
  ],
  misses: [
    {
      name: 'an unanchored pattern beside a list',
      files: restricted('[{ namespaces: [billing], namespaceRegexes: [hop] }]', ALLOWED),
    },
    { name: 'no conditions', files: restricted('[]', ALLOWED) },
    { name: 'a namespace that is not declared', files: restricted(SELECTOR, ALLOWED) },
    {
      name: 'a labelled namespace',
      files: restricted(SELECTOR, coreObject('Namespace', 'shop', { metadata: 'labels: { vault: allowed }' }), ALLOWED),
    },
    {
      name: 'the label that Kubernetes adds',
      files: restricted(
        '[{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: shop } } }]',
        coreObject('Namespace', 'shop'),
        ALLOWED,
      ),
    },
    {
      name: 'labels that the app manages',
      files: {
        ...restricted(SELECTOR, coreObject('Namespace', 'shop'), ALLOWED),
        'apps/shop.yaml': application('shop', {
          spec: 'syncPolicy: { managedNamespaceMetadata: { labels: { vault: allowed } } }',
        }),
      },
    },
    { name: 'a placeholder in the list', files: restricted('[{ namespaces: ["${TEAM}"] }]', ALLOWED) },
  ],
});

const doppler = (kind, token) =>
  store(kind, 'doppler', { provider: `doppler:\n  auth:\n    secretRef:\n      ${token}` });
const withToken = (kind, namespace) =>
  store(kind, 'vault', {
    auth: `tokenSecretRef: { name: token, key: token${namespace && `, namespace: ${namespace}`} }`,
  });
const cluster = (kind, authority) => store(kind, 'cluster', { provider: `kubernetes:\n  server:\n    ${authority}` });

const dynamic = (namespace: string) =>
  generator(
    'VaultDynamicSecret',
    'db',
    `{ provider: { auth: { tokenSecretRef: { name: token, namespace: ${namespace} } } } }`,
  );
const onboardbase = (namespace: string) =>
  `onboardbase: { auth: { apiKeyRef: { name: a, namespace: shop }, passcodeRef: { name: a, namespace: ${namespace} } } }`;
const clusterStore = (provider: string) => inShop(store('ClusterSecretStore', 'shared', { provider }));
const trusting = (eso: string, type: string, namespace: string, ...others: string[]) => ({
  ...versions({ eso }),
  ...inShop(
    store('SecretStore', 'vault', {
      provider: `vault:\n  caProvider: { type: ${type}, name: ca, namespace: ${namespace} }`,
    }),
    ...others,
  ),
});
const beyondTrust = (eso: string, namespace: string) => ({
  ...versions({ eso }),
  ...inShop(
    store('SecretStore', 'safe', {
      provider: `beyondtrust: { auth: { apiKey: { secretRef: { name: a, namespace: ${namespace} } } } }`,
    }),
  ),
});

testRule('eso/store-reference-namespace', {
  hits: [
    ...[
      'scaleway: { accessKey: { «secretRef»: { name: a } } }',
      'delinea: { clientSecret: { «secretRef»: { name: a } } }',
      'secretserver: { password: { «secretRef»: { name: a } } }',
      'pulumi: { auth: { accessToken: { «secretRef»: { name: a } } } }',
      'infisical: { auth: { universalAuthCredentials: { «clientId»: { name: a } } } }',
      'bitwardensecretsmanager: { auth: { secretRef: { «credentials»: { name: a } } } }',
      'oracle: { principalType: Workload, «serviceAccountRef»: { name: a } }',
      'vault: { tls: { «certSecretRef»: { name: a } }, auth: { tokenSecretRef: { name: b } } }',
      'vault: { auth: { appRole: { «roleRef»: { name: a }, secretRef: { name: a, namespace: shop } } } }',
      'kubernetes: { «authRef»: { name: a } }',
    ].map((provider) => ({
      name: `what is admitted and cannot connect: ${provider}`,
      files: clusterStore(provider),
      severity: 'error',
      message: 'cannot connect',
    })),
    {
      name: "a Vault generator's namespace",
      files: { ...inShop(dynamic('«secrets»')), ...inApp('secrets', coreObject('Secret', 'token')) },
      severity: 'warning',
      message: /^A VaultDynamicSecret .* declared only in secrets/,
    },
    { name: "Onboardbase's passcode elsewhere", files: clusterStore(onboardbase('«secrets»')), message: 'is ignored' },
    {
      name: 'an ignored namespace that alone has the Secret',
      files: { ...trusting('2.3', 'Secret', '«secrets»'), ...inApp('secrets', coreObject('Secret', 'ca')) },
      severity: 'warning',
      message: 'declared only in secrets',
      fixes: [],
    },
    {
      name: 'an ignored namespace, with the Secret beside the store, as advice',
      files: trusting('2.3', 'Secret', '«secrets»', coreObject('Secret', 'ca')),
      severity: 'info',
    },
    {
      name: 'an authority from elsewhere, once that is refused',
      files: trusting('2.4', 'ConfigMap', '«secrets»', coreObject('ConfigMap', 'ca')),
      severity: 'error',
    },
    {
      name: 'BeyondTrust, once it keeps to its namespace',
      files: beyondTrust('0.20', '«secrets»'),
      severity: 'warning',
    },
    {
      name: 'a provider that demands one',
      files: inShop(
        coreObject('Secret', 'doppler'),
        doppler('ClusterSecretStore', '«dopplerToken»: { name: doppler }'),
      ),
      severity: 'error',
      fixes: [{ title: 'in shop', has: { [SHOP]: 'namespace: shop' } }],
    },
    {
      name: 'an authority with none',
      files: inShop(
        store('ClusterSecretStore', 'vault', { provider: 'vault:\n  «caProvider»: { type: Secret, name: ca }' }),
      ),
      message: 'cannot connect',
      fixes: [],
    },
    {
      name: 'another namespace in a SecretStore',
      files: inShop(withToken('SecretStore', '«secrets»')),
      severity: 'error',
      fixes: [{ title: 'Remove', safe: false }],
    },
    {
      name: 'a namespace that the overlay leaves behind',
      files: inOverlay('namespace: staging', withToken('SecretStore', '«shop»')),
      message: 'its own namespace, staging',
    },
    {
      name: 'a field that nothing checks',
      files: inShop(
        store('SecretStore', 'web', {
          provider: 'webhook:\n  secrets:\n    - { name: a, secretRef: { name: a, namespace: «secrets» } }',
        }),
      ),
      severity: 'warning',
    },
    {
      name: 'its own before 0.9.20',
      files: { ...versions({ eso: '0.9.19' }), ...inShop(withToken('SecretStore', '«shop»')) },
      fixes: [{ title: 'Remove', safe: true }],
    },
    {
      name: "its own on the Kubernetes provider's authority",
      files: {
        ...versions({ eso: '1.0' }),
        ...inShop(cluster('SecretStore', 'caProvider: { type: Secret, name: ca, namespace: «shop» }')),
      },
      severity: 'error',
    },
  ],
  misses: [
    { name: 'a provider that looks beside each ExternalSecret', files: inShop(withToken('ClusterSecretStore', '')) },
    { name: 'its own', files: inShop(withToken('SecretStore', 'shop')) },
    { name: 'a SecretStore whose namespace is not known', files: { 'vault.yaml': withToken('SecretStore', 'shop') } },
    {
      name: "a ConfigMap's authority from elsewhere, while that worked",
      files: trusting('2.3', 'ConfigMap', 'secrets'),
    },
    {
      name: "a generator's own, in any version",
      files: { ...versions({ eso: '0.9.19' }), ...inShop(dynamic('shop')) },
    },
    { name: "Onboardbase's passcode beside its key", files: clusterStore(onboardbase('shop')) },
    { name: 'BeyondTrust, while it read from anywhere', files: beyondTrust('0.19', 'secrets') },
    ...[
      'scaleway: { accessKey: { secretRef: { name: a, namespace: shop } } }',
      'conjur: { auth: { apikey: { userRef: { name: a } } } }',
      'vault: { auth: { appRole: { roleRef: { name: a }, secretRef: { name: a } } } }',
      'vault: { auth: { appRole: { roleId: a, roleRef: { name: a }, secretRef: { name: a, namespace: shop } } } }',
    ].map((provider) => ({ name: provider, files: clusterStore(provider) })),
    {
      name: 'an authority that a bundle overrides',
      files: inShop(
        store('ClusterSecretStore', 'vault', {
          provider: 'vault:\n  caBundle: YQ==\n  caProvider: { type: Secret, name: ca }',
        }),
      ),
    },
    {
      name: 'a header that is called name',
      files: inShop(store('SecretStore', 'web', { provider: 'webhook:\n  headers: { name: a, namespace: b }' })),
    },
    { name: "the release's namespace", files: inChart(withToken('SecretStore', '"{{ .Release.Namespace }}"')) },
  ],
});

const loggingIn = (reference, kind = 'ClusterSecretStore') =>
  store(kind, 'vault', { auth: `kubernetes:\n  role: reader\n  ${reference}` });
const account = (name, namespace = 'secrets') =>
  coreObject('ServiceAccount', name, { metadata: `namespace: ${namespace}` });
const REFERENT = 'serviceAccountRef: { name: reader }';
const RENAMED = loggingIn('serviceAccountRef: { name: «shop-vault-store», namespace: secrets }');
const unmarked = (text) => text.replace(/[«»]/g, '');

testRule('eso/store-credentials-not-found', {
  hits: [
    {
      name: 'an account that is not beside an ExternalSecret',
      files: {
        ...inApp('secrets', account('reader'), loggingIn('«serviceAccountRef»: { name: reader }')),
        ...inShop(ALLOWED),
      },
      message: 'declared in secrets and not in shop',
      fixes: [{ title: 'in secrets', safe: false, has: { [SECRETS]: 'name: reader, namespace: secrets' } }],
    },
    {
      name: 'the wrong namespace',
      files: inApp('secrets', account('reader'), loggingIn('serviceAccountRef: { name: reader, namespace: «vault» }')),
      fixes: [{ title: 'secrets' }],
    },
    {
      name: 'a misspelt Secret',
      files: inShop(coreObject('Secret', 'vault-token'), loggingIn('secretRef: { name: «vault-tokn» }', 'SecretStore')),
      fixes: [{ title: 'vault-token' }],
    },
    {
      name: 'a key that the Secret lacks',
      files: inShop(
        coreObject('Secret', 'vault', { body: 'stringData: { token: a }' }),
        loggingIn('secretRef: { name: vault, key: «Token» }', 'SecretStore'),
      ),
      fixes: [{ title: 'token' }],
    },
    { name: 'an idle account with a kindred name', files: inApp('secrets', account('shop-vault-reader'), RENAMED) },
    {
      name: 'the same where a chart that is not downloaded has a part of that name',
      files: {
        ...inApp('secrets', account('shop-vault-reader'), RENAMED),
        'apps/vault.yaml': application('secrets', {
          source: 'repoURL: https://charts.example.com\nchart: vault\ntargetRevision: 1.0.0',
        }).replace('name: secrets', 'name: vault'),
      },
    },
    {
      name: 'the same where two apps deploy it',
      files: {
        ...inApp('secrets', account('shop-vault-reader'), RENAMED),
        'apps/again.yaml': application('secrets').replace('name: secrets', 'name: again'),
      },
    },
  ],
  misses: [
    {
      name: 'an account beside each ExternalSecret',
      files: {
        ...inApp('secrets', account('reader'), loggingIn(REFERENT)),
        ...inShop(account('reader', 'shop'), ALLOWED),
      },
    },
    {
      name: 'a SecretStore that names the other namespace, which has its own rule',
      files: inShop(
        account('reader'),
        loggingIn('serviceAccountRef: { name: reader, namespace: secrets }', 'SecretStore'),
      ),
    },
    {
      name: 'a Secret that is filled in later',
      files: inShop(coreObject('Secret', 'vault'), loggingIn('secretRef: { name: vault, key: token }', 'SecretStore')),
    },
    { name: 'a store that nothing uses', files: inApp('secrets', account('reader'), loggingIn(REFERENT)) },
    {
      name: 'credentials that are made by hand',
      files: inShop(account('mailer', 'shop'), loggingIn(REFERENT, 'SecretStore')),
    },
    {
      name: 'a kindred account that a pod runs as',
      files: inApp(
        'secrets',
        account('shop-vault-reader'),
        unmarked(RENAMED),
        workload('Deployment', 'agent', { pod: 'serviceAccountName: shop-vault-reader' }),
      ),
    },
    {
      name: 'a Secret that is copied around',
      files: {
        ...inApp(
          'secrets',
          coreObject('Secret', 'token', {
            metadata: 'annotations: { reflector.v1.k8s.emberstack.com/reflection-allowed: "true" }',
          }),
          loggingIn('secretRef: { name: token }'),
        ),
        ...inShop(ALLOWED),
      },
    },
  ],
});
