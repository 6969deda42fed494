import { argoDocs } from '../../../catalog/argocd-annotations';
import { SHIPPED_EXCLUSIONS } from '../../../catalog/argocd-config';
import { memoize } from '../../../util/memoize';
import type { RepositoryModel, Resource, AppTree } from '../../../deployment/model';
import { configsOf } from '../../../deployment/sync/config-maps';
import { embeddedSetting } from '../../../deployment/sync/ignore-rules';
import { at, entryAt, isClosed, itemsAt, textsAt } from '../../../document/access';
import { matchesGlob } from '../../../util/glob';
import type { Origin } from '../../../document/origin';
import { isFullyKnown } from '../../../document/value';
import { versions } from '../../examples';
import type { Rule } from '../../rule';
import { webApp } from '../support/examples/apps';
import { manifest } from '../support/examples/resources';
import { argoSetting } from '../support/examples/settings';

const EXCLUSIONS = 'resource.exclusions';

interface Exclusion {
  readonly groups: readonly string[];
  readonly kinds: readonly string[];
  /** Absent for one that Argo CD ships. */
  readonly at?: Origin;
}

export const excludedResource: Rule = {
  id: 'argocd/excluded-resource',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary: 'An app deploys a kind that `resource.exclusions` tells Argo CD to leave alone.',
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
    const { owner, kind, origin } = resource;
    const exclusion = owner && exclusionsOf(owner.tree).find((one) => covers(one, resource));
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

function covers({ groups, kinds }: Exclusion, { group, kind }: Resource): boolean {
  const hasKind = kinds.length === 0 || kinds.includes('*') || kinds.includes(kind);
  return hasKind && (groups.length === 0 || groups.some((pattern) => matchesGlob(pattern, group)));
}

const exclusionsOf = memoize(({ argoSettings: { cm }, model }: AppTree): readonly Exclusion[] => {
  const written = entryAt(cm, EXCLUSIONS);
  if (written) {
    return itemsAt(embeddedSetting(written.value))
      .filter((item) => item.kind === 'map' && isFullyKnown(item) && isForEveryCluster(textsAt(item, 'clusters')))
      .filter((item) => ['apiGroups', 'kinds'].every((key) => textsAt(item, key).length > 0 || !at(item, key)))
      .map((item) => ({ groups: textsAt(item, 'apiGroups'), kinds: textsAt(item, 'kinds'), at: written.keyOrigin }));
  }
  return hasOwnConfigMap(model) ? [] : SHIPPED_EXCLUSIONS;
});

/** The list is in the shipped ConfigMap, not in the program, so a whole argocd-cm of one's own, or an operator's, may lack it. */
const hasOwnConfigMap = memoize(
  (model: RepositoryModel): boolean =>
    model.ofType('argoproj.io/ArgoCD').length > 0 ||
    model.units
      .flatMap(configsOf)
      .some(({ table, isInValues, subject }) => table === 'cm' && !isInValues && isClosed(subject.value, 'data')),
);

const isForEveryCluster = (clusters: readonly string[]): boolean => clusters.length === 0 || clusters.includes('*');
