import { partitionPoint } from '../util/partition-point';
import { altered } from './altered';
import { LazyEntries, type Placer } from './lazy-entries';
import { indentOf, lineEndOf, nextLineOf } from './lines';
import { derivedFrom, NOWHERE, type Origin } from './origin';
import { type Shifted, shiftedOrigin } from './syntax';
import { type Condition, isCertain, type Piece, pieceIndexAt, TextBuilder, type TracedText } from './traced-text';
import { type Entry, type List, type Mapping, type Scalar, UNKNOWN_MARK, type Value } from './value';

const NEAR_PIECES = 8;

type Range = Pick<Origin, 'start' | 'end'>;

/** Where a range of a file inside a string was written, if that is known. */
export function originIn(source: TracedText, start: number, end: number): Origin | undefined {
  const origin = new Relocator(source, undefined, false).origin({ file: '', start, end, layout: 'derived' });
  return origin.file === '' || origin.end === 0 ? undefined : origin;
}

/** Turns offsets into a traced text into the places where people wrote it. */
export class Relocator implements Placer {
  readonly keepsContent: boolean;
  private readonly shared: Map<Value, Value> | undefined;
  private readonly hasUnknowns: boolean;
  /** In order: the ranges in which more than the text decides what a value is. */
  private readonly doubts: Range[];
  private lastIndex = 0;

  constructor(
    private readonly source: TracedText,
    /** The condition that the whole document stands under, which therefore makes no part of it doubtful. */
    private readonly given: Condition | undefined,
    hasAliases: boolean,
  ) {
    this.shared = hasAliases ? new Map() : undefined;
    this.hasUnknowns = !isCertain(source);
    this.doubts = doubtsIn(source, given);
    this.keepsContent = !this.hasUnknowns && this.doubts.length === 0;
  }

  /** `by` is the shift of the collections around it. */
  value(value: Value, by = 0): Value {
    const shared = by === 0 ? this.shared : undefined;
    const known = shared?.get(value);
    if (known) return known;
    const result = this.relocated(value, by);
    shared?.set(value, result);
    return result;
  }

  entry({ key, keyOrigin, value }: Entry, by: number): Entry {
    return { key, keyOrigin: this.origin(keyOrigin, by), value: this.introduced(value, keyOrigin.end, by) };
  }

  origin({ start, end, layout }: Origin, by = 0): Origin {
    return this.range(start + by, end + by, layout);
  }

  private range(start: number, end: number, layout: Origin['layout']): Origin {
    const first = this.lonePieceIn(start, end);
    const origin = first?.verbatim
      ? verbatimRange(first, first, start, end, layout)
      : (first?.origin ?? this.mixedOrigin(this.piecesIn(start, end), start, end, layout));
    const condition = (first ?? this.piecesIn(start, end)[0])?.condition;
    return this.isDoubtful(condition) ? altered(origin, { maybe: true }) : origin;
  }

  /** The piece that holds all of a range, as one mostly does. */
  private lonePieceIn(start: number, end: number): Piece | undefined {
    const { pieces } = this.source;
    if (pieces.length === 1) return pieces[0];
    const index = this.indexAt(start);
    return start < end && end <= (pieces[index + 1]?.at ?? Infinity) ? pieces[index] : undefined;
  }

  /** Values are met in the order of the text, so the piece is mostly the last one or soon after it. */
  private indexAt(offset: number): number {
    const { pieces } = this.source;
    let index = this.lastIndex;
    for (let steps = 0; steps < NEAR_PIECES && (pieces[index + 1]?.at ?? Infinity) <= offset; steps++) index++;
    const isFound = (pieces[index]?.at ?? 0) <= offset && offset < (pieces[index + 1]?.at ?? Infinity);
    return (this.lastIndex = isFound ? index : pieceIndexAt(pieces, offset));
  }

