import { IN_CLUSTER } from '../../deployment/clusters';
import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { at } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isDeployed } from '../certainty';

/** Where a resource's name is written. */
export function nameOrigin({ value, origin }: Resource): Origin {
  return at(value, 'metadata', 'name')?.origin ?? origin;
}

/** Whether a resource is certain to be rendered, and under this name. */
export function hasCertainName(resource: Resource): boolean {
  const { name, unit, template } = resource;
  // Values that could not be read may rename it or turn it off.
  return (
    Boolean(name) &&
    isDeployed(resource) &&
    (template === undefined || unit.assumptions.length === 0 || unit.role === 'entry')
  );
}

/** The resource of the entry point through which this one is deployed. */
function rootOf(resource: Resource): Resource {
  const { generatedBy, unit } = resource;
  if (generatedBy) return rootOf(generatedBy);
  return isApp(unit) ? rootOf(unit.resource) : resource;
}

/** Equal for resources of one tree that are certain to be deployed together. Loose files may be alternatives. */
export function bootstrapOf(resource: Resource): string {
  const { tool, file } = rootOf(resource);
  return tool === undefined ? file : '';
}

/** Where a unit's resources end up. Each Argo CD has an `in-cluster` of its own: the cluster that holds the Application. */
export function reachedClusterOf(unit: RenderUnit | undefined): string {
  if (!unit || !isApp(unit)) return IN_CLUSTER;
  if (unit.cluster === IN_CLUSTER) return reachedClusterOf(unit.parent);
  // Whichever cluster it is, it is the same for all that this app deploys.
  return unit.cluster ?? `of app ${unit.tree.apps.indexOf(unit)}`;
}
