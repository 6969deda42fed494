import { parseDuration } from './duration';

// Longhorn's dialect is that of robfig/cron 1.2 in its standard mode.

/** The values that each field matches, in ascending order. */
export interface Calendar {
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly days: readonly number[];
  readonly months: readonly number[];
  readonly weekdays: readonly number[];
  /** Neither day field is a plain `*`, so a date that matches one of them is enough. */
  readonly isEitherDay: boolean;
}

type Cron = { readonly calendar: Calendar } | { readonly every: string } | { readonly error: string };

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

interface Field {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly words?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { name: 'minute', min: 0, max: 59 },
  { name: 'hour', min: 0, max: 23 },
  { name: 'day', min: 1, max: 31 },
  { name: 'month', min: 1, max: 12, words: MONTHS },
  { name: 'weekday', min: 0, max: 6, words: WEEKDAYS },
];

export const CRON_SHORTHANDS: ReadonlyMap<string, string> = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

class CronError extends Error {}

export function parseCron(text: string): Cron {
  if (text.startsWith('@every ')) {
    const every = text.slice('@every '.length);
    return parseDuration(every) === undefined ? { error: '@every takes a duration such as 90m or 12h' } : { every };
  }
  if (text.startsWith('@') && !CRON_SHORTHANDS.has(text))
    return { error: 'the shorthands are @hourly, @daily, @weekly, @monthly, @yearly and @every' };
  if (/^(?:CRON_)?TZ=/.test(text)) return { error: 'it cannot name a time zone' };
  const parts = (CRON_SHORTHANDS.get(text) ?? text).split(/\s+/).filter(Boolean);
  if (parts.length !== FIELDS.length)
    return { error: `it needs five fields (minute, hour, day, month, weekday) and has ${parts.length}` };
  try {
    const [minutes = [], hours = [], days = [], months = [], weekdays = []] = FIELDS.map((field, index) =>
      valuesOf(parts[index] ?? '', field),
    );
    const isEitherDay = [parts[2], parts[4]].every((part) => !/(?:^|,)[*?](?:\/1)?(?:,|$)/.test(part ?? ''));
    return { calendar: { minutes, hours, days, months, weekdays, isEitherDay } };
  } catch (error) {
    if (error instanceof CronError) return { error: error.message };
    throw error;
  }
}

function valuesOf(part: string, field: Field): number[] {
  const items = part.split(',').filter(Boolean);
  return [...new Set(items.flatMap((item) => rangeOf(item, field)))].sort((a, b) => a - b);
}

function rangeOf(item: string, field: Field): number[] {
  const [range = '', stepText, ...moreSteps] = item.split('/');
  const [low = '', high, ...moreEnds] = range.split('-');
  const isAll = low === '*' || low === '?';
  if (moreSteps.length > 0 || (!isAll && moreEnds.length > 0))
    throw new CronError(`the ${field.name} "${item}" is no value, range or step`);
  const step = stepText === undefined ? 1 : /^\+?\d{1,18}$/.test(stepText) ? Number(stepText) : 0;
  if (step === 0) throw new CronError(`the step of the ${field.name} must be a number above 0`);
  const first = isAll ? field.min : valueOf(low, field);
  const runsToEnd = isAll || (high === undefined && stepText !== undefined);
  const last = runsToEnd ? field.max : valueOf(high ?? low, field);
  if (first > last) throw new CronError(`the ${field.name} range ${range} cannot wrap around`);
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
}

function valueOf(text: string, { name, min, max, words = [] }: Field): number {
  const named = words.findIndex((word) => word.slice(0, 3).toLowerCase() === text.toLowerCase());
  const value = named >= 0 ? min + named : /^\+?\d+$/.test(text) ? Number(text) : NaN;
  if (value >= min && value <= max) return value;
  const names = words.length > 0 ? ' or a name of three letters' : '';
  throw new CronError(`the ${name} must be ${min} to ${max}${names}, not "${text}"`);
}

const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

export function neverRuns({ minutes, hours, days, months, weekdays, isEitherDay }: Calendar): boolean {
  const hasDate = months.some((month) => days.some((day) => day <= (DAYS_IN_MONTH[month - 1] ?? 0)));
  const hasWeekday = months.length > 0 && weekdays.length > 0;
  return minutes.length === 0 || hours.length === 0 || !(isEitherDay ? hasDate || hasWeekday : hasDate && hasWeekday);
}
