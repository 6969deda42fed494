import { posix } from 'node:path';
import { indentText, sliceText, tracedFrom } from '../../document/traced-text';
import { isNull, scalar, unknown, UNKNOWN_MARK, type Value } from '../../document/value';
import { cleanPath } from '../../util/clean-path';
import {
  type Call,
  dependingOn,
  type Functions,
  NIL,
  stringMap,
  stringOf,
  TemplateFailure,
  type TemplateFunction,
  tracedOf,
  weigh,
} from '../data';
import { formatValue, goQuote, goTypeOf } from '../format';
import { type Arguments, integerOf, pure } from './define';

function requireString(value: Value, call: Call): Value {
  if (call.isLenient && isNull(value)) return unknown();
  if (value.kind !== 'unknown' && goTypeOf(value) !== 'string')
    throw new TemplateFailure('wrong type for value; expected string');
  return value;
}

function indenting(lead: string): TemplateFunction {
  return ([width = NIL, subject = NIL], call) => {
    if (width.kind === 'unknown') return unknown(dependingOn([subject]));
    const text = tracedOf(requireString(subject, call));
    const spaces = integerOf(width);
    if (spaces < 0) throw new TemplateFailure('strings: negative Repeat count');
    call.spend(text.text.split('\n').length * (1 + (spaces >> 6)));
    return stringOf(indentText(text, spaces, lead), subject.origin);
  };
}

/** A function that only cuts the ends off its last argument, and so keeps its spans. */
function cutting(bounds: (text: string, argument: string) => [number, number]): TemplateFunction {
  return (args, call) => {
    const subject = requireString(args.at(-1) ?? NIL, call);
    const [first] = args;
    const argument = args.length === 1 ? '' : first?.kind === 'scalar' ? formatValue(first) : undefined;
    if (argument === undefined) return unknown(dependingOn(args));
    const text = tracedOf(subject);
    const [start, end] = bounds(text.text, argument);
    if (start === 0 && end === text.text.length) return subject;
    return stringOf(sliceText(text, start, Math.max(start, end)), dependingOn([subject]));
  };
}

function quoting(quote: (text: string) => string): TemplateFunction {
  return (args, call) => {
    for (const value of args) weigh(value, call);
    const texts = args.flatMap((value) => (isNull(value) ? (call.isLenient ? [undefined] : []) : [formatValue(value)]));
    const origin = args.length === 1 && args[0]?.kind === 'scalar' ? args[0].origin : dependingOn(args);
    if (texts.includes(undefined)) return stringOf(tracedFrom(quote(UNKNOWN_MARK), origin), origin);
    return scalar(texts.map((text) => quote(text ?? '')).join(' '), origin);
  };
}

function trimmed(text: string, characters: string): [number, number] {
  let [start, end] = [0, text.length];
  while (start < end && characters.includes(text.charAt(start))) start++;
  while (end > start && characters.includes(text.charAt(end - 1))) end--;
  return [start, end];
}

