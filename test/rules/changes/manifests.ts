import { application, EXAMPLE_REPOSITORY, type Files, yaml } from '../../support/repository';

export { chartApplication, pruningApplication, syncOptions } from '../../../server/src/rules/support/change-examples';
export { claim, storageClass } from '../../../server/src/rules/examples';

/** A case's two revisions: what both have, and what each has besides. «…» may mark the shared files. */
export function change(shared: Files, before: Files, after: Files) {
  const unmarked = Object.entries(shared).map(([file, text]) => [file, text.replace(/[«»]/g, '')]);
  return { base: { ...Object.fromEntries(unmarked), ...before }, files: { ...shared, ...after } };
}

export const markName = (text: string) => text.replace(/^( +name: )(.*)/m, '$1«$2»');

export const configMap = (name: string, rest = '') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;

export const FINALIZER = 'finalizers: [resources-finalizer.argocd.argoproj.io]';

/** An Application that deploys a folder other than that of its name. */
export function applicationOf(name: string, path: string, options = {}) {
  const text = application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${path}`, ...options });
  return text.replace(`    namespace: ${name}\n`, '    namespace: media\n');
}

export const longhornObject = (kind: string, name: string, body: string, metadata = '') => yaml`
  apiVersion: longhorn.io/v1beta2
  kind: ${kind}
  metadata:
    name: ${name}
    ${metadata}
  ${body}
`;

export const statefulSet = (claimTemplate: string, spec = '') => yaml`
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: db
  spec:
    ${spec}
    selector:
      matchLabels: { app: db }
    template:
      metadata:
        labels: { app: db }
      spec:
        containers: [{ name: db, image: registry.example.com/db:1 }]
    volumeClaimTemplates:
      - ${claimTemplate}
`;

export const claimTemplate = (size: string) =>
  `{ metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: ${size} } } } }`;

export const listSet = (name: string, apps: string[], policy = '') => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: ${name}
  namespace: argocd
spec:
  syncPolicy: { ${policy} }
  generators:
    - list: { elements: ${JSON.stringify(apps.map((app) => ({ app })))} }
  template:
    metadata:
      name: "{{app}}"
    spec:
      project: default
      source: { repoURL: "${EXAMPLE_REPOSITORY}", path: "{{app}}" }
      destination: { server: "https://kubernetes.default.svc", namespace: "{{app}}" }
      syncPolicy: { automated: { prune: true } }
`;

export const database = (policy: string, replicas = 1) => `apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  replicas: ${replicas}
  persistentVolumeClaimRetentionPolicy: { ${policy} }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers:
        - { name: db, image: "db:1.0.0", resources: {} }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
`;
