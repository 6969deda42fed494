import {
  type AppTree,
  type ChartUse,
  isApp,
  type RenderUnit,
  type Resource,
  type Subject,
} from '../../deployment/model';
import { at, childrenOf } from '../../document/access';
import { applyChanges, type Change, isRelocation, targetOf } from '../../document/edit/change';
import { locationKey } from '../../document/origin';
import { type Path, sameValue } from '../../document/value';
import { changesOf, type Fix, rewritesOf } from '../../rules/fix';
import type { SubjectChange } from '../../semantic/changes/compare';
import { type FieldChange, fieldChanges } from '../../semantic/changes/fields';
import { declaredBy } from '../../semantic/references/declarations';
import { isResource, referencesOf } from '../../semantic/references/references';
import { groupBy } from '../../util/group-by';
import { lazy, memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';
import { additionsTo } from './differences';
import type { Draft } from './draft';
import { losesEmptiedMap } from './empty-maps';
import type { Outcome } from './trial';

export type Changed = Resource | ChartUse;

/** A difference that no fix asked for. */
export interface SideEffect extends SubjectChange<Changed> {
  readonly unit: RenderUnit;
}

/** The charts, Applications and ApplicationSets that something comes from, nearest first. */
export function deployersOf(subject: Changed): Changed[] {
  const [maker, { unit }] = [
    isResource(subject) ? (subject.generatedBy ?? subject.chart) : subject.parent?.chart,
    subject,
  ];
  const deployer = maker ?? (isApp(unit) ? unit.resource : undefined);
  return deployer ? [deployer, ...deployersOf(deployer)] : [];
}

/** Equal for what one written document becomes in each overlay, profile and turn of a loop. */
export function documentOf(subject: Changed): string {
  return isResource(subject)
    ? `${subject.generatedBy !== undefined} ${subject.template} ${locationKey(subject.origin)}`
    : `chart ${subject.name}`;
}

/** By subject, the fixes that the findings of a tree have for it. */
export const fixesIn = memoize((analysis: Analysis) =>
  memoize(({ units }: AppTree) => {
    const all = units
      .flatMap((unit) => analysis.check(unit))
      .flatMap(({ rule, fixes, resource, unit }) =>
        fixes.flatMap((fix) => {
          const rewritten =
            rewritesOf(fix).length === 0 ? [] : resource ? [resource] : [...unit.resources, ...unit.charts];
          const subjects = new Set<Subject>([...changesOf(fix).map(({ subject }) => subject), ...rewritten]);
          return [...subjects].map((subject) => ({ subject, fix, kind: kindOf(rule, fix) }));
        }),
      );
    return groupBy(all, ({ subject }) => subject);
  }),
);

export const kindOf = (rule: string | undefined, { id }: Fix): string => `${rule} ${id}`;

export class Intended {
  /** What is meant to change, and whether only safe fixes change it. */
  readonly targets = new Map<Changed, boolean>();
  readonly bystanders: Changed[] = [];
  private readonly kinds: ReadonlySet<string>;
  private readonly rewritten: ReadonlySet<string>;
  private readonly byDocument: ReadonlyMap<string, readonly (Outcome & { readonly fix: Fix })[]>;

  constructor(
    private readonly analysis: Analysis,
    drafts: readonly Draft[],
  ) {
    this.kinds = new Set(drafts.map(({ finding, fix }) => kindOf(finding?.rule, fix)));
    this.rewritten = new Set(drafts.flatMap(({ fix }) => rewritesOf(fix).map(({ at }) => locationKey(at))));
    const outcomes = drafts.flatMap(({ fix, outcomes }) => outcomes.map((outcome) => ({ ...outcome, fix })));
    this.byDocument = groupBy(outcomes, ({ subject }) => documentOf(subject as Changed));
    for (const { subject, fix } of outcomes) this.aimAt(subject as Changed, fix);
  }

  /** The changes to a subject that nothing asked for. */
  sift(before: Changed, after: Subject, fields: readonly FieldChange[]): FieldChange[] {
    const outcomes = this.byDocument.get(documentOf(before)) ?? [];
    const own = outcomes.filter(({ subject }) => subject === before);
    const ownChanges = own.flatMap(({ changes }) => changes);
    if (own.length === 1 && sameValue(own[0]?.after, after.value)) return [];
    if (own.length > 0 && additionsTo(applyChanges(before.value, ownChanges), after.value)?.length === 0) return [];

    let left = fields.flatMap(leavesOf);
    const explain = (fix: Fix, changes: readonly Change[], isExplained: (field: FieldChange) => boolean): boolean => {
      const rest = losesEmptiedMap(before, changes, after.value) ? left : left.filter((field) => !isExplained(field));
      const explainsSome = rest.length < left.length;
      if (explainsSome) this.aimAt(before, fix);
      left = rest;
      return explainsSome;
    };
    // The same finding may stand here too, with the same fix.
    const asked = (fixesIn(this.analysis)(before.unit.tree).get(before) ?? []).filter(({ kind }) =>
      this.kinds.has(kind),
    );
    for (const { fix } of asked) {
      const changes = changesOf(fix).filter(({ subject }) => subject === before);
      const expected = applyChanges(before.value, changes);
      const paths = changes.flatMap((change) => [change.path, targetOf(change)]);
      const isAsked = ({ path, after: value }: FieldChange): boolean =>
        paths.some((other) => overlap(path, other)) && additionsTo(at(expected, ...path), value)?.length === 0;
      if (changes.every((change) => hasLeftItsPlace(change, after))) explain(fix, changes, isAsked);
      // An edit of the text says nothing of paths, but it is in one key or value.
      const count = rewritesOf(fix).filter(({ at }) => this.rewritten.has(locationKey(at))).length;
      const values = fields.filter(({ path }) => left.some((field) => overlap(field.path, path))).slice(0, count);
      const renamed = fields.filter(
        ({ before, after }) => !before && values.some((one) => !one.after && sameValue(one.before, after)),
      );
      explain(fix, [], (field) => [...values, ...renamed].some(({ path }) => overlap(field.path, path)));
    }
    const seen = fields.flatMap(leavesOf);
    const isRewired = lazy(() => namesIn(before) !== namesIn(after as Changed));
    for (const { subject, changes, after: result, fix } of left.length > 0 ? outcomes : []) {
      // Which name is right depends on what else is deployed there, and a wrong one may well get no finding.
      if (subject !== before && isRewired()) continue;
      const effect = fieldChanges(subject.value, result).flatMap(leavesOf);
      const isAmong = (all: readonly FieldChange[]) => (field: FieldChange) => all.some((one) => areAlike(one, field));
      // Half a move leaves an overlay's value dead and brings the base's to life.
      if (changes.some(isRelocation) && !effect.every(isAmong(seen))) continue;
      const isOther = asked.length === 0 && (subject as Changed).name !== before.name;
      if (explain(fix, changes, isAmong(effect)) && isOther) this.bystanders.push(before);
    }
    return left;
  }

  /** A fix to the values of a rendered chart is meant for each install and profile that takes them. */
  findValues(before: readonly ChartUse[], after: readonly ChartUse[]): void {
    for (const [index, chart] of before.entries()) {
      const other = after[index];
      if (other && chart.rendered && this.byDocument.has(documentOf(chart)))
        this.sift(chart, other, fieldChanges(chart.value, other.value));
    }
  }

  /** What an unsafe fix does downstream is its point. A safe one may only let what failed to render be rendered. */
  follows({ before, after, fields, unit }: SideEffect): boolean {
    const subject = before ?? after;
    if (!subject) return false;
    // A plain file yields the same objects wherever discovery files it.
    if (!(before && after) && !isApp(unit) && isResource(subject) && subject.tool === undefined) return true;
    return deployersOf(subject).some((deployer) => {
      const target = before ? deployer : this.targetsByPlace().get(placeOf(deployer));
      const isSafe = target && this.targets.get(target);
      if (!target || isSafe === undefined) return false;
      if (!isSafe) return true;
      return before
        ? after !== undefined && fields.every((field) => this.isPassedOn(target, field))
        : deploysNothing(target);
    });
  }

  /** An Application gets what its set's template says, and what was unknown because of an error becomes known. */
  private isPassedOn(deployer: Changed, field: FieldChange): boolean {
    const inTemplate = { ...field, path: ['spec', 'template', ...field.path] };
    const effects = (this.byDocument.get(documentOf(deployer)) ?? []).flatMap(({ subject, after }) =>
      fieldChanges(subject.value, after),
    );
    return field.before?.kind === 'unknown' || effects.some((effect) => areAlike(effect, inTemplate));
  }

  private readonly targetsByPlace = lazy(() => new Map([...this.targets.keys()].map((one) => [placeOf(one), one])));

  private aimAt(subject: Changed, { safe }: Fix): void {
    this.targets.set(subject, safe && this.targets.get(subject) !== false);
  }
}

/** The objects that it makes, and those that it refers to. */
function namesIn(subject: Changed): string {
  const made = isResource(subject) ? declaredBy(subject) : [];
  const objects = [...made, ...referencesOf(subject).map(({ target }) => target)];
  return objects.map(({ type, namespace, name }) => `${type} ${namespace} ${name}`).join();
}

/** Stands for a deployer before and after the edits. */
function placeOf({ name, origin, unit }: Changed): string {
  return `${name} ${origin.file} ${isApp(unit) ? unit.name : ''} ${unit.tree.profile}`;
}

function deploysNothing(deployer: Changed): boolean {
  return isResource(deployer) && (deployer.app?.resources ?? deployer.generated).length === 0;
}

function hasLeftItsPlace(change: Change, { value }: Subject): boolean {
  return !isRelocation(change) || at(value, ...change.path) === undefined;
}

/** A map that comes or goes is the fields in it, so that it does not matter what else it holds. */
function leavesOf(change: FieldChange): FieldChange[] {
  const { path, before, after } = change;
  const only = before && after ? undefined : (before ?? after);
  const children = only?.kind === 'map' ? childrenOf(only) : [];
  if (children.length === 0) return [change];
  return children.flatMap(([key, child]) =>
    leavesOf({ path: [...path, key], before: before && child, after: after && child }),
  );
}

function overlap(a: Path, b: Path): boolean {
  return a.every((step, index) => index >= b.length || b[index] === step);
}

/** An overlay may put an item at another index, and add items of its own to a list. */
function areAlike(a: FieldChange, b: FieldChange): boolean {
  const shape = ({ path }: FieldChange): string =>
    JSON.stringify(path.map((step) => (typeof step === 'number' ? 0 : step)));
  if (shape(a) !== shape(b)) return false;
  if (sameValue(a.before, b.before) && sameValue(a.after, b.after)) return true;
  const delta = ({ before, after }: FieldChange): string[] | undefined =>
    before?.kind === 'list' && after?.kind === 'list' && before.items.length < after.items.length
      ? additionsTo(before, after)
      : undefined;
  return delta(a) !== undefined && String(delta(a)) === String(delta(b));
}
