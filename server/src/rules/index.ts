import { argocdRules } from './argocd/index';
import { esoRules } from './eso/index';
import { kubernetesRules } from './kubernetes/index';
import { longhornRules } from './longhorn/index';
import type { Rule } from './rule';
import { schemaRules } from './schema/index';
import { yamlRules } from './yaml/index';

export const ALL_RULES: readonly Rule[] = [
  ...argocdRules,
  ...esoRules,
  ...kubernetesRules,
  ...longhornRules,
  ...schemaRules,
  ...yamlRules,
].sort((a, b) => (a.id < b.id ? -1 : 1));
