import type { Resource } from '../../deployment/model';
import { annotationItems, HELM_HOOK_DELETE_POLICY, HOOK_DELETE_POLICY } from '../../deployment/sync/options';
import { at } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';

export const JOB = 'batch/Job';

export type DeletePolicy = 'BeforeHookCreation' | 'HookSucceeded' | 'HookFailed';

const IN_HELM: readonly (readonly [DeletePolicy, string])[] = [
  ['BeforeHookCreation', 'before-hook-creation'],
  ['HookSucceeded', 'hook-succeeded'],
  ['HookFailed', 'hook-failed'],
];

/** The policies in effect, the default included; `undefined` if they are not known. */
export function deletePoliciesOf(resource: Resource): DeletePolicy[] | undefined {
  const [own, helm] = [HOOK_DELETE_POLICY, HELM_HOOK_DELETE_POLICY].map((key) => annotationItems(resource, key));
  if (!own || !helm) return undefined;
  const named = IN_HELM.filter(([policy, inHelm]) => own.includes(policy) || helm.includes(inHelm));
  return named.length > 0 ? named.map(([policy]) => policy) : ['BeforeHookCreation'];
}

export const hasDeletePolicy = memoizeByContent(({ value }: Resource) =>
  [HOOK_DELETE_POLICY, HELM_HOOK_DELETE_POLICY].some((key) => at(value, 'metadata', 'annotations', key)),
);
