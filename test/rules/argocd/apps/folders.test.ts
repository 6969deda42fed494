import {
  APP,
  application,
  applicationSet,
  chart,
  CHART,
  chartWithValues,
  edited,
  HERE,
  sourcedFrom,
  testRule,
  WEB,
  withSource,
  withSources,
  workload,
} from './support';

const KUSTOMIZATION = 'web/kustomization.yaml';
const HEADER = 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n';
const web = { ...WEB, [APP]: application('web') };
const values = { 'settings/web.yaml': 'a: 1\n' };
const localChart = (helm) => ({
  ...chart('web', {}, values['settings/web.yaml']),
  ...values,
  ...sourcedFrom(`path: web\nhelm: ${helm}`),
});
const making = (source, defaults) =>
  chart('root', { 'web.yaml': application('web', { source: `${HERE}\n${source}` }) }, defaults);
const FORK = 'repoURL: https://git.example.com/your-team/gitops.git';
const example = (folder, repoURL, file) => ({
  ...chart('web', {}),
  [`${folder}/web.yaml`]: application('web', { source: `${repoURL}\npath: web\nhelm: { valueFiles: [${file}] }` }),
});
const overList = (element) =>
  edited(
    applicationSet({ generators: `- list:\n    elements:\n      - site: ${element}` }),
    'repoURL: https://charts.example.com\n        chart: site\n        targetRevision: 1.0.0',
    `${HERE}\n        path: "{{ .site }}"`,
  );

testRule('argocd/missing-path', {
  hits: [
    {
      name: 'a misspelt folder',
      files: { ...WEB, ...sourcedFrom('path: «webs»') },
      severity: 'error',
      fixes: [{ title: 'Change to web', safe: false }],
    },
    {
      name: 'an example that names this repository',
      files: example('examples', HERE, '«gone.yaml»'),
    },
    {
      name: 'an app that names a fork and is no example',
      files: example('apps', FORK, '«gone.yaml»'),
    },
    {
      name: 'a folder that several others could have replaced',
      files: { 'eu-production/a.yaml': '', 'production-canary/a.yaml': '', ...sourcedFrom('path: «production»') },
      message: /^(?!.*Did you mean)/,
      fixes: [],
    },
    {
      name: 'a file as the path',
      files: { ...WEB, ...sourcedFrom('path: «web/web.yaml»') },
      message: 'is not a folder',
      fixes: [],
    },
    {
      name: 'a misspelt values file',
      files: { ...values, ...chartWithValues('«$values/setting/web.yaml»') },
      fixes: [{ title: '$values/settings/web.yaml' }],
    },
    {
      name: 'a values file relative to the path of its ref',
      files: {
        ...values,
        ...withSources(`${CHART}\nhelm: { valueFiles: [«$values/web.yaml»] }`, `${HERE}\nref: values\npath: settings`),
      },
      message: '$values is the root',
      fixes: [{ title: '$values/settings/web.yaml' }],
    },
    {
      name: 'a values file relative to the root',
      files: localChart('{ valueFiles: [«settings/web.yaml»] }'),
      fixes: [{ title: '../settings/web.yaml' }],
    },
    {
      name: 'a kustomize entry',
      files: { ...web, [KUSTOMIZATION]: 'resources:\n  - «web.yml» # the site\n' },
      fixes: [{ title: 'web.yaml', has: { [KUSTOMIZATION]: '- web.yaml # the site' } }],
    },
    {
      name: 'an entry of a kustomization that no app deploys, beside a manifest that is not listed',
      files: { ...WEB, [KUSTOMIZATION]: 'resources:\n  - «deployment.yaml»\n' },
      severity: 'warning',
    },
    { name: 'an element of a list generator', files: { ...WEB, ...overList('«webs»') } },
    {
      name: 'a path in the values of a root chart',
      files: making('path: {{ .Values.path }}', 'path: «gone»\n'),
      severity: 'warning',
    },
  ],
  misses: [
    {
      name: 'a file that whoever builds a kustomization may make',
      files: { ...WEB, [KUSTOMIZATION]: 'resources: [web.yaml, generated.yaml]\n' },
    },
    {
      name: 'one that Git ignores',
      files: { ...WEB, [KUSTOMIZATION]: 'resources: [local.yaml]\n', '.gitignore': 'local.yaml\n' },
    },
    { name: "an example that names someone's fork", files: example('examples', FORK, 'your/values.yaml') },
    { name: 'another repository', files: withSource('repoURL: https://git.example.com/other/thing.git\npath: gone') },
    { name: 'a tag', files: sourcedFrom('path: gone\ntargetRevision: v1.0.0') },
    {
      name: 'a submodule',
      files: {
        ...sourcedFrom('path: vendor/thing/deploy'),
        '.gitmodules': '[submodule "thing"]\r\n\tpath = vendor/thing\r\n',
      },
    },
    {
      name: 'ignoreMissingValueFiles',
      files: localChart('{ valueFiles: [gone.yaml], ignoreMissingValueFiles: true }'),
    },
    { name: 'a placeholder', files: sourcedFrom('path: clusters/<CLUSTER>') },
    {
      name: 'a path out of the repository, which another rule reports',
      files: { ...WEB, ...sourcedFrom('path: ../../etc') },
    },
    ...['""', 'null'].map((blank) => ({
      name: `a part that a chart's defaults leave ${blank}`,
      files: making('path: envs/{{ .Values.env }}-apps', `env: ${blank}\n`),
    })),
    {
      name: 'a branch of a template that is not taken',
      files: chart('root', { 'web.yaml': `{{- if .Values.on }}\n${application('gone')}{{- end }}\n` }, '"on": false\n'),
    },
  ],
});

