import type { Resource } from '../deployment/model';
import { at, isAbsent, isClosed, itemsAt, textAt } from '../document/access';
import { locationKey } from '../document/origin';
import { sameValue, type Truth } from '../document/value';
import { memoize } from '../util/memoize';

/** A namespace of the cluster that a resource goes to: its own, unless another is named. */
export interface Place {
  readonly resource: Resource;
  readonly namespace: string | undefined;
}

export function placeOf(resource: Resource): Place {
  return { resource, namespace: resource.namespace };
}

/** Two apps may deploy one manifest, and it is then still one object. */
export function isSameObject(a: Resource, b: Resource): boolean {
  return (
    a === b ||
    (locationKey(a.origin) === locationKey(b.origin) && a.namespace === b.namespace && sameValue(a.value, b.value))
  );
}

/** Loose files in one folder may be alternatives, so only a tool or a shared file proves that two are applied together. */
function areAppliedTogether(a: Resource, b: Resource): boolean {
  return a.unit === b.unit && (a.owner !== undefined || a.tool !== undefined || a.file === b.file);
}

export function shareCluster(a: Resource, b: Resource): Truth {
  if (areAppliedTogether(a, b)) return true;
  const [one, other] = [a.owner?.cluster, b.owner?.cluster];
  return one === undefined || other === undefined || a.unit.tree !== b.unit.tree ? undefined : one === other;
}

function takesDefault({ resource, namespace }: Place): boolean {
  return namespace === resource.namespace && isAbsent(resource.value, 'metadata', 'namespace');
}

function shareNamespace(a: Place, b: Place): Truth {
  if (a.namespace !== undefined && b.namespace !== undefined) return a.namespace === b.namespace;

  return (takesDefault(a) && takesDefault(b) && areAppliedTogether(a.resource, b.resource)) || undefined;
}

export function isSamePlace(a: Place, b: Place): boolean {
  return shareNamespace(a, b) === true && shareCluster(a.resource, b.resource) === true;
}

/** Equal for those places of one tree that are the same; `undefined` for one that is the same as no other. */
export function placeKeyOf(place: Place): string | undefined {
  const { unit, owner, tool, file } = place.resource;
  const appliedWith = [unit.tree.model.snapshot.cache.idOf(unit), owner || tool ? '' : file];
  if (place.namespace !== undefined) return JSON.stringify([owner?.cluster ?? appliedWith, place.namespace]);
  return takesDefault(place) ? JSON.stringify([appliedWith]) : undefined;
}

/** Whether two resources may be in one namespace. A cluster-wide one reaches into all. */
export function mayMeet(a: Resource, b: Resource): boolean {
  return a.namespace === '' || b.namespace === '' || shareNamespace(placeOf(a), placeOf(b)) !== false;
}

/** The namespaces that a resource acts in: its own, or those of a cluster-wide kind, with `undefined` for its selectors. */
export function placesReachedBy(resource: Resource): Place[] {
  if (resource.namespace !== '') return [placeOf(resource)];
  const spec = at(resource.value, 'spec');
  const selects =
    !isAbsent(spec, 'namespaceSelector') || !isAbsent(spec, 'namespaceSelectors') || !isClosed(spec, 'namespaces');
  const namespaces = [...itemsAt(spec, 'namespaces').map((item) => textAt(item)), ...(selects ? [undefined] : [])];
  return [...new Set(namespaces)].map((namespace) => ({ resource, namespace }));
}

export const soleNamespaceOf = memoize((places: readonly Place[]) => {
  const [namespace, ...others] = new Set(places.map((one) => one.namespace));
  return others.length > 0 ? undefined : namespace;
});
