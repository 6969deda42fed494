import {
  APP,
  application,
  argoConfigMap,
  chart,
  CHART,
  edited,
  externalSecret,
  ignoring,
  manifest,
  testRule,
  WEB,
  withSource,
  workload,
} from './support';

const CM = 'argocd/argocd-cm.yaml';
const POINTERS = 'jsonPointers: [/spec/replicas]';
const others = {
  'web/others.yaml': [manifest('v1', 'Service', 'a'), manifest('v1', 'Namespace', 'a'), externalSecret('a')].join(
    '---\n',
  ),
};
const entry = (lines, options = []) => ({ ...WEB, ...others, ...ignoring(`${lines}\n${POINTERS}`, options) });
const settings = (data) => ({ [CM]: argoConfigMap(data) });
const global = (key, body = POINTERS) => settings(`${key}: |\n  ${body.replaceAll('\n', '\n  ')}`);
const KEY = 'resource.customizations.ignoreDifferences';

testRule('argocd/ignore-matches-nothing', {
  hits: [
    {
      name: 'an omitted group',
      files: entry('kind: «Deployment»'),
      message: 'Deployment is in the group apps',
      fixes: [{ title: 'Set group to apps', safe: false, has: { [APP]: 'group: apps' } }],
    },
    {
      name: 'an omitted group where a sync respects the entry',
      files: entry('kind: «Deployment»', ['RespectIgnoreDifferences=true']),
      fixes: [{ title: 'apps', safe: false }],
    },
    {
      name: 'a group with a version',
      files: entry('group: «apps/v1»\nkind: Deployment'),
      fixes: [{ title: 'Set group to apps' }],
    },
    {
      name: 'the group core',
      files: entry('group: «core»\nkind: Service'),
      fixes: [{ title: 'Remove group', lacks: { [APP]: 'core' } }],
    },
    {
      name: 'a version for the group of a kind that is not core',
      files: entry('group: «v1»\nkind: Deployment'),
      fixes: [{ title: 'Set group to apps' }],
    },
    {
      name: 'a plural kind',
      files: entry('group: apps\nkind: «deployments»'),
      fixes: [{ title: 'Set kind to Deployment' }],
    },
    {
      name: 'a custom kind with no group',
      files: entry('kind: «ExternalSecret»'),
      fixes: [{ title: 'external-secrets.io' }],
    },
    {
      name: 'a kind that nothing knows, with no group',
      files: entry('kind: «Widget»'),
      message: 'has no Widget',
      fixes: [],
    },
    { name: 'a misspelt custom group', files: entry('group: «external-secret.io»\nkind: ExternalSecret') },
    {
      name: 'a star for the name',
      files: entry('group: apps\nkind: Deployment\nname: «"*"»'),
      fixes: [{ title: 'Remove name' }],
    },
    { name: 'a glob in the name', files: entry('group: apps\nkind: Deployment\nname: «web-*»'), fixes: [] },
    {
      name: 'a namespace on a cluster-scoped kind',
      files: entry('kind: Namespace\nnamespace: «web»'),
      fixes: [{ title: 'Remove namespace' }],
    },
    {
      name: 'the wrong namespace',
      files: entry('group: apps\nkind: Deployment\nname: web\nnamespace: «argocd»'),
      fixes: [{ title: 'Set namespace to web' }],
    },
    {
      name: 'a misspelt name',
      files: entry('group: apps\nkind: Deployment\nname: «webb»'),
      fixes: [{ title: 'Set name to web', safe: false }],
    },
    {
      name: 'an entry with no paths',
      files: { ...WEB, ...ignoring('«group»: apps\nkind: Deployment') },
      message: 'names no field',
    },
    { name: 'an entry for what is not deployed', files: entry('«group»: apps\nkind: StatefulSet'), severity: 'hint' },
    {
      name: 'a key with no group',
      files: global(`«${KEY}.Deployment»`),
      fixes: [{ title: 'apps_Deployment', has: { [CM]: `${KEY}.apps_Deployment:` } }],
    },
    {
      name: 'a key with a dot before the kind',
      files: global(`«${KEY}.apps.Deployment»`),
      fixes: [{ title: 'apps_Deployment' }],
    },
    {
      name: 'a key of the old form with a version',
      files: settings(`resource.customizations: |\n  «v1/Service»:\n    ignoreDifferences: |\n      ${POINTERS}`),
      fixes: [{ title: 'to Service' }],
    },
    {
      name: 'field managers of a core kind',
      files: global(`${KEY}.Secret`, '«managedFieldsManagers»: [vault]'),
      fixes: [{ title: '._Secret' }],
    },
    {
      name: 'a misspelt list in argocd-cm',
      files: global(`${KEY}.all`, '«jsonPointer»: [/a]'),
      fixes: [{ title: 'jsonPointers' }],
    },
    {
      name: 'a key in the values of the argo-cd chart',
      files: withSource(
        `repoURL: https://argoproj.github.io/argo-helm\nchart: argo-cd\ntargetRevision: 8.0.0\nhelm:\n  valuesObject:\n    configs:\n      cm:\n        «${KEY}.Job»: "${POINTERS}"`,
      ),
    },
    {
      name: 'an entry in the values of a chart that makes apps',
      files: {
        ...WEB,
        ...chart(
          'root',
          { 'web.yaml': application('web', { spec: 'ignoreDifferences: {{ toYaml .Values.ignore | nindent 4 }}' }) },
          `ignore:\n  - kind: «Deployment»\n    ${POINTERS}\n`,
        ),
      },
      fixes: [{ title: 'apps', has: { 'root/values.yaml': 'group: apps' } }],
    },
  ],
  misses: [
    { name: 'a right entry', files: entry('group: apps\nkind: Deployment\nname: web\nnamespace: web') },
    { name: 'globs', files: entry('group: "*"\nkind: "{Deployment,StatefulSet}"') },
    { name: 'a core kind', files: entry('kind: Service') },
    {
      name: 'a custom kind that shares a built-in name',
      files: {
        ...entry('group: serving.knative.dev\nkind: Service'),
        'web/service.yaml': manifest('serving.knative.dev/v1', 'Service', 'web'),
      },
    },
    {
      name: 'a name in a chart that is not here',
      files: {
        [APP]: application('web', {
          source: CHART,
          spec: `ignoreDifferences:\n  - { group: apps, kind: Deployment, name: webb, ${POINTERS} }`,
        }),
      },
    },
    { name: 'a placeholder', files: entry('group: ${GROUP}\nkind: Deployment') },
    {
      name: 'only field managers',
      files: { ...WEB, ...ignoring('group: apps\nkind: Deployment\nmanagedFieldsManagers: [keda]') },
    },
    {
      name: 'a similar name that another app deploys',
      files: {
        ...entry('group: apps\nkind: Deployment\nname: webs'),
        'apps/kustomization.yaml': 'resources: [web.yaml, webs.yaml]\n',
        'apps/webs.yaml': application('webs'),
        'webs/a.yaml': workload('Deployment', 'webs'),
      },
    },
    {
      name: 'right keys',
      files: settings(
        ['apps_Deployment', 'Service', 'all', '_Secret', 'example.com_Widget']
          .map((one) => `${KEY}.${one}: "${POINTERS}"`)
          .join('\n'),
      ),
    },
    { name: 'a list in another case, which Go reads', files: global(`${KEY}.all`, 'jSONPointers: [/a]') },
  ],
});

