import type { Resource } from '../../../deployment/model';
import {
  hasAnnotationItem,
  HELM_HOOK_DELETE_POLICY,
  HOOK,
  HOOK_DELETE_POLICY,
  SYNC_WAVE,
} from '../../../deployment/sync/options';
import { isCompared, SYNC_PHASES, timingOf } from '../../../deployment/sync/order';
import { keyOriginAt } from '../../../document/access';
import { earlierResource } from '../../../semantic/changes/identity';
import { kindAndName } from '../../../semantic/wording';
import { application, externalSecret } from '../../examples';
import type { Rule } from '../../rule';

const keys = (annotation: string): string => externalSecret('keys', { metadata: `annotations:\n  ${annotation}` });

export const hookRemoved: Rule = {
  id: 'argocd/hook-removed',
  severity: 'info',
  needsBase: true,
  docs: {
    summary: 'A hook has just become an ordinary resource, which takes one full sync.',
    why: `Argo CD goes by the annotation on the live object, so it still treats that as a hook: the app stays Synced, auto-sync does not start,
and nothing is self-healed. One sync by hand ends that. The note goes away once the change is committed.`,
    base: { 'apps/media.yaml': application('media'), 'media/keys.yaml': keys(`${HOOK}: PreSync`) },
    bad: { 'media/keys.yaml': keys(`${SYNC_WAVE}: "-1"`) },
    good: {
      'media/keys.yaml': `# synclint-ignore argocd/hook-removed -- synced by hand\n${keys(`${SYNC_WAVE}: "-1"`)}`,
    },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/'],
  },

  *checkResource(resource, { base }) {
    const old = earlierResource(resource, base);
    const timing = old && timingOf(old);
    if (!old || !timing?.hook || !isCompared(resource) || resource.unit.tree.model.isFluxOnly) return;
    const wasApplied = timing.phases.some((phase) => SYNC_PHASES.includes(phase));
    if (!wasApplied || isDeletedAfterSync(old)) return;
    yield {
      at: keyOriginAt(resource.value, 'metadata', 'name'),
      message: `The live ${kindAndName(resource)} is still a hook, so this change alone leaves the app Synced and starts no auto-sync. Sync the app once by hand.`,
    };
  },
};

function isDeletedAfterSync(hook: Resource): boolean {
  return (
    hasAnnotationItem(hook, HOOK_DELETE_POLICY, 'HookSucceeded') !== false ||
    hasAnnotationItem(hook, HELM_HOOK_DELETE_POLICY, 'hook-succeeded') !== false
  );
}
