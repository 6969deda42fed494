import { knownVersionsOf, resolveVersion } from '../../catalog/floating';
import { isInRange, type Version, type VersionRange } from '../../catalog/version';
import type { Versions } from '../../catalog/versions';
import { IN_CLUSTER } from '../../deployment/clusters';
import {
  type AppTree,
  type ChartUse,
  isApp,
  type RenderUnit,
  type RepositoryModel,
  type Resource,
} from '../../deployment/model';
import { entryAt, flagAt, isAbsent, isPresent } from '../../document/access';
import type { Truth } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { type UpstreamInstall, upstreamInstallsOf } from './upstream-installs';

/** A wrapper is often called longhorn too, but its values are not those of Longhorn's chart. */
export function isLonghornChart(chart: ChartUse): boolean {
  return (
    chart.name === 'longhorn' &&
    (!chart.rendered || isPresent(chart.value, 'image', 'longhorn', 'manager', 'repository'))
  );
}

export function isManager({ type, name }: Resource): boolean {
  return type === 'apps/DaemonSet' && name === 'longhorn-manager';
}

/** A chart is judged by its own version. Rancher's build of it ends in `+up` and Longhorn's. */
export function versionsOfChart({ version, versionOrigin, unit }: ChartUse): Versions {
  const own = version ? resolveVersion(version.replace(/^.*\+up/, ''), knownVersionsOf('longhorn')) : undefined;
  // One that floats may be stated in the configuration, and is among the unit's if not.
  return own && !own.orNewer
    ? unit.versions.overriddenBy([{ component: 'longhorn', ...own, at: versionOrigin, evidence: 'the chart' }])
    : unit.versions;
}

/** Whether all the values that its Application names could be read. What a guessed parent might add is a caveat, not a doubt. */
export function hasAllItsValues({ unit }: ChartUse): boolean {
  return unit.assumptions.length === 0 && !unit.isPartial;
}

/** A switch among the chart's values that is on by default. A null takes that default away. */
export function isSwitchedOn(chart: ChartUse, ...path: string[]): Truth {
  if (entryAt(chart.value, ...path) || !isAbsent(chart.value, ...path)) return flagAt(chart.value, ...path);
  return hasAllItsValues(chart) || undefined;
}

/** Units with the same key are deployed to one cluster. An entry point is applied where Argo CD runs. */
function clusterOf(unit: RenderUnit): string | RenderUnit {
  return isApp(unit) ? (unit.cluster ?? unit) : unit.role === 'entry' ? IN_CLUSTER : unit;
}

/** What one tree is known to deploy to one cluster. */
export interface Cluster {
  /** The installations of Longhorn's chart. */
  readonly charts: readonly ChartUse[];
  readonly upstreamInstalls: readonly UpstreamInstall[];
  ofType(type: string): readonly Resource[];
}

const clustersOf = memoize((tree: AppTree) => {
  const charts = groupBy(tree.charts.filter(isLonghornChart), ({ unit }) => clusterOf(unit));
  const units = new Set([...tree.resources.slice(0, 1).map(({ unit }) => unit), ...tree.apps]);
  const installs = groupBy([...units].flatMap(upstreamInstallsOf), ({ unit }) => clusterOf(unit));
  const byCluster = memoize((resources: readonly Resource[]) => groupBy(resources, ({ unit }) => clusterOf(unit)));
  const known = new Map<string | RenderUnit, Cluster>();
  return (key: string | RenderUnit): Cluster => {
    const cluster = known.get(key) ?? {
      charts: charts.get(key) ?? [],
      upstreamInstalls: installs.get(key) ?? [],
      ofType: (type) => byCluster(tree.ofType(type)).get(key) ?? [],
    };
    known.set(key, cluster);
    return cluster;
  };
});

export function clusterAround(unit: RenderUnit): Cluster {
  return clustersOf(unit.tree)(clusterOf(unit));
}

/** Every installation of Longhorn's chart in the repository. */
export const longhornChartsIn = memoize(({ units }: RepositoryModel): ChartUse[] =>
  units.flatMap(({ charts }) => charts.filter(isLonghornChart)),
);

export const templateTextOf = memoize(({ files, tree }: RenderUnit): string =>
  [...files]
    .flatMap((file) => (/(?:^|\/)templates\//.test(file) ? (tree.model.snapshot.text(file) ?? '') : []))
    .join('\n'),
);

/** The version to explain things by: the one in use, or else the newest that may be. */
export function newestVersion(versions: Versions): Version {
  return versions.candidates('longhorn').reduce((_, version) => version);
}

/** "was removed in 1.8", "exists from 1.10": why something is not in a version. */
export function absenceIn(version: Version, ranges: readonly VersionRange[]): string {
  const next = ranges.find(({ since }) => since !== undefined && isInRange(version, { before: since }));
  return next ? `exists only from ${next.since}` : `was removed in ${ranges.at(-1)?.before}`;
}