const directory = (key, options = 'recurse: true') => ({ ...WEB, ...sourcedFrom(`path: web\n${key}: { ${options} }`) });

const appForEach = (key, include, kustomization) => ({
  ...edited(
    applicationSet({ generators: '- list:\n    elements: [{ site: web }, { site: kustomization }]' }),
    'repoURL: https://charts.example.com\n        chart: site\n        targetRevision: 1.0.0',
    `${HERE}\n        path: web\n        ${key}: { include: "${include}" }`,
  ),
  'web/web.yaml': workload('Deployment', 'web'),
  [KUSTOMIZATION]: `${kustomization}resources: [web.yaml]\n`,
});

testRule('argocd/wrong-source-tool', {
  hits: [
    {
      name: 'recurse on a kustomization',
      files: { ...directory('«directory»'), [KUSTOMIZATION]: `${HEADER}resources: [web.yaml]\n` },
      severity: 'error',
      fixes: [{ title: 'Remove directory', safe: false }],
    },
    {
      name: 'a kustomization with no kind',
      files: { ...directory('«directory»'), [KUSTOMIZATION]: 'resources: [web.yaml]\n' },
      severity: 'warning',
    },
    {
      name: 'an app for each file, one of which is a kustomization',
      files: appForEach('«directory»', '{{ .site }}.yaml', HEADER),
      message: 'which fails. Exclude it',
      fixes: [],
    },
    {
      name: 'a set whose apps read a kustomization with no kind, and other files',
      files: appForEach('«directory»', '*.yaml', ''),
      message: 'Remove the block',
    },
    {
      name: 'a kustomization in a subfolder',
      files: { ...directory('«directory»'), 'web/db/kustomization.yaml': HEADER },
      message: 'Exclude it',
      fixes: [],
    },
    {
      name: 'recurse on a chart',
      files: { ...directory('«directory»'), ...chart('web', {}) },
      message: 'Helm is not run',
    },
    {
      name: 'recurse on a chart with a template action',
      files: {
        ...directory('«directory»'),
        ...chart('web', { 'db.yaml': workload('Deployment', '"{{ .Release.Name }}"') }),
      },
    },
    {
      name: 'recurse on a chart of plain manifests that has a dependency',
      files: {
        ...directory('«directory»'),
        ...chart(
          'web',
          { 'db.yaml': workload('Deployment', 'db') },
          '',
          'dependencies: [{ name: cache, version: 1.0.0 }]',
        ),
      },
    },
    { name: 'helm on plain files', files: directory('«helm»', 'releaseName: web'), message: 'no Chart.yaml' },
    { name: 'kustomize on plain files', files: directory('«kustomize»', 'namePrefix: a-') },
    { name: 'directory on a remote chart', files: withSource(`${CHART}\n«directory»: { recurse: true }`) },
  ],
  misses: [
    {
      name: 'recurse on a chart of plain manifests',
      files: { ...directory('directory'), ...chart('web', { 'db.yaml': workload('Deployment', 'db') }) },
    },
    {
      name: 'an excluded kustomization',
      files: { ...directory('directory', 'recurse: true, exclude: "*kustomization.yaml"'), [KUSTOMIZATION]: HEADER },
    },
    {
      name: 'a block that the controller strips',
      files: { ...directory('directory', 'recurse: false'), [KUSTOMIZATION]: HEADER },
    },
    {
      name: 'an app for each file, one of which is a kustomization with no kind',
      files: appForEach('directory', '{{ .site }}.yaml', ''),
    },
    { name: 'plain subfolders', files: { ...directory('directory'), 'web/db/db.yaml': workload('Deployment', 'db') } },
    {
      name: 'a tag, at which the folder may have been a chart',
      files: { ...WEB, ...sourcedFrom('path: web\ntargetRevision: v1\nhelm: { releaseName: web }') },
    },
  ],
});

