import { durationTerms, parseDuration } from '../../../util/duration';

/** What people write for a unit, and Go does not read. `M` is left out: it may mean minutes or months. */
const LOOSE_UNITS: readonly (readonly [RegExp, string, number])[] = [
  [/^(?:s|secs?|seconds?)$/i, 's', 1],
  [/^(?:m|[mM]ins?|[mM]inutes?)$/, 'm', 1],
  [/^(?:h|hrs?|hours?)$/i, 'h', 1],
  [/^(?:d|days?)$/i, 'h', 24],
  [/^(?:w|weeks?)$/i, 'h', 168],
  [/^(?:y|years?)$/i, 'h', 8760],
];

/** The Go duration for one such as `1d`, `2 weeks` or `1H`. */
export function respellDuration(text: string): string | undefined {
  const amounts = new Map<string, number>();
  for (const { amount, unit } of durationTerms(text.trim()) ?? []) {
    const [, to, factor = 1] = LOOSE_UNITS.find(([pattern]) => pattern.test(unit.trim())) ?? [];
    if (to === undefined) return undefined;
    amounts.set(to, (amounts.get(to) ?? 0) + amount * factor);
  }
  const respelt = [...amounts].map(([unit, amount]) => `${Number(amount.toFixed(6))}${unit}`).join('');
  return parseDuration(respelt) === undefined ? undefined : respelt;
}
