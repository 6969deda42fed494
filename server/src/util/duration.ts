const SECONDS_IN = new Map([
  ['ns', 1e-9],
  ['us', 1e-6],
  ['µs', 1e-6],
  ['μs', 1e-6],
  ['ms', 1e-3],
  ['s', 1],
  ['m', 60],
  ['h', 3600],
]);
const MAX_SECONDS = 2 ** 63 / 1e9;
const MAX_LENGTH = 200;

/** The amounts and units that a text is made of, whatever the units. */
export function durationTerms(text: string): { amount: number; unit: string }[] | undefined {
  const terms = text.length > MAX_LENGTH ? [] : [...text.matchAll(/(\d+\.?\d*|\.\d+)([^\d.]+)/gy)];
  const isWhole = terms.length > 0 && terms.map(([term]) => term).join('') === text;
  return isWhole ? terms.map(([, amount, unit = '']) => ({ amount: Number(amount), unit })) : undefined;
}

/** A Go duration in seconds; `undefined` if Go refuses it. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0;
  const seconds = durationTerms(unsigned)?.reduce(
    (sum, { amount, unit }) => sum + amount * (SECONDS_IN.get(unit) ?? NaN),
    0,
  );
  if (seconds === undefined || !(seconds < MAX_SECONDS)) return undefined;
  return text.startsWith('-') ? -seconds : seconds;
}

/** As Go prints a whole number of seconds: `1h0m0s`. */
export function formatDuration(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours > 0 ? `${hours}h` : ''}${seconds >= 60 ? `${minutes}m` : ''}${seconds % 60}s`;
}
