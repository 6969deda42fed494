import type { ContentCache } from '../util/content-cache';
import { composeSyntax } from './compose';
import type { Location } from './origin';
import { Relocator } from './relocate';
import type { Reader, Syntax } from './syntax';
import type { Piece } from './traced-text';
import type { Value } from './value';

// An edit changes one document of a file, and most of a chart renders the same for every app. Such a document is parsed
// once. If it is also where it was, it keeps its value, and with that all that has been computed for it.

/** One text may be put together from several places, as by each of a chart's profiles. */
const MAX_PLACEMENTS = 6;

export function parseText(text: string, dialect: Reader, cache: ContentCache | undefined): ParsedText {
  return cache?.get(dialect, text, (own) => new ParsedText(own, dialect, cache)) ?? new ParsedText(text, dialect);
}

class ParsedText {
  readonly syntax: Syntax;
  private placements: readonly { readonly pieces: readonly Piece[]; readonly value: Value }[] = [];

  constructor(
    private readonly text: string,
    dialect: Reader,
    cache?: ContentCache,
  ) {
    this.syntax = composeSyntax(text, dialect, cache);
  }

  /** The value of a text that has no holes or conditions, given where its pieces were written. */
  placedAt(pieces: readonly Piece[]): Value | undefined {
    const { text, syntax, placements } = this;
    if (!syntax.value) return undefined;
    let moved: (typeof placements)[number] | undefined;
    for (const earlier of placements) {
      const likeness = likenessOf(earlier.pieces, pieces);
      if (likeness === 'same') return earlier.value;
      if (likeness === 'moved') moved = earlier;
    }
    const relocator = new Relocator({ text, pieces, holes: [] }, undefined, syntax.hasAliases);
    const value = relocator.value(syntax.value);
    this.placements = [{ pieces, value }, ...placements.filter((one) => one !== moved)].slice(0, MAX_PLACEMENTS);
    return value;
  }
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
