import { argoDocs } from '../../../catalog/argocd-annotations';
import { exclusionOf, EXCLUSIONS } from '../../../semantic/argocd/exclusions';
import { manifest, versions } from '../../examples';
import type { Rule } from '../../rule';
import { webApp } from '../support/examples/apps';
import { argoSetting } from '../support/examples/settings';

export const excludedResource: Rule = {
  id: 'argocd/excluded-resource',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary: 'An app deploys a kind that `resource.exclusions` tells Argo CD to leave alone.',
    symptoms: ['is excluded in the settings'],
    why: `Such a manifest is never applied, and the app is Synced without it. From 3.0 the manifests and the chart exclude Endpoints,
EndpointSlice, Lease and some other busy kinds, which breaks a Service with hand-written endpoints. Setting the key replaces that list.
Exclusions for particular clusters are not followed.`,
    bad: {
      ...versions({ argocd: '3.1' }),
      ...webApp(),
      'web/nas.yaml': manifest('v1', 'Endpoints', 'nas', '', 'subsets:\n  - addresses: [{ ip: 192.0.2.10 }]'),
    },
    good: argoSetting('cm', `${EXCLUSIONS}: |\n  - apiGroups: [coordination.k8s.io]\n    kinds: [Lease]`),
    references: [argoDocs('operator-manual/declarative-setup/#resource-exclusioninclusion')],
  },

  *checkResource(resource) {
    const { kind, origin } = resource;
    const exclusion = exclusionOf(resource);
    if (!exclusion) return;
    yield {
      at: origin,
      message: exclusion.at
        ? `${EXCLUSIONS} has Argo CD leave ${kind} alone, so this one is never applied. Take the kind out of that list, or remove the manifest.`
        : `From 3.0 Argo CD excludes ${kind} by default, so this one is never applied. Set ${EXCLUSIONS} in argocd-cm to a list without it.`,
      related: exclusion.at ? [{ at: exclusion.at, message: 'It is excluded here' }] : [],
      inVersions: exclusion.at ? undefined : { argocd: { since: '3.0' } },
      cause: resource.type,
      restsOnAbsence: true,
    };
  },
};
