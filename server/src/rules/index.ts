import * as argocd from './argocd/index';
import * as eso from './eso/index';
import * as kubernetes from './kubernetes/index';
import * as longhorn from './longhorn/index';
import type { Rule } from './rule';
import * as schema from './schema/index';
import * as yaml from './yaml/index';

export const ALL_RULES: readonly Rule[] = [argocd, eso, kubernetes, longhorn, schema, yaml]
  .flatMap((family) => Object.values<Rule>(family))
  .sort((a, b) => (a.id < b.id ? -1 : 1));
