import { type AppTree, isApp, type RenderUnit, type RepositoryModel } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import { hasAppOption } from '../../deployment/sync/options';
import { textAt } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { isCertain } from '../certainty';
import { MAX_CANDIDATES } from '../many-names';
import { maybeInNamespace } from '../narrowing';
import { declarationsOf } from './declarations';
import { SYSTEM_NAMESPACE } from './makers';
import { isUnderstood } from './mentions';
import { isResource, type Referrer, referrersIn } from './references';

// What else is in a namespace, which tells how far a miss there can be trusted.

export const namespacesMadeByApps = memoize(({ apps }: AppTree) =>
  groupBy(
    apps.filter((app) => hasAppOption(app, 'CreateNamespace=true') !== false),
    ({ namespace }) => namespace,
  ),
);

const isMadeInTree = (tree: AppTree, namespace: string): boolean =>
  namespacesMadeByApps(tree).has(namespace) || declarationsOf(tree, 'Namespace', namespace).length > 0;

/** The namespaces to which something deploys that is not fully rendered: an app, or a kustomization that is applied by hand. */
const partlySeen = memoize(({ units }: RepositoryModel) => {
  const isUnseen = (unit: RenderUnit): boolean =>
    !unit.isPartial && (isApp(unit) ? !isCertain(unit, 'complete') : unit.incomplete.length > 0);
  const namespacesOf = (unit: RenderUnit): (string | undefined)[] => [
    ...(isApp(unit) ? [unit.namespace] : []),
    ...referrersIn(unit).flatMap(({ namespace }) => namespace || []),
  ];
  // Argo CD itself is installed before anything that it deploys.
  const ofArgoCd = units.filter(isApp).flatMap(({ resource }) => resource.namespace ?? 'argocd');
  return new Set([...units.filter(isUnseen).flatMap(namespacesOf), ...ofArgoCd]);
});

const namespacesOfPods = memoize(
  ({ resources }: RenderUnit) =>
    new Set(resources.filter(({ type }) => podSpecPathOf(type)).map(({ namespace }) => namespace)),
);

/**
 * Whether a unit's tree makes a namespace, and all that deploys to it is fully rendered. An app that runs no pod there
 * may only add a route or a grant to something that is installed by hand.
 */
export function isFullyRendered(unit: RenderUnit, namespace: string): boolean {
  const { tree } = unit;
  const isOwn =
    isApp(unit) &&
    namespacesOfPods(unit).has(namespace) &&
    !SYSTEM_NAMESPACE.test(namespace) &&
    isMadeInTree(tree, namespace);
  return (
    isOwn && isCertain(unit, 'complete') && [namespace, undefined].every((one) => !partlySeen(tree.model).has(one))
  );
}

const unseenMakers = memoize((tree: AppTree) =>
  referrersIn(tree).filter((one) => !isUnderstood(one) && !onlyWatches(one)),
);

const onlyWatches = (subject: Referrer): boolean =>
  isResource(subject) &&
  /(?:Monitor|Rule|Policy|Route|Middleware|Autoscaler|Dashboard|Secret|Item)$/.test(subject.kind);

/** Whether an operator, or a chart that is not rendered, may name an object so: they build on the name that they are given, or on their own. */
export function mayBeDerived(name: string, { tree }: RenderUnit, namespace: string | undefined): boolean {
  const makers = maybeInNamespace(unseenMakers(tree), namespace);
  if (makers.length > MAX_CANDIDATES) return true;
  return makers
    .flatMap((one) =>
      isResource(one)
        ? [one.name, ...productsOf(one.group)]
        : [one.name, one.releaseName, textAt(one.value, 'fullnameOverride') ?? one.name],
    )
    .some((stem) => stem === undefined || name.includes(stem));
}

/** `rook-` and `ceph-`, of `ceph.rook.io`. */
const productsOf = (group: string): string[] =>
  group
    .split('.')
    .slice(0, -1)
    .map((label) => `${label}-`);
