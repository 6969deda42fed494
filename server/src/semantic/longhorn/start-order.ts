import { isApp, type RenderUnit, type RepositoryModel, type Resource } from '../../deployment/model';
import { compareSteps, firstStepOf, type SyncStep } from '../../deployment/sync/order';
import { versionsInstalledBy } from '../../deployment/versions/evidence';
import { memoize } from '../../util/memoize';
import { isLonghornChart, isManager } from './installation';

function installsLonghorn(unit: RenderUnit): boolean {
  return (
    unit.charts.some(isLonghornChart) || versionsInstalledBy(unit).some(({ component }) => component === 'longhorn')
  );
}

const installersIn = memoize(({ units }: RepositoryModel) => new Set(units.filter(installsLonghorn)));

const isInstalledByApp = memoize((model: RepositoryModel) => [...installersIn(model)].some(isApp));

/** The manager registers its host as it starts. Only a later wave of its own app waits for that; another app races it. */
export function isAppliedAfterLonghorn(node: Resource): boolean {
  const { model } = node.unit.tree;
  if (!installersIn(model).has(node.unit)) return !isInstalledByApp(model);
  const [own, managers] = [node.owner && firstStepOf(node), stepOfManager(node.unit)];
  return own !== undefined && managers !== undefined && compareSteps(managers, own) < 0;
}

/** Upstream's manifests, which we cannot see, name no wave. */
const stepOfManager = memoize((unit: RenderUnit): SyncStep | undefined => {
  const manager = unit.resources.find(isManager);
  if (manager) return firstStepOf(manager);
  return unit.mayPatchUnseen('DaemonSet') ? undefined : { phase: 'Sync', wave: 0 };
});
