import { isKustomizationFile } from '../../deployment/kustomize/kustomization';
import type { ChartUse, RenderUnit, RepositoryModel } from '../../deployment/model';
import { textOr } from '../../document/access';
import type { Origin } from '../../document/origin';
import { memoize } from '../../util/memoize';
import { type Cluster, clusterAround, isManager, longhornChartsIn } from './installation';
import { USUAL_NAMESPACE } from './upstream-installs';

export interface Home {
  /** `undefined` if it is not known. */
  readonly namespace: string | undefined;
  readonly origin: Origin;
  readonly unit: RenderUnit;
}

export function namespaceOfChart({ value, namespace, origin, parent }: ChartUse): string | undefined {
  const override = textOr('', value, 'namespaceOverride');
  const chosen = override === '' ? namespace : override;
  // A kustomization's own namespace beats the chart's, and we do not see it applied to a chart that is not here.
  const mayBeMoved = isKustomizationFile((parent?.chart.origin ?? origin).file);
  return mayBeMoved && chosen !== USUAL_NAMESPACE ? undefined : chosen;
}

const homesOf = memoize((cluster: Cluster): Home[] => [
  ...cluster.ofType('apps/DaemonSet').filter(isManager),
  ...cluster.charts
    .filter(({ rendered }) => !rendered)
    .map((chart) => ({ namespace: namespaceOfChart(chart), origin: chart.origin, unit: chart.unit })),
  ...cluster.upstreamInstalls,
]);

/** Where Longhorn is installed on the cluster that a unit is deployed to. */
export function homesAround(unit: RenderUnit): readonly Home[] {
  return homesOf(clusterAround(unit));
}

export const NAMESPACED_TYPES = [
  'Setting',
  'Node',
  'RecurringJob',
  'BackupTarget',
  'Volume',
  'BackingImage',
  'SystemBackup',
].map((kind) => `longhorn.io/${kind}`);

export const usesUsualNamespace = memoize((cluster: Cluster) =>
  NAMESPACED_TYPES.some((type) => cluster.ofType(type).some(({ namespace }) => namespace === USUAL_NAMESPACE)),
);

export const mayBeElsewhere = memoize((model: RepositoryModel) =>
  longhornChartsIn(model).some((chart) => namespaceOfChart(chart) !== USUAL_NAMESPACE),
);
