import {
  APP,
  application,
  argoConfigMap,
  chart,
  CHART,
  edited,
  EXAMPLE_REPOSITORY,
  inProject,
  manifest,
  ROOT,
  testRule,
  WEB,
  workload,
} from './support';

const PROJECT = 'apps/shop.yaml';
const shop = (options = {}) => ({ ...ROOT, ...WEB, ...inProject(options) });
const inApp = (files, text, marked = `«${text}»`) => ({ ...files, [APP]: files[APP].replace(text, marked) });
const refused = (repository) => inApp(shop({ repository }), EXAMPLE_REPOSITORY);
const OTHER = 'https://git.example.com/other.git';
const loose = (files) => Object.fromEntries(Object.entries(files).filter(([file]) => !(file in ROOT)));
const inDefault = (spec) => ({
  ...ROOT,
  ...WEB,
  [APP]: application('web'),
  [PROJECT]: manifest('argoproj.io/v1alpha1', 'AppProject', 'default\nnamespace: argocd', `spec: { ${spec} }`),
});
const CHART_APP = {
  'apps/x.yaml': application('x', { source: CHART.replace(/https.*/, '«$&»') }).replace('default\n', 'shop\n'),
};
const byHand = ({ [PROJECT]: project, ...files }) => ({
  ...files,
  'root.yaml': `${project}---\n${files['root.yaml']}`,
});

testRule('argocd/project-forbids-source', {
  hits: [
    {
      name: 'a repository that is not listed',
      files: refused(OTHER),
      severity: 'error',
      fixes: [{ title: 'Permit', safe: false, has: { [PROJECT]: `- ${EXAMPLE_REPOSITORY}` } }],
    },
    { name: 'a star that stops at a slash', files: refused('https://git.example.com/*'), message: '** crosses it' },
    { name: 'the SSH form', files: refused('git@git.example.com:acme/gitops.git'), message: 'another form' },
    {
      name: 'a denial',
      files: edited(refused('"*"'), '- "*"', '- "*"\n    - "!https://git.example.com/acme/*"'),
      message: 'denies',
      fixes: [],
    },
    { name: 'a project under no common root', files: loose(refused(OTHER)), severity: 'warning' },
    {
      name: 'an old copy of a project',
      files: { ...loose(refused(OTHER)), ...CHART_APP },
      severity: 'info',
    },
    { name: 'an old copy beside the root', files: byHand({ ...refused(OTHER), ...CHART_APP }), severity: 'info' },
    { name: 'one refusal by a project beside the root', files: byHand(refused(OTHER)), severity: 'error' },
    { name: 'several refusals by a deployed project', files: { ...refused(OTHER), ...CHART_APP }, severity: 'error' },
    {
      name: 'a default project that is locked',
      files: {
        ...inApp(inDefault('sourceRepos: []'), EXAMPLE_REPOSITORY),
        'root.yaml': ROOT['root.yaml'].replace('project: default', 'project: admin'),
      },
    },
    {
      name: 'an address with a password',
      files: inApp(shop(), EXAMPLE_REPOSITORY, '«https://bot:hunter2@git.example.com/a.git»'),
      message: /^(?!.*hunter2)/,
      fixes: [],
    },
  ],
  misses: [
    ...['"*"', 'https://git.example.com/**', 'HTTPS://git.example.com/acme/gitops', `"!${OTHER}"`, '${REPOSITORY}'].map(
      (repository) => ({ name: repository, files: shop({ repository }) }),
    ),
    { name: 'a default project that leaves the list out', files: inDefault('description: Ours') },
    {
      name: 'global projects',
      files: { ...shop({ repository: OTHER }), 'apps/cm.yaml': argoConfigMap('globalProjects: "- projectName: base"') },
    },
    {
      name: 'credentials scoped to a project',
      files: {
        ...shop({ repository: OTHER }),
        'apps/repo.yaml': manifest(
          'v1',
          'Secret',
          'repo\nlabels: { argocd.argoproj.io/secret-type: repository }',
          'stringData: { project: shop }',
        ),
      },
    },
    {
      name: 'a project made from guessed values',
      files: {
        [APP]: inProject()[APP],
        ...chart(
          'root',
          { 'shop.yaml': inProject({ repository: '{{ .Values.url }}' })[PROJECT], 'a.yaml': application('a') },
          `url: ${OTHER}\n`,
        ),
      },
    },
  ],
});

