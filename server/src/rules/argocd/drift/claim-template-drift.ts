import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { diffStrategyOf } from '../../../deployment/sync/diff-strategy';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isPresent, keyOriginAt, select } from '../../../document/access';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { isCertain } from '../../../semantic/certainty';
import { kindAndName, theApp } from '../../../semantic/wording';
import { versions, yaml } from '../../examples';
import type { Example, Problem, Rule, RuleContext } from '../../rule';
import { turnOnServerSideDiff } from '../../support/app-fixes';
import { listDefaultsProblems, placeOfDrift } from '../../support/drift';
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
An Argo CD before 3.2 on Kubernetes 1.34 or later sees drift in every claim template, even with both.
Nothing is said under another diff strategy, or where an ignore rule may cover them.`,
    fix: `Writing them out changes nothing in the cluster, so the API server accepts it although claim templates cannot be changed.
\`ServerSideDiff\` changes how the whole app is compared.`,
    bad: { ...versions({ argocd: '3.1' }), ...webApp(['ServerSideApply=true']), ...database('') },
    good: database('apiVersion: v1\nkind: PersistentVolumeClaim'),
    references: [argoDocs('user-guide/diff-strategies/')],
  },

  *checkResource(resource, context) {
    if (!isCertain(resource, 'deployed')) return;
    const stamped = timestampProblem(resource, context);
    yield* stamped ? [stamped] : listDefaultsProblems(resource, context);
  },
};

/** Kubernetes 1.34 stopped writing `creationTimestamp: null`, which an Argo CD built on an older one still expects. */
function timestampProblem(resource: Resource, { versions }: RuleContext): Problem | undefined {
  if (!versions.isWithin('argocd', { before: '3.2' }) || !versions.isWithin('kubernetes', { since: '1.34' }))
    return undefined;
  const { owner } = resource;
  if (!owner || !isKeptInSync(resource) || diffStrategyOf(owner, resource).name !== 'structured-merge')
    return undefined;
  const first = select(resource.value, 'spec.volumeClaimTemplates.*').find(
    ({ path, value }) =>
      isPresent(value) && isIgnored(owner, resource, [...path, 'metadata', 'creationTimestamp']) === false,
  );
  if (!first) return undefined;
  const { at, isOwn } = placeOfDrift(owner, keyOriginAt(resource.value, ...first.path));
  return {
    at,
    message: `Argo CD before 3.2 expects a creationTimestamp in each claim template of ${kindAndName(resource)}, which Kubernetes leaves out from 1.34. Under ServerSideApply that keeps ${theApp(owner)} OutOfSync for ever. Turn on ServerSideDiff, or upgrade Argo CD.`,
    restsOnAbsence: true,
    cause: isOwn ? undefined : 'chart',
    fixes: turnOnServerSideDiff(owner),
  };
}
