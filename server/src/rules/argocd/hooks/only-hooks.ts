import { argoDocs } from '../../../catalog/argocd-annotations';
import { isAutomated } from '../../../deployment/sync/options';
import { timingOf } from '../../../deployment/sync/order';
import { isAbsent, keyOriginAt } from '../../../document/access';
import { application, manifest } from '../../examples';
import type { Rule } from '../../rule';
import { placeInApp } from '../../support/app-fixes';
import { migrationJob } from '../support/examples/resources';
import { hookPhasesOf } from '../support/hooks';

export const onlyHooks: Rule = {
  id: 'argocd/only-hooks',
  severity: 'warning',
  docs: {
    summary: 'An automated app deploys nothing but hooks, so it never syncs.',
    why: `Hooks are left out of the comparison, so such an app is Synced from the start, and an automated sync begins only when an app is
OutOfSync. The rule is quiet unless everything that the app deploys is known.`,
    bad: {
      'apps/web.yaml': application('web', { spec: 'syncPolicy:\n  automated: {}' }),
      ...migrationJob({ hook: 'Sync' }),
    },
    good: { 'web/schema.yaml': manifest('v1', 'ConfigMap', 'schema', '', 'data:\n  version: "7"') },
    references: [argoDocs('user-guide/auto_sync/')],
  },

  *checkApp(app) {
    const { resource, resources, incomplete, problems } = app;
    if (!resources.every((one) => timingOf(one)?.hook) || incomplete.length + problems.length > 0) return;
    const hook = resources.find((one) => hookPhasesOf(one).length > 0);
    if (!hook || !isAutomated(app) || !isAbsent(resource.value, 'spec', 'syncPolicy', 'managedNamespaceMetadata'))
      return;
    yield {
      at: placeInApp(app, keyOriginAt(resource.value, 'spec', 'syncPolicy', 'automated')),
      message:
        'This app has only hooks, so it is always Synced and no automated sync ever runs them. Add an ordinary resource that changes with them, or sync by hand.',
      related: [{ at: hook.origin, message: 'This hook is never run' }],
      restsOnAbsence: true,
    };
  },
};
