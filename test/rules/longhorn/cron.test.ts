import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cronInWords } from '../../../server/src/analysis/ide/providers/cron-words';
import { cronError } from '../../../server/src/semantic/longhorn/cron';
import { parseCron } from '../../../server/src/util/cron';
import { fuzzing } from '../../support/fuzz';

const RUNS = fuzzing(300);

const FIELDS = [
  { key: 'minutes', min: 0, max: 59, names: [] },
  { key: 'hours', min: 0, max: 23, names: [] },
  { key: 'days', min: 1, max: 31, names: [] },
  { key: 'months', min: 1, max: 12, names: 'jan FEB Mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { key: 'weekdays', min: 0, max: 6, names: 'SUN Mon tue wed thu fri sat'.split(' ') },
];

/** An item of a field, with a test for the values that it stands for. */
function itemOf({ min, max, names }) {
  const value = fc.integer({ min, max });
  return fc
    .tuple(
      fc.constantFrom('*', '?', 'one', 'range'),
      value,
      value,
      fc.option(fc.integer({ min: 1, max: 70 })),
      fc.boolean(),
    )
    .map(([form, a, b, step, isNamed]) => {
      const spelt = (number) => (isNamed && names[number - min]) || String(number);
      const [low, high] = [Math.min(a, b), Math.max(a, b)];
      const [text, first, last] =
        form === 'one'
          ? [spelt(a), a, step ? max : a]
          : form === 'range'
            ? [`${spelt(low)}-${spelt(high)}`, low, high]
            : [form, min, max];
      return {
        text: step ? `${text}/${step}` : text,
        has: (n) => n >= first && n <= last && (n - first) % (step ?? 1) === 0,
      };
    });
}

const schedules = fc.tuple(...FIELDS.map((field) => fc.array(itemOf(field), { minLength: 1, maxLength: 3 })));
const partsOf = (fields) => fields.map((items) => items.map(({ text }) => text).join(','));

describe("Longhorn's cron", () => {
  it('reads every schedule of its grammar as the values that it stands for', () => {
    fc.assert(
      fc.property(schedules, fc.constantFrom(' ', '  ', '\t'), (fields, gap) => {
        const text = partsOf(fields).join(gap);
        const expected = FIELDS.map(({ key, max }, index) => [
          key,
          [...Array(max + 1).keys()].filter((n) => fields[index].some(({ has }) => has(n))),
        ]);
        expect(parseCron(text)).toMatchObject({ calendar: Object.fromEntries(expected) });
        expect(cronInWords(text)).toMatch(/^(?:Runs|Never runs)[\w ,:]+\.$/);
      }),
      RUNS,
    );
  });

  it('refuses a schedule with one bad item', () => {
    fc.assert(
      fc.property(schedules, fc.nat(4), fc.nat(7), (fields, index, mistake) => {
        const { min, max } = FIELDS[index];
        const bad = [max + 1, min - 1, `${max}-${min}`, '*/0', 'L', `${min}#1`, '1/2/3', '1-2-3'][mistake];
        const parts = partsOf(fields).with(index, `${partsOf(fields)[index]},${bad}`);
        expect(parseCron(parts.join(' '))).toHaveProperty('error');
      }),
      RUNS,
    );
  });

  it('answers any text, and fixes only to a schedule that it reads', () => {
    const part = fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom('*', '1', '7', '3-7', 'Sunday', 'March', '@Daily', '@every', '1h', ',') },
      fc.string({ maxLength: 4 }),
    );
    fc.assert(
      fc.property(
        fc.oneof(fc.array(part, { maxLength: 6 }), fc.array(part, { minLength: 5, maxLength: 5 })),
        (parts) => {
          const text = parts.join(' ');
          const invalid = cronError(text);
          expect(cronInWords(text) === undefined).toBe(invalid !== undefined && !invalid.isAccepted);
          if (invalid?.corrected !== undefined) expect(parseCron(invalid.corrected)).not.toHaveProperty('error');
        },
      ),
      RUNS,
    );
  });

  it.each([
    ['15 3 * * *', 'Runs at 03:15, every day.'],
    ['*/15 * * * *', 'Runs every 15 minutes.'],
    ['* * * * *', 'Runs every minute.'],
    ['@hourly', 'Runs at minute 0 of every hour.'],
    ['0 */6 * * *', 'Runs at 00:00, 06:00, 12:00 and 18:00, every day.'],
    ['*/30 9-17 * * mon-fri', 'Runs every 30 minutes during hours 9 to 17, on Monday to Friday.'],
    ['0 0 */7 * *', 'Runs at 00:00, on days 1, 8, 15, 22 and 29 of the month.'],
    ['0 4 1 * 0', 'Runs at 04:00, on day 1 of the month and also on Sunday.'],
    ['@yearly', 'Runs at 00:00, on day 1 of the month, in January.'],
    ['@every 90m', 'Runs every 90m.'],
    ['0 0 31 4 *', 'Never runs: no date matches.'],
  ])('puts %s in words', (text, words) => expect(cronInWords(text)).toBe(words));
});
