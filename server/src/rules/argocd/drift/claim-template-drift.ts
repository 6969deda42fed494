import { argoDocs } from '../../../catalog/argocd-annotations';
import { isCertain } from '../../../semantic/certainty';
import { versions, yaml } from '../../examples';
import type { Example, Rule } from '../../rule';
import { listDefaultsProblems } from '../../support/drift';
import { webApp } from '../support/examples/apps';

const database = (header: string): Example => ({
  'web/database.yaml': yaml`
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: database
    spec:
      selector:
        matchLabels: { app: database }
      template:
        metadata:
          labels: { app: database }
        spec:
          containers:
            - { name: postgres, image: "postgres:17" }
      volumeClaimTemplates:
        - metadata: { name: data }
          ${header}
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests: { storage: 1Gi }
  `,
});

export const claimTemplateDrift: Rule = {
  id: 'argocd/claim-template-drift',
  severity: 'warning',
  types: ['apps/StatefulSet'],
  docs: {
    summary: "A StatefulSet's claim template lacks `apiVersion` and `kind`, which keeps the app OutOfSync for ever.",
    why: `The API server writes both into every item of \`volumeClaimTemplates\`. With \`ServerSideApply=true\` and no server-side diff,
Argo CD swaps that list for the one in Git before it compares, so the two fields always look like drift.
Nothing is said under another diff strategy, or where an ignore rule may cover them.`,
    fix: `Writing them out changes nothing in the cluster, so the API server accepts it although claim templates cannot be changed.
\`ServerSideDiff\` changes how the whole app is compared, and is also the cure if the template's \`creationTimestamp\` still differs.`,
    bad: { ...versions({ argocd: '3.1' }), ...webApp(['ServerSideApply=true']), ...database('') },
    good: database('apiVersion: v1\nkind: PersistentVolumeClaim'),
    references: [argoDocs('user-guide/diff-strategies/')],
  },

  *checkResource(resource, context) {
    if (isCertain(resource, 'deployed')) yield* listDefaultsProblems(resource, context);
  },
};
