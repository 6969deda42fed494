import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const REPOSITORY = 'https://git.example.com/acme/gitops.git';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const head = (apiVersion, kind, name, namespace) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  namespace: ${namespace}\n`;

export const externalSecret = (name, keys) => `${head('external-secrets.io/v1', 'ExternalSecret', name, 'media')}spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: ${name}
  data:
${times(keys, (index) => `    - secretKey: key${index}\n      remoteRef:\n        key: media/${name}\n        property: key${index}\n`).join('')}`;

const application = (name) => `${head('argoproj.io/v1alpha1', 'Application', name, 'argocd')}spec:
  project: default
  source:
    repoURL: https://charts.example.com
    chart: ${name}
    targetRevision: 1.0.0
    helm:
      releaseName: ${name}
  destination:
    server: https://kubernetes.default.svc
    namespace: ${name}
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
`;

/** An ExternalSecret whose template misspells each of its keys. */
export const misreadKeys = (keys) =>
  externalSecret('keys', keys).replace(
    '  data:\n',
    `    template:\n      data:\n${times(keys, (index) => `        out${index}: '{{ .kye${index} }}'\n`).join('')}$&`,
  );

/** Apps that all deploy one folder, whose kustomization leaves out five files for each. */
export function sharedFolder(apps) {
  const app = (name) => `${head('argoproj.io/v1alpha1', 'Application', name, 'argocd')}spec:
  project: default
  source: { repoURL: '${REPOSITORY}', path: web }
  destination: { name: in-cluster, namespace: ${name} }
`;
  const settings = (name) => [`web/${name}.yaml`, `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`];
  return {
    'apps.yaml': times(apps, (index) => app(`web${index}`)).join('---\n'),
    'web/kustomization.yaml': 'resources: [settings0.yaml]\n',
    ...Object.fromEntries(times(apps * 5, (index) => settings(`settings${index}`))),
  };
}

const store = (name) => `${head('external-secrets.io/v1', 'SecretStore', name, 'media')}spec:
  provider:
    vault:
      server: https://vault.example.com
      path: secret
      version: v2
      auth:
        kubernetes:
          mountPath: kubernetes
          role: ${name}
`;

const recurringJob = (name) => `${head('longhorn.io/v1beta2', 'RecurringJob', name, 'longhorn-system')}spec:
  task: snapshot
  cron: "0 2 * * *"
  retain: 7
  concurrency: 1
  groups:
    - default
`;

/** Four kinds in turn, 25 lines a document on average. */
export function mixedDocuments(count) {
  const kinds = [(name) => externalSecret(name, 8), application, store, recurringJob];
  return times(count, (index) => kinds[index % kinds.length](`item${index}`)).join('---\n');
}

const APPLICATIONS = `{{- range $name, $app := .Values.apps }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ $name }}
  namespace: argocd
spec:
  project: default
  source:
    repoURL: ${REPOSITORY}
    path: charts/{{ $name }}
    helm:
      valuesObject: {{- toYaml $app.values | nindent 8 }}
  destination:
    server: https://kubernetes.default.svc
    namespace: {{ $name }}
  syncPolicy:
    syncOptions: {{- toYaml $app.syncOptions | nindent 6 }}
{{- end }}
`;

const deployment = (index) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-${index}
  labels: {{- include "labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "labels" . | nindent 8 }}
    spec:
      containers:
        - name: main
          image: "registry.example.com/{{ .Chart.Name }}:{{ .Values.tag | default "1.0" }}"
          envFrom:
            - secretRef:
                name: {{ .Release.Name }}
`;

const field = (index) =>
  `                field${index}:\n                  description: Says what field ${index} is for.\n                  type: string\n`;

const crd = (name) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.${name}.example.com
spec:
  group: ${name}.example.com
  scope: Namespaced
  names:
    kind: Thing
    plural: things
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
${times(40, (part) => `            part${part}:\n              type: object\n              properties:\n${times(30, field).join('')}`).join('')}`;

const chart = (name) => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;

const chartFiles = (folder, name) => [
  [`${folder}/Chart.yaml`, chart(name)],
  [`${folder}/values.yaml`, 'replicas: 1\n'],
  [`${folder}/templates/_helpers.tpl`, '{{- define "labels" -}}\napp: {{ .Chart.Name }}\n{{- end }}\n'],
  [`${folder}/templates/keys.yaml`, externalSecret('{{ .Release.Name }}', 3).replace('  namespace: media\n', '')],
  ...times(6, (index) => [`${folder}/templates/deployment${index}.yaml`, deployment(index)]),
];

/** Applications of remote charts, which lie in a folder beside the repository. */
export function pulledCharts(count) {
  const names = times(count, (index) => `chart${index}`);
  return {
    'apps.yaml': names.map(application).join('---\n'),
    ...Object.fromEntries(names.flatMap((name) => chartFiles(`../pulled/${name}`, name))),
  };
}

/** Workloads in one namespace, each with a Service, a Secret that is made in Git, and one that is made by hand. */
export function referringWorkloads(references) {
  const workload = (name) => `${head('apps/v1', 'Deployment', name, 'media')}spec:
  selector:
    matchLabels: { app: ${name} }
  template:
    metadata:
      labels: { app: ${name} }
    spec:
      containers:
        - name: main
          image: registry.example.com/${name}:1.0
          ports: [{ name: http, containerPort: 8080 }]
          envFrom:
            - secretRef: { name: ${name} }
            - secretRef: { name: ${name}-licence }
---
${head('v1', 'Service', name, 'media')}spec:
  selector: { app: ${name} }
  ports: [{ port: 80, targetPort: http }]
---
${externalSecret(name, 2)}`;
  const source = `    repoURL: ${REPOSITORY}\n    path: media\n`;
  return {
    'app.yaml': application('media').replace(/ {4}repoURL:[^]*releaseName.*\n/, source),
    ...Object.fromEntries(times(references / 3, (index) => [`media/web${index}.yaml`, workload(`web${index}`)])),
  };
}

/** A chart that makes Applications, each of which deploys a chart. As in real ones, CRDs are most of the bytes. */
export function generatedRepository(apps, crds = 3) {
  const entry = (index) =>
    `  app${index}:\n    values:\n      replicas: 2\n    syncOptions:\n      - ${index === 0 ? 'ServerSideApply=true' : 'CreateNamespace=true'}\n`;
  const charts = times(apps, (index) => `app${index}`).flatMap((name) => [
    ...chartFiles(`charts/${name}`, name),
    ...times(crds, (index) => [`charts/${name}/crds/crd${index}.yaml`, crd(`${name}-${index}`)]),
  ]);
  return {
    '.synclint.yaml': `versions:\n  eso: "0.19.2"\nrepositories:\n  - ${REPOSITORY}\n`,
    'root/Chart.yaml': chart('root'),
    'root/values.yaml': `apps:\n${times(apps, entry).join('')}`,
    'root/templates/applications.yaml': APPLICATIONS,
    ...Object.fromEntries(charts),
  };
}
