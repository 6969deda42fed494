import { COMPONENTS, describeRange, type VersionRanges } from '../../catalog/version';
import { type App, isApp, lineageOf, type RenderUnit, type Resource } from '../../deployment/model';
import { locationKey } from '../../document/origin';
import type { Problem, Rule, RuleContext } from '../../rules/rule';
import { lacksWebhook } from '../../semantic/eso/webhook';
import { predatesSupport } from '../../semantic/serving';
import { groupBy } from '../../util/group-by';
import { CONFIG_FILE } from '../../workspace/config';
import { nameOf } from '../../workspace/paths';
import { isChartExample, isTestFixture, whyOnlyNoted } from './archived';
import { hedge } from './beyond-data';
import type { Finding } from './finding';
import { withIds } from './fix-ids';
import { Isolation } from './isolation';
import type { Check, RuleSet } from './rule-set';

/** A finding in one of the units in which it holds. */
export interface Occurrence extends Finding {
  /** Equal for the same finding in another unit. */
  readonly key: string;
  readonly unit: RenderUnit;
  /** The app that it concerns. */
  readonly app: App | undefined;
  /** The resource that was being checked, if any. */
  readonly resource: Resource | undefined;
}

const DEPLOYED_BY_TEST = `Only an Application in test data deploys this; if that is live, list it under roots in ${CONFIG_FILE}.`;

export type CrashHandler = (rule: Rule, error: unknown) => void;

const RESOURCES_PER_STEP = 10;

/** A large unit is checked in steps. */
export function* checkUnit(
  unit: RenderUnit,
  rules: RuleSet,
  context: RuleContext,
  onCrash: CrashHandler,
): Generator<void, Occurrence[]> {
  const run = new UnitCheck(unit, context, onCrash);
  const isolation = new Isolation(rules, context);
  const resources = unit.resources.flatMap((one) => (one.generated.length > 0 ? [one, ...one.generated] : one));
  for (const [index, resource] of resources.entries()) {
    for (const check of isolation.forResource(resource)) run.attempt(check, resource, resource);
    if (index % RESOURCES_PER_STEP === RESOURCES_PER_STEP - 1) yield;
  }
  for (const check of isolation.forUnit(unit)) {
    run.attempt(check, unit);
    if (resources.length >= RESOURCES_PER_STEP) yield;
  }
  return withCausesJoined(run.occurrences);
}

class UnitCheck {
  readonly occurrences: (Occurrence & { cause?: string })[] = [];
  private readonly app: App | undefined;

  constructor(
    private readonly unit: RenderUnit,
    private readonly context: RuleContext,
    private readonly onCrash: CrashHandler,
  ) {
    this.app = isApp(unit) ? unit : undefined;
  }

  /** Checks a resource, or else the unit as a whole. */
  attempt<Subject>(check: Check<Subject>, subject: Subject, resource?: Resource): void {
    try {
      for (const problems of check.run(subject, this.context)) this.note(check.rule, problems, resource);
    } catch (error) {
      this.onCrash(check.rule, error);
    }
  }

  private note(rule: Rule, problems: Iterable<Problem>, resource?: Resource): void {
    let repeats: Map<string, number> | undefined;
    for (const problem of problems) {
      const { unit } = this;
      const { at, related = [], cause, formerFiles, commonCause } = problem;
      const judged = judge(problem, rule, unit, this.context);
      const place = `${rule.id} ${locationKey(at)}`;
      repeats ??= new Map();
      repeats.set(place, (repeats.get(place) ?? 0) + 1);
      const key = `${place} ${repeats.get(place)}`;
      const app = resource?.app ?? this.app;
      if (!judged) continue;
      const fixes = withIds(judged.fixes, resource ?? app?.resource);
      const caveats = judged.message.slice(problem.message.length);
      this.occurrences.push({
        rule: rule.id,
        ...judged,
        fixes,
        at,
        related,
        cause,
        formerFiles,
        commonCause: commonCause && { ...commonCause, message: commonCause.message + caveats },
        key,
        unit,
        app,
        resource,
      });
    }
  }
}

function withCausesJoined(occurrences: UnitCheck['occurrences']): Occurrence[] {
  const byCause = groupBy(occurrences, (one) => (one.cause === undefined ? one : `${one.rule} ${one.cause}`));
  return [...byCause.values()].flatMap(([first, ...others]) =>
    first
      ? { ...first, related: [...first.related, ...others.map(({ at }) => ({ at, message: 'The same holds here' }))] }
      : [],
  );
}

/** A chart that fails with the values at hand gets others from outside, which may well replace any of its defaults. */
function standInNote({ restsOnAbsence, at, related = [] }: Problem, { risks }: RenderUnit): string | undefined {
  const isOfDefault = [at, ...related.map((one) => one.at)].some(({ file }) => nameOf(file) === 'values.yaml');
  return restsOnAbsence && isOfDefault && risks.some(({ kind }) => kind === 'guessed-failure')
    ? 'The chart needs more values to render, so this default may be a stand-in.'
    : undefined;
}

/** What may be promised of a problem, given what is known of the versions and the values. */
function judge(
  problem: Problem,
  rule: Rule,
  unit: RenderUnit,
  { versions }: RuleContext,
): Pick<Finding, 'severity' | 'message' | 'fixes'> | undefined {
  const ranges: VersionRanges = { ...rule.inVersions, ...problem.inVersions };
  const caveats: string[] = [];
  let severity = problem.severity ?? rule.severity;
  for (const component of COMPONENTS) {
    const range = ranges[component];
    if (!range) continue;
    const mayBeOlder = range.since && versions.sourcesOf(component).length === 0 && predatesSupport(unit.tree.model);
    if (versions.isWithin(component, range) && !mayBeOlder) continue;
    if (!versions.isLikelyWithin(component, range)) return undefined;
    caveats.push(
      `This holds for ${describeRange(component, range)}; set versions.${component} in ${CONFIG_FILE} to be sure.`,
    );
  }
  const { caveat, fixes } = hedge(problem, rule, versions);
  if (caveat) caveats.push(caveat);
  const [assumption] = problem.restsOnAbsence ? lineageOf(unit).flatMap(({ assumptions }) => assumptions) : [];
  if (assumption && (severity === 'error' || !unit.tree.profile))
    caveats.push(`Other values may change this: ${assumption}.`);
  if (caveats.length > 0 && severity === 'error') severity = 'warning';
  // It may be wrong on purpose, or be compared byte for byte.
  if (isTestFixture(problem.at.file, unit))
    return {
      severity: severity === 'hint' ? severity : 'info',
      message: [
        problem.message,
        ...caveats,
        isApp(unit) ? DEPLOYED_BY_TEST : 'The file is test data, and nothing here deploys it.',
      ].join(' '),
      fixes: [],
    };
  if (severity === 'error' && isChartExample(problem.at.file, unit)) {
    severity = 'warning';
    caveats.push('The file is an example, and nothing here deploys it.');
  }
  const excuse =
    severity !== 'error' && severity !== 'warning'
      ? undefined
      : problem.restsOnWebhook && lacksWebhook(unit.tree.model)
        ? 'This repository installs the operator without its webhook.'
        : (standInNote(problem, unit) ?? whyOnlyNoted(problem.at.file, unit, rule.id));
  if (excuse) {
    severity = 'info';
    caveats.push(excuse);
  }
  return { severity, message: [problem.message, ...caveats].join(' '), fixes };
}
