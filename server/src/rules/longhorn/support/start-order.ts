import { oncePer } from '../../../deployment/lazy';
import { type Deployment, isApp, type Resource, type Unit } from '../../../deployment/model';
import { compareSteps, firstStepOf, type Moment } from '../../../deployment/sync/order';
import { versionsInstalledBy } from '../../../deployment/versions/evidence';
import { isLonghornChart, isManager } from '../../../semantic/longhorn/installation';

function installsLonghorn(unit: Unit): boolean {
  return (
    unit.charts.some(isLonghornChart) || versionsInstalledBy(unit).some(({ component }) => component === 'longhorn')
  );
}

const installersIn = oncePer(({ units }: Deployment) => new Set(units.filter(installsLonghorn)));

const isInstalledByApp = oncePer((deployment: Deployment) => [...installersIn(deployment)].some(isApp));

/** The manager registers its host as it starts. Only a later wave of its own app waits for that; another app races it. */
export function isAppliedAfterLonghorn(node: Resource): boolean {
  const { deployment } = node.unit.tree;
  if (!installersIn(deployment).has(node.unit)) return !isInstalledByApp(deployment);
  const [own, managers] = [node.owner && firstStepOf(node), stepOfManager(node.unit)];
  return own !== undefined && managers !== undefined && compareSteps(managers, own) < 0;
}

/** Upstream's manifests, which we cannot see, name no wave. */
const stepOfManager = oncePer((unit: Unit): Moment | undefined => {
  const manager = unit.resources.find(isManager);
  if (manager) return firstStepOf(manager);
  return unit.mayPatchUnseen('DaemonSet') ? undefined : { phase: 'Sync', wave: 0 };
});