  private relocated(value: Shifted, by: number): Value {
    if (value.kind === 'unknown') return { kind: 'unknown', origin: this.origin(value.origin, by) };
    if (value.kind === 'scalar') return this.scalar(value, by);
    const [origin, inner] = [this.collectionOrigin(value.origin, by), by + (value.shift ?? 0)];
    return value.kind === 'map'
      ? this.mapping(value, origin, inner, this.isPlain(value.origin, by))
      : this.list(value, origin, inner);
  }

  private scalar(written: Scalar, by: number): Value {
    const { value, style, spelling } = written;
    const origin = this.origin(written.origin, by);
    const trace = style === 'literal' ? this.tracerOf(written, by) : undefined;
    if (this.hasUnknowns && this.isUnknown(written, by)) return { kind: 'unknown', origin, trace };
    if (trace) return { kind: 'scalar', value, origin, style, trace };
    return spelling === undefined
      ? { kind: 'scalar', value, origin, style }
      : { kind: 'scalar', value, origin, style, spelling };
  }

  private tracerOf({ origin, value }: Scalar, by: number): () => TracedText {
    return () => this.blockContent(shiftedOrigin(origin, by), String(value));
  }

  private isPlain({ start, end }: Origin, by: number): boolean {
    const { doubts } = this;
    if (doubts.length === 0) return true;
    // An alias brings in text from elsewhere.
    if (this.shared) return false;
    const next = doubts[partitionPoint(doubts, (doubt) => doubt.end < start + by)];
    return !next || next.start > end + by;
  }

  private isUnknown({ value, origin }: Scalar, by: number): boolean {
    if (typeof value === 'string' && value.includes(UNKNOWN_MARK)) return true;
    if (this.isPlain(origin, by)) return false;
    const { start, end } = shiftedOrigin(origin, by);
    return (
      this.source.holes.some(({ at }) => at > start && at < end) ||
      (!this.lonePieceIn(start, end) &&
        this.piecesIn(start, end).some((piece, _, pieces) => piece.condition !== pieces[0]?.condition))
    );
  }

  private mapping({ entries: all, open }: Mapping, origin: Origin, by: number, isPlain: boolean): Mapping {
    const known = this.hasUnknowns ? withKnownKeys(all) : all;
    const entries = new LazyEntries(known, this, by, isPlain ? all : undefined);
    return { kind: 'map', entries, open: open || known !== all, origin };
  }

  private list({ items, open }: List, origin: Origin, by: number): List {
    return { kind: 'list', items: items.map((item) => this.introduced(item, item.origin.start - 1, by)), open, origin };
  }

  /** A collection that `toYaml` wrote gets back the origin that it had before. */
  private introduced(value: Value, introducer: number, by: number): Value {
    if (value.kind !== 'map' && value.kind !== 'list') return this.value(value, by);
    const piece = this.source.pieces[this.indexAt(introducer + by)];
    const result = this.value(value, by);
    if (!piece?.introduces || !piece.origin.via) return result;
    return altered(result, { origin: result.origin.maybe ? { ...piece.origin, maybe: true } : piece.origin });
  }

  private collectionOrigin(origin: Origin, by: number): Origin {
    if (this.source.pieces.length === 1) return this.origin(origin, by);
    const head = this.range(origin.start + by, origin.start + by + 1, origin.layout);
    const tail = this.range(origin.end + by - 1, origin.end + by, origin.layout);
    return tail.file === head.file && tail.end > head.end && tail.via === head.via ? endingAt(head, tail.end) : head;
  }

  private piecesIn(start: number, end: number): readonly Piece[] {
    const { pieces } = this.source;
    if (pieces.length === 1) return pieces;
    // An empty value belongs to the text before it.
    if (start >= end) return this.piecesIn(Math.max(0, start - 1), Math.max(1, start));
    return pieces.slice(pieceIndexAt(pieces, start), pieceIndexAt(pieces, end - 1) + 1);
  }

