import { memoize } from '../../util/memoize';
import type { App, AppTree, Resource } from '../../deployment/model';
import { type IgnoreRule, ruleMatches } from '../../deployment/sync/ignore-rules';
import { withName } from '../narrowing';

/** By their names, and by name and namespace, one resource of each type: to an entry the others are the same. */
const samplesIn = memoize((resources: readonly Resource[]) => {
  const samples = new Map<string, Map<string, Resource>>();
  for (const resource of resources)
    for (const key of [`${resource.name}`, `${resource.name} in ${resource.namespace}`])
      samples.set(key, (samples.get(key) ?? new Map<string, Resource>()).set(resource.type, resource));
  return samples;
});

/** Whether an entry may match a resource of this name; `undefined` stands for those whose name is not known. */
export function mayMatchNamed(name: string | undefined, rule: IgnoreRule, { resources }: App | AppTree): boolean {
  const keys = rule.namespace ? [rule.namespace, undefined].map((namespace) => `${name} in ${namespace}`) : [`${name}`];
  return keys
    .flatMap((key) => [...(samplesIn(resources).get(key)?.values() ?? [])])
    .some((one) => ruleMatches(rule, one) !== false);
}

export function mayMatchIn(app: App, rule: IgnoreRule): boolean {
  return rule.name
    ? [rule.name, undefined].some((name) => mayMatchNamed(name, rule, app))
    : app.resources.some((resource) => ruleMatches(rule, resource) !== false);
}

export function resourcesMatching(rule: IgnoreRule, { resources }: Pick<App, 'resources'>): Resource[] {
  return (rule.name ? withName(resources, rule.name) : resources).filter((resource) => ruleMatches(rule, resource));
}