const DESTINATION = '- server: https://kubernetes.default.svc\n      namespace: web';
const permitting = (...entries) => edited(shop(), DESTINATION, entries.map((entry) => `- { ${entry} }`).join('\n    '));
const outside = (files) => inApp(files, 'namespace: web', 'namespace: «web»');
const living = (namespace, more = '') => inApp(shop({ more }), 'namespace: argocd', `namespace: ${namespace}`);

testRule('argocd/project-forbids-destination', {
  hits: [
    {
      name: 'another namespace',
      files: outside(shop({ namespace: 'shop-*' })),
      severity: 'error',
      fixes: [{ title: 'Permit the namespace web', has: { [PROJECT]: 'namespace: web' } }],
    },
    { name: 'another cluster', files: outside(permitting('server: https://edge.example.com, namespace: "*"')) },
    {
      name: "a default project's own list",
      files: outside(inDefault('destinations: [{ server: "*", namespace: "a*" }]')),
    },
    { name: 'an entry with no namespace', files: outside(permitting('server: "*"')) },
    {
      name: 'a denial',
      files: outside(permitting('server: "*", namespace: "*"', 'server: "*", namespace: "!web"')),
      fixes: [],
    },
    {
      name: "a resource's own namespace",
      files: { ...shop(), 'web/web.yaml': workload('Deployment', 'web', { metadata: 'namespace: «kube-system»' }) },
      message: 'fails on Deployment web',
      fixes: [{ title: 'kube-system' }],
    },
    { name: 'an Application outside the namespace of Argo CD', files: living('«team-a»'), message: 'sourceNamespaces' },
  ],
  misses: [
    { name: 'a default project that leaves the list out', files: inDefault('sourceRepos: ["*"]') },
    { name: 'a glob', files: permitting('server: "https://*", namespace: "w*"') },
    { name: 'an entry by name, which may be that address', files: permitting('name: home, namespace: web') },
    { name: 'a denial of something else', files: permitting('server: "*", namespace: "!kube-system"') },
    {
      name: 'a denial on another cluster',
      files: permitting('server: "*", namespace: "*"', 'server: https://edge.example.com, namespace: "!web"'),
    },
    {
      name: 'a namespace on a cluster-scoped resource',
      files: { ...shop(), 'web/class.yaml': manifest('storage.k8s.io/v1', 'StorageClass', 'a\nnamespace: other') },
    },
    ...['team-*', '/^team-[a-z]$/', '/^(?!kube)/'].map((pattern) => ({
      name: `sourceNamespaces ${pattern}`,
      files: living('team-a', `sourceNamespaces: ["${pattern}"]`),
    })),
  ],
});

const deploying = (text, more = '') => ({ ...shop({ more }), 'web/x.yaml': text });
const widget = (kind) => manifest('example.com/v1', kind, 'a');
const CRD = manifest(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'widgets.example.com',
  'spec: { group: example.com, scope: Cluster, names: { kind: Widget } }',
);

