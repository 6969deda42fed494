import { partitionPoint } from '../util/partition-point';
import { altered } from './altered';
import { NOWHERE, type Origin } from './origin';
import { UNKNOWN_MARK } from './value';

/** A template condition that could not be evaluated. */
export interface Condition {
  readonly parent: Condition | undefined;
}

export interface Piece {
  /** Its offset in the text. It ends where the next piece starts. */
  readonly at: number;
  readonly origin: Origin;
  /** The characters are those of the file from `origin.start` on. Otherwise the piece stands for the origin as a whole. */
  readonly verbatim?: boolean;
  /** A `-` or `:` that an emitter wrote before a collection; `origin` is that collection's. */
  readonly introduces?: boolean;
  readonly condition?: Condition;
}

/** A place where lines that we cannot know may stand, indented at least so far. */
export interface Hole {
  readonly at: number;
  readonly indent: number;
}

/** Text that remembers where each part of it came from. */
export interface TracedText {
  readonly text: string;
  readonly pieces: readonly Piece[];
  readonly holes: readonly Hole[];
}

export function fileText(file: string, text: string, start = 0): TracedText {
  const origin: Origin = { file, start, end: start + text.length, layout: 'block' };
  return { text, pieces: [{ at: 0, origin, verbatim: true }], holes: [] };
}

export function tracedFrom(text: string, origin: Origin = NOWHERE): TracedText {
  return { text, pieces: [{ at: 0, origin }], holes: [] };
}

export function isCertain({ text, pieces, holes }: TracedText): boolean {
  return holes.length === 0 && !text.includes(UNKNOWN_MARK) && pieces.every((piece) => !piece.condition);
}

/** Whether the text is just this if it is there at all: nothing in it is unknown, and all of it stands under one condition. */
export function isAllOrNothing({ text, pieces, holes }: TracedText): boolean {
  if (holes.length > 0 || text.includes(UNKNOWN_MARK)) return false;
  const written = pieces.filter(({ at }, index) => /\S/.test(text.slice(at, pieces[index + 1]?.at)));
  return written.every(({ condition }) => condition === written[0]?.condition);
}

/** The index of the piece that holds the character at an offset. */
export function pieceIndexAt(pieces: readonly Pick<Piece, 'at'>[], offset: number): number {
  const started = partitionPoint(pieces, ({ at }) => at <= offset);
  return Math.max(0, started - 1);
}

const UNWRITTEN = { origin: NOWHERE };

export class TextBuilder {
  private readonly parts: string[] = [];
  private readonly pieces: Piece[] = [];
  private readonly holes: Hole[] = [];
  length = 0;

  write(text: string, piece: Omit<Piece, 'at'> = UNWRITTEN): this {
    if (text === '') return this;
    this.add(this.length, piece.origin, piece);
    this.parts.push(text);
    this.length += text.length;
    return this;
  }

  /** Writes what needs no piece of its own, such as blanks. Only a verbatim piece cannot take it in. */
  extend(text: string): this {
    const last = this.pieces[this.pieces.length - 1];
    if (!last || last.verbatim) return this.write(text);
    this.parts.push(text);
    this.length += text.length;
    return this;
  }

  hole(indent: number, at = this.length): this {
    this.holes.push({ at, indent });
    return this;
  }

  /** What has been written since the last line break, as far as a few parts back. */
  lastLine(): string {
    const tail = this.parts
      .slice(-20)
      .map((part) => part.slice(-200))
      .join('');
    return tail.slice(tail.lastIndexOf('\n') + 1);
  }

  /** Copies a range of another text; `indentHolesBy` is what the caller adds to or takes from its lines. */
  copy(source: TracedText, start = 0, end = source.text.length, indentHolesBy = 0): this {
    const shift = this.length - start;
    for (const { at, indent } of source.holes) {
      if (at >= start && at <= end) this.holes.push({ at: at + shift, indent: Math.max(0, indent + indentHolesBy) });
    }
    if (start >= end) return this;
    for (let index = start === 0 ? 0 : pieceIndexAt(source.pieces, start); ; index++) {
      const piece = source.pieces[index];
      if (!piece || piece.at >= end) break;
      const skipped = Math.max(0, start - piece.at);
      const origin = piece.verbatim && skipped ? startingAt(piece.origin, piece.origin.start + skipped) : piece.origin;
      this.add(piece.at + skipped + shift, origin, piece);
    }
    this.parts.push(source.text.slice(start, end));
    this.length += end - start;
    return this;
  }

  /** Copies all of another text, with other origins. */
  copyWith({ text, pieces, holes }: TracedText, originOf: (piece: Piece) => Origin): this {
    for (const { at, indent } of holes) this.hole(indent, this.length + at);
    if (text === '') return this;
    for (const piece of pieces) this.add(this.length + piece.at, originOf(piece), piece);
    this.parts.push(text);
    this.length += text.length;
    return this;
  }

  build(): TracedText {
    return {
      text: this.parts.length === 1 ? (this.parts[0] ?? '') : this.parts.join(''),
      // A copy has no room to spare.
      pieces: this.pieces.slice(),
      holes: this.holes,
    };
  }

  private add(at: number, origin: Origin, { verbatim, introduces, condition }: Omit<Piece, 'at'>): void {
    const last = origin === NOWHERE && !introduces ? this.pieces[this.pieces.length - 1] : undefined;
    // Line breaks and indentation that nobody wrote need only one piece.
    if (last?.origin === NOWHERE && !last.introduces && last.condition === condition) return;
    this.pieces.push({ at, origin, verbatim, introduces, condition });
  }
}

function startingAt(origin: Origin, start: number): Origin {
  const { file, end, layout } = origin;
  return origin.via || origin.maybe ? altered(origin, { start }) : { file, start, end, layout };
}

export function sliceText(source: TracedText, start: number, end: number): TracedText {
  return start === 0 && end === source.text.length ? source : new TextBuilder().copy(source, start, end).build();
}

/** Pieces that shared an origin still do, which is how the parts of one value are recognised. */
export function withPieceOrigins(source: TracedText, change: (origin: Origin) => Origin): TracedText {
  const changed = new Map<Origin, Origin>();
  const pieces = source.pieces.map((piece) => {
    const origin = changed.get(piece.origin) ?? change(piece.origin);
    changed.set(piece.origin, origin);
    return origin === piece.origin ? piece : altered(piece, { origin });
  });
  return { ...source, pieces };
}

/** Puts spaces before every line, as Sprig's `indent` does, and `lead` before it all. */
export function indentText(source: TracedText, width: number, lead: string): TracedText {
  const { text, pieces } = source;
  const padding = ' '.repeat(width);
  const output = new TextBuilder().write(lead + padding);
  if (source.holes.length > 0) return copyIndented(output, source, 0, text.length, padding).build();
  pieces.forEach((piece, index) => {
    const end = pieces[index + 1]?.at ?? text.length;
    if (piece.verbatim || piece.condition) copyIndented(output, source, piece.at, end, padding);
    else output.write(text.slice(piece.at, end).replaceAll('\n', `\n${padding}`), piece);
  });
  return output.build();
}

function copyIndented(output: TextBuilder, source: TracedText, from: number, to: number, padding: string): TextBuilder {
  for (let start = from; ;) {
    const next = source.text.indexOf('\n', start) + 1;
    if (next === 0 || next > to) return output.copy(source, start, to, padding.length);
    output.copy(source, start, next, padding.length).write(padding);
    start = next;
  }
}