testRule('argocd/invalid-customization', {
  hits: [
    {
      name: 'a misspelt type',
      files: global('«resource.customizations.ignoreDifference.all»'),
      severity: 'error',
      fixes: [{ title: 'ignoreDifferences.all' }],
    },
    { name: 'two underscores', files: global(`«${KEY}.apps_v1_Deployment»`), message: 'Only one _' },
    { name: 'a key with no kind', files: global(`«${KEY}»`), severity: 'warning' },
    {
      name: 'a path where a list belongs',
      files: global(`${KEY}.all`, '«jsonPointers»: /spec/replicas'),
      message: 'list of strings',
    },
    { name: 'a bare list', files: global(`${KEY}.all`, '«[/spec/replicas]»'), message: 'must be a map' },
    {
      name: 'a rule that is not YAML',
      files: global(`${KEY}.all`, 'jsonPointers: [/a]«]»'),
      message: 'not valid YAML',
    },
    {
      name: 'a misspelt compare option',
      files: global('resource.compareoptions', '«ignoreAggregatedRole»: true'),
      severity: 'warning',
      fixes: [{ title: 'ignoreAggregatedRoles' }],
    },
  ],
  misses: [
    {
      name: 'a health check',
      files: global('resource.customizations.health.argoproj.io_Application', 'hs = {}\nreturn hs'),
    },
    { name: 'a right rule', files: global(`${KEY}.apps_Deployment`) },
    { name: 'a rule that a placeholder fills', files: global(`${KEY}.all`, '${RULES}') },
    { name: 'another ConfigMap', files: edited(global(`${KEY}.a_b_c`), 'name: argocd-cm', 'name: other') },
  ],
});
