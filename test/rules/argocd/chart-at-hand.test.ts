import { workload } from '../../../server/src/rules/examples';
import { application, chart, EXAMPLE_REPOSITORY } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const DEFAULTS = 'server: { replicas: 1 }\nconfigs:\n  cm: { a: b }\n  params: { a: b }\n';
const TEMPLATES = {
  'server.yaml': workload('Deployment', 'server'),
  'tables.yaml': '# {{ toJson .Values.configs.cm }} {{ toJson .Values.configs.params }}',
};
const argo = (folder, more = '') => ({
  ...chart(folder, TEMPLATES, DEFAULTS + more),
  [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: argo-cd\nversion: 8.3.0\n',
});
const giving = (values, more = '') => ({
  ...argo('argo-cd', more),
  'argo-cd/prod.yaml': values,
  'apps/argocd.yaml': application('argocd', {
    source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: argo-cd\nhelm:\n  valueFiles: [prod.yaml]`,
  }),
});
const wrapping = (values) => ({
  ...chart('argocd', {}, values, 'dependencies:\n  - { name: argo-cd, version: 8.3.0 }\n'),
  ...argo('argocd/charts/argo-cd'),
  'apps/argocd.yaml': application('argocd'),
});

testRule('argocd/ignored-chart-value', {
  hits: [
    {
      name: 'a setting outside its table',
      files: giving('server:\n  «insecure»: true\n'),
      fixes: [{ title: 'configs.params', has: { 'argo-cd/prod.yaml': 'server.insecure: true' } }],
    },
    {
      name: 'a misspelt section',
      files: giving('«config»:\n  cm: { url: x }\n'),
      fixes: [{ title: 'Rename to configs', has: { 'argo-cd/prod.yaml': 'configs:' } }],
    },
    {
      name: 'a dropped value, in an umbrella chart',
      files: wrapping('argo-cd:\n  server:\n    «config»:\n      url: x\n'),
      fixes: [{ title: 'configs.cm', has: { 'argocd/values.yaml': 'cm:\n' } }],
    },
  ],
  misses: [
    { name: 'a key that this copy of the chart has', files: giving('config: { a: c }\n', 'config: { a: b }\n') },
  ],
});

testRule('helm/unread-value', {
  hits: [{ name: 'a key that is like none', files: giving('server:\n  «colour»: red\n') }],
  misses: [
    { name: "what the chart's own rule reports", files: giving('server:\n  insecure: true\n') },
    { name: 'the same in an umbrella chart', files: wrapping('argo-cd:\n  server:\n    insecure: true\n') },
  ],
});
