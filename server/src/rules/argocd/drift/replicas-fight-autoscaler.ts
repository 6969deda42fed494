import { argoDocs } from '../../../catalog/argocd-annotations';
import type { App, Resource } from '../../../deployment/model';
import { IGNORE_DIFFERENCES, ignoreRulesOf, isIgnored, mayIgnoreManagers } from '../../../deployment/sync/ignore-rules';
import { APP_SYNC_OPTIONS, hasAppOption, isAutomated, RESPECT_IGNORED } from '../../../deployment/sync/options';
import { isPresent, keyOriginAt } from '../../../document/access';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { autoscalerOf } from '../../../semantic/argocd/other-writers';
import { kindAndName, theApp } from '../../../semantic/wording';
import { application } from '../../examples';
import { append, type Fix, judgementFix, remove } from '../../fix';
import type { Rule } from '../../rule';
import { WEB } from '../support/examples/apps';
import { autoscaler, replicated } from '../support/examples/resources';

const REPLICAS = ['spec', 'replicas'];

export const replicasFightAutoscaler: Rule = {
  id: 'argocd/replicas-fight-autoscaler',
  severity: 'warning',
  docs: {
    summary: 'Git sets `spec.replicas` on a workload that a HorizontalPodAutoscaler or KEDA ScaledObject scales.',
    why: `Each time the autoscaler chooses another count the app turns OutOfSync, and self-heal sets the count back, which stops pods under
load. Without self-heal that happens only at a sync, and the finding is advice. Nothing is said where the field is ignored or the
autoscaler's bounds allow no other count.`,
    fix: 'Removes `replicas`, so that the next apply drops to one pod until the autoscaler acts; or ignores the field and turns on `RespectIgnoreDifferences`.',
    bad: {
      'apps/web.yaml': application('web', { spec: 'syncPolicy:\n  automated:\n    selfHeal: true' }),
      'web/web.yaml': replicated('web'),
      'web/autoscaler.yaml': autoscaler('web'),
    },
    good: WEB,
    references: [argoDocs('user-guide/best_practices/#leaving-room-for-imperativeness')],
  },

  *checkApp(app) {
    for (const workload of app.resources) {
      const scaler = isPresent(workload.value, ...REPLICAS) && autoscalerOf(workload);
      if (!scaler || !isKeptInSync(workload) || isIgnored(app, workload, REPLICAS) !== false) continue;
      if (mayIgnoreManagers(app, workload)) continue;
      const healsItself = isAutomated(app, 'selfHeal') === true;
      yield {
        at: keyOriginAt(workload.value, ...REPLICAS),
        severity: healsItself ? 'warning' : 'info',
        message:
          `${kindAndName(scaler)} scales this ${workload.kind}, so ${theApp(app)} turns OutOfSync and ` +
          `${healsItself ? 'self-heal' : 'each sync'} resets the count. Leave replicas out, or ignore it with RespectIgnoreDifferences.`,
        related: [{ at: scaler.origin, message: 'The autoscaler' }],
        restsOnAbsence: true,
        fixes: [
          judgementFix(
            'Remove replicas (the next sync drops to one pod until the autoscaler acts)',
            remove(workload, REPLICAS),
          ),
          ...ignoreReplicas(app, workload),
        ],
      };
    }
  },
};

function ignoreReplicas(app: App, { group, kind, name = '' }: Resource): Fix[] {
  const isRespected = hasAppOption(app, RESPECT_IGNORED);
  // Turning the option on would change what the other rules do.
  if (!isRespected && ignoreRulesOf(app).length > 0) return [];
  const intents = [
    append(app.resource, IGNORE_DIFFERENCES, { group, kind, name, jsonPointers: ['/spec/replicas'] }),
    ...(isRespected ? [] : [append(app.resource, APP_SYNC_OPTIONS, RESPECT_IGNORED)]),
  ];
  return [judgementFix(`Leave the live count alone in ${theApp(app)}`, intents)];
}
