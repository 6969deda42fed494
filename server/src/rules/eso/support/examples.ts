import { externalSecret, type ExternalSecretOptions, nested, yaml } from '../../examples';

// Building blocks for the examples of the External Secrets rules.

const VAULT_REFERENCE = 'secretStoreRef: { kind: ClusterSecretStore, name: vault }';

/** The `data` that fetches these keys. */
export function fetching(...keys: string[]): string {
  return ['data:', ...keys.map((key) => `  - { secretKey: ${key}, remoteRef: { key: shop/${key} } }`)].join('\n');
}

/** An ExternalSecret that fetches the key `password`, in few lines. */
export function secretFrom(name: string, options: Omit<ExternalSecretOptions, 'remoteRef'> = {}): string {
  const { store = VAULT_REFERENCE, fetches = fetching('password') } = options;
  return externalSecret(name, { ...options, store, fetches });
}

/** A store for Vault that logs in with `auth`, unless another `provider` is given. */
export function store(
  kind: 'SecretStore' | 'ClusterSecretStore',
  name: string,
  { metadata = '', spec = '', auth = 'kubernetes: { role: reader }', provider = '' } = {},
): string {
  return yaml`
    apiVersion: external-secrets.io/v1
    kind: ${kind}
    metadata:
      name: ${name}
      ${metadata}
    spec:
      ${spec}
      provider:
        ${provider || nested('vault', `server: https://vault.example.com\n${nested('auth', auth)}`)}
  `;
}

/** Lines for a container that reads one key of a Secret. */
export function readingKey(secret: string, key: string): string {
  return `env:\n  - name: PASSWORD\n    valueFrom:\n      secretKeyRef: { name: ${secret}, key: ${key} }`;
}

/** An ExternalSecret whose template has this text in a URL, in the place of the password. */
export function databaseUrlWith(text: string): string {
  return secretFrom('db', { template: `data:\n  url: "postgres://shop:${text}@db"` });
}
