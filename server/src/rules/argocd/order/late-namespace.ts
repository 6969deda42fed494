import { argoDocs } from '../../../catalog/argocd-annotations';
import { isKustomizationFile, kustomizationIn, pathsNamedBy } from '../../../deployment/kustomize/kustomization';
import { type App, isApp, type RenderUnit, type Resource } from '../../../deployment/model';
import { firstStepOf } from '../../../deployment/sync/order';
import { at } from '../../../document/access';
import { entryOf, orderedChildrenOf, outcomeFor } from '../../../semantic/argocd/children';
import { declarationsOf } from '../../../semantic/references/declarations';
import { SYSTEM_NAMESPACE } from '../../../semantic/references/makers';
import { namespacesMadeByApps } from '../../../semantic/references/surroundings';
import { kindAndName, theApp } from '../../../semantic/wording';
import { groupBy } from '../../../util/group-by';
import { folderOf } from '../../../workspace/paths';
import { isNamedInScripts } from '../../../workspace/scripts';
import { application, coreObject, manifest } from '../../examples';
import type { Related, Rule } from '../../rule';
import { annotations } from '../support/examples/resources';

const shopInWave = (wave: number): Record<string, string> => ({
  'apps/shop.yaml': application('shop', { metadata: annotations({ 'sync-wave': `"${wave}"` }) }),
});

export const lateNamespace: Rule = {
  id: 'argocd/late-namespace',
  severity: 'warning',
  docs: {
    summary: 'A child app deploys into a namespace that only an app in a later wave creates.',
    symptoms: ['namespaces … not found'],
    why: `On a new cluster its sync fails. Where Applications have a health check, the parent then waits for it and never reaches the later wave;
otherwise a retry succeeds, and the rule merely notes it. A namespace is created by its manifest or by \`CreateNamespace=true\`. The rule is quiet
if a script, Terraform or a file that no app deploys may create it first.`,
    bad: {
      'root.yaml': application('apps'),
      'apps/backup.yaml': application('backup'),
      'backup/account.yaml': manifest('v1', 'ServiceAccount', 'backup', 'namespace: shop'),
      'shop/namespace.yaml': coreObject('Namespace', 'shop'),
      ...shopInWave(1),
    },
    good: shopInWave(-1),
    references: [argoDocs('user-guide/sync-options/#create-namespace')],
  },

  *checkApp(app, { snapshot }) {
    if (app.resources.length === 0) return;
    const childOf = app.parent && isApp(app.parent) ? orderedChildrenOf(app.parent) : undefined;
    const user = childOf?.get(app);
    if (!childOf || !user) return;
    const applied = app.resources.filter((one) => !one.maybe && firstStepOf(one));
    for (const [namespace, [resource]] of groupBy(applied, (one) => one.namespace)) {
      if (!namespace || !resource || SYSTEM_NAMESPACE.test(namespace)) continue;
      // Argo CD's own is there before any app.
      if (namespace === (user.declaration.namespace ?? 'argocd')) continue;
      const makers = makersOf(namespace, app);
      const late = makers.flatMap((unit) => childOf.get(unit) ?? []).filter(({ wave }) => wave > user.wave);
      const [maker] = late.toSorted((a, b) => a.wave - b.wave);
      if (!maker || late.length < makers.length || isNamedInScripts(snapshot, namespace)) continue;
      const { severity, outcome } = outcomeFor(user);
      yield {
        at: (at(resource.value, 'metadata', 'namespace') ?? app).origin,
        severity,
        message: `The namespace ${namespace} comes with ${theApp(maker.app)} in wave ${maker.wave}, but ${theApp(app)} puts ${kindAndName(resource)} there in wave ${user.wave}. On a new cluster that app ${outcome}, so create the namespace earlier or move this to a later app.`,
        related: [{ at: entryOf(maker), message: 'This app creates the namespace' }, ...entriesOf(resource)],
        restsOnAbsence: true,
      };
    }
  },
};

/** The units that may create a namespace where an app deploys: the apps of its tree, and whatever is applied by hand. */
function makersOf(namespace: string, { tree, cluster }: App): RenderUnit[] {
  const declared = [
    ...declarationsOf(tree.model, 'Namespace', namespace),
    ...declarationsOf(tree, 'Namespace', undefined),
  ];
  return [
    ...declared.map(({ resource }) => resource.unit),
    ...(namespacesMadeByApps(tree).get(namespace) ?? []),
  ].filter((unit) => (isApp(unit) ? unit.tree === tree && (unit.cluster ?? cluster) === cluster : !unit.isPartial));
}

/** The entries of kustomizations that bring a resource into its app. */
function entriesOf({ unit, file }: Resource): Related[] {
  const { snapshot } = unit.tree.model;
  return [...unit.files]
    .filter(isKustomizationFile)
    .flatMap((one) => kustomizationIn(snapshot, folderOf(one)) ?? [])
    .flatMap((kustomization) => pathsNamedBy(snapshot, kustomization, ['resources.*']))
    .filter(({ path }) => path === file)
    .map(({ value }) => ({ at: value.origin, message: 'This puts it in the app' }));
}
