import { application, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { manifest } from './manifests';

const only = (apiVersion, kind) => ({ 'a.yaml': manifest(apiVersion, kind, 'spec: {}') });
const ARGO = 'argoproj.io/v1alpha1';

testRule('schema/unknown-kind', {
  hits: [
    {
      name: 'a kind in the wrong case',
      files: only(ARGO, '«Appproject»'),
      severity: 'error',
      fixes: [{ title: 'AppProject', safe: true, has: { 'a.yaml': 'kind: AppProject' } }],
    },
    {
      name: 'a plural',
      files: only(ARGO, '«AppProjects»'),
      message: 'Did you mean "AppProject"?',
      fixes: [{ title: 'AppProject', safe: false }],
    },
    {
      name: 'a generator in the group of stores',
      files: only('«external-secrets.io/v1»', 'Password'),
      fixes: [{ title: 'Change', has: { 'a.yaml': 'apiVersion: generators.external-secrets.io/v1alpha1' } }],
    },
    {
      name: 'only a warning beyond the data',
      files: { ...versions({ eso: '9.0' }), ...only('external-secrets.io/v1', '«SecretStores»') },
      severity: 'warning',
    },
    {
      name: 'a kind that External Secrets lacks, in an app',
      files: {
        'apps/shop.yaml': application('shop'),
        'shop/a.yaml': manifest('external-secrets.io/v1', '«Vault»', 'spec: {}'),
      },
      severity: 'warning',
    },
  ],
  misses: [
    ...['Rollout', 'Workflow', 'AnalysisTemplate', 'EventSource', 'ArgoCD', 'AppProject'].map((kind) => ({
      name: kind,
      files: only(ARGO, kind),
    })),
    { name: 'a kind that only Longhorn writes', files: only('longhorn.io/v1beta2', 'Replica') },
    { name: 'a kind like none of ours', files: only('longhorn.io/v1beta2', 'Ledger') },
    { name: 'a near miss in another group', files: only('example.com/v1', 'Applications') },
  ],
});
