import type { Resource } from '../../../deployment/model';
import { annotationPath, hasAnnotationItem, hasSyncOption, HOOK, SYNC_OPTIONS } from '../../../deployment/sync/options';
import { isCompared } from '../../../deployment/sync/order';
import { at, isAbsent, keyOriginAt } from '../../../document/access';
import { JOB } from '../../../semantic/argocd/hooks';
import { kindAndName } from '../../../semantic/wording';
import { application, workload } from '../../examples';
import { judgementFix } from '../../fix';
import type { Rule } from '../../rule';
import { withAnnotationItem } from '../../support/app-fixes';
import { JOB_TTL } from '../support/hooks';

export const unchangeableJob: Rule = {
  id: 'argocd/unchangeable-job',
  severity: 'warning',
  types: [JOB],
  docs: {
    summary: 'A Job is an ordinary resource, so Argo CD cannot update it.',
    symptoms: [
      'Job … is invalid … spec.selector: Required value',
      'Job … is invalid … spec.template … field is immutable',
    ],
    why: `A Job's template is immutable, so the first change to it, such as a new image, fails the sync. That is only noted, since the Job works
until then. \`Replace=true\` without \`Force=true\` is worse: the server generated the Job's selector, so replacing it fails even if nothing changed.
A Job whose name a template computes, or that has a TTL, is left alone.`,
    fix: 'Adds `Force=true` beside `Replace=true`. The Job then runs again on every sync.',
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/migrate.yaml': workload('Job', 'migrate'),
    },
    good: { 'shop/migrate.yaml': workload('Job', 'migrate', { metadata: `annotations:\n  ${HOOK}: Sync` }) },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/'],
  },

  *checkResource(job) {
    const { owner, value, maybe } = job;
    if (!owner || maybe || !isCompared(job) || hasAnnotationItem(job, SYNC_OPTIONS, 'Force=true') !== false) return;
    if (!isAbsent(value, ...JOB_TTL) || !isAbsent(value, 'spec', 'manualSelector')) return;
    if (hasSyncOption(job, 'Replace=true')) {
      const canForce = job.unit.versions.isWithin('argocd', { since: '2.12' }) !== false;
      const isOwnOption = hasAnnotationItem(job, SYNC_OPTIONS, 'Replace=true');
      const intents = withAnnotationItem(job, SYNC_OPTIONS, 'Force=true');
      yield {
        at: isOwnOption ? keyOriginAt(value, ...annotationPath(SYNC_OPTIONS)) : job.origin,
        message: `Replace=true cannot update ${kindAndName(job)} once it exists: the sync fails with "spec.selector: Required value". ${canForce ? 'Add Force=true, or make' : 'Make'} it a hook.`,
        fixes: canForce ? [judgementFix('Add Force=true, which runs it again on every sync', intents)] : [],
        restsOnAbsence: true,
      };
    } else if (hasFixedName(job)) {
      yield {
        at: job.origin,
        severity: 'info',
        message: `${kindAndName(job)} is not a hook, so any change to its template will fail the sync as immutable. Make it a hook, or give it a new name with each change.`,
        restsOnAbsence: true,
      };
    }
  },
};

/** A template may put a version or a hash in the name, so that each change makes a new Job. */
function hasFixedName({ name, template, value }: Resource): boolean {
  const origin = at(value, 'metadata', 'name')?.origin;
  return name !== undefined && (template === undefined || (origin?.file === template && origin.layout !== 'derived'));
}