  private mixedOrigin(pieces: readonly Piece[], start: number, end: number, layout: Origin['layout']): Origin {
    const meaningful = pieces.filter((piece, index) => {
      const text = this.source.text.slice(Math.max(start, piece.at), pieces[index + 1]?.at ?? end);
      return pieces.length === 1 || /[^\s"'|>+-]/.test(text);
    });
    const first = meaningful[0] ?? pieces[0];
    const last = meaningful.at(-1) ?? first;
    if (!first || !last) return NOWHERE;
    if (meaningful.every((piece) => !piece.verbatim && piece.origin === first.origin) && !first.verbatim)
      return first.origin;
    const isOneStretch = meaningful.every(
      (piece) => piece.verbatim && piece.origin.file === first.origin.file && piece.origin.via === first.origin.via,
    );
    const data = isOneStretch ? undefined : meaningful.findLast((piece) => piece.origin.via && !piece.verbatim);
    if (data) return derivedFrom(data.origin);
    const head = pieces[0]?.verbatim ? pieces[0] : first;
    const range = verbatimRange(head, last.origin.file === head.origin.file ? last : head, start, end, layout);
    return isOneStretch && head.verbatim && pieces.at(-1) === last ? range : derivedFrom(range);
  }

  private isDoubtful(condition: Condition | undefined): boolean {
    let given = this.given;
    while (given && given !== condition) given = given.parent;
    return condition !== undefined && given === undefined;
  }

  /** The lines of a `|` block without their indentation. */
  private blockContent(origin: Origin, value: string): TracedText {
    const { text } = this.source;
    const content = new TextBuilder();
    const start = nextLineOf(text, origin.start);
    const firstLine = /^ *\S/m.exec(text.slice(start, origin.end))?.[0] ?? '';
    const indent = indentOf(firstLine) - indentOf(/^ *\S/m.exec(value)?.[0] ?? '');
    for (let line = start; line < origin.end; line = nextLineOf(text, line)) {
      const end = lineEndOf(text, line);
      if (line > start) content.write('\n');
      content.copy(this.source, Math.min(line + indent, end), end, -indent);
    }
    return content.write(/\n*$/.exec(value.slice(-100))?.[0] ?? '').build();
  }
}

function doubtsIn({ text, pieces, holes }: TracedText, given: Condition | undefined): Range[] {
  const all = holes.map(({ at }) => ({ start: at, end: at }));
  pieces.forEach(({ at, condition, origin }, index) => {
    if (condition !== given || origin.maybe) all.push({ start: at, end: pieces[index + 1]?.at ?? text.length });
  });
  const joined: { start: number; end: number }[] = [];
  for (const doubt of all.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && doubt.start <= last.end) last.end = Math.max(last.end, doubt.end);
    else joined.push(doubt);
  }
  return joined;
}

function withKnownKeys(entries: Mapping['entries']): Mapping['entries'] {
  for (const key of entries.keys())
    if (key.includes(UNKNOWN_MARK)) return new Map([...entries].filter(([one]) => !one.includes(UNKNOWN_MARK)));
  return entries;
}

function endingAt(origin: Origin, end: number): Origin {
  const { file, start, layout } = origin;
  return origin.via || origin.maybe ? altered(origin, { end }) : { file, start, end, layout };
}

function verbatimRange(first: Piece, last: Piece, start: number, end: number, layout: Origin['layout']): Origin {
  const { file, via } = first.origin;
  const from = first.verbatim ? first.origin.start + Math.max(0, start - first.at) : first.origin.start;
  const to = Math.max(
    from,
    last.verbatim ? Math.min(last.origin.end, last.origin.start + end - last.at) : last.origin.end,
  );
  const kept = first.origin.layout === 'derived' ? 'derived' : layout;
  return via ? { file, start: from, end: to, layout: kept, via } : { file, start: from, end: to, layout: kept };
}
