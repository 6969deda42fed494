import { argoDocs } from '../../../catalog/argocd-annotations';
import { mayIgnoreManagers } from '../../../deployment/sync/ignore-rules';
import { isCertain } from '../../../semantic/certainty';
import { manifest, versions } from '../../examples';
import type { Example, Rule } from '../../rule';
import { listDefaultsProblems } from '../../support/drift';
import { ESO_GROUP } from '../../support/list-defaults';
import { webApp } from '../support/examples/apps';
import { widgetCrd } from '../support/examples/crds';

const PART = '{ type: object, properties: { name: { type: string }, weight: { type: integer, default: 1 } } }';

const widget = (part: string): Example => ({
  'web/widget.yaml': manifest('example.com/v1', 'Widget', 'front', '', `spec:\n  parts:\n    - ${part}`),
});

export const crdDefaultsDrift: Rule = {
  id: 'argocd/crd-defaults-drift',
  severity: 'warning',
  docs: {
    summary: 'Defaults that a CRD adds inside list items keep the app OutOfSync for ever.',
    why: `With \`ServerSideApply=true\` and no server-side diff, Argo CD swaps each list for the one in Git before it compares, so the defaults that
the API server put into the items always look like drift. Gateway API's routes and Kyverno's policies are common cases. The defaults are read from the CRD that an app
deploys to the same cluster, which for a remote chart takes \`synclint fetch\`. Without the CRD, those of Gateway API's routes and Gateways, and of ServiceMonitors
and PodMonitors, are known. A list with \`x-kubernetes-list-type: map\` keeps its defaults.
Nothing is said under another diff strategy, or where an ignore rule may cover the field, as one with \`managedFieldsManagers\` may. The kinds of External Secrets are left to eso/list-defaults-drift.`,
    fix: `Writing the defaults out changes nothing in the cluster. An \`ignoreDifferences\` entry also hides deliberate edits to those
fields, so it is never added in bulk. \`ServerSideDiff\` changes how the whole app is compared.`,
    bad: {
      ...versions({ argocd: '3.1' }),
      ...webApp(['ServerSideApply=true']),
      'web/crd.yaml': widgetCrd({ spec: `{ type: object, properties: { parts: { type: array, items: ${PART} } } }` }),
      ...widget('name: lid'),
    },
    good: widget('name: lid\n      weight: 1'),
    references: [argoDocs('user-guide/diff-strategies/')],
  },

  *checkResource(resource, context) {
    if (resource.group === ESO_GROUP || !resource.group.includes('.') || !isCertain(resource, 'deployed')) return;
    // A controller that writes into such a list, as Argo Rollouts does into a route's, then manages all of it.
    if (resource.owner && !mayIgnoreManagers(resource.owner, resource)) yield* listDefaultsProblems(resource, context);
  },
};
