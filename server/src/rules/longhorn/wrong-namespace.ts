import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import { at, textAt } from '../../document/access';
import { clusterAround } from '../../semantic/longhorn/installation';
import { homesAround, mayBeElsewhere, NAMESPACED_TYPES, usesUsualNamespace } from '../../semantic/longhorn/namespace';
import { USUAL_NAMESPACE } from '../../semantic/longhorn/upstream-installs';
import { didYouMean } from '../../util/spelling';
import { application, setting } from '../examples';
import { set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

export const wrongNamespace: Rule = {
  id: 'longhorn/wrong-namespace',
  severity: 'warning',
  types: NAMESPACED_TYPES,
  docs: {
    summary: 'A Longhorn resource goes to another namespace than the one that Longhorn runs in.',
    why: `It is validated and stored, and then silently ignored; a Setting cannot even be deleted again. Longhorn's namespace is that of its chart
or manager on the same cluster. Where the repository does not install it, \`${USUAL_NAMESPACE}\` is assumed only if other Longhorn resources
go there, or the name is a typo of it.`,
    fix: "Sets the resource's namespace. It then takes effect.",
    bad: {
      'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB),
      'apps/storage.yaml': application('storage'),
      'storage/setting.yaml': setting('replica-auto-balance', 'best-effort', ''),
    },
    good: { 'storage/setting.yaml': setting('replica-auto-balance', 'best-effort') },
    references: [`${LONGHORN_DOCS}/deploy/install/`],
  },

  *checkResource(resource) {
    const { namespace, kind, value } = resource;
    const home = namespace && !resource.maybe ? homeFor(resource, namespace) : undefined;
    if (!home) return;
    const own = textAt(value, 'metadata', 'namespace') === namespace ? at(value, 'metadata', 'namespace') : undefined;
    // A namespace from a kustomization is that of many other resources too.
    const isItsOwn = !own || own.origin.file === resource.file;
    yield {
      at: own && isItsOwn ? own.origin : resource.origin,
      message: `This ${kind} goes to the namespace ${namespace}, but Longhorn reads only its own, ${home}. It is stored and silently ignored.`,
      related: homesAround(resource.unit).map(({ origin }) => ({ at: origin, message: 'Longhorn is installed here' })),
      fixes: isItsOwn
        ? [
            unsafeFix(
              `Move it to ${home}, where it takes effect${kind === 'Setting' ? ' (a copy that was applied here cannot be pruned)' : ''}`,
              set(resource, ['metadata', 'namespace'], home),
            ),
          ]
        : [],
    };
  },
};

/** Longhorn's namespace, if there is evidence that it is not this one. */
function homeFor({ unit, tool }: Resource, namespace: string): string | undefined {
  const homes = homesAround(unit).map((home) => home.namespace);
  // One kustomization may move both the chart and this resource.
  const movesWithChart =
    tool === 'kustomize' && clusterAround(unit).charts.some((chart) => chart.unit === unit && !chart.rendered);
  if (homes.includes(namespace) || homes.includes(undefined) || movesWithChart) return undefined;
  if (homes.length > 0) return homes[0];

  if (namespace === USUAL_NAMESPACE || mayBeElsewhere(unit.tree.model)) return undefined;
  return usesUsualNamespace(clusterAround(unit)) ? USUAL_NAMESPACE : didYouMean(namespace, [USUAL_NAMESPACE]);
}
