import { FORMATS } from '../../../../catalog/schemas';
import type { VersionRange } from '../../../../catalog/version';
import { at, type Match, numberAt, select, textAt, spellingAt, stepsOf, textOr } from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { quantityOf } from '../../../../document/quantity';
import type { Path, Truth, Value } from '../../../../document/value';
import type { Part } from '../../../../semantic/parts';
import { quoted, quotedList } from '../../../support/field-wording';

export interface Objection {
  /** From the part. */
  readonly path: Path;
  /** What is wrong, as a sentence without its full stop. It quotes names, and never data. */
  readonly clause: string;
  /** When it is wrong, to start the sentence with: `when "type" is "Recreate"`. */
  readonly condition?: string;
  /** Something is lacking, which a partial manifest may. */
  readonly isLack?: boolean;
  /** The versions that refuse it, if not all do. */
  readonly range?: VersionRange;
  /** What goes wrong in the versions before those. */
  readonly earlier?: string;
  /** An update of an object that has it already passes. */
  readonly isOnCreate?: boolean;
}

export type Check = (part: Part) => Iterable<Objection>;

/** A check, for the parts of some Go types. */
export type Row = readonly [types: string, check: Check];

const words = (text: string): string[] => text.split(' ');

/** The text of a field that is there for certain, or empty if it is absent. */
export function certainText(root: Value | undefined, field: string): string | undefined {
  const value = at(root, ...stepsOf(field));
  return value?.origin.maybe ? undefined : textOr('', value);
}

export const certainAt = (root: Value, pattern: string): Match[] =>
  select(root, pattern).filter(({ value }) => !value.origin.maybe);

export const amountOf = (value: Value | undefined): number => (value?.origin.maybe ? NaN : quantityOf(value));

/** The server rounds up to thousandths. */
export const exceeds = (amount: number, bound: number): boolean => amount > bound * (1 + 1e-12) + 0.000999;

/** NaN, which fails every comparison, if it is not known. */
export function numberOr(fallback: number, root: Value, field: string): number {
  const value = at(root, field);
  return value ? (value.origin.maybe ? NaN : (numberAt(value) ?? NaN)) : fallback;
}

/** Pointers in Go, so that 0, false and an empty string are set too. */
const POINTERS = new Set(
  words(
    'minAvailable maxUnavailable completions parallelism backoffLimitPerIndex tolerationSeconds allocateLoadBalancerNodePorts localhostProfile',
  ),
);

function has(root: Value | undefined, field: string): Truth {
  const state = isSet(root, field);
  return state === false && POINTERS.has(field) ? isSet(root, field, true) : state;
}

/** Names, or after `!` those of the type's fields that are not meant. */
function fieldsOf(names: string, { schema }: Part): string[] {
  if (!names.startsWith('!')) return words(names);
  const others = words(names.slice(1));
  return [...schema.fields.keys()].filter((name) => !others.includes(name));
}

export const atMostOne = (names: string): Check =>
  function* (part) {
    if (part.value.kind === 'map' && part.value.entries.size < 2) return;
    const [first, second] = fieldsOf(names, part).filter((field) => has(part.value, field));
    if (first && second) yield { path: [second], clause: `${quotedList([first, second], 'and')} are both set` };
  };

export const atLeastOne = (names: string): Check =>
  function* (part) {
    const fields = fieldsOf(names, part);
    if (fields.every((field) => has(part.value, field) === false))
      yield { path: [], clause: `It needs one of ${quotedList(fields, 'or')}`, isLack: true };
  };

export const exactlyOne = (names: string): Check => all(atMostOne(names), atLeastOne(names));

export const needs = (names: string): Check =>
  function* ({ value }) {
    const lacking = words(names).filter((field) => has(value, field) === false);
    if (lacking.length > 0) yield { path: [], clause: `It needs ${quotedList(lacking, 'and')}`, isLack: true };
  };

/** Each name may be a pattern with `*`. */
export const forbids = (names: string): Check =>
  function* (part) {
    for (const { path, value } of words(names).flatMap((pattern) => select(part.value, pattern)))
      if (value.kind !== 'unknown' && has(at(part.value, ...path.slice(0, -1)), String(path.at(-1))))
        yield { path, clause: `${quoted(String(path.at(-1)))} is not allowed here` };
  };

