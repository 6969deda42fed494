import { application, externalSecret, versions, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const APP = 'apps/gateway.yaml';
const APPLY = 'ServerSideApply=true';
const OLD = { argocd: '2.13', kubernetes: '1.35' };
const remote = (chart: string) => `repoURL: https://charts.example.com\nchart: ${chart}\ntargetRevision: 1.0.0`;

const repository = (inVersions, app = {}, manifest = workload('Deployment', 'gateway')) => ({
  ...versions(inVersions),
  [APP]: application('gateway', { syncOptions: [APPLY], ...app }),
  'gateway/manifest.yaml': manifest,
});
const MARKED = { syncOptions: [`«${APPLY}»`] };
const profiled = (key = 'appArmorProfile') =>
  workload('Deployment', 'gateway', { pod: `securityContext:\n  ${key}: { type: RuntimeDefault }` });

testRule('argocd/schema-older-than-cluster', {
  hits: [
    {
      name: 'a Deployment in the repository',
      files: repository(OLD, MARKED),
      severity: 'error',
      message: /Deployment gateway: ".status.terminatingReplicas: field not declared in schema"/,
      fixes: [{ title: /ServerSideDiff/, safe: false, has: { [APP]: 'compare-options: ServerSideDiff=true' } }],
    },
    {
      name: 'a remote chart, as a warning, keeping the other compare options',
      files: repository(OLD, {
        ...MARKED,
        source: remote('gateway'),
        metadata: 'annotations:\n  argocd.argoproj.io/compare-options: IncludeMutationWebhook=true',
      }),
      severity: 'warning',
      fixes: [{ title: /ServerSideDiff/, has: { [APP]: 'IncludeMutationWebhook=true,ServerSideDiff=true' } }],
    },
    {
      name: 'a field that a manifest sets',
      files: repository({ argocd: '2.12', kubernetes: '1.31' }, {}, profiled('«appArmorProfile»')),
      severity: 'warning',
      fixes: [{ title: /ServerSideDiff/ }],
    },
  ],
  misses: [
    { name: 'a field that it knows', files: repository({ argocd: '2.13', kubernetes: '1.31' }, {}, profiled()) },
    {
      name: 'a field that the cluster lacks too',
      files: repository({ argocd: '2.12', kubernetes: '1.29' }, {}, profiled()),
    },
    { name: 'a new field and no known Argo CD', files: repository({ kubernetes: '1.31' }, {}, profiled()) },
    {
      name: 'a new field under client-side apply',
      files: repository({ argocd: '2.12', kubernetes: '1.31' }, { syncOptions: [] }, profiled()),
    },
    { name: 'an Argo CD that knows the field', files: repository({ ...OLD, argocd: '3.1' }) },
    { name: 'a cluster that does not set it', files: repository({ ...OLD, kubernetes: '1.32' }) },
    { name: 'releases that are not known', files: repository({ eso: '1.0' }) },
    { name: 'client-side apply', files: repository(OLD, { syncOptions: [] }) },
    {
      name: 'server-side diff',
      files: repository(OLD, { metadata: 'annotations:\n  argocd.argoproj.io/compare-options: ServerSideDiff=true' }),
    },
    { name: 'an app with no Deployment', files: repository(OLD, {}, externalSecret('keys')) },
    { name: 'a chart of CRDs', files: repository(OLD, { source: remote('gateway-crds') }) },
  ],
});
