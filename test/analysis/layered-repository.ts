import {
  application,
  chart,
  EXAMPLE_REPOSITORY,
  externalSecret,
  type Files,
  versions,
  workload,
  yaml,
} from '../support/repository';

const HOOK = 'annotations:\n  argocd.argoproj.io/hook: PreSync';

const APPS = yaml`
  {{- range .Values.apps }}
  ---
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    name: {{ .name }}
    namespace: argocd
  spec:
    project: default
    source:
      repoURL: ${EXAMPLE_REPOSITORY}
      path: {{ .path }}
      {{- with .helm }}
      helm: {{- toYaml . | nindent 6 }}
      {{- end }}
    destination:
      server: https://kubernetes.default.svc
      namespace: {{ .name }}
    syncPolicy:
      syncOptions: {{- toYaml (.options | default $.Values.options) | nindent 6 }}
  {{- end }}
`;

const APP_VALUES = yaml`
  options:
    - ServerSideApply=true
  apps:
    - name: shop
      path: service
      helm:
        valueFiles:
          - ../env/common.yaml
          - ../env/shop.yaml
    - name: blog
      path: service
      options:
        - CreateNamespace=ture
      helm:
        valueFiles:
          - ../env/common.yaml
        valuesObject:
          interval: 1 day
          annotations:
            argocd.argoproj.io/sync-wave: soon
    - name: wiki
      path: service
      helm:
        values: |
          interval: 1 day
          annotations:
            argocd.argoproj.io/sync-wave: soon
    - name: media
      path: overlay
`;

const KEYS = externalSecret('{{ .Release.Name }}', {
  metadata: 'annotations: {{- tpl (toYaml .Values.annotations) . | nindent 4 }}',
  spec: 'refreshInterval: {{ .Values.interval }}',
  target: '{{- toYaml .Values.target | nindent 4 }}',
});

const SET = yaml`
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata:
    name: teams
    namespace: argocd
  spec:
    goTemplate: true
    generators:
      - git:
          repoURL: ${EXAMPLE_REPOSITORY}
          revision: HEAD
          files:
            - path: teams/*.yaml
    template:
      metadata:
        name: '{{ .name }}'
      spec:
        project: default
        source:
          repoURL: ${EXAMPLE_REPOSITORY}
          path: '{{ .folder }}'
        destination:
          server: https://kubernetes.default.svc
          namespace: '{{ .name }}'
        syncPolicy:
          syncOptions:
            - '{{ .option }}'
`;

const LONGHORN = yaml`
  repoURL: https://charts.longhorn.io
  chart: longhorn
  targetRevision: 1.8.1
  helm:
    valuesObject:
      defaultSettings:
        defaultReplicaCont: 2
`;

/** Mistakes that reach their manifests by every way there is: values, templates, patches and generators. */
export const LAYERED: Files = {
  ...versions({ eso: '0.19.2', argocd: '3.0.0' }),
  '.gitignore': 'drafts/\n',
  'drafts/keys.yaml': externalSecret('draft', { spec: 'refreshIntervl: 1h' }),
  'apps/all.yaml': [application('root'), application('longhorn-system', { source: LONGHORN }), SET].join('---\n'),
  ...chart('root', { 'apps.yaml': APPS }, APP_VALUES),
  ...chart(
    'service',
    { 'keys.yaml': `${KEYS}---\n${externalSecret('fixed', { metadata: HOOK })}` },
    'interval: 1h\nannotations: {}\ntarget:\n  creationPolicy: Owner\n',
  ),
  'env/common.yaml': 'target:\n  creationPolicy: owner\n  deletionPolicy: Retain\n',
  'env/shop.yaml': `interval: 2 days\n${HOOK}\n`,
  'base/kustomization.yaml': 'resources:\n  - keys.yaml\n  - web.yaml\n',
  'base/keys.yaml': [externalSecret('one'), externalSecret('two', { spec: 'refreshIntervl: 1h' })].join('---\n'),
  'base/web.yaml': workload('Deployment', 'web', { metadata: 'labels:\n  replicas: 2' }),
  'overlay/kustomization.yaml': 'resources:\n  - ../base\npatches:\n  - path: patch.yaml\n',
  'overlay/patch.yaml': externalSecret('one', { metadata: HOOK }),
  'teams/north.yaml': 'name: north\nfolder: plain\noption: ServerSideApply=true\n',
  'teams/south.yaml': 'name: south\nfolder: plain\noption: Prune=flase\n',
  'plain/keys.yaml': [externalSecret('three'), externalSecret('four', { metadata: HOOK })].join('---\n'),
};
