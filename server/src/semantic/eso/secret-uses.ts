import { isBuiltInGroup } from '../../deployment/kinds';
import { memoize } from '../../util/memoize';
import type { Resource } from '../../deployment/model';
import { podReferencesOf, podSpecPathOf } from '../../deployment/pods';
import { at, flagAt, type Match, select, textAt, walk } from '../../document/access';
import type { Mapping, Path, Truth, Value } from '../../document/value';
import { PUSH_SECRET, SECRET_STORE, STORE_TYPES, templateAt } from './kinds';
import type { Place } from './places';
import { referencesOfStore } from './stores';

/** A place where a resource reads a Secret. */
export interface SecretUse extends Place {
  readonly name: string;
  /** The field that has the name, and those that have the keys which it asks for. */
  readonly named: Match;
  readonly keys: readonly Match[];
  readonly isOptional: Truth;
  /** The kubelet reads it, so we know what happens if it is not there. */
  readonly isInPod: boolean;
}

/** Operators agree on the shape of such a field: a name, and perhaps a key and a namespace. */
const REFERENCE_FIELD = /[sS]ecret(?:Key)?Ref$/;

const referencesIn = memoize((manifest: Mapping): Match[] =>
  walk(manifest).filter(
    ({ path, value }) => value.kind === 'map' && path[0] !== 'status' && REFERENCE_FIELD.test(String(path.at(-1))),
  ),
);

function fieldsOf(holder: Value, path: Path, patterns: readonly string[]): Match[] {
  return patterns
    .flatMap((pattern) => select(holder, pattern))
    .map((match) => ({ ...match, path: [...path, ...match.path] }));
}

function usesInPods(resource: Resource): SecretUse[] {
  return podReferencesOf(resource).flatMap(({ type, name: value, path, holder, isOptional }) => {
    const name = textAt(value);
    if (type !== 'Secret' || !name) return [];
    const keys = fieldsOf(holder, path.slice(0, -1), ['key', 'items.*.key']);
    return { resource, namespace: resource.namespace, name, named: { path, value }, keys, isOptional, isInPod: true };
  });
}

function useAt(resource: Resource, { path, value }: Match): SecretUse[] {
  const [named] = fieldsOf(value, path, ['name']);
  const name = textAt(named?.value);
  const given = resource.type === SECRET_STORE ? undefined : at(value, 'namespace');
  // Where a cluster-wide kind looks by default is its operator's business.
  if (!named || !name || (!given && /^Cluster./.test(resource.kind))) return [];
  const namespace = given ? textAt(given) : resource.namespace;
  if (given && namespace === undefined) return [];
  const isOptional = flagAt(value, 'optional');
  return [{ resource, namespace, name, named, keys: fieldsOf(value, path, ['key']), isOptional, isInPod: false }];
}

/** With a template, the keys that are pushed may be the template's own. */
function usesInPush(resource: Resource): SecretUse[] {
  const keys = templateAt(resource) ? [] : select(resource.value, 'spec.data.*.match.secretKey');
  return select(resource.value, 'spec.selector.secret')
    .flatMap((match) => useAt(resource, match))
    .map((use) => ({ ...use, keys }));
}

/** The Secrets that a workload, a store or another operator's resource reads. */
export const secretUsesOf = memoize((resource: Resource): SecretUse[] => {
  if (podSpecPathOf(resource.type)) return usesInPods(resource);
  if (resource.type === PUSH_SECRET) return usesInPush(resource);
  if (STORE_TYPES.includes(resource.type))
    return referencesOfStore(resource).flatMap((reference) =>
      reference.type === 'Secret' ? useAt(resource, reference) : [],
    );
  // What Argo's kinds and policies hold is mostly a template for objects in other namespaces.
  if (isBuiltInGroup(resource.group) || /^(?:argoproj|kyverno)\.io$/.test(resource.group)) return [];
  return referencesIn(resource.value).flatMap((reference) => useAt(resource, reference));
});