/** The words of a simple identifier. Sprig's case functions treat digits and other characters in ways of their own. */
function wordsOf(text: string): string[] | undefined {
  return /^[A-Za-z]+(?:[-_ ][A-Za-z]+)*$/.test(text) ? (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []) : undefined;
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const split = (text: string, separator: string): string[] => (separator === '' ? [...text] : text.split(separator));

function numbering(partsOf: (args: Arguments) => string[]): TemplateFunction {
  const run = pure((args) => Object.fromEntries(partsOf(args).map((part, index) => [`_${index}`, part])));
  return (args, call) => stringMap(run(args, call));
}

export const STRING_FUNCTIONS: Functions = {
  indent: indenting(''),
  nindent: indenting('\n'),
  quote: quoting(goQuote),
  squote: quoting((text) => `'${text}'`),
  toString([value = NIL]: readonly Value[], call: Call) {
    weigh(value, call);
    return call.isLenient && isNull(value) ? unknown() : stringOf(tracedOf(value), value.origin);
  },
  trim: cutting((text) => trimmed(text, ' \t\r\n\v\f')),
  trimAll: cutting(trimmed),
  trimPrefix: cutting((text, prefix) => [text.startsWith(prefix) ? prefix.length : 0, text.length]),
  trimSuffix: cutting((text, suffix) => [0, text.length - (text.endsWith(suffix) ? suffix.length : 0)]),
  trunc: cutting((text, count) =>
    Number(count) < 0
      ? [Math.max(0, text.length + Number(count)), text.length]
      : [0, Math.min(text.length, Number(count))],
  ),
  upper: pure((args) => args.string(0).toUpperCase()),
  lower: pure((args) => args.string(0).toLowerCase()),
  title: pure((args) => args.string(0).replace(/[\p{L}\p{Nd}_]+/gu, capitalised)),
  untitle: pure((args) => args.string(0).replace(/(?<!\S)\S/g, (letter) => letter.toLowerCase())),
  snakecase: pure((args) => wordsOf(args.string(0))?.join('_').toLowerCase()),
  kebabcase: pure((args) => wordsOf(args.string(0))?.join('-').toLowerCase()),
  camelcase: pure((args) =>
    /[A-Z]/.test(args.string(0)) ? undefined : wordsOf(args.string(0))?.map(capitalised).join(''),
  ),
  nospace: pure((args) => args.string(0).replace(/\s/g, '')),
  repeat: pure((args) => args.string(1).repeat(args.count(0, args.string(1).length / 64))),
  substr: pure((args) => {
    const [start, wanted, bytes] = [args.integer(0), args.integer(1), Buffer.from(args.string(2))];
    const end = start >= 0 && (wanted < 0 || wanted > bytes.length) ? bytes.length : wanted;
    if (Math.max(0, start) > end || end > bytes.length) throw new TemplateFailure('slice bounds out of range');
    const text = bytes.subarray(Math.max(0, start), end).toString();
    return text.includes('\uFFFD') ? undefined : text;
  }),
  replace: pure((args) => {
    const parts = split(args.string(2), args.string(0));
    args.call.spend((parts.length * args.string(1).length) / 64);
    return (args.string(0) === '' ? ['', ...parts, ''] : parts).join(args.string(1));
  }),
  contains: pure((args) => args.string(1).includes(args.string(0))),
  hasPrefix: pure((args) => args.string(1).startsWith(args.string(0))),
  hasSuffix: pure((args) => args.string(1).endsWith(args.string(0))),
  cat: pure(({ values }) => values.flatMap((value) => (isNull(value) ? [] : formatValue(value))).join(' ')),
  plural: pure((args) => args.string(args.integer(2) === 1 ? 0 : 1)),
  splitList: pure((args) => split(args.string(1), args.string(0))),
  split: numbering((args) => split(args.string(1), args.string(0))),
  splitn: numbering((args) => {
    const parts = split(args.string(2), args.string(0));
    const last = args.integer(1) - 1;
    return last < 0 || parts.length <= last ? parts : [...parts.slice(0, last), parts.slice(last).join(args.string(0))];
  }),
  join: pure((args) => {
    const subject = args.at(1);
    const items = subject.kind === 'list' ? subject.items : [subject];
    args.call.spend((items.length * args.string(0).length) / 64);
    return items.flatMap((item) => (isNull(item) ? [] : formatValue(item))).join(args.string(0));
  }),
  base: pure((args) => posix.basename(args.string(0)) || (args.string(0) === '' ? '.' : '/')),
  dir: pure((args) => cleanPath(args.string(0).slice(0, args.string(0).lastIndexOf('/') + 1))),
  ext: pure((args) => /\.[^./]*$/.exec(args.string(0))?.[0] ?? ''),
  clean: pure((args) => cleanPath(args.string(0))),
  isAbs: pure((args) => args.string(0).startsWith('/')),
};