testRule('argocd/project-forbids-kind', {
  hits: [
    {
      name: 'a cluster-scoped kind',
      files: deploying(manifest('v1', '«Namespace»', 'web')),
      severity: 'error',
      fixes: [{ title: 'Permit Namespace', has: { [PROJECT]: 'clusterResourceWhitelist' } }],
    },
    {
      name: 'a blacklisted kind',
      files: deploying(
        manifest('v1', '«LimitRange»', 'a'),
        'namespaceResourceBlacklist: [{ group: "", kind: "Limit*" }]',
      ),
      fixes: [],
    },
    ...['clusterResourceWhitelist: []', 'clusterResourceBlacklist: [{ group: "", kind: Namespace }]'].map((list) => ({
      name: `a default project with ${list}`,
      files: { ...inDefault(list), 'web/x.yaml': manifest('v1', '«Namespace»', 'web') },
    })),
    {
      name: 'a kind that only later versions exclude',
      files: {
        ...deploying(manifest('v1', '«Endpoints»', 'a'), 'namespaceResourceWhitelist: [{ group: apps, kind: "*" }]'),
        '.synclint.yaml': 'versions: { argocd: "2.14" }\n',
      },
      severity: 'error',
    },
    {
      name: 'a kind beyond the whitelist',
      files: deploying(manifest('v1', '«Service»', 'a'), 'namespaceResourceWhitelist: [{ group: apps, kind: "*" }]'),
    },
    {
      name: 'a custom kind whose CRD is here',
      files: deploying(
        `${CRD}---\n${widget('«Widget»')}`,
        'clusterResourceWhitelist: [{ group: "*", kind: CustomResourceDefinition }]',
      ),
    },
    {
      name: 'CreateNamespace',
      files: {
        ...shop(),
        [APP]: application('web', { syncOptions: ['«CreateNamespace=true»'] }).replace('default\n', 'shop\n'),
      },
      severity: 'info',
    },
  ],
  misses: [
    {
      name: 'a kind that Argo CD excludes, and so never applies',
      files: {
        ...deploying(manifest('v1', 'Service', 'a'), 'namespaceResourceWhitelist: [{ group: apps, kind: "*" }]'),
        'apps/cm.yaml': argoConfigMap('resource.exclusions: "[{ kinds: [Service] }]"'),
      },
    },
    {
      name: 'a kind that this version excludes by default',
      files: {
        ...deploying(manifest('v1', 'Endpoints', 'a'), 'namespaceResourceWhitelist: [{ group: apps, kind: "*" }]'),
        '.synclint.yaml': 'versions: { argocd: "3.1" }\n',
      },
    },
    {
      name: 'a whitelisted kind',
      files: deploying(manifest('v1', 'Namespace', 'web'), 'clusterResourceWhitelist: [{ group: "*", kind: "*" }]'),
    },
    {
      name: 'a default project that leaves the whitelist out',
      files: { ...inDefault(''), 'web/x.yaml': manifest('v1', 'Namespace', 'web') },
    },
    { name: 'a custom kind of unknown scope', files: deploying(widget('Widget')) },
    {
      name: 'what is never applied',
      files: deploying(manifest('v1', 'Namespace', 'web\nannotations: { argocd.argoproj.io/hook: Skip }')),
    },
  ],
});

const naming = (name, files = shop()) => edited(files, 'project: shop', `project: ${name}`);

const apart = (...names) =>
  Object.fromEntries(names.map((name) => [`apps/${name}.yaml`, application(name).replace('default\n', 'shop\n')]));
const neighbours = (...names) =>
  Object.fromEntries(
    Object.entries(apart(...names)).map(([file, text]) => [file, text.replace(/namespace: [abc]\b/, 'namespace: web')]),
  );

testRule('argocd/unknown-project', {
  hits: [
    {
      name: 'one among neighbours',
      files: { ...naming('«billing»'), ...neighbours('a', 'b', 'c') },
      severity: 'warning',
    },
    {
      name: 'one with a namespace of its own',
      files: { ...naming('«billing»'), ...apart('a', 'b', 'c') },
      severity: 'info',
    },
    { name: 'one among too few', files: { ...naming('«billing»'), ...neighbours('a', 'b') }, severity: 'info' },
    {
      name: 'a misspelt project',
      files: naming('«shops»'),
      severity: 'warning',
      fixes: [{ title: 'Change to shop', safe: false }],
    },
    { name: 'another project, where the root deploys some', files: naming('«billing»'), severity: 'info' },
    { name: 'a numbered sibling', files: edited(naming('«team-2»'), 'name: shop', 'name: team-1'), severity: 'info' },
  ],
  misses: [
    { name: 'the default project', files: naming('default') },
    {
      name: 'a name of which the defaults of a chart leave a part blank',
      files: {
        ...naming('shop'),
        'fleet/Chart.yaml': 'apiVersion: v2\nname: fleet\nversion: 1.0.0\n',
        'fleet/values.yaml': 'cluster: ""\n',
        'fleet/templates/x.yaml': application('x').replace('project: default', 'project: {{ .Values.cluster }}-shop'),
      },
    },
    { name: 'a project that may be made elsewhere', files: loose(naming('billing')) },
    {
      name: 'a project in the values of a chart',
      files: {
        ...naming('billing'),
        'apps/x.yaml': application('x', { source: `${CHART}\nhelm: { valuesObject: { projects: { billing: {} } } }` }),
      },
    },
  ],
});

