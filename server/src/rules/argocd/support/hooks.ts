import type { Resource } from '../../../deployment/model';
import {
  annotationItems,
  annotationPath,
  HELM_HOOK,
  HELM_HOOK_DELETE_POLICY,
  HOOK,
  HOOK_DELETE_POLICY,
} from '../../../deployment/sync/options';
import { type Phase, timingOf } from '../../../deployment/sync/order';
import { at } from '../../../document/access';
import { type Fix, set } from '../../fix';

export const JOB = 'batch/Job';
export const JOB_TTL = ['spec', 'ttlSecondsAfterFinished'];

export type DeletePolicy = 'BeforeHookCreation' | 'HookSucceeded' | 'HookFailed';

const IN_HELM: readonly (readonly [DeletePolicy, string])[] = [
  ['BeforeHookCreation', 'before-hook-creation'],
  ['HookSucceeded', 'hook-succeeded'],
  ['HookFailed', 'hook-failed'],
];

/** The phases of a sync in which Argo CD is sure to run it as a hook. A Helm hook counts only where an app deploys it. */
export function hookPhasesOf(resource: Resource): Phase[] {
  const { hook, phases = [] } = timingOf(resource) ?? {};
  if (!hook || (hook === HELM_HOOK && !resource.owner)) return [];
  return at(resource.value, ...annotationPath(hook))?.origin.maybe
    ? []
    : phases.filter((phase) => !phase.endsWith('Delete'));
}

/** The policies in effect, the default included; `undefined` if they are not known. */
export function deletePoliciesOf(resource: Resource): DeletePolicy[] | undefined {
  const [own, helm] = [HOOK_DELETE_POLICY, HELM_HOOK_DELETE_POLICY].map((key) => annotationItems(resource, key));
  if (!own || !helm) return undefined;
  const named = IN_HELM.filter(([policy, inHelm]) => own.includes(policy) || helm.includes(inHelm));
  return named.length > 0 ? named.map(([policy]) => policy) : ['BeforeHookCreation'];
}

export function makeSyncHook(resource: Resource): Fix {
  return {
    title: 'Make it a Sync hook, which runs on every full sync',
    safe: false,
    intents: [set(resource, annotationPath(HOOK), 'Sync')],
  };
}
