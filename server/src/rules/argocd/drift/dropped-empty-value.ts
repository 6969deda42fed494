import { argoDocs } from '../../../catalog/argocd-annotations';
import { CRD } from '../../../deployment/kinds';
import { diffStrategyOf } from '../../../deployment/sync/diff-strategy';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isAppliedClientSide } from '../../../deployment/sync/options';
import { isTrackedIn, trackingMethodOf } from '../../../deployment/sync/tracking';
import { isPresent, keyOriginAt } from '../../../document/access';
import type { Path } from '../../../document/value';
import { droppedValuesOf } from '../../../semantic/argocd/dropped-values';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { isCertain } from '../../../semantic/certainty';
import { kindAndName, listed, theApp } from '../../../semantic/wording';
import { judgementFix, remove, safeFix } from '../../fix';
import type { Rule } from '../../rule';
import { turnOnServerSideDiff } from '../../support/app-fixes';
import { placeOfDrift } from '../../support/drift';
import { webApp } from '../support/examples/apps';
import { widgetCrd } from '../support/examples/crds';

export const droppedEmptyValue: Rule = {
  id: 'argocd/dropped-empty-value',
  severity: 'warning',
  docs: {
    summary:
      'A CRD, an APIService or a custom resource spells out an empty value that the API server drops, so its app stays OutOfSync.',
    why: `The server does not store \`shortNames: []\`, \`priority: 0\`, \`nullable: false\` and their like. For other built-in kinds Argo CD drops
such values before it compares, but for these two it does not, so Git always has more than the cluster. The same holds for a custom resource's empty \`finalizers\`,
and for its empty \`labels\` or \`annotations\` where Argo CD is known to put its tracking in the other. The rule is quiet under server-side diff, and where an ignore
rule may cover the field. For someone else's chart it reports at the Application.`,
    fix: 'Removing the values changes nothing in the cluster, except that without `labels: {}` the next client-side apply deletes the labels that others have added. That is never done in bulk. `ServerSideDiff` changes how the whole app is compared.',
    bad: { ...webApp(), 'web/crd.yaml': widgetCrd({ names: 'shortNames: []' }) },
    good: { 'web/crd.yaml': widgetCrd() },
    references: [argoDocs('user-guide/diffing/')],
  },

  *checkResource(resource) {
    if (!resource.inFull && droppedValuesOf(resource).paths.length === 0) return;
    const { owner } = resource;
    if (!owner || !isKeptInSync(resource) || !isCertain(resource, 'deployed') || !isCertain(resource, 'values')) return;
    const strategy = diffStrategyOf(owner, resource);
    if (!strategy.name || strategy.name === 'server-side') return;
    // Kustomize rewrites metadata, and the client-side diff drops empty annotations.
    const isRemovedFirst = ([top, field]: Path): boolean =>
      top === 'metadata' &&
      (resource.tool === 'kustomize' || (field === 'annotations' && strategy.name === 'client-side'));
    // Argo CD adds its tracking to all but a CRD.
    const method = resource.type === CRD ? '' : (trackingMethodOf(owner) ?? 'annotation+label');
    const { value, paths: all } = droppedValuesOf(resource);
    const paths = all.filter(
      (path) => !isRemovedFirst(path) && !isTrackedIn(path[1], method) && isIgnored(owner, resource, path) === false,
    );
    const [first] = paths;
    if (!first) return;
    const { at, isOwn } = placeOfDrift(owner, keyOriginAt(value, ...first));
    const fields = listed(paths.map((path) => String(path.at(-1))));
    // In a template the field may hold something for another app.
    const isRemovable = isOwn && !resource.template && paths.every((path) => isPresent(resource.value, ...path));
    // Client-side apply deletes the whole of a map that it applied before, with the keys of others.
    const wipes =
      paths.some((path) => /^metadata,(?:labels|annotations)$/.test(path.join())) &&
      isAppliedClientSide(resource) !== false;
    const removals = paths.map((path) => remove(resource, path));
    const wayOut = isOwn ? 'Leave out what is empty' : 'Ignore that';
    const others = isOwn ? paths.slice(1).map((path) => keyOriginAt(value, ...path)) : [];
    yield {
      at,
      message: `The API server drops the empty ${fields} of ${kindAndName(resource)}, so ${theApp(owner)} stays OutOfSync. ${wayOut}, or turn on ServerSideDiff.`,
      related: others.map((other) => ({ at: other, message: 'This is dropped too' })),
      inVersions: strategy.inVersions,
      cause: isOwn ? undefined : 'chart',
      fixes: [
        ...(isRemovable ? [(wipes ? judgementFix : safeFix)('Remove the empty values', removals)] : []),
        ...turnOnServerSideDiff(owner),
      ],
    };
  },
};
