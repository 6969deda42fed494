import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import {
  annotationItems,
  annotationPath,
  hasSyncOption,
  HELM_HOOK_DELETE_POLICY,
  HOOK_DELETE_POLICY,
} from '../../../deployment/sync/options';
import { at, entryAt, isAbsent, isPresent, keyOriginAt } from '../../../document/access';
import { deletePoliciesOf, type DeletePolicy, JOB } from '../../../semantic/argocd/hooks';
import { type Fix, judgementFix, set, unsafeFix } from '../../fix';
import type { Rule } from '../../rule';
import { migrationJob } from '../support/examples/resources';
import { hookPhasesOf, JOB_TTL } from '../support/hooks';

export const hookLeftBehind: Rule = {
  id: 'argocd/hook-left-behind',
  severity: 'warning',
  types: [JOB],
  docs: {
    summary: "A hook Job's delete policy leaves the finished Job in the cluster.",
    why: `Naming any policy replaces the default, \`BeforeHookCreation\`. A leftover Job of the same name is then applied over and not run again:
with only \`HookFailed\` the hook runs once, and with only \`HookSucceeded\` one failure fails later syncs too, which is merely noted.
\`BeforeHookCreation\` never matches a generated name, so such Jobs pile up. A Job with a TTL removes itself.`,
    fix: 'Adds the policy that removes the Job, and with it its logs.',
    bad: migrationJob({ hook: 'PreSync', 'hook-delete-policy': 'HookFailed' }),
    good: migrationJob({ hook: 'PreSync', 'hook-delete-policy': 'HookFailed,BeforeHookCreation' }),
    references: [argoDocs('user-guide/sync-waves/#hook-lifecycle-and-cleanup')],
  },

  *checkResource(resource) {
    const { value } = resource;
    const policies = deletePoliciesOf(resource);
    if (!policies || hookPhasesOf(resource).length === 0 || resource.maybe || !isAbsent(value, ...JOB_TTL)) return;
    if (isAbsent(value, 'metadata', 'name') && isPresent(value, 'metadata', 'generateName')) {
      if (policies.includes('HookSucceeded')) return;
      yield {
        at: keyOriginAt(value, 'metadata', 'generateName'),
        severity: 'info',
        message:
          'Each sync makes this Job under a new name and nothing deletes the old ones. Add the delete policy HookSucceeded, or a TTL.',
        fixes: adding(resource, 'HookSucceeded'),
      };
    } else if (policies.length === 1 && policies[0] !== 'BeforeHookCreation' && resource.name !== undefined) {
      if (hasSyncOption(resource, 'Force=true')) return;
      const key = entryAt(value, ...annotationPath(HOOK_DELETE_POLICY)) ? HOOK_DELETE_POLICY : HELM_HOOK_DELETE_POLICY;
      const runsOnce = policies[0] === 'HookFailed';
      yield {
        at: (at(value, ...annotationPath(key)) ?? resource).origin,
        // A chart may put a version in the name, and then means it to run once for each.
        severity: runsOnce && resource.tool !== 'helm' ? 'warning' : 'info',
        message: runsOnce
          ? 'With only HookFailed, a Job that succeeded stays, and later syncs do not run it again. Add BeforeHookCreation.'
          : 'With only HookSucceeded, a Job that failed stays, and later syncs fail on it instead of running it again. Add BeforeHookCreation.',
        fixes: adding(resource, 'BeforeHookCreation', runsOnce),
        restsOnAbsence: true,
      };
    }
  },
};

function adding(resource: Resource, policy: DeletePolicy, runsOnce = false): Fix[] {
  const policies = [...(annotationItems(resource, HOOK_DELETE_POLICY) ?? []), policy];
  const intents = [set(resource, annotationPath(HOOK_DELETE_POLICY), policies.join(','))];
  const title = `Add the delete policy ${policy}`;
  return [runsOnce ? judgementFix(`${title}, so that it runs on every sync`, intents) : unsafeFix(title, intents)];
}
