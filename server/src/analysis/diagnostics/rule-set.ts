import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import type { Problem, Rule, RuleContext } from '../../rules/rule';

/** One of a rule's ways to look at something. It gives a list of problems for each thing that it looks at. */
export interface Check<Subject> {
  readonly rule: Rule;
  run(subject: Subject, context: RuleContext): Iterable<Problem>[];
}

/** The rules that are turned on, by what they check. */
export class RuleSet {
  readonly forUnits: readonly Check<RenderUnit>[];
  private readonly byType = new Map<string, readonly Check<Resource>[]>();

  constructor(readonly all: readonly Rule[]) {
    this.forUnits = all.flatMap(checksOfUnits);
  }

  forResource({ type, group }: Resource): readonly Check<Resource>[] {
    let checks = this.byType.get(type);
    if (!checks) {
      const fits = ({ types }: Rule): boolean => types?.some((one) => one === type || one === `${group}/*`) ?? true;
      checks = this.all.filter(fits).flatMap(checksOfResources);
      this.byType.set(type, checks);
    }
    return checks;
  }
}

function checksOfResources(rule: Rule): Check<Resource>[] {
  return [rule.checkManifest, rule.checkResource].flatMap((check): Check<Resource> | [] =>
    check ? { rule, run: (resource, context) => [check(resource, context)] } : [],
  );
}

function checksOfUnits(rule: Rule): Check<RenderUnit>[] {
  const { checkUnit, checkApp, checkChart } = rule;
  const runs: (Check<RenderUnit>['run'] | undefined)[] = [
    checkUnit && ((unit, context) => [checkUnit(unit, context)]),
    checkApp && ((unit, context) => (isApp(unit) ? [checkApp(unit, context)] : [])),
    checkChart && (({ charts }, context) => charts.map((chart) => checkChart(chart, context))),
  ];
  return runs.flatMap((run) => (run ? { rule, run } : []));
}
