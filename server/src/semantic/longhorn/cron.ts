import { MONTHS, neverRuns, parseCron, WEEKDAYS } from '../../util/cron';
import { memoizeText } from '../../util/memoize';
import { type InvalidValue, withCorrection } from './invalid-value';

export const cronError = memoizeText((text): InvalidValue | undefined => {
  const cron = parseCron(text);
  if ('error' in cron) {
    const reason = `is no schedule that Longhorn reads: ${cron.error}`;
    return withCorrection(reason, inThisDialect(text), (corrected) => !('error' in parseCron(corrected)));
  }
  return 'calendar' in cron && neverRuns(cron.calendar)
    ? { reason: 'matches no date, so it never runs', isAccepted: true }
    : undefined;
});

/** The same schedule, for what other crons allow: Sunday as 7, and names in full. */
function inThisDialect(text: string): string {
  if (text.trim().startsWith('@')) return text.trim().toLowerCase();
  const fullNames = new RegExp([...MONTHS, ...WEEKDAYS].join('|'), 'gi');
  const parts = text
    .trim()
    .replace(fullNames, (word) => word.slice(0, 3))
    .split(/\s+/);
  const sundayAsZero = (item: string): string =>
    item
      .replace(/^7$/, '0')
      .replace(/^[01]-7$/, '0-6')
      .replace(/^([2-6])-7$/, '$1-6,0');
  return parts.map((part, index) => (index === 4 ? part.split(',').map(sundayAsZero).join(',') : part)).join(' ');
}
