import { application } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { annotations, configMap, manifest } from './sync-fixtures';

const shop = (wave, spec = '') => ({
  'apps/shop.yaml': application('shop', { metadata: annotations({ 'sync-wave': `"${wave}"` }), spec }),
  'shop/account.yaml': manifest('v1', 'ServiceAccount', 'shop'),
});
const backup = (namespace = 'shop') => ({
  'root.yaml': application('apps'),
  'apps/backup.yaml': application('backup'),
  'backup/account.yaml': manifest('v1', 'ServiceAccount', 'backup', `namespace: ${namespace}`),
});
const declaredIn = (folder) => ({ [`${folder}/namespace.yaml`]: manifest('v1', 'Namespace', 'shop') });
const [HEALTH] = Object.values(
  configMap('argocd-cm', 'resource.customizations.health.argoproj.io_Application: return {}'),
);

testRule('argocd/late-namespace', {
  hits: [
    { name: 'a later manifest', files: { ...backup('«shop»'), ...shop(1), ...declaredIn('shop') }, severity: 'info' },
    {
      name: 'a later CreateNamespace, under a parent that waits',
      files: {
        ...backup('«shop»'),
        ...shop(1, 'syncPolicy: { syncOptions: [CreateNamespace=true] }'),
        'apps/cm.yaml': HEALTH,
      },
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'an earlier wave', files: { ...backup(), ...shop(-1), ...declaredIn('shop') } },
    { name: 'a namespace that no app creates', files: { ...backup(), ...shop(1) } },
    {
      name: 'one that the parent creates too',
      files: { ...backup(), ...shop(1), ...declaredIn('shop'), ...declaredIn('apps') },
    },
    {
      name: 'one that is applied by hand',
      files: { ...backup(), ...shop(1), ...declaredIn('shop'), ...declaredIn('setup') },
    },
    {
      name: 'one that a script creates',
      files: { ...backup(), ...shop(1), ...declaredIn('shop'), 'setup.sh': 'kubectl create namespace shop\n' },
    },
  ],
});
