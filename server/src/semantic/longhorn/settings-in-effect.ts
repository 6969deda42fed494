import { settingIn } from '../../catalog/longhorn-settings';
import type { ChartUse, RenderUnit, RepositoryModel } from '../../deployment/model';
import { isClosed } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize, memoizeByKey } from '../../util/memoize';
import { HELM_RELEASE } from './flux';
import {
  type Cluster,
  clusterAround,
  hasAllItsValues,
  longhornChartsIn,
  newestVersion,
  versionsOfChart,
} from './installation';
import { type DeclaredSetting, SETTING, settingsInChart, settingsInResource } from './settings';

function byName(scope: Pick<Cluster, 'ofType'>, charts: readonly ChartUse[]): Map<string, DeclaredSetting[]> {
  const settings = [
    ...[...scope.ofType(SETTING), ...scope.ofType('ConfigMap')].flatMap(settingsInResource),
    ...charts.flatMap((chart) => settingsInChart(chart, newestVersion(versionsOfChart(chart)))),
  ];
  return groupBy(settings, ({ name }) => name);
}

const settingsOfCluster = memoize((cluster: Cluster) => byName(cluster, cluster.charts));
const settingsOfRepository = memoize((model: RepositoryModel) => byName(model, longhornChartsIn(model)));

/** The places that set a Setting for the cluster that a unit is deployed to. */
export function declarationsOf(unit: RenderUnit, name: string): readonly DeclaredSetting[] {
  return settingsOfCluster(clusterAround(unit)).get(name) ?? [];
}

const maySetUnseen = memoize(
  (model: RepositoryModel): boolean =>
    model.ofType(SETTING).some(({ name, unit }) => name === undefined && unit.role !== 'partial') ||
    model.ofType(HELM_RELEASE).some(({ name }) => name?.includes('longhorn')) ||
    longhornChartsIn(model).some((chart) => !hasAllItsValues(chart) || !isClosed(chart.value, 'defaultSettings')),
);

interface SettingInEffect {
  readonly text: string;
  /** Absent for the default, which someone may have changed in Longhorn's UI. */
  readonly declared?: DeclaredSetting;
  /** Git sets it or installs the chart, so there is reason to think that this is the value. */
  readonly isEvident: boolean;
}

const agreedAmong = memoize(([declared, ...others]: readonly DeclaredSetting[]): SettingInEffect | undefined => {
  if (!declared?.text || declared.isMaybe || others.some(({ text }) => text !== declared.text)) return undefined;
  return { text: declared.text, declared, isEvident: true };
});

/** The value that a unit meets; `undefined` if the repository leaves room for doubt. */
export const settingInEffect = memoizeByKey((unit: RenderUnit, name: string): SettingInEffect | undefined => {
  const declarations = declarationsOf(unit, name);
  if (declarations.length > 0) return agreedAmong(declarations);
  const { model } = unit.tree;
  if (settingsOfRepository(model).has(name) || maySetUnseen(model)) return undefined;
  const text = settingIn(newestVersion(unit.versions), name)?.default;
  return text === undefined ? undefined : { text, isEvident: clusterAround(unit).charts.length > 0 };
});