/** In `choices`, `-` stands for an absent field. */
export const oneOf = (field: string, choices: string): Check =>
  function* ({ value }) {
    const text = certainText(value, field);
    if (text === undefined || words(choices).includes(text || '-')) return;
    const offered = words(choices).filter((choice) => choice !== '-');
    const clause = `It must be ${quotedList(offered, 'or')} here`;
    yield { path: stepsOf(field), clause, isLack: text === '' };
  };

/** Objects to each text at a pattern that matches. */
export const refuses = (pattern: string, wrong: Pick<RegExp, 'test'>, clause: string): Check =>
  function* (part) {
    for (const { path, value } of certainAt(part.value, pattern)) {
      const text = textAt(value);
      if (text && wrong.test(text)) yield { path, clause };
    }
  };

export function hasFormat(pattern: string, format: string): Check {
  const form = FORMATS[format];
  return refuses(pattern, { test: (text) => form?.test(text) === false }, `It must ${form?.demand}`);
}

export const atMostItems = (list: string, most: number): Check =>
  function* ({ value }) {
    if (certainAt(value, `${list}.*`).length > most)
      yield { path: stepsOf(list), clause: `It must have at most ${most === 1 ? 'one item' : `${most} items`}` };
  };

export const inOrder = (low: string, high: string): Check =>
  function* ({ value }) {
    const most = numberOr(NaN, value, high);
    if (most > 0 && numberOr(NaN, value, low) > most)
      yield { path: [low], clause: `${quoted(low)} is above ${quoted(high)}` };
  };

/** The name must be a field and the group, as in `widgets.example.com`. */
export const isNamedAfter = (field: string): Check =>
  function* ({ value }) {
    const [name, first, group] = ['metadata.name', field, 'spec.group'].map((one) => certainText(value, one));
    if (name && first && group && name !== `${first}.${group}`)
      yield {
        path: ['metadata', 'name'],
        clause: `The name is not the ${stepsOf(field).at(-1)} and the group, ${quoted(`${first}.${group}`)}`,
      };
  };

export const all = (...checks: Check[]): Check =>
  function* (part) {
    for (const check of checks) yield* check(part);
  };

/** For what the server refuses only in some versions, or only in a new object. */
export const only = (limits: Pick<Objection, 'range' | 'earlier' | 'isOnCreate'>, check: Check): Check =>
  function* (part) {
    for (const objection of check(part)) yield { ...objection, ...limits };
  };

export function under(condition: string, objection: Objection, isLack = false): Objection {
  const both = objection.condition ? `${condition} and ${objection.condition}` : condition;
  return { ...objection, condition: both, isLack: isLack || objection.isLack };
}

export const when = (field: string, choices: string, check: Check): Check =>
  function* (part) {
    const text = certainText(part.value, field);
    if (text === undefined || !words(choices).includes(text || '-')) return;
    const condition = text ? `when ${quoted(field)} is ${quoted(text)}` : `without ${quoted(field)}`;
    for (const objection of check(part)) yield under(condition, objection, !text);
  };

/** Runs a check on each value at a pattern. */
export const each = (pattern: string, check: Check): Check =>
  function* (part) {
    for (const { path, value } of certainAt(part.value, pattern))
      for (const objection of check({ ...part, value })) yield { ...objection, path: [...path, ...objection.path] };
  };

/** `state` is that of `field`: set, or not. */
export const given = (field: string, state: boolean, check: Check): Check =>
  function* (part) {
    if (has(part.value, field) !== state) return;
    for (const objection of check(part))
      yield under(`${state ? 'with' : 'without'} ${quoted(field)}`, objection, !state);
  };

const LEFT_OUT: Readonly<Record<string, string>> = { protocol: 'TCP', hostIP: 'any' };

/** No two items of some lists may agree in these fields. A port of 0 is none. */
export const unique = (lists: string, keys: string): Check =>
  function* ({ value }) {
    const seen = new Set<string>();
    const fields = words(keys);
    const names = words(lists).map((list) => list.replace(/.*\./, ''));
    for (const item of words(lists).flatMap((list) => certainAt(value, `${list}.*`))) {
      const texts = fields.map((key) => {
        const field = at(item.value, key);
        return field ? (field.origin.maybe ? undefined : spellingAt(field)) : LEFT_OUT[key];
      });
      if (!texts.every(Boolean) || numberAt(item.value, fields[0] ?? '') === 0) continue;
      const clause = `Another item of ${quotedList(names, 'or')} has the same ${quotedList(fields, 'and')}`;
      if (seen.has(texts.join())) yield { path: [...item.path, fields[0] ?? ''], clause };
      seen.add(texts.join());
    }
  };
