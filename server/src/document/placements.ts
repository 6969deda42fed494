import type { Location } from './origin';
import { Relocator } from './relocate';
import type { KnownSyntax } from './syntax-cache';
import type { Piece } from './traced-text';
import { contentOf, withContent } from './twins';
import type { Value } from './value';

// The documents above an edit are where they were, and a chart writes most of its documents alike each time.
// Such a document keeps its value, and with that all that has been worked out for it.

interface Placement {
  readonly pieces: readonly Piece[];
  readonly value: Value;
}

/** One text may be put together from several places, as by each of a chart's profiles. */
const MAX_PLACEMENTS = 6;
const placements = new WeakMap<KnownSyntax, readonly Placement[]>();

/** The value of a text that has no holes or conditions, given where its pieces were written. */
export function placedOnce(syntax: KnownSyntax, written: Value, pieces: readonly Piece[]): Value {
  const known = placements.get(syntax) ?? [];
  let twin: Placement | undefined;
  for (const earlier of known) {
    const likeness = likenessOf(earlier.pieces, pieces);
    if (likeness === 'same') return earlier.value;
    if (likeness === 'moved') twin = earlier;
  }
  const relocator = new Relocator({ text: syntax.text, pieces, holes: [] }, undefined, syntax.hasAliases);
  // Most rules have had their say on a twin, so most of it is never looked at.
  const value = twin ? relocator.lazyValue(written) : relocator.value(written);
  if (isAsWritten(pieces)) withContent(value, syntax.content);
  else if (twin) withContent(value, contentOf(twin.value));
  placements.set(syntax, [{ pieces, value }, ...known.filter((one) => one !== twin)].slice(0, MAX_PLACEMENTS));
  return value;
}

function isAsWritten(pieces: readonly Piece[]): boolean {
  return pieces.length === 1 && pieces.every(({ verbatim, origin }) => verbatim && !origin.via && !origin.maybe);
}

function likenessOf(before: readonly Piece[], now: readonly Piece[]): 'same' | 'moved' | undefined {
  if (before.length !== now.length) return undefined;
  let hasMoved = false;
  const areAlike = before.every(({ at, verbatim, introduces, origin }, index) => {
    const other = now[index];
    if (other?.at !== at || other.verbatim !== verbatim || other.introduces !== introduces) return false;
    if (other.origin === origin) return true;
    const { file, layout, maybe, via } = other.origin;
    hasMoved ||= !isSameRange(origin, other.origin) || !isSameRange(origin.via, via);
    return origin.file === file && origin.layout === layout && origin.maybe === maybe && origin.via?.file === via?.file;
  });
  return areAlike ? (hasMoved ? 'moved' : 'same') : undefined;
}

function isSameRange(a: Location | undefined, b: Location | undefined): boolean {
  return a?.start === b?.start && a?.end === b?.end;
}
