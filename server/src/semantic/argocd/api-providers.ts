import { CHART_APIS } from '../../catalog/chart-apis';
import type { ClusterId } from '../../deployment/clusters';
import { CRD } from '../../deployment/kinds';
import {
  type App,
  type AppTree,
  type ChartUse,
  isApp,
  type RenderUnit,
  type RepositoryModel,
  type Resource,
} from '../../deployment/model';
import { at, entriesAt, flagAt, isAbsent, textAt, walk } from '../../document/access';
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

const COMMON_WORD =
  /^(?:com|org|net|dev|k8s|www|git|api|apps?|crds?|helm|charts?|github|https?|oci|config|operator|controller|manager|kubernetes)$/;

const tellingWordsIn = (text = ''): string[] =>
  text.split(/[^a-z0-9]+/i).filter((word) => word.length > 2 && !COMMON_WORD.test(word));

/** Values such as `installCRDs: false` and `crds.enabled: false`. */
const switchesCrdsOff = ({ given }: ChartUse): boolean =>
  walk(given).some(
    ({ path, value }) =>
      /^(?:(?:install|create)crds?|crds?\.(?:enabled?|install|create))$/i.test(path.join('.')) &&
      flagAt(value) === false,
  );

/** A host says little: a company has its name in its own registry, and in all its API groups. */
const pathOf = (url = ''): string => url.replace(/^(?:\w+:\/\/)?[^/]*/, '');

/** The words in the names and addresses of what a unit installs without our seeing it. */
const unreadWordsOf = memoize(
  ({ charts, remoteBases }: RenderUnit) =>
    new Set(
      [
        ...charts
          .filter((one) => !one.rendered && !one.skipsCrds && !CHART_APIS.has(one.name) && !switchesCrdsOff(one))
          .flatMap(({ name, repository }) => [name, pathOf(repository)]),
        ...remoteBases.map(({ url }) => pathOf(url)),
      ].flatMap(tellingWordsIn),
    ),
);

/**
 * A chart or base that is not rendered may install a resource's CRD too, so the one in the repository may not be in force.
 * All but the well-known charts are told by a word that they share with the CRD's group or labels.
 */
export function hasUnreadCrd({ group, owner, unit }: Resource, crds: readonly Resource[]): boolean {
  const labels = crds.flatMap(({ value }) =>
    entriesAt(value, 'metadata', 'labels').filter(({ key }) => /(?:^|\/)(?:app|name|part-of|chart)$/.test(key)),
  );
  const words = [group, ...labels.map(({ value }) => textAt(value))].flatMap(tellingWordsIn);
  const mayInstall = (one: RenderUnit): boolean =>
    one.charts.flatMap(groupsOfChart).includes(group) || words.some((word) => unreadWordsOf(one).has(word));
  return unit.tree.model.units.some(
    (one) => (one === unit || (isApp(one) && (!owner || one.cluster === owner.cluster))) && mayInstall(one),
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
