import { CHART_APIS } from '../../catalog/chart-apis';
import type { ClusterId } from '../../deployment/clusters';
import { CRD } from '../../deployment/kinds';
import type { App, AppTree, ChartUse, RenderUnit, RepositoryModel, Resource } from '../../deployment/model';
import { at, flagAt, isAbsent, textAt } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';

function groupsOfChart({ name, value, rendered, skipsCrds }: ChartUse): readonly string[] {
  const apis = CHART_APIS.get(name);
  if (!apis || rendered || (skipsCrds && apis.isInCrdsFolder)) return [];
  const switches = apis.switches.map((path) => at(value, ...path.split('.'))).filter(Boolean);
  const isOn = switches.length > 0 ? switches.some((one) => flagAt(one) !== false) : apis.isOnByDefault;
  return isOn ? apis.groups : [];
}

/** The API groups whose CRDs a unit installs, as manifests or through a well-known chart. */
const groupsInstalledBy = ({ resources, charts }: RenderUnit): Set<string> =>
  new Set([
    ...resources.flatMap(({ type, value }) => (type === CRD ? (textAt(value, 'spec', 'group') ?? []) : [])),
    ...charts.flatMap(groupsOfChart),
  ]);

const byGroupAndCluster = memoize(({ apps }: AppTree) =>
  groupBy(
    apps.flatMap((app) => [...groupsInstalledBy(app)].map((group) => ({ group, app }))),
    ({ group, app }) => `${group} ${app.cluster}`,
  ),
);

export function appsInstalling(group: string, cluster: ClusterId | undefined, tree: AppTree): App[] {
  return (byGroupAndCluster(tree).get(`${group} ${cluster}`) ?? []).map(({ app }) => app);
}

/** A chart that is not rendered installs the CRDs of a resource's group too, so a CRD in the repository may not be the one in force. */
export function hasUnreadCrd({ group, owner, unit }: Resource): boolean {
  return appsInstalling(group, owner?.cluster, unit.tree).some(({ charts }) =>
    charts.flatMap(groupsOfChart).includes(group),
  );
}

/** It installs a chart, or a folder of another repository, that cannot be read and is named after CRDs. */
export function mayHideCrds({ charts, sources }: App): boolean {
  const unreadCharts = charts.filter(({ name, rendered }) => !rendered && !CHART_APIS.has(name));
  const unreadFolders = sources.filter(({ location, value }) => location.kind === 'absent' && isAbsent(value, 'chart'));
  return [
    ...unreadCharts.map(({ name }) => name),
    ...unreadFolders.flatMap(({ value }) => [textAt(value, 'repoURL'), textAt(value, 'path')]),
  ].some((name = '') => /crd/i.test(name));
}

const remoteBaseUrls = memoize(({ units }: RepositoryModel) => [
  ...new Set(units.flatMap(({ remoteBases }) => remoteBases.map(({ url }) => url))),
]);

/** Some kustomization, perhaps one for bootstrapping, fetches manifests from the project behind a group. */
export function mayComeByUrl(group: string, model: RepositoryModel): boolean {
  const projects = [...CHART_APIS.values()]
    .filter(({ groups }) => groups.includes(group))
    .map(({ project }) => project);
  const words = projects.length > 0 ? projects : group.split('.').filter((label) => label.length > 3);
  return remoteBaseUrls(model).some((url) => words.some((word) => url.includes(word)));
}
