import { isInRange } from '../../catalog/version';
import type { ChartUse, RepositoryModel } from '../../deployment/model';
import { at, spellingAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { readEmbedded } from '../../document/read';
import type { Truth } from '../../document/value';
import { memoize } from '../../util/memoize';
import { nameOrigin } from '../argocd/identities';
import { withName } from '../narrowing';
import { type Cluster, isLonghornChart, isManager, isSwitchedOn, versionsOfChart } from './installation';

export const STORAGE_CLASS = 'storage.k8s.io/StorageClass';
export const PROVISIONER = 'driver.longhorn.io';
/** The class that Longhorn makes from the chart's `persistence` values. */
export const CHART_CLASS = 'longhorn';
/** The ConfigMap that it makes that class from. */
export const CLASS_MAP = 'longhorn-storageclass';
export const DEFAULT_CLASS = ['metadata', 'annotations', 'storageclass.kubernetes.io/is-default-class'];

export function makesItsClass(chart: ChartUse): Truth {
  const { rendered, unit } = chart;
  if (rendered) return unit.resources.some(({ type, name }) => type === 'ConfigMap' && name === CLASS_MAP);
  if (unit.mayPatchUnseen('ConfigMap', CLASS_MAP)) return undefined;
  return (
    versionsOfChart(chart).isWithin('longhorn', { before: '1.12' }) ||
    isSwitchedOn(chart, 'persistence', 'createStorageClass')
  );
}

/** The class `longhorn` of an installation from the plain manifest. */
interface ManifestClass {
  readonly origin: Origin;
  readonly isMade: Truth;
  readonly isDefault: boolean;
}

/** One for each such installation, whether the manifest is in the repository or only named. */
export function manifestClassesOf(cluster: Cluster): ManifestClass[] {
  const [configMap] = withName(cluster.ofType('ConfigMap'), CLASS_MAP);
  const text = at(configMap?.value, 'data', 'storageclass.yaml');
  // A patch that gives the whole text says as much as the ConfigMap itself.
  const declared = configMap &&
    text && {
      origin: nameOrigin(configMap),
      isMade: true,
      isDefault: spellingAt(readEmbedded(text)[0]?.value, ...DEFAULT_CLASS) === 'true',
    };
  const vendored = cluster
    .ofType('apps/DaemonSet')
    .filter((one) => isManager(one) && !one.maybe && !(one.chart && isLonghornChart(one.chart)))
    .map(({ origin }) => declared ?? { origin, isMade: false, isDefault: false });
  const named = cluster.upstreamInstalls.map(({ unit, origin, version, isManifest }) => {
    const isAsShipped = !unit.mayPatchUnseen('ConfigMap', CLASS_MAP);
    const hasNoSwitch = isManifest || (version !== undefined && isInRange(version, { before: '1.12' }));
    return (
      declared ?? { origin, isMade: (isAsShipped && hasNoSwitch) || undefined, isDefault: isAsShipped && isManifest }
    );
  });
  return [...vendored, ...named];
}

export const allMakeTheClass = memoize((charts: readonly ChartUse[]) => charts.every(makesItsClass));

export const classNamesIn = memoize(
  (model: RepositoryModel) => new Set(model.ofType(STORAGE_CLASS).map(({ name }) => name)),
);
