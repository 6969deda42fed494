import { widgetCrd } from '../../../server/src/rules/argocd/support/examples/crds';
import { manifest } from '../../../server/src/rules/examples';
import { application, chart, EXAMPLE_REPOSITORY, type Files, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const SSA = { syncOptions: ['ServerSideApply=true'] };
const SERVER_SIDE_DIFF = { metadata: 'annotations:\n  argocd.argoproj.io/compare-options: ServerSideDiff=true' };
const app = (options = {}, more = ''): Files => ({
  ...versions({ argocd: '3.1' }),
  'apps/web.yaml': application('web', options) + more,
});
const ignoring = (entry: string) => `  ignoreDifferences:\n    - ${entry}\n`;
const markedApp = (options = {}) => ({
  ...app(),
  'apps/web.yaml': application('web', options).replace('name: web', 'name: «web»'),
});
const vendored = (templates: Files): Files => ({ ...chart('web', {}), ...chart('web/charts/theirs', templates) });

const PART = '{ type: object, properties: { name: { type: string }, weight: { type: integer, default: 1 } } }';
const parts = (more = '') =>
  widgetCrd({
    spec: `{ type: object, properties: { size: { default: 2 }, parts: { type: array, ${more} items: ${PART} } } }`,
  });
const widget = (part: string) => manifest('example.com/v1', 'Widget', 'front', '', `spec:\n  parts:\n    - ${part}`);
const OPERATOR = { 'apps/operator.yaml': application('operator'), 'operator/crd.yaml': parts() };
const BARE = { 'web/widget.yaml': widget('name: lid') };

const GATEWAY_API = 'gateway.networking.k8s.io';
const route = (parent: string, rule: string): Files => ({
  'web/route.yaml': manifest(
    `${GATEWAY_API}/v1`,
    'HTTPRoute',
    'web',
    '',
    `spec:\n  parentRefs:\n    - ${parent}\n  rules:\n    - ${rule}`,
  ),
});
const PARENT = `{ name: edge, group: ${GATEWAY_API}, kind: Gateway }`;
const BACKEND = 'backendRefs: [{ name: web, port: 80, group: "", kind: Service, weight: 1 }]';
const monitor = (relabeling: string): Files => ({
  'web/monitor.yaml': manifest(
    'monitoring.coreos.com/v1',
    'ServiceMonitor',
    'web',
    '',
    `spec:\n  endpoints:\n    - relabelings:\n        - ${relabeling}`,
  ),
});

testRule('argocd/crd-defaults-drift', {
  hits: [
    {
      name: 'a route whose CRD is installed from elsewhere',
      files: { ...app(SSA), ...route('«name»: edge', 'backendRefs: [{ name: web, port: 80 }]') },
      fixes: [
        { title: 'Write the defaults out', safe: true, has: { 'web/route.yaml': 'type: PathPrefix' } },
        { title: 'ignoreDifferences', has: { 'apps/web.yaml': '.spec.rules[]?.backendRefs[]?.weight' } },
        { title: 'ServerSideDiff' },
      ],
    },
    { name: 'a relabeling with no action', files: { ...app(SSA), ...monitor('«targetLabel»: node') } },
    {
      name: 'a default of a CRD that another app deploys',
      files: { ...app(SSA), ...OPERATOR, 'web/widget.yaml': widget('«name»: lid') },
      fixes: [
        {
          title: 'Write the defaults out',
          safe: true,
          has: { 'web/widget.yaml': 'weight: 1' },
          lacks: { 'web/widget.yaml': 'size' },
        },
        { title: 'ignoreDifferences', has: { 'apps/web.yaml': '.spec.parts[]?.weight' } },
        { title: 'ServerSideDiff' },
      ],
    },
    {
      name: "someone else's chart, at the Application",
      files: { ...markedApp(SSA), ...OPERATOR, ...vendored({ 'widget.yaml': widget('name: lid') }) },
    },
  ],
  misses: [
    { name: 'client-side apply', files: { ...app(), ...OPERATOR, ...BARE } },
    { name: 'server-side diff', files: { ...app({ ...SSA, ...SERVER_SIDE_DIFF }), ...OPERATOR, ...BARE } },
    { name: 'a CRD that is not deployed here', files: { ...app(SSA), ...BARE } },
    {
      name: 'a route with all its defaults',
      files: { ...app(SSA), ...route(PARENT, `{ matches: [{ path: { type: Exact, value: /a } }], ${BACKEND} }`) },
    },
    {
      name: 'a route whose lists another manager may own',
      files: {
        ...app(SSA, ignoring(`{ group: ${GATEWAY_API}, kind: HTTPRoute, managedFieldsManagers: [rollouts] }`)),
        ...route(PARENT, 'backendRefs: [{ name: web, port: 80 }]'),
      },
    },
    { name: 'a relabeling with an action', files: { ...app(SSA), ...monitor('action: drop') } },
    {
      name: 'a common kind whose deployed CRD has no such default',
      files: {
        ...app(SSA),
        ...monitor('targetLabel: node'),
        'web/crd.yaml': widgetCrd()
          .replaceAll('example.com', 'monitoring.coreos.com')
          .replace('Widget', 'ServiceMonitor'),
      },
    },
    { name: 'a keyed list', files: { ...app(SSA), ...BARE, 'web/crd.yaml': parts('x-kubernetes-list-type: map,') } },
    {
      name: 'CRDs that disagree',
      files: { ...app(SSA), ...OPERATOR, ...BARE, 'web/crd.yaml': parts().replace(', default: 1', '') },
    },
    {
      name: 'a field that is ignored',
      files: {
        ...app(SSA, ignoring('{ group: example.com, kind: Widget, jsonPointers: [/spec/parts] }')),
        ...OPERATOR,
        ...BARE,
      },
    },
  ],
});

const claims = (...templates: string[]): Files => ({
  'web/db.yaml': manifest(
    'apps/v1',
    'StatefulSet',
    'db',
    '',
    `spec:\n  volumeClaimTemplates: [${templates.join(', ')}]`,
  ),
});
const CLAIM = '{ metadata: { name: data } }';
const TYPED_CLAIM = '{ apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: logs } }';
const NEWER_CLUSTER = versions({ argocd: '3.1', kubernetes: '1.34' });
const ignoringClaims = (fields: string) => app(SSA, ignoring(`{ group: apps, kind: StatefulSet, ${fields} }`));

testRule('argocd/claim-template-drift', {
  hits: [
    {
      name: 'the second of two templates',
      files: { ...app(SSA), ...claims(TYPED_CLAIM, '{ «metadata»: { name: data } }') },
      fixes: [
        { title: 'Write the defaults out', safe: true },
        { title: 'ignoreDifferences', has: { 'apps/web.yaml': '.spec.volumeClaimTemplates[]?.kind' } },
        { title: 'ServerSideDiff' },
      ],
    },
    {
      name: 'an ignore rule for the first template only',
      files: {
        ...ignoringClaims('jsonPointers: [/spec/volumeClaimTemplates/0]'),
        ...claims(CLAIM, '{ «metadata»: { name: logs } }'),
      },
    },
    {
      name: 'a timestamp that only Argo CD expects',
      files: { ...app(SSA), ...NEWER_CLUSTER, ...claims(TYPED_CLAIM.replace('apiVersion', '«apiVersion»')) },
      fixes: [{ title: 'ServerSideDiff' }],
    },
  ],
  misses: [
    ...[
      { argocd: '3.1', kubernetes: '1.33' },
      { argocd: '3.4', kubernetes: '1.34' },
    ].map((pair) => ({
      name: `Argo CD ${pair.argocd} on Kubernetes ${pair.kubernetes}`,
      files: { ...app(SSA), ...versions(pair), ...claims(TYPED_CLAIM) },
    })),
    { name: 'a newer cluster and client-side apply', files: { ...app(), ...NEWER_CLUSTER, ...claims(CLAIM) } },
    { name: 'client-side apply', files: { ...app(), ...claims(CLAIM) } },
    { name: 'server-side diff', files: { ...app({ ...SSA, ...SERVER_SIDE_DIFF }), ...claims(CLAIM) } },
    { name: 'Argo CD 3.6', files: { ...app(SSA), ...versions({ argocd: '3.6' }), ...claims(CLAIM) } },
    { name: 'no templates', files: { ...app(SSA), ...claims() } },
    { name: 'both fields written', files: { ...app(SSA), ...claims(TYPED_CLAIM) } },
    {
      name: 'both fields ignored',
      files: {
        ...ignoringClaims('jqPathExpressions: [".spec.volumeClaimTemplates[] | .apiVersion, .kind"]'),
        ...claims(CLAIM),
      },
    },
  ],
});

const crd = (options: Parameters<typeof widgetCrd>[0]) => ({ 'web/crd.yaml': widgetCrd(options) });
const SHORT = crd({ names: 'shortNames: []' });
const large = (line: string) =>
  `\n                  description: ${'long '.repeat(1000).trim()}\n                  ${line}`.replaceAll(
    '\n    ',
    '\n',
  );
const annotated = (key: string) => ({
  'web/crd.yaml': widgetCrd().replace('metadata:\n', `metadata:\n  ${key}: {}\n`),
});

testRule('argocd/dropped-empty-value', {
  hits: [
    {
      name: 'empty lists, once',
      files: { ...app(), ...crd({ names: '«categories»: [], shortNames: []' }) },
      fixes: [
        { title: 'Remove the empty values', safe: true, lacks: { 'web/crd.yaml': '[]' } },
        { title: 'ServerSideDiff' },
      ],
    },
    {
      name: 'a flag deep in a schema',
      files: { ...app(), ...crd({ spec: '{ type: array, items: { type: string, «nullable»: false } }' }) },
    },
    {
      name: 'a flag in a schema that is left unparsed',
      files: { ...app(), 'web/crd.yaml': widgetCrd({ spec: 'SPEC' }).replace(' SPEC', large('«nullable»: false')) },
    },
    { name: 'empty annotations under server-side apply', files: { ...app(SSA), ...annotated('«annotations»') } },
    {
      name: 'an APIService',
      files: {
        ...app(),
        'web/api.yaml': manifest(
          'apiregistration.k8s.io/v1',
          'APIService',
          'v1.example.com',
          '',
          'spec:\n  version: v1\n  «insecureSkipTLSVerify»: false',
        ),
      },
    },
    {
      name: "someone else's chart, at the Application",
      files: { ...markedApp(), ...vendored({ 'crd.yaml': SHORT['web/crd.yaml'] }) },
    },
  ],
  misses: [
    { name: 'server-side diff', files: { ...app(SERVER_SIDE_DIFF), ...SHORT } },
    { name: 'a CRD that no app deploys', files: SHORT },
    {
      name: 'a field that is ignored',
      files: { ...app({}, ignoring('{ group: "*", kind: "*", jsonPointers: [/spec/names] }')), ...SHORT },
    },
    { name: 'empty annotations under client-side apply', files: { ...app(), ...annotated('annotations') } },
    {
      name: 'data that only looks like a schema',
      files: {
        ...app(),
        ...crd({ spec: '{ type: object, default: { required: [] }, properties: { properties: {} } }' }),
      },
    },
  ],
});

const object = (kind: string, body: string, metadata = '') => manifest('v1', kind, 'keys', metadata, body);
const generating = (action: string, key = 'a', before = '', metadata = '') =>
  chart(
    'web',
    { 'keys.yaml': before + object('Secret', `data:\n  ${key}: {{ ${action} | b64enc }}`, metadata) },
    'given: abc\n',
  );
const RANDOM = generating('randAlphaNum 8');

testRule('argocd/changes-on-every-render', {
  hits: [
    {
      name: 'a password, whose function is no secret',
      files: { ...app(), ...generating('randAlphaNum 24', '«password»') },
      message: /^randAlphaNum changes/,
    },
    {
      name: 'a random value',
      files: { ...app(), ...generating('.Values.absent | default (randAlphaNum 8)', '«a»') },
      fixes: [
        {
          title: 'Keep the first value',
          safe: false,
          has: { 'apps/web.yaml': ['/data/a', 'RespectIgnoreDifferences=true'] },
        },
      ],
    },
    {
      name: 'a value that lookup is meant to keep',
      files: {
        ...app(),
        ...generating('$old.data | default (uuidv4)', '«a»', '{{ $old := lookup "v1" "Secret" "web" "keys" }}\n'),
      },
    },
    { name: 'a certificate', files: { ...app(), ...generating('$ca.Cert', '«a»', '{{ $ca := genCA "web" 365 }}\n') } },
    {
      name: 'a value that is printed only if there is one',
      files: {
        ...app(),
        ...chart('web', { 'keys.yaml': object('Secret', 'data:\n  {{- with uuidv4 }}\n  «a»: {{ . }}\n  {{- end }}') }),
      },
    },
    { name: 'the time', files: { ...app(), ...generating('now | date "2006-01-02T15:04:05"', '«a»') } },
    {
      name: "someone else's chart, at the Application",
      files: { ...markedApp(), ...vendored({ 'keys.yaml': RANDOM['web/templates/keys.yaml'] }) },
    },
  ],
  misses: [
    {
      name: 'a fallback that is not needed',
      files: { ...app(), ...generating('.Values.given | default (randAlphaNum 8)') },
    },
    {
      name: 'a field under a condition that is not known',
      files: {
        ...app(),
        ...chart('web', {
          'keys.yaml': object('Secret', 'data:\n  {{- if sha1sum "a" }}\n  a: {{ uuidv4 }}\n  {{- end }}'),
        }),
      },
    },
    { name: 'the year', files: { ...app(), ...generating('now | date "2006"') } },
    {
      name: 'what is unknown for another reason',
      files: { ...app(), ...generating('sha1sum "a"', 'a', '{{ $unused := uuidv4 }}\n') },
    },
    {
      name: 'a hook',
      files: { ...app(), ...generating('uuidv4', 'a', '', 'annotations:\n  helm.sh/hook: pre-install') },
    },
    {
      name: 'a field that is ignored',
      files: { ...app({}, ignoring('{ kind: Secret, jsonPointers: [/data] }')), ...RANDOM },
    },
    {
      name: 'stringData that is ignored as data',
      files: {
        ...app({}, ignoring('{ kind: Secret, jsonPointers: [/data/a] }')),
        ...chart('web', { 'keys.yaml': object('Secret', 'stringData:\n  a: {{ uuidv4 }}') }),
      },
    },
    {
      name: 'values that could not be read',
      files: {
        ...app({ source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm: { valueFiles: [secrets://a.yaml] }` }),
        ...RANDOM,
      },
    },
    { name: 'a chart that no app deploys', files: RANDOM },
  ],
});
