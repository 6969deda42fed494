import { chart, type Files, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { BLANKS, deployment, inApp, service, settings, widget } from './blanks';
import { argoConfigMap, kustomization } from './sync-fixtures';

const on = (argocd: string, files: Files): Files => ({ ...versions({ argocd }), ...files });
const tracking = (method: string): Files => ({
  'argocd/cm.yaml': argoConfigMap(`application.resourceTrackingMethod: ${method}`),
});
const fromChart = (template: string, values: string, options = {}): Files => ({
  'apps/web.yaml': inApp('', options)['apps/web.yaml'],
  ...chart('web', { 'a.yaml': template }, values),
});
const TEAM = settings('labels:\n  «team»: {{ .Values.team }}');

const WEBHOOK = `apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: widgets }
webhooks: [{ name: widgets.example.com, rules: [{ apiGroups: [example.com], resources: [widgets] }] }]
`;

const MORE = {
  'argocd/blank-value': {
    hits: [
      {
        name: 'an annotation under annotation tracking',
        files: on('3.1', { ...tracking('annotation'), ...inApp(settings('annotations:\n  «team»:\n  a: b')) }),
        severity: 'error',
        fixes: [{ title: 'Remove what is blank', safe: false, lacks: { 'web/manifest.yaml': 'team' } }],
      },
      {
        name: 'a label under label tracking',
        files: on('3.1', { ...tracking('label'), ...inApp(settings('labels:\n  «team»:')) }),
        severity: 'error',
      },
      {
        name: 'a label under annotation tracking',
        files: on('3.1', { ...tracking('annotation'), ...inApp(settings('labels:\n  «team»:')) }),
        severity: 'warning',
      },
      {
        name: 'a pull secret that is named under another key',
        files: inApp(deployment('', 'imagePullSecrets:\n  - «secretName»: login')),
        fixes: [],
      },
      { name: 'a colon without its space', files: inApp(settings('', 'data: { «mode:fast» }')), fixes: [] },
      { name: 'a value that a comma cuts', files: inApp(settings('', 'data: { modes: fast,«safe» }')), fixes: [] },
      {
        name: 'a null in braces',
        files: inApp(settings('', 'data: { a: b, «mode»: null }')),
        fixes: [{ title: 'Remove what is blank' }],
      },
      { name: 'a value that a chart lacks', files: fromChart(TEAM, ''), severity: 'warning', fixes: [] },
      {
        name: 'the fields of a Service, once',
        files: inApp(service('«clusterIP»:\nipFamilyPolicy:')),
        fixes: [
          { title: 'Remove what is blank', safe: true, lacks: { 'web/manifest.yaml': ['clusterIP', 'ipFamily'] } },
        ],
      },
    ],
    misses: [
      { name: 'data before 2.13', files: on('2.12', inApp(settings('', 'data:\n  mode:'))) },
      { name: 'a file that no app deploys', files: { 'web/a.yaml': settings('labels:\n  team:') } },
      { name: 'a value that is given', files: fromChart(TEAM.replace(/[«»]/g, ''), 'team: a') },
      {
        name: 'values that could not be read',
        files: fromChart(TEAM.replace(/[«»]/g, ''), 'team:', {
          source:
            'repoURL: https://git.example.com/acme/gitops.git\npath: web\nhelm:\n  valueFiles: [secrets://a.yaml]',
        }),
      },
      {
        name: 'an annotation that kustomize quotes',
        files: { ...inApp(settings('annotations:\n  team:')), ...kustomization('resources: [manifest.yaml]\n') },
      },
      {
        name: 'a test that Helm leaves out',
        files: on(
          '3.1',
          fromChart(settings('annotations:\n  team:\n  helm.sh/hook: test'), '', {
            source: 'repoURL: https://git.example.com/acme/gitops.git\npath: web\nhelm:\n  skipTests: true',
          }),
        ),
      },
      { name: 'a named pull secret', files: inApp(deployment('', 'imagePullSecrets:\n  - name: login')) },
      {
        name: 'an external name',
        files: inApp(service('type: ExternalName\nexternalName: a.example.com\nclusterIP: ""')),
      },
      {
        name: 'an ignored field',
        files: inApp(service('clusterIP: ""'), {
          spec: 'ignoreDifferences: [{ kind: Service, jsonPointers: [/spec/clusterIP] }]',
        }),
      },
    ],
  },
  'schema/wrong-type': {
    misses: [
      {
        name: 'a blank that a webhook may fill in',
        files: inApp(`${widget('parts:')}---\n${WEBHOOK}`, { syncOptions: ['ServerSideApply=true'] }),
      },
    ],
  },
  'argocd/dropped-empty-value': {
    hits: [
      {
        name: 'the labels of a custom resource under annotation tracking',
        files: on('3.1', { ...tracking('annotation'), ...inApp(widget('', '«labels»: {}')) }),
        fixes: [{ title: 'Remove the empty values', safe: false }, { title: 'ServerSideDiff' }],
      },
      {
        name: 'labels that are applied server-side, where removal spares those of others',
        files: on('3.1', {
          ...tracking('annotation'),
          ...inApp(widget('', '«labels»: {}'), { syncOptions: ['ServerSideApply=true'] }),
        }),
        fixes: [{ title: 'Remove the empty values', safe: true }, { title: 'ServerSideDiff' }],
      },
    ],
    misses: [
      {
        name: 'labels under label tracking',
        files: on('3.1', { ...tracking('label'), ...inApp(widget('', 'labels: {}')) }),
      },
      { name: 'labels where the tracking is not known', files: on('3.1', inApp(widget('', 'labels: {}'))) },
    ],
  },
};

for (const [rule, cases] of Object.entries(BLANKS)) {
  const all = cases.map((one) => ({ ...one, files: on('3.1', one.files) }));
  testRule(rule, {
    hits: [...all.filter(({ symptom }) => symptom), ...(MORE[rule]?.hits ?? [])],
    misses: [...all.filter(({ symptom }) => !symptom), ...(MORE[rule]?.misses ?? [])],
  });
}
