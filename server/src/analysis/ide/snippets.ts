import { discoveryOf } from '../../deployment/discovery';
import type { Location } from '../../document/origin';
import type { Analysis } from '../analysis';
import type { Completion } from './providers/provider';

const DESTINATION = 'destination:\n  server: https://kubernetes.default.svc\n  namespace: ${4:namespace}';
const VAULT =
  'provider:\n  vault:\n    server: ${2:https://vault.example.com}\n    path: ${3:secret}\n    auth:\n      kubernetes:\n        role: ${4:role}';

const nested = (lines: string, depth = 1): string => lines.replace(/^/gm, '  '.repeat(depth));

function manifest(
  apiVersion: string,
  kind: string,
  namespace: string | undefined,
  body: string,
  name = '${1:name}',
): [string, string] {
  return [
    kind,
    `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n${namespace ? `  namespace: ${namespace}\n` : ''}${body}\n`,
  ];
}

function snippets(eso: string, repository: string): [string, string][] {
  const spec = (lines: string): string => `spec:\n${nested(lines)}`;
  const source = (path: string): string =>
    `project: default\nsource:\n  repoURL: \${2:${repository}}\n  targetRevision: HEAD\n  path: ${path}\n${DESTINATION}`;
  const generator = `goTemplate: true\ngoTemplateOptions: ["missingkey=error"]\ngenerators:\n  - git:\n      repoURL: \${2:${repository}}\n      revision: HEAD\n      directories:\n        - path: \${3:apps/*}`;
  return [
    manifest(
      'argoproj.io/v1alpha1',
      'Application',
      'argocd',
      spec(`${source('${3:path}')}\nsyncPolicy:\n  automated:\n    prune: true\n    selfHeal: true`),
    ),
    manifest(
      'argoproj.io/v1alpha1',
      'ApplicationSet',
      'argocd',
      spec(
        `${generator}\ntemplate:\n  metadata:\n    name: "{{ .path.basename }}"\n  spec:\n${nested(source('"{{ .path.path }}"'), 2)}`,
      ),
    ),
    manifest(
      'argoproj.io/v1alpha1',
      'AppProject',
      'argocd',
      spec(
        `sourceRepos:\n  - \${2:${repository}}\ndestinations:\n  - server: https://kubernetes.default.svc\n    namespace: \${3:namespace}`,
      ),
    ),
    manifest(
      eso,
      'ExternalSecret',
      undefined,
      spec(
        'refreshInterval: 1h\nsecretStoreRef:\n  kind: ${2|ClusterSecretStore,SecretStore|}\n  name: ${3:store}\ndata:\n  - secretKey: ${4:key}\n    remoteRef:\n      key: ${5:path}',
      ),
    ),
    manifest(eso, 'SecretStore', undefined, spec(VAULT)),
    manifest(eso, 'ClusterSecretStore', undefined, spec(VAULT)),
    manifest(
      'longhorn.io/v1beta2',
      'Setting',
      'longhorn-system',
      'value: "${2:block-if-contains-last-replica}"',
      '${1:node-drain-policy}',
    ),
    manifest(
      'longhorn.io/v1beta2',
      'RecurringJob',
      'longhorn-system',
      spec('task: ${2|snapshot,backup|}\ncron: "${3:0 2 * * *}"\nretain: ${4:7}\nconcurrency: 1\ngroups:\n  - default'),
    ),
    manifest(
      'storage.k8s.io/v1',
      'StorageClass',
      undefined,
      'provisioner: driver.longhorn.io\nallowVolumeExpansion: true\nparameters:\n  numberOfReplicas: "${2:3}"',
    ),
  ];
}

/** Whole manifests, where a document is still empty and the repository has something of ours. */
export function snippetsFor({ snapshot, model }: Analysis, replaces: Location): Completion[] {
  const text = snapshot.text(replaces.file) ?? '';
  const around =
    (text
      .slice(0, replaces.start)
      .split(/^---.*/m)
      .at(-1) ?? '') + (text.slice(replaces.end).split(/^---/m)[0] ?? '');
  if (/^\s*[^\s#]/m.test(around) || discoveryOf(snapshot).files.length === 0) return [];
  const eso = `external-secrets.io/${model.versions.isWithin('eso', { before: '0.16' }) ? 'v1beta1' : 'v1'}`;
  // A remote's URL may hold a password.
  const repository =
    snapshot.environment.remotes[0]?.replace(/(?<=^https?:\/\/)[^/]*@/, '').replace(/[$}\\]/g, '\\$&') ?? 'repository';
  return snippets(eso, repository).map(([label, body]) => ({
    label,
    detail: `A new ${label}.`,
    kind: 'snippet',
    replaces,
    text: body,
  }));
}
