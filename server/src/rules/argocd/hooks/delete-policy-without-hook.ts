import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { HELM_HOOK_DELETE_POLICY, HOOK, HOOK_DELETE_POLICY } from '../../../deployment/sync/options';
import { isSurelyCompared } from '../../../deployment/sync/order';
import { locationKey } from '../../../document/origin';
import { hasDeletePolicy, JOB } from '../../../semantic/argocd/hooks';
import { metadataOf } from '../../../semantic/argocd/metadata';
import { groupBy } from '../../../util/group-by';
import { remove, unsafeFix } from '../../fix';
import type { Rule } from '../../rule';
import { webApp } from '../support/examples/apps';
import { migrationJob } from '../support/examples/resources';
import { makeSyncHook } from '../support/hooks';

const runsOnce = ({ type }: Resource): boolean => [JOB, 'Pod', 'argoproj.io/Workflow'].includes(type);

export const deletePolicyWithoutHook: Rule = {
  id: 'argocd/delete-policy-without-hook',
  severity: 'warning',
  docs: {
    summary: 'A resource has a hook delete policy, but is not a hook.',
    why: `The policy is read only on hooks. Without the \`hook\` annotation a Job is an ordinary resource: it runs once, is never removed,
and cannot be changed. The rule is quiet where the same line also gives the policy to a real hook.`,
    fix: 'Makes a Job or Pod a Sync hook, which then runs on every full sync; or removes the policy. Which of the two is for a person to choose.',
    bad: { ...webApp(), ...migrationJob({ 'hook-delete-policy': 'HookSucceeded' }) },
    good: migrationJob({ hook: 'Sync', 'hook-delete-policy': 'HookSucceeded' }),
    references: [argoDocs('user-guide/sync-waves/#hook-lifecycle-and-cleanup')],
  },

  *checkUnit(unit) {
    if (unit.role === 'partial') return;
    const policies = unit.resources.filter(hasDeletePolicy).flatMap((resource) =>
      metadataOf(resource)
        .filter(({ key, known, path }) => known && path.length === 3 && isPolicy(key, resource))
        .map((entry) => ({ ...entry, resource })),
    );
    for (const sharers of groupBy(policies, ({ keyOrigin }) => locationKey(keyOrigin)).values()) {
      const [policy] = sharers;
      if (!policy || !sharers.every(({ resource }) => isSurelyCompared(resource))) continue;
      const { resource, key, keyOrigin, path } = policy;
      const removal = unsafeFix('Remove the delete policy', remove(resource, path));
      yield {
        at: keyOrigin,
        message: runsOnce(resource)
          ? `This ${resource.kind} is not a hook, so ${key} does nothing: it runs once and is never removed. Add ${HOOK}, or remove the policy.`
          : `This ${resource.kind} is not a hook, so ${key} does nothing. Remove it.`,
        // A Job that ran once may not bear being run again.
        fixes: runsOnce(resource)
          ? [makeSyncHook(resource), removal].map((fix) => ({ ...fix, needsJudgement: true }))
          : [removal],
        restsOnAbsence: true,
      };
    }
  },
};

function isPolicy(key: string, { owner }: Resource): boolean {
  return key === HOOK_DELETE_POLICY || (key === HELM_HOOK_DELETE_POLICY && owner !== undefined);
}
