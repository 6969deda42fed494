import { memoize } from '../util/memoize';
import { mapChildren, withEntry } from './update';
import { entry, scalar, UNKNOWN_MARK, type Value } from './value';

export interface JsonOptions {
  readonly indent?: number;
  /** Go escapes `<`, `>` and `&` unless told not to. */
  readonly escapesHtml?: boolean;
  /** What is unknown is written so that it reads back as unknown, rather than as null. */
  readonly marksUnknown?: boolean;
}

/** JSON as Go writes it, with sorted keys. */
export function goJson(
  value: Value,
  { indent = 0, escapesHtml = true, marksUnknown = false }: JsonOptions = {},
): string {
  const text = write(marksUnknown ? withMarks(value) : value, ' '.repeat(indent), indent > 0 ? '\n' : '');
  const special = escapesHtml ? /[<>&\u2028\u2029]/g : /[\u2028\u2029]/g;
  return text.replace(special, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function withMarks(value: Value): Value {
  if (value.kind === 'unknown' || (value.kind === 'list' && value.open)) return scalar(UNKNOWN_MARK);
  const marked = mapChildren(value, withMarks);
  return marked.kind === 'map' && marked.open ? withEntry(marked, entry(UNKNOWN_MARK, scalar(null))) : marked;
}

function write(value: Value, step: string, margin: string): string {
  if (value.kind === 'scalar' || value.kind === 'unknown')
    return JSON.stringify(value.kind === 'scalar' ? value.value : null);
  if (value.kind === 'list' && value.isNil) return 'null';
  const inner = margin + step;
  const members =
    value.kind === 'list'
      ? value.items.map((item) => write(item, step, inner))
      : [...value.entries.values()]
          .sort((a, b) => (a.key < b.key ? -1 : 1))
          .map((one) => `${JSON.stringify(one.key)}:${step && ' '}${write(one.value, step, inner)}`);
  const body = members.length === 0 ? '' : `${inner}${members.join(`,${inner}`)}${margin}`;
  return value.kind === 'list' ? `[${body}]` : `{${body}}`;
}

export const jsonBytes = memoize((source: Value | (() => Value | undefined)): number => {
  const value = typeof source === 'function' ? source() : source;
  return value ? Buffer.byteLength(goJson(value)) : 0;
});
