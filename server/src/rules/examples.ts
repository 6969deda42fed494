import type { Example } from './rule';

// Building blocks for the examples in rules' documentation, which are also run as tests.

export const EXAMPLE_REPOSITORY = 'https://git.example.com/acme/gitops.git';

/** YAML from an indented template literal, without the margin and the first line break. */
export function yaml(strings: TemplateStringsArray, ...values: readonly (string | number)[]): string {
  const margin = /\n( *)\S/.exec(strings.join('x'))?.[1] ?? '';
  const parts = strings.map((part) => part.replaceAll(`\n${margin}`, '\n'));
  const text = parts.reduce((whole, part, index) => {
    const indent = /^ */.exec(whole.slice(whole.lastIndexOf('\n') + 1))?.[0] ?? '';
    return (
      whole +
      String(values[index - 1])
        .trimEnd()
        .replaceAll('\n', `\n${indent}`) +
      part
    );
  });
  return `${text
    .replace(/^\n/, '')
    .trimEnd()
    .replace(/\n +(?=\n)/g, '')}\n`;
}

export interface ApplicationOptions {
  /** In place of the folder of that name in this repository. */
  readonly source?: string;
  readonly syncOptions?: readonly string[];
  /** More lines under `metadata` and `spec`. */
  readonly metadata?: string;
  readonly spec?: string;
}

/** An Application that deploys the folder of its name. */
export function application(
  name: string,
  { source, syncOptions = [], metadata = '', spec = '' }: ApplicationOptions = {},
): string {
  const policy = nested('syncPolicy', nested('syncOptions', syncOptions.map((option) => `- ${option}`).join('\n')));
  return yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: ${name}
      namespace: argocd
      ${metadata}
    spec:
      project: default
      source:
        ${source ?? `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${name}`}
      destination:
        server: https://kubernetes.default.svc
        namespace: ${name}
      ${spec}
      ${policy}
  `;
}

export function versions(inVersions: Readonly<Record<string, string>>): Example {
  const lines = Object.entries(inVersions).map(([component, version]) => `  ${component}: "${version}"\n`);
  return { '.synclint.yaml': `versions:\n${lines.join('')}` };
}

/** A key with these lines below it; nothing if there are none. */
export function nested(key: string, lines: string): string {
  return lines === '' ? '' : `${key}:\n${lines.trimEnd().replace(/^/gm, '  ')}`;
}

export interface ExternalSecretOptions {
  /** More lines under `metadata`, `spec`, `spec.target`, `spec.target.template` and the one `remoteRef`. */
  readonly metadata?: string;
  readonly spec?: string;
  readonly target?: string;
  readonly template?: string;
  readonly remoteRef?: string;
  /** In place of the store `vault`, and of fetching the key `token`. */
  readonly store?: string;
  readonly fetches?: string;
}

export function externalSecret(
  name: string,
  { metadata = '', spec = '', target = '', template = '', remoteRef = '', store, fetches }: ExternalSecretOptions = {},
): string {
  const token = yaml`
    data:
      - secretKey: token
        remoteRef:
          key: ${name}
          ${remoteRef}
  `;
  return yaml`
    apiVersion: external-secrets.io/v1
    kind: ExternalSecret
    metadata:
      name: ${name}
      ${metadata}
    spec:
      ${store ?? nested('secretStoreRef', 'kind: ClusterSecretStore\nname: vault')}
      ${spec}
      ${nested('target', [target, nested('template', template)].filter(Boolean).join('\n'))}
      ${fetches ?? token}
  `;
}

/** A Deployment or Job with one container; `container` and `pod` are more lines for those maps. */
export function workload(
  kind: 'Deployment' | 'Job',
  name: string,
  { metadata = '', container = '', pod = '' } = {},
): string {
  const isJob = kind === 'Job';
  return yaml`
    apiVersion: ${isJob ? 'batch/v1' : 'apps/v1'}
    kind: ${kind}
    metadata:
      name: ${name}
      ${metadata}
    spec:
      ${isJob ? '' : `selector:\n  matchLabels: { app: ${name} }`}
      template:
        ${isJob ? '' : `metadata:\n  labels: { app: ${name} }`}
        spec:
          ${isJob ? 'restartPolicy: Never' : ''}
          ${pod}
          containers:
            - name: ${name}
              image: registry.example.com/acme/${name}:1.0.0
              ${container}
  `;
}

/** An object of the core group. */
export function coreObject(kind: string, name: string, { metadata = '', body = '' } = {}): string {
  return manifest('v1', kind, name, metadata, body);
}

/** A resource of Longhorn's; `body` follows its metadata, and `metadata` is more lines for that map. */
export function longhornResource(
  kind: string,
  name: string,
  body: string,
  metadata = 'namespace: longhorn-system',
): string {
  return manifest('longhorn.io/v1beta2', kind, name, metadata, body);
}

export function setting(name: string, value: string, metadata?: string): string {
  return longhornResource('Setting', name, `value: ${value}`, metadata);
}

/** Any resource; `body` is what follows its metadata. */
export function manifest(apiVersion: string, kind: string, name: string, metadata = '', body = ''): string {
  return yaml`
    apiVersion: ${apiVersion}
    kind: ${kind}
    metadata:
      name: ${name}
      ${metadata}
    ${body}
  `;
}

/** A StorageClass of Longhorn's; `fields` is more lines at its top level. */
export function storageClass(parameters: string, { name = 'replicated', metadata = '', fields = '' } = {}): string {
  const body = ['provisioner: driver.longhorn.io', fields.trimEnd(), nested('parameters', parameters) || 'parameters:'];
  return manifest('storage.k8s.io/v1', 'StorageClass', name, metadata, body.filter(Boolean).join('\n'));
}

export function claim(
  name: string,
  { className = '', mode = 'ReadWriteOnce', size = '10Gi', metadata = '', spec = '' } = {},
): string {
  const body = yaml`
    spec:
      ${className && `storageClassName: ${className}`}
      accessModes: [${mode}]
      ${spec}
      resources:
        requests:
          storage: ${size}
  `;
  return coreObject('PersistentVolumeClaim', name, { metadata, body });
}
