import { type App, type AppTree, isApp, type RenderUnit, type RepositoryModel } from '../../deployment/model';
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

export const isMadeInTree = (tree: AppTree, namespace: string): boolean =>
  namespacesMadeByApps(tree).has(namespace) || declarationsOf(tree, 'Namespace', namespace).length > 0;

/** The namespaces to which an app deploys that is not fully rendered. */
const unseenApps = memoize(({ units }: RepositoryModel) => {
  const namespacesOf = (app: App): (string | undefined)[] => [
    app.namespace,
    ...referrersIn(app).flatMap(({ namespace }) => namespace || []),
  ];
  return new Set(
    units
      .filter((unit): unit is App => isApp(unit) && !unit.isPartial && !isCertain(unit, 'complete'))
      .flatMap(namespacesOf),
  );
});

/** Whether a unit's tree makes a namespace, and every app that deploys to it is fully rendered. */
export function isFullyRendered(unit: RenderUnit, namespace: string): boolean {
  const { tree } = unit;
  const isOwn =
    isApp(unit) && isCertain(unit, 'complete') && !SYSTEM_NAMESPACE.test(namespace) && isMadeInTree(tree, namespace);
  return isOwn && !unseenApps(tree.model).has(namespace) && !unseenApps(tree.model).has(undefined);
}

const unseenMakers = memoize((tree: AppTree) =>
  referrersIn(tree).filter((one) => !isUnderstood(one) && !onlyWatches(one)),
);

const onlyWatches = (subject: Referrer): boolean =>
  isResource(subject) &&
  /(?:Monitor|Rule|Policy|Route|Middleware|Autoscaler|Dashboard|Secret|Item)$/.test(subject.kind);

/** Whether an operator, or a chart that is not rendered, may name an object so: they build on the name that they are given. */
export function mayBeDerived(name: string, { tree }: RenderUnit, namespace: string | undefined): boolean {
  const makers = maybeInNamespace(unseenMakers(tree), namespace);
  if (makers.length > MAX_CANDIDATES) return true;
  return makers
    .flatMap((one) =>
      isResource(one) ? one.name : [one.name, one.releaseName, textAt(one.value, 'fullnameOverride') ?? one.name],
    )
    .some((stem) => stem === undefined || name.includes(stem));
}
