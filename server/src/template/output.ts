import { altered } from '../document/altered';
import { withSchemasElided } from '../document/crd-schemas';
import { indentOf } from '../document/lines';
import { derivedFrom, type Location, NOWHERE, type Origin } from '../document/origin';
import { type Condition, pieceIndexAt, sliceText, type TextBuilder, type TracedText } from '../document/traced-text';
import { UNKNOWN_MARK } from '../document/value';
import { memoize } from '../util/memoize';
import { type Extent, nodesIn, type Template, type Text } from './ast';

/** Where a part of a template's source was written. */
export function locate({ pieces }: TracedText, { start, end }: Extent): Origin {
  const piece = pieces[pieceIndexAt(pieces, start)];
  if (!piece) return NOWHERE;
  if (!piece.verbatim) return derivedFrom(piece.origin);
  const from = piece.origin.start + start - piece.at;
  return {
    file: piece.origin.file,
    start: from,
    end: Math.min(piece.origin.end, from + end - start),
    layout: 'derived',
  };
}

/** A template's own text. Every rendering shares its origins. */
export function ownText(source: TracedText, node: Text): TracedText {
  return (node.traced ??= sliceText(source, node.start, node.end));
}

/** A template's own text, without the schemas in it. */
export function elidedText(source: TracedText, node: Text): TracedText {
  return (node.elided ??= withSchemasElided(ownText(source, node)));
}

/** Writes text as an action prints it: data remembers the action, and what nobody wrote belongs to it. */
export function print(output: TextBuilder, text: TracedText, action: Origin): void {
  // Pieces that shared an origin still do, which is how the parts of one value are recognised.
  let [last, carried] = [NOWHERE, action];
  output.copyWith(text, ({ origin, verbatim }) => {
    if (verbatim || origin.via || action.file === '') return origin;
    if (origin.file === '') return action;
    if (origin !== last) carried = carriedBy((last = origin), action);
    return carried;
  });
}

function carriedBy({ file, start, end, layout, maybe }: Origin, via: Location): Origin {
  return maybe ? { file, start, end, layout, maybe, via } : { file, start, end, layout, via };
}

/** Whether an action stands first on its line and trims the line break before it, so that its output must bring its own. */
export function swallowsLineBreak({ text }: TracedText, { start }: Extent): boolean {
  return text.startsWith('{{-', start) && /\n[ \t]*$/.test(text.slice(Math.max(0, start - 200), start));
}

/** Whether a template has line breaks of its own. One that has none, such as a helper for a name, writes part of a line. */
export const writesLines = memoize(({ source, body }: Template): boolean =>
  [...nodesIn(body)].some(({ type, start, end }) => type === 'text' && source.text.slice(start, end).includes('\n')),
);

/**
 * Writes what stands under an unknown condition: one alternative as only maybe there, and a hole for the others.
 * Alternatives within one line are parts of a scalar, which is then unknown.
 */
export function writeAlternatives(
  output: TextBuilder,
  taken: TracedText | undefined,
  others: readonly TracedText[],
  condition: Condition,
  origin: Origin,
): void {
  const all = [...(taken ? [taken] : []), ...others];
  if (all.every(({ text, holes }) => !text.includes('\n') && holes.length === 0)) {
    if (all.some(({ text }) => text !== '')) output.write(UNKNOWN_MARK, { origin });
    return;
  }
  const indent = Math.min(...others.map((other) => leastIndent(other, output.lastLine())));
  const before = output.length;
  if (taken)
    output.copy({
      ...taken,
      pieces: taken.pieces.map((piece) => (piece.condition ? piece : altered(piece, { condition }))),
    });
  if (indent === Infinity) return;
  output.hole(indent, before);
  if (output.length > before) output.hole(indent);
}

function leastIndent({ text, holes }: TracedText, lineSoFar: string): number {
  let least = holes.reduce((indent, hole) => Math.min(indent, hole.indent), Infinity);
  for (const [index, line] of text.split('\n').entries()) {
    if (!/^\s*[^\s#]/.test(line)) continue;
    // Text that continues a line belongs to the value that the line began.
    const continued = /\S/.test(lineSoFar) ? lineSoFar.search(/[^\s-]|$/) + 1 : indentOf(lineSoFar + line);
    least = Math.min(least, index === 0 ? continued : indentOf(line));
  }
  return least;
}
