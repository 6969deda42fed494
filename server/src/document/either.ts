import { textOf } from './read';
import { sliceText, TextBuilder, type TracedText } from './traced-text';
import { type Entry, type Mapping, sameValue, unknown, type Value } from './value';

/** What can be said of a value that is one of two. Where they differ it is unknown, or only maybe there. */
export function either(a: Value, b: Value): Value {
  if (a === b) return a;
  const origin = b.origin.maybe ? b.origin : a.origin;
  if (a.kind === 'map' && b.kind === 'map') return eitherMap(a, b);
  if (a.kind === 'list' && b.kind === 'list' && a.items.length === b.items.length)
    return { ...a, origin, open: a.open || b.open, items: a.items.map((one, at) => either(one, b.items[at] ?? one)) };
  const [first, second] = [textOf(a), textOf(b)];
  if (sameValue(a, b) && first?.text === second?.text) return b.origin.maybe ? b : a;
  const text = first && second && (withLinesInDoubt(first, second.text) ?? withLinesInDoubt(second, first.text));
  return text ? { kind: 'unknown', origin, trace: () => text } : unknown(origin);
}

export function eitherMap(a: Mapping, b: Mapping): Mapping {
  const entries = new Map<string, Entry>();
  for (const [key, one] of [...a.entries, ...b.entries]) {
    if (entries.has(key)) continue;
    const other = a.entries.has(key) ? b.entries.get(key) : undefined;
    const keyOrigin = other && !other.keyOrigin.maybe ? one.keyOrigin : { ...one.keyOrigin, maybe: true };
    const value = other
      ? either(one.value, other.value)
      : { ...one.value, origin: { ...one.value.origin, maybe: true } };
    entries.set(key, { key, keyOrigin, value });
  }
  return { kind: 'map', entries, origin: b.origin.maybe ? b.origin : a.origin, open: a.open || b.open };
}

/** If one text is the other with more lines, those stand under a condition, so that YAML in it can still be read. */
function withLinesInDoubt(longer: TracedText, shorter: string): TracedText | undefined {
  const kept = shorter.trimEnd().split('\n');
  const output = new TextBuilder();
  let [start, next] = [0, 0];
  for (const whole of longer.text.split(/(?<=\n)/)) {
    const line = whole.replace(/\n$/, '');
    const text = sliceText(longer, start, (start += whole.length));
    // A map that loses all its entries is written as {}.
    const isKept = kept[next] === line || kept[next] === `${line} {}`;
    const condition = { parent: undefined };
    output.copy(isKept ? text : { ...text, pieces: text.pieces.map((piece) => ({ ...piece, condition })) });
    if (isKept) next++;
  }
  return next === kept.length ? output.build() : undefined;
}
