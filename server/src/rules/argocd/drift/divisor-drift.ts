import { argoDocs } from '../../../catalog/argocd-annotations';
import { selectInPod, WORKLOAD_TYPES } from '../../../deployment/pods';
import { isAbsent } from '../../../document/access';
import { isCertain } from '../../../semantic/certainty';
import { versions, workload } from '../../examples';
import type { Example, Rule } from '../../rule';
import { listDefaultsProblems } from '../../support/drift';
import { webApp } from '../support/examples/apps';

const SELECTORS = [
  'initContainers.*.env.*.valueFrom',
  'containers.*.env.*.valueFrom',
  'volumes.*.downwardAPI.items.*',
].map((holder) => `${holder}.resourceFieldRef`);

const web = (more: string): Example => ({
  'web/deployment.yaml': workload('Deployment', 'web', {
    container: `env:\n  - name: GOMAXPROCS\n    valueFrom:\n      resourceFieldRef:\n        resource: limits.cpu${more}`,
  }),
});

export const divisorDrift: Rule = {
  id: 'argocd/divisor-drift',
  severity: 'warning',
  types: WORKLOAD_TYPES.filter((type) => !type.includes('.')),
  docs: {
    summary: 'A `resourceFieldRef` lacks `divisor`, which keeps the app OutOfSync for ever.',
    why: `The API server stores \`divisor: "0"\`, which means 1. With \`ServerSideApply=true\` and no server-side diff, Argo CD swaps the
whole reference for the one in Git before it compares, so the field always looks like drift. \`GOMAXPROCS\` and \`GOMEMLIMIT\` are common cases.
Nothing is said under another diff strategy, or where an ignore rule may cover the field.`,
    fix: 'Writing it out changes nothing in the cluster, so no pod restarts. `ServerSideDiff` changes how the whole app is compared.',
    bad: { ...versions({ argocd: '3.1' }), ...webApp(['ServerSideApply=true']), ...web('') },
    good: web('\n        divisor: "0"'),
    references: [argoDocs('user-guide/diff-strategies/')],
  },

  *checkResource(resource, context) {
    const omitted = SELECTORS.flatMap((pattern) => selectInPod(resource, pattern))
      .filter(({ value }) => value.kind === 'map' && !value.origin.maybe && isAbsent(value, 'divisor'))
      .map(({ path }) => ({
        path: [...path, 'divisor'],
        pattern: [...path.map((step) => (typeof step === 'number' ? '*' : step)), 'divisor'],
        value: '0',
      }));
    if (omitted.length > 0 && isCertain(resource, 'deployed')) yield* listDefaultsProblems(resource, context, omitted);
  },
};
