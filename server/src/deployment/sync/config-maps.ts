import { CONFIG_MAP_NAMES, CONFIG_TABLES, type ConfigTable } from '../../catalog/argocd-config';
import { at, entriesAt } from '../../document/access';
import type { Entry, Path } from '../../document/value';
import { memoize } from '../../util/memoize';
import type { ChartUse, RenderUnit, Resource, Subject } from '../model';
import { isUpstreamChart } from '../versions/evidence';

/** A place where one of Argo CD's ConfigMaps is written: a manifest, or the values of a chart that is not here. */
export interface WrittenConfig {
  readonly table: ConfigTable;
  readonly subject: Subject;
  readonly unit: RenderUnit;
  readonly path: Path;
  readonly isInValues: boolean;
}

/** In the chart's values these stand among the keys, and are about the ConfigMap itself. */
const CHART_OWN_KEYS = ['create', 'annotations'];

export function configInManifest(resource: Resource): WrittenConfig | undefined {
  const table = CONFIG_TABLES.find((one) => resource.type === 'ConfigMap' && resource.name === CONFIG_MAP_NAMES[one]);
  return table && { table, subject: resource, unit: resource.unit, path: ['data'], isInValues: false };
}

/** With `create: false` the chart reads none of the settings beside it. */
export function makesConfigMap(chart: ChartUse, table: ConfigTable): boolean {
  const create = at(chart.value, 'configs', table, 'create');
  return isUpstreamChart(chart, 'argo-cd') && !(create?.kind === 'scalar' && create.value === false);
}

export function configsInValues(chart: ChartUse): WrittenConfig[] {
  return CONFIG_TABLES.filter((table) => makesConfigMap(chart, table)).map((table) => ({
    table,
    subject: chart,
    unit: chart.unit,
    path: ['configs', table],
    isInValues: true,
  }));
}

export const configsOf = memoize(({ resources, charts }: RenderUnit): WrittenConfig[] => [
  ...charts.filter(({ rendered }) => !rendered).flatMap(configsInValues),
  ...resources.flatMap((resource) => configInManifest(resource) ?? []),
]);

/** The settings that are written there. A null one only takes a default away. */
export function settingsIn({ subject, path, isInValues }: WrittenConfig): Entry[] {
  return entriesAt(subject.value, ...path).filter(
    ({ key, value }) => at(value) && !(isInValues && CHART_OWN_KEYS.includes(key)),
  );
}
