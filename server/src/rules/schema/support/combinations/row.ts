import { FORMATS } from '../../../../catalog/schemas';
import { at, type Match, select, spellingAt, stepsOf, textOr } from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import type { Path, Value } from '../../../../document/value';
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

/** Names, or after `!` those of the type's fields that are not meant. */
function fieldsOf(names: string, { schema }: Part): string[] {
  if (!names.startsWith('!')) return words(names);
  const others = words(names.slice(1));
  return [...schema.fields.keys()].filter((name) => !others.includes(name));
}

export const atMostOne = (names: string): Check =>
  function* (part) {
    if (part.value.kind === 'map' && part.value.entries.size < 2) return;
    const [first, second] = fieldsOf(names, part).filter((field) => isSet(part.value, field));
    if (first && second) yield { path: [second], clause: `${quotedList([first, second], 'and')} are both set` };
  };

export const atLeastOne = (names: string): Check =>
  function* (part) {
    const fields = fieldsOf(names, part);
    if (fields.every((field) => isSet(part.value, field) === false))
      yield { path: [], clause: `It needs one of ${quotedList(fields, 'or')}`, isLack: true };
  };

export const exactlyOne = (names: string): Check =>
  function* (part) {
    yield* atMostOne(names)(part);
    yield* atLeastOne(names)(part);
  };

export const needs = (names: string): Check =>
  function* ({ value }) {
    const lacking = words(names).filter((field) => isSet(value, field) === false);
    if (lacking.length > 0) yield { path: [], clause: `It needs ${quotedList(lacking, 'and')}`, isLack: true };
  };

/** Each name may be a pattern with `*`. */
export const forbids = (names: string): Check =>
  function* (part) {
    for (const { path, value } of words(names).flatMap((pattern) => select(part.value, pattern)))
      if (value.kind !== 'unknown' && isSet(at(part.value, ...path.slice(0, -1)), String(path.at(-1))))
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

export const hasFormat = (field: string, format: string): Check =>
  function* ({ value }) {
    const [text, form] = [certainText(value, field), FORMATS[format]];
    if (text && form && !form.test(text)) yield { path: stepsOf(field), clause: `It must ${form.demand}` };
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
    if (isSet(part.value, field) !== state) return;
    for (const objection of check(part))
      yield under(`${state ? 'with' : 'without'} ${quoted(field)}`, objection, !state);
  };

/** No two items of some lists may agree in these fields. `protocol` is TCP if it is left out. */
export const unique = (lists: string, keys: string): Check =>
  function* ({ value }) {
    const seen = new Set<string>();
    const fields = words(keys);
    for (const item of words(lists).flatMap((list) => certainAt(value, `${list}.*`))) {
      const texts = fields.map((key) => {
        const field = at(item.value, key);
        return field ? (field.origin.maybe ? undefined : spellingAt(field)) : key === 'protocol' ? 'TCP' : undefined;
      });
      if (!texts.every(Boolean)) continue;
      const clause = `Another item of ${quotedList(words(lists), 'or')} has the same ${quotedList(fields, 'and')}`;
      if (seen.has(texts.join())) yield { path: [...item.path, fields[0] ?? ''], clause };
      seen.add(texts.join());
    }
  };
