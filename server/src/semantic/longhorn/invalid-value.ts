import { didYouMean } from '../../util/spelling';
import { splitItems } from '../../util/split-items';
import { listed } from '../wording';

/** What is wrong with a text. */
export interface InvalidValue {
  /** A clause that follows the name of the thing: "must be true or false". */
  readonly reason: string;
  /** What was plainly meant. */
  readonly corrected?: string;
  /** Longhorn takes it, but it does not do what it seems to. */
  readonly isAccepted?: boolean;
}

export type Grammar = (text: string) => InvalidValue | undefined;

/** The same with a corrected text, if the grammar finds nothing wrong with that. */
export function withCorrection(
  reason: string,
  corrected: string | undefined,
  isValid: (text: string) => boolean,
): InvalidValue {
  return corrected !== undefined && isValid(corrected) ? { reason, corrected } : { reason };
}

export function choiceError(text: string, choices: readonly string[]): InvalidValue | undefined {
  if (choices.includes(text)) return undefined;
  const alike = choices.find((choice) => choice.toLowerCase() === text.trim().toLowerCase());
  return { reason: `must be ${listed(choices, 8, 'or')}`, corrected: alike ?? didYouMean(text.trim(), choices) };
}

/** As Go's strconv.ParseBool reads it. */
export function parseBool(text: string): boolean | undefined {
  if (/^(?:1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

export function boolError(text: string, isStrict = false): InvalidValue | undefined {
  if (isStrict ? text === 'true' || text === 'false' : parseBool(text) !== undefined) return undefined;
  const word = text.trim().toLowerCase();
  const corrected = /^(?:true|yes|on|enabled?|1|t)$/.test(word)
    ? 'true'
    : /^(?:false|no|off|disabled?|0|f)$/.test(word)
      ? 'false'
      : undefined;
  return { reason: 'must be true or false', corrected };
}

export interface Bounds {
  readonly min?: number;
  readonly max?: number;
}

/** "from 1 to 20", "at least 0"; empty without bounds. */
export function describeBounds({ min, max }: Bounds): string {
  if (min === undefined) return max === undefined ? '' : `at most ${max}`;
  return max === undefined ? `at least ${min}` : `from ${min} to ${max}`;
}

export function boundsError(number: number, bounds: Bounds): InvalidValue | undefined {
  const { min = -Infinity, max = Infinity } = bounds;
  if (Math.abs(number) > 2 ** 63) return { reason: 'is too large a number' };
  return number < min || number > max ? { reason: `must be ${describeBounds(bounds)}` } : undefined;
}

export function numberError(
  text: string,
  bounds: Bounds = {},
  type: 'int' | 'float' = 'int',
): InvalidValue | undefined {
  const pattern = type === 'int' ? /^[+-]?\d+$/ : /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
  if (pattern.test(text)) return boundsError(Number(text), bounds);
  // A unit other than the per cent sign cannot be dropped without changing the amount.
  return withCorrection(
    `must be a ${type === 'int' ? 'whole ' : ''}number with no unit`,
    text.trim().replace(/%$|\.0$/, ''),
    (corrected) => pattern.test(corrected) && !boundsError(Number(corrected), bounds),
  );
}

/** The items of a list that was meant to be separated by semicolons. */
export function looseItems(text: string): string[] {
  return splitItems(text, /[;,\n]/);
}

/** `undefined` if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isJsonObject(data: unknown): data is Record<string, unknown> {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