const filtered = (options) => ({
  ...directory('directory', `recurse: true, ${options}`),
  'web/old/a.yaml': '',
  'web/notes.yaml': '',
});

testRule('argocd/ineffective-directory-filter', {
  hits: [
    ...[
      ['include', '*.yaml,*.yml', '{*.yaml,*.yml}'],
      ['exclude', '{notes.yaml, old/*}', '{notes.yaml,old/*}'],
      ['exclude', 'old', 'old/*'],
      ['exclude', './notes.yaml', 'notes.yaml'],
      ['exclude', 'web/notes.yaml', 'notes.yaml'],
    ].map(([field, written, meant]) => ({
      name: `${field} ${written}`,
      files: filtered(`${field}: «"${written}"»`),
      fixes: [{ title: `Change to ${meant}`, safe: false }],
    })),
    {
      name: 'an include that matches nothing',
      files: filtered('include: «"*.json"»'),
      message: 'deploys nothing',
      fixes: [],
    },
  ],
  misses: ['include: "{*.yaml,*.json}"', 'exclude: "old/*"', 'exclude: gone.yaml'].map((options) => ({
    name: options,
    files: filtered(options),
  })),
});

const worker = workload('Deployment', 'worker');
const listing = (text, file = 'web/worker.yaml') => ({ ...web, [KUSTOMIZATION]: text, [file]: worker });

testRule('argocd/undeployed-manifest', {
  hits: [
    {
      name: 'a file that a kustomization leaves out',
      files: listing('«resources»: [web.yaml]\n'),
      severity: 'info',
      message: 'worker.yaml',
    },
    {
      name: 'only the one of two folders that leaves a file out',
      files: {
        ...listing('«resources»: [web.yaml]\n'),
        'apps/api.yaml': application('api'),
        'api/kustomization.yaml': 'resources: [api.yaml]\n',
        'api/api.yaml': workload('Deployment', 'api'),
      },
      message: 'worker.yaml',
    },
    {
      name: 'one whose name ends that of another',
      files: listing('«resources»: [web.yaml]\n# - old-worker.yaml\n'),
      message: 'worker.yaml',
    },
    {
      name: 'a subfolder',
      files: { ...WEB, ...sourcedFrom('«path»: web'), 'web/jobs/worker.yaml': worker },
      severity: 'info',
      fixes: [{ title: 'subfolders', has: { [APP]: 'recurse: true' } }],
    },
    {
      name: 'an app with nothing but subfolders',
      files: { ...sourcedFrom('«path»: web'), 'web/jobs/worker.yaml': worker },
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'a file that is commented out', files: listing('resources:\n  - web.yaml\n  # - worker.yaml\n') },
    { name: 'a file that a remark names', files: listing('# Apply ./worker.yaml.\nresources: [web.yaml]\n') },
    {
      name: 'such a file with a space in its name',
      files: listing('# Not a worker.yaml\nresources: [web.yaml]\n', 'web/a worker.yaml'),
    },
    { name: 'an example', files: listing('resources: [web.yaml]\n', 'web/worker.example.yaml') },
    {
      name: 'a file that is no manifest',
      files: { ...listing('resources: [web.yaml]\n'), 'web/worker.yaml': 'a: 1\n' },
    },
    {
      name: 'a subfolder that another app deploys',
      files: {
        ...web,
        'web/jobs/worker.yaml': worker,
        'apps/jobs.yaml': application('jobs', { source: `${HERE}\npath: web/jobs` }),
      },
    },
  ],
});

