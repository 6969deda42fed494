import { listed } from '../../../semantic/wording';
import { type Calendar, MONTHS, neverRuns, parseCron, WEEKDAYS } from '../../../util/cron';

const MOST_TIMES_LISTED = 6;

/** A sentence that says when a schedule runs; `undefined` if it is not valid. */
export function cronInWords(text: string): string | undefined {
  const cron = parseCron(text);
  if ('error' in cron) return undefined;
  if ('every' in cron) return `Runs every ${cron.every}.`;
  if (neverRuns(cron.calendar)) return 'Never runs: no date matches.';
  return `Runs ${[timesOf(cron.calendar), datesOf(cron.calendar)].filter(Boolean).join(', ')}.`;
}

/** "1, 3 and 9 to 17". */
function runsOf(values: readonly number[], nameOf: (value: number) => string = String): string {
  const runs: number[][] = [];
  for (const value of values) {
    const run = runs.at(-1);
    if (run?.at(-1) === value - 1) run.push(value);
    else runs.push([value]);
  }
  const names = runs.map((run) => run.map(nameOf));
  return listed(
    names.flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run)),
    Infinity,
  );
}

const numbered = (noun: string, values: readonly number[]): string =>
  `${noun}${values.length > 1 ? 's' : ''} ${runsOf(values)}`;

function timesOf({ minutes, hours }: Calendar): string {
  const twoDigits = (value: number): string => String(value).padStart(2, '0');
  if (minutes.length * hours.length <= MOST_TIMES_LISTED)
    return `at ${listed(
      hours.flatMap((hour) => minutes.map((minute) => `${twoDigits(hour)}:${twoDigits(minute)}`)),
      Infinity,
    )}`;
  const step = 60 / minutes.length;
  const isEven = minutes.length > 1 && minutes.every((minute, index) => minute === index * step);
  if (!isEven)
    return `at ${numbered('minute', minutes)} of ${hours.length === 24 ? 'every hour' : numbered('hour', hours)}`;
  return `every ${step === 1 ? 'minute' : `${step} minutes`}${hours.length === 24 ? '' : ` during ${numbered('hour', hours)}`}`;
}

function datesOf({ hours, days, months, weekdays, isEitherDay }: Calendar): string {
  const limits = [
    days.length < 31 && `on ${numbered('day', days)} of the month`,
    weekdays.length < 7 && `on ${runsOf(weekdays, (weekday) => WEEKDAYS[weekday] ?? '')}`,
  ].filter(Boolean);
  const isDaily = limits.length < (isEitherDay ? 2 : 1);
  const when = isDaily ? hours.length < 24 && 'every day' : limits.join(' and also ');
  const inMonths = months.length < 12 && `in ${runsOf(months, (month) => MONTHS[month - 1] ?? '')}`;
  return [when, inMonths].filter(Boolean).join(', ');
}
