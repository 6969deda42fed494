import { application, versions, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const automated = (switches: string) => `syncPolicy:\n  automated:\n    ${switches}`;
const CORE = 'ignoreDifferences: [{ «group»: "", kind: Secret, jsonPointers: [/data] }]';

const family = (argocd: string, child: string, parent = '') => ({
  ...versions({ argocd }),
  'root.yaml': application('apps', { spec: parent }),
  'apps/web.yaml': application('web', { spec: child }),
  'web/web.yaml': workload('Deployment', 'web'),
});

testRule('argocd/stripped-field', {
  hits: [
    {
      name: 'a switch that a sync drops, and keeps the app automated',
      files: family('3.1', automated('«prune»: false')),
      severity: 'info',
      fixes: [{ title: 'Remove the defaults', safe: false, has: { 'apps/web.yaml': 'automated: {}' } }],
    },
    { name: 'the core group, under a parent that does not heal', files: family('3.4', CORE, automated('prune: true')) },
  ],
  misses: [
    { name: 'a switch that 3.4 keeps', files: family('3.4', automated('prune: false')) },
    { name: 'a switch that is on', files: family('3.1', automated('prune: true')) },
    { name: 'a switch that is always kept', files: family('3.1', automated('enabled: false')) },
    {
      name: 'a parent that heals itself',
      files: family('3.1', automated('prune: false'), automated('selfHeal: true')),
    },
  ],
});
