import * as argocd from './argocd/index';
import * as eso from './eso/index';
import * as helm from './helm/index';
import * as kubernetes from './kubernetes/index';
import * as kustomize from './kustomize/index';
import * as longhorn from './longhorn/index';
import type { Rule } from './rule';
import * as schema from './schema/index';
import * as yaml from './yaml/index';

// These two are about the other rules, so the analysis reports them itself.
export { invalidConfig, unusedSuppression } from './yaml/index';

export const ALL_RULES: readonly Rule[] = [
  ...Object.values(argocd).map((rule) => ({ ...rule, needsArgoCd: true })),
  ...[eso, helm, kubernetes, kustomize, longhorn, schema, yaml].flatMap((family) => Object.values<Rule>(family)),
].sort((a, b) => (a.id < b.id ? -1 : 1));

export const RULES_BY_ID: ReadonlyMap<string, Rule> = new Map(ALL_RULES.map((rule) => [rule.id, rule]));