const running = (options) => ({ [APP]: application('web'), 'web/web.yaml': workload('Deployment', 'web', options) });

const printingInPod = (pod: string, values: string, metadata = '') => ({
  [APP]: application('web'),
  ...chart('web', { 'web.yaml': workload('Deployment', 'web', { pod, metadata }) }, values),
});
const ACCOUNT = 'account: "{{ .Release.Name }}-web"\n';

testRule('argocd/helm-syntax-outside-chart', {
  hits: [
    { name: 'a plain directory', files: running({ pod: 'serviceAccountName: «"{{ .Release.Name }}"»' }) },
    {
      name: 'kustomize',
      files: {
        ...running({ pod: `serviceAccountName: «'{{ include "web.name" . }}'»` }),
        [KUSTOMIZATION]: 'resources: [web.yaml]\n',
      },
      message: 'Kustomize',
    },
    {
      name: 'a label that is named like a list',
      files: running({ metadata: 'labels: { env: «"{{ .Values.env }}"» }' }),
    },
    {
      name: 'a value that a chart prints',
      files: printingInPod(
        'serviceAccountName: {{ .Values.account | quote }}',
        'account: «"{{ .Release.Name }}-web"»\n',
      ),
      message: 'without tpl',
    },
    {
      name: 'a value inside what a chart prints as YAML',
      files: printingInPod(
        'imagePullSecrets: {{- toYaml .Values.secrets | nindent 8 }}',
        'secrets:\n  - name: «"{{ .Release.Name }}-pull"»\n',
      ),
    },
  ],
  misses: [
    {
      name: 'a value that goes through tpl',
      files: printingInPod('serviceAccountName: {{ tpl .Values.account . }}', ACCOUNT),
    },
    { name: 'a value that is not printed', files: printingInPod('serviceAccountName: web', ACCOUNT) },
    {
      name: 'a value in a Helm test',
      files: printingInPod(
        'serviceAccountName: {{ .Values.account | quote }}',
        ACCOUNT,
        'annotations: { helm.sh/hook: test }',
      ),
    },
    {
      name: 'a value under a condition that is not known',
      files: printingInPod(
        '{{- if .Capabilities.APIVersions.Has "example.com/v1" }}\nserviceAccountName: {{ .Values.account | quote }}\n{{- end }}',
        ACCOUNT,
      ),
    },
    {
      name: "a value with another program's template",
      files: printingInPod('serviceAccountName: {{ .Values.account | quote }}', 'account: "{{ .Labels.name }}"\n'),
    },
    {
      name: 'braces that a template escapes',
      files: printingInPod('serviceAccountName: {{ "{{ .Release.Name }}" | quote }}', ''),
    },
    {
      name: 'an annotation for another program',
      files: running({ metadata: 'annotations: { a: "{{ .Values.a }}" }' }),
    },
    {
      name: 'a file that nothing deploys',
      files: {
        'web/web.yaml': workload('Deployment', 'web', {
          metadata: 'annotations: { argocd.argoproj.io/sync-wave: "1" }',
          pod: 'serviceAccountName: "{{ .Release.Name }}"',
        }),
      },
    },
    {
      name: 'a chart',
      files: {
        [APP]: application('web'),
        ...chart('web', {
          'web.yaml': workload('Deployment', 'web', { pod: 'serviceAccountName: "{{ .Release.Name }}"' }),
        }),
      },
    },
  ],
});
