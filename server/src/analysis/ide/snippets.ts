import type { RepositoryModel } from '../../deployment/model';
import { scalarText } from '../../document/edit/writer';
import type { Location } from '../../document/origin';
import { DEFAULT_PROJECT } from '../../semantic/argocd/projects';
import { CLUSTER_SECRET_STORE, SECRET_STORE } from '../../semantic/eso/kinds';
import { APP_PROJECT } from '../../semantic/references/fields';
import { filesOf, showsOurProducts } from '../../workspace/inventory';
import type { Analysis } from '../analysis';
import { documentAround } from './header';
import { destinationsOf, repositoriesOf } from './providers/argocd-applications/addresses';
import { foldersIn } from './providers/argocd-applications/source-paths';
import type { Completion } from './providers/provider';

const MAX_CHOICES = 200;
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

/** A tab stop that lists what the repository has. A placeholder would hide that, so there is one only if it has nothing. */
function choice(
  stop: number,
  placeholder: string,
  choices: readonly ({ label: string } | string | undefined)[],
): string {
  const labels = new Set(choices.map((one) => (typeof one === 'object' ? one.label : (one ?? ''))));
  const plain = [...labels].filter((label) => /^\w[\w./:@+~-]*$/.test(label) && scalarText(label) === label);
  return plain.length > 0 ? `\${${stop}|${plain.slice(0, MAX_CHOICES).join(',')}|}` : `\${${stop}:${placeholder}}`;
}

function snippets(model: RepositoryModel): [string, string][] {
  const eso = `external-secrets.io/${model.versions.isWithin('eso', { before: '0.16' }) ? 'v1beta1' : 'v1'}`;
  const stores = [CLUSTER_SECRET_STORE, SECRET_STORE].flatMap((type) => model.ofType(type));
  const storeKinds = [...stores.map(({ kind }) => kind), 'ClusterSecretStore', 'SecretStore'];
  const project = choice(2, 'default', [DEFAULT_PROJECT, ...model.ofType(APP_PROJECT).map(({ name }) => name)]);
  const repository = choice(3, 'repository', repositoriesOf(model));
  const folders = foldersIn(model.snapshot).toSorted((a, b) => a.label.split('/').length - b.label.split('/').length);
  const destination = `server: ${choice(5, 'server', destinationsOf(model, 'server'))}\nnamespace: ${choice(6, 'namespace', ['default', ...destinationsOf(model, 'namespace')])}`;
  const spec = (lines: string): string => `spec:\n${nested(lines)}`;
  const source = (path: string): string =>
    `project: ${project}\nsource:\n  repoURL: ${repository}\n  targetRevision: HEAD\n  path: ${path}\ndestination:\n${nested(destination)}`;
  const generator = `goTemplate: true\ngoTemplateOptions: ["missingkey=error"]\ngenerators:\n  - git:\n      repoURL: ${repository}\n      revision: HEAD\n      directories:\n        - path: \${4:apps/*}`;
  return [
    manifest(
      'argoproj.io/v1alpha1',
      'Application',
      'argocd',
      spec(`${source(choice(4, 'path', folders))}\nsyncPolicy:\n  automated:\n    prune: true\n    selfHeal: true`),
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
      spec(`sourceRepos:\n  - ${repository}\ndestinations:\n  - ${nested(destination, 2).trimStart()}`),
    ),
    manifest(
      eso,
      'ExternalSecret',
      undefined,
      spec(
        `refreshInterval: 1h\nsecretStoreRef:\n  kind: ${choice(2, 'kind', storeKinds)}\n  name: ${choice(
          3,
          'store',
          stores.map(({ name }) => name),
        )}\ndata:\n  - secretKey: \${4:key}\n    remoteRef:\n      key: \${5:path}`,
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
export function snippetsFor({ snapshot, model }: Analysis, text: string, replaces: Location): Completion[] {
  if (
    /^\s*[^\s#]/m.test(documentAround(text, replaces)) ||
    !filesOf(snapshot).some((file) => showsOurProducts(snapshot, file))
  )
    return [];
  return snippets(model).map(([label, body]) => ({
    label,
    detail: `A new ${label}.`,
    kind: 'snippet',
    replaces,
    text: body,
  }));
}