const having = (more) => inProject({ more });
const kinds = (entry) => having(`clusterResourceBlacklist:\n  - { ${entry} }`);

testRule('argocd/project-entry-matches-nothing', {
  hits: [
    {
      name: 'a stray colon',
      files: kinds('group: «"rbac.authorization.k8s.io:"», kind: ClusterRole'),
      message: 'denies nothing',
      fixes: [{ title: 'to rbac.authorization.k8s.io', safe: false }],
    },
    { name: 'v1 for the core group', files: kinds('group: «v1», kind: Namespace'), fixes: [{ title: 'to ""' }] },
    { name: 'braces', files: kinds('group: "", kind: «"{Node,Namespace}"»'), fixes: [] },
    { name: 'a destination with no cluster', files: edited(inProject(), DESTINATION, '- «namespace»: web') },
  ],
  misses: [
    'group: "*", kind: "*"',
    'group: "", kind: Namespace',
    'group: "*.example.com", kind: Widget',
    'group: extensions, kind: Ingress',
  ].map((entry) => ({ name: entry, files: kinds(entry) })),
});

const window = ({ kind = 'kind: deny', schedule = '0 22 * * *', duration = '1h', target = 'applications: ["*"]' }) =>
  having(`syncWindows:\n  - ${kind}\n    schedule: ${schedule}\n    duration: ${duration}\n    ${target}`);

testRule('argocd/invalid-sync-window', {
  hits: [
    { name: 'days', files: window({ duration: '«2d»' }), severity: 'error', fixes: [{ title: '48h' }] },
    { name: 'a shorthand', files: window({ schedule: '«"@daily"»' }), fixes: [{ title: '0 0 * * *' }] },
    { name: 'six fields', files: window({ schedule: '«0 0 22 * * *»' }), fixes: [] },
    {
      name: 'a kind with a capital',
      files: window({ kind: 'kind: «Deny»' }),
      severity: 'warning',
      fixes: [{ title: 'deny' }],
    },
    { name: 'an abbreviated zone', files: window({ duration: '1h\n    timeZone: «PST»' }), severity: 'warning' },
    { name: 'no target', files: window({ kind: '«kind»: deny', target: 'manualSync: true' }), severity: 'warning' },
  ],
  misses: [
    { name: 'a zone of the database', files: window({ duration: '1h\n    timeZone: Europe/Oslo' }) },
    { name: 'a right window', files: window({ duration: '1h30m' }) },
    { name: 'a zone and names of days', files: window({ schedule: 'CRON_TZ=Europe/Oslo 0 22 * * MON-FRI' }) },
  ],
});

const policy = (text) => having(`roles:\n  - name: ci\n    policies:\n      - ${text}`);

testRule('argocd/ineffective-role-policy', {
  hits: [
    ['p, proj:shop:ci, applications, sync, shop/*', 'This one has 5'],
    ['p, proj:shop:ci, applications, sync, shop/*, permit', 'allow or deny'],
    ['p, proj:blog:ci, applications, sync, shop/*, allow', 'the project blog'],
    ['p, proj:shop:cd, applications, sync, shop/*, allow', 'no role cd'],
    ['p, proj:shop:ci, applications, sync, blog/*, allow', 'Start the object with shop/'],
  ].map(([text, message]) => ({ name: text, files: policy(`«${text}»`), message })),
  misses: ['p, proj:shop:ci, applications, sync, shop/*, allow', 'p,proj:shop:ci,applications,get,*/*,deny'].map(
    (text) => ({ name: text, files: policy(text) }),
  ),
});
