import type { Resource } from '../../deployment/model';
import type { Rule } from '../../rules/rule';

/** The rules that are turned on, by what they check. */
export class RuleSet {
  readonly forUnits: readonly Rule[];
  private readonly byType = new Map<string, readonly Rule[]>();

  constructor(readonly all: readonly Rule[]) {
    this.forUnits = all.filter((rule) => 'checkUnit' in rule || 'checkApp' in rule || 'checkChart' in rule);
  }

  /** The same list for every resource of a type, so that it can stand in a cache key. */
  forResource({ type, group }: Resource): readonly Rule[] {
    let rules = this.byType.get(type);
    if (!rules) {
      const fits = ({ types }: Rule): boolean => types?.some((one) => one === type || one === `${group}/*`) ?? true;
      rules = this.all.filter((rule) => (rule.checkManifest ?? rule.checkResource) && fits(rule));
      this.byType.set(type, rules);
    }
    return rules;
  }
}
