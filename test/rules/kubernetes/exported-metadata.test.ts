import { application } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const settings = (lines: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  ${lines.replaceAll('\n', '\n  ')}\ndata:\n  a: b\n`;
const deployed = (lines: string, options = {}) => ({
  'apps/web.yaml': application('web', options),
  'web/settings.yaml': settings(lines),
});
const UID = '0b6f1a52-1111-4222-8333-444455556666';
const MANAGERS = '[{ manager: kubectl, operation: Update }]';

testRule('kubernetes/exported-metadata', {
  hits: [
    {
      name: 'an export, once',
      files: deployed(`«resourceVersion»: "12"\nuid: ${UID}\nmanagedFields: ${MANAGERS}`),
      severity: 'warning',
      fixes: [{ title: 'Remove', safe: false, lacks: { 'web/settings.yaml': ['resourceVersion', 'uid', 'managed'] } }],
    },
    {
      name: 'a uid beside a version that is ignored, which stays',
      files: deployed(`resourceVersion: "12"\n«uid»: ${UID}`, {
        spec: 'ignoreDifferences:\n  - kind: ConfigMap\n    jsonPointers: [/metadata/resourceVersion]',
      }),
      fixes: [{ title: /^Remove uid$/, has: { 'web/settings.yaml': 'resourceVersion' } }],
    },
    { name: 'a uid', files: deployed(`«uid»: ${UID}`), severity: 'warning' },
    {
      name: 'managed fields under server-side apply',
      files: deployed(`«managedFields»: ${MANAGERS}`, { syncOptions: ['ServerSideApply=true'] }),
      severity: 'error',
    },
  ],
  misses: [
    { name: 'what kubectl writes for a new object', files: deployed('resourceVersion: ""\ncreationTimestamp: null') },
    { name: 'managed fields under client-side apply', files: deployed(`managedFields: ${MANAGERS}`) },
    { name: 'a dump that nothing deploys', files: { 'dump.yaml': settings('resourceVersion: "12"') } },
    {
      name: 'a Namespace that is replaced',
      files: {
        ...deployed('', { syncOptions: ['Replace=true'] }),
        'web/settings.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: { name: web, resourceVersion: "12" }\n',
      },
    },
    { name: 'a hook', files: deployed('resourceVersion: "12"\nannotations: { argocd.argoproj.io/hook: PreSync }') },
    {
      name: 'a version that is ignored',
      files: deployed('resourceVersion: "12"', {
        spec: 'ignoreDifferences:\n  - kind: ConfigMap\n    jsonPointers: [/metadata/resourceVersion]',
      }),
    },
  ],
});
