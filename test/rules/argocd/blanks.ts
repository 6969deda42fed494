// Manifests that Kubernetes takes and that trouble Argo CD, with their near misses. A live Argo CD gets them too.
import { widgetCrd } from '../../../server/src/rules/argocd/support/examples/crds';
import { coreObject, manifest } from '../../../server/src/rules/examples';
import { application, chart, EXAMPLE_REPOSITORY, type Files, workload, yaml } from '../../support/repository';

const APPLY = { syncOptions: ['ServerSideApply=true'] };
const DIFF = { ...APPLY, metadata: 'annotations:\n  argocd.argoproj.io/compare-options: ServerSideDiff=true' };

export const inApp = (text: string, options = {}): Files => ({
  'apps/web.yaml': application('web', options),
  'web/manifest.yaml': text,
});

export const settings = (metadata: string, body = '') => coreObject('ConfigMap', 'settings', { metadata, body });
export const service = (spec: string, port = '') =>
  coreObject('Service', 'web', {
    body: yaml`
      spec:
        ${spec}
        ports:
          - port: 80
            ${port}
    `,
  });
export const deployment = (container: string, pod = '') => workload('Deployment', 'web', { container, pod });
const limit = (more = '') =>
  `env:\n  - name: CPUS\n    valueFrom:\n      «resourceFieldRef»: { resource: limits.cpu${more} }`;

const SPEC = `{ type: object, properties: { ${[
  'size: { type: integer }',
  'parts: { type: array, items: { type: string } }',
  'note: { type: string, nullable: true }',
  'free: { type: object, x-kubernetes-preserve-unknown-fields: true }',
].join(', ')} } }`;
export const widget = (spec: string, metadata = '') =>
  `${widgetCrd({ spec: SPEC })}---\n${manifest('example.com/v1', 'Widget', 'front', metadata, `spec:\n  size: 1\n  ${spec}`)}`;

const ROLLOUTS = widgetCrd({ spec: '{ type: object, x-kubernetes-preserve-unknown-fields: true }' })
  .replaceAll('example.com', 'argoproj.io')
  .replaceAll('Widget', 'Rollout')
  .replaceAll('widget', 'rollout');

/** A parent applies an Application that lifts a limit. */
const withNullInValues = (parent = {}): Files => ({
  'apps/root.yaml': application('root', parent),
  'root/web.yaml': application('web', {
    source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm:\n  valuesObject:\n    limits: «{ cpu: null, memory: 1Gi }»`,
  }),
  ...chart('web', { 'a.yaml': deployment('resources:\n  limits: {{ toJson .Values.limits }}') }),
});

export const unmarked = (text: string) => text.replace(/[«»]/g, '');

/** By rule. `symptom` is what Argo CD 3 shows; a case without one syncs, and gets no finding. */
export const BLANKS: Record<string, { name: string; files: Files; symptom?: string }[]> = {
  'argocd/blank-value': [
    { name: 'an annotation', files: inApp(settings('annotations:\n  «team»:')), symptom: 'contains non-string value' },
    {
      name: 'an annotation of a hook',
      files: inApp(settings('annotations:\n  «team»:\n  helm.sh/hook: test')),
      symptom: 'contains non-string value',
    },
    { name: 'a label', files: inApp(settings('labels:\n  «team»:')), symptom: 'OutOfSync: ConfigMap' },
    { name: 'a key of data', files: inApp(settings('', 'data:\n  «mode»:')), symptom: 'OutOfSync: ConfigMap' },
    {
      name: 'a limit',
      files: inApp(deployment('resources:\n  limits: { «cpu»: null, memory: 1Gi }')),
      symptom: 'OutOfSync: Deployment',
    },
    {
      name: 'the name of a pull secret',
      files: inApp(deployment('', 'imagePullSecrets:\n  - «name»: ""')),
      symptom: 'does not contain declared merge key: name',
    },
    { name: 'a cluster IP', files: inApp(service('«clusterIP»: ""')), symptom: 'OutOfSync: Service' },
    {
      name: 'families, applied server-side',
      files: inApp(service('«ipFamilies»: []'), APPLY),
      symptom: 'OutOfSync: Service',
    },
    {
      name: 'a node port',
      files: inApp(service('type: LoadBalancer', '«nodePort»: 0')),
      symptom: 'OutOfSync: Service',
    },
    {
      name: 'a null in valuesObject, applied server-side',
      files: withNullInValues(APPLY),
      symptom: 'OutOfSync: Deployment',
    },
    {
      name: 'a null in valuesObject, which client-side apply drops',
      files: Object.fromEntries(Object.entries(withNullInValues()).map(([file, text]) => [file, unmarked(text)])),
    },
    { name: 'a Service that is replaced', files: inApp(service('clusterIP: ""'), { syncOptions: ['Replace=true'] }) },
    {
      name: 'the pull secret of a custom kind',
      files: inApp(
        `${ROLLOUTS}---\n${deployment('', 'imagePullSecrets: [{ name: "" }]').replace(/apps(\/v1\nkind: )Deployment/, 'argoproj.io$1Rollout')}`,
      ),
    },
    { name: 'a node port that is not needed', files: inApp(service('', 'nodePort:')) },
    {
      name: 'node ports that are turned off',
      files: inApp(service('type: LoadBalancer\nallocateLoadBalancerNodePorts: false', 'nodePort:')),
    },
    { name: 'a cluster IP under server-side diff', files: inApp(service('clusterIP: ""'), DIFF) },
    { name: 'empty text', files: inApp(settings('labels: { team: "" }', 'data: { mode: "" }')) },
    {
      name: 'whole maps and a variable',
      files: inApp(deployment('resources:\n  limits:\nenv:\n  - name: A\n    value:')),
    },
    { name: 'data that is applied server-side', files: inApp(settings('', 'data:\n  mode:'), APPLY) },
  ],
  'argocd/divisor-drift': [
    { name: 'a variable', files: inApp(deployment(limit()), APPLY), symptom: 'OutOfSync: Deployment' },
    { name: 'a divisor', files: inApp(unmarked(deployment(limit(', divisor: "1"'))), APPLY) },
    { name: 'client-side apply', files: inApp(unmarked(deployment(limit()))) },
  ],
  'argocd/dropped-empty-value': [
    {
      name: 'the finalizers of a custom resource',
      files: inApp(widget('', '«finalizers»: []')),
      symptom: 'OutOfSync: Widget',
    },
    { name: 'annotations that tracking fills', files: inApp(widget('', 'annotations: {}'), APPLY) },
    { name: 'the finalizers of a built-in kind', files: inApp(settings('finalizers: []')) },
    { name: 'an empty list in the spec', files: inApp(widget('parts: []')) },
  ],
  'schema/wrong-type': [
    {
      name: 'a blank list, applied server-side',
      files: inApp(widget('«parts»:'), APPLY),
      symptom: 'must be of type array',
    },
    { name: 'a blank list, applied client-side', files: inApp(widget('parts:')) },
    { name: 'blanks that the CRD allows', files: inApp(widget('note:\n  free: { a: null }'), APPLY) },
  ],
};
