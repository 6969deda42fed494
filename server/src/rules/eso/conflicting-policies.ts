import {
  creationPolicyOf,
  deletionPolicyOf,
  EXTERNAL_SECRET_TYPES,
  inSpec,
  specAt,
  webhookRefusal,
} from '../../semantic/eso/kinds';
import { judgementFix, remove, set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';

/** By deletion policy: the creation policies with which the webhook refuses it. */
const REFUSED = new Map([
  ['Delete', ['Merge', 'None', 'CreateOrMerge']],
  ['Merge', ['None']],
]);

export const conflictingPolicies: Rule = {
  id: 'eso/conflicting-policies',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'A `deletionPolicy` that cannot work with the `creationPolicy`.',
    symptoms: ['deletionPolicy=… must not be used'],
    why: `The operator deletes only a Secret that it owns. The webhook refuses \`Delete\` with \`Merge\`, \`CreateOrMerge\` or \`None\`, and
\`Merge\` with \`None\`. \`Delete\` with \`Orphan\` is admitted, and fails on the day that the value vanishes at the provider.`,
    fix: 'Removes `deletionPolicy`, so that the Secret is kept, or makes the ExternalSecret the owner, which erases keys that others wrote and is never done in bulk.',
    bad: { 'shop/db.yaml': secretFrom('db', { target: 'creationPolicy: Merge\ndeletionPolicy: Delete' }) },
    good: { 'shop/db.yaml': secretFrom('db', { target: 'creationPolicy: Merge' }) },
    references: ['https://external-secrets.io/latest/guides/ownership-deletion-policy/'],
  },

  *checkManifest(resource) {
    const [creation = '', deletion = ''] = [creationPolicyOf(resource), deletionPolicyOf(resource)];
    const written = specAt(resource, 'target', 'deletionPolicy');
    const isRefused = REFUSED.get(deletion)?.includes(creation) ?? false;
    if (!written || !(isRefused || (deletion === 'Delete' && creation === 'Orphan'))) return;
    yield {
      at: written.origin,
      severity: isRefused ? 'error' : 'warning',
      message: isRefused
        ? `With creationPolicy ${creation}, ${webhookRefusal(resource)}: "deletionPolicy=${deletion} must not be used". Remove deletionPolicy, or use creationPolicy Owner.`
        : 'The operator deletes only a Secret that it owns, so with creationPolicy Orphan it reports an error and keeps the Secret. Remove deletionPolicy, or use creationPolicy Owner.',
      fixes: [
        unsafeFix(
          'Remove deletionPolicy, so that the Secret is kept',
          remove(resource, inSpec(resource, 'target', 'deletionPolicy')),
        ),
        judgementFix(
          'Use creationPolicy Owner, so that the Secret has only these keys and goes with the ExternalSecret',
          set(resource, inSpec(resource, 'target', 'creationPolicy'), 'Owner'),
        ),
      ],
    };
  },
};
