import { argocdRules } from './argocd/index';
import { esoRules } from './eso/index';
import { kubernetesRules } from './kubernetes/index';
import { longhornRules } from './longhorn/index';
import type { Rule } from './rule';
import { schemaRules } from './schema/index';
import { yamlRules } from './yaml/index';

// These two are about the other rules, so the analysis reports them itself.
export { invalidConfig } from './yaml/invalid-config';
export { unusedSuppression } from './yaml/unused-suppression';

export const ALL_RULES: readonly Rule[] = [
  ...argocdRules.map((rule) => ({ ...rule, needsArgoCd: true })),
  ...esoRules,
  ...kubernetesRules,
  ...longhornRules,
  ...schemaRules,
  ...yamlRules,
].sort((a, b) => (a.id < b.id ? -1 : 1));

export const RULES_BY_ID: ReadonlyMap<string, Rule> = new Map(ALL_RULES.map((rule) => [rule.id, rule]));
