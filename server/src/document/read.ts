import type { ContentCache } from '../util/content-cache';
import { entryAt } from './access';
import { altered } from './altered';
import { elidedLengthOf, type FullParse, isCrdText, withoutCrdSchemas, withSchemasRestored } from './crd-schemas';
import { extractHoles, openAtHole } from './holes';
import { readLazily } from './lazy-read';
import { nextLineOf, withLineFeeds } from './lines';
import { fileStart, type Location, type Origin } from './origin';
import { parseText } from './parsed-text';
import { markPlaceholderLines } from './placeholder';
import { Relocator } from './relocate';
import { MAX_NODES, type Reader, withShiftApplied } from './syntax';
import { isAllOrNothing, pieceIndexAt, sliceText, tracedFrom, type TracedText } from './traced-text';
import { mapChildren } from './update';
import { isNull, type Path, unknown, UNKNOWN_MARK, type Value } from './value';

export interface ReadProblem {
  readonly at: Location & Pick<Origin, 'via'>;
  readonly message: string;
  /**
   * `syntax`: Kubernetes refuses it too. `limit`: beyond what we read. `uncertain`: unknown parts may be the cause.
   * `header`: a manifest lacks `apiVersion`, `kind` or `metadata`.
   */
  readonly cause: 'syntax' | 'limit' | 'uncertain' | 'header';
  /** Of a `syntax` problem: Kubernetes and Helm drop the rest of the document rather than refuse it. */
  readonly isIgnored?: boolean;
}

export interface RepeatedKey {
  readonly key: string;
  /** The keys that lead to the map that repeats it. */
  readonly parent: Path;
  readonly first: Origin;
  readonly last: Origin;
  readonly lost: Value;
  readonly kept: Value;
}

export interface YamlDocument {
  /** Absent if there is a problem. */
  readonly value?: Value;
  readonly problem?: ReadProblem;
  readonly repeatedKeys: readonly RepeatedKey[];
  /** The whole document stands under a condition that cannot be evaluated. */
  readonly maybe: boolean;
  /** Each time that an alias brings them in. */
  readonly nodes: number;
  /** Its range in the text that was read. */
  readonly start: number;
  readonly end: number;
  /** By how much that text was shortened when it was rendered. */
  readonly elidedLength?: number;
  /** Present for a large CRD, whose schemas are unknown in `value`: parses it all. */
  readonly inFull?: FullParse;
}

interface Reading {
  readonly dialect: Reader;
  readonly cache: ContentCache | undefined;
}

const SEPARATOR = new RegExp(`^(?:---|\\.\\.\\.)(?=\\s|$|#|${UNKNOWN_MARK})`, 'gm');
const HELM_SEPARATOR = /^(?:---|\.\.\.(?=\s|$))/gm;
const MAX_DOCUMENTS = 20_000;
const CONTENT_LINE = /^[ \t]*[^\s#%]/m;

/** The documents of a YAML text, read as kubectl or kustomize does, or as Helm reads what it has rendered. Empty ones are left out. */
export function readDocuments(
  saved: TracedText,
  reader: Reader | 'helm' = 'kubectl',
  cache?: ContentCache,
): YamlDocument[] {
  const source = { ...saved, text: withLineFeeds(saved.text) };
  const isHelm = reader === 'helm';
  const reading = { dialect: isHelm ? 'kubectl' : reader, cache } as const;
  const documents: YamlDocument[] = [];
  let nodes = 0;
  for (const { start, end } of partsOf(source.text, isHelm ? HELM_SEPARATOR : SEPARATOR)) {
    const part = endingWithItself(sliceText(source, start, end));
    const document = isHelm
      ? readRendered(trimmed(part), reading, start)
      : documents.length > 0 && source.text.endsWith('...', start)
        ? droppedAfterEnd(part, start)
        : readAroundPlaceholders(part, reading, start);
    nodes += document.nodes;
    // Half a file would give findings about what the other half holds, so none of it is used.
    if (nodes > MAX_NODES) return [beyondLimit(source, 'a million nodes')];
    if (documents.length === MAX_DOCUMENTS) return [beyondLimit(source, '20,000 documents')];
    if (!isNull(document.value)) documents.push(document);
  }
  return documents;
}

/** The stretches between separators that hold more than comments. */
function* partsOf(text: string, separator: RegExp): Generator<{ start: number; end: number }> {
  let start = 0;
  for (const { index: end } of text.matchAll(separator)) {
    if (CONTENT_LINE.test(text.slice(start, end))) yield { start, end };
    start = end + 3;
  }
  if (CONTENT_LINE.test(text.slice(start))) yield { start, end: text.length };
}

/** A slice's origin runs on to the end of the file, so an edit below it would seem to have moved it. */
function endingWithItself(part: TracedText): TracedText {
  const [piece, other] = part.pieces;
  if (!piece?.verbatim || other) return part;
  const { origin } = piece;
  const end = Math.min(origin.end, origin.start + part.text.length);
  return { ...part, pieces: [altered(piece, { origin: altered(origin, { end }) })] };
}

export const AFTER_END = 'text after the end of a document';

/** Go's tools split a file at `---` alone, and read each part only up to `...`. */
function droppedAfterEnd(part: TracedText, start: number): YamlDocument {
  const from = part.text.search(CONTENT_LINE);
  const to = Math.max(from + 1, nextLineOf(part.text, from) - 1);
  const at = new Relocator(part, undefined, false).origin({ file: '', start: from, end: to, layout: 'block' });
  const problem = { at, message: AFTER_END, cause: 'syntax', isIgnored: true } as const;
  return { problem, repeatedKeys: [], maybe: false, nodes: 0, start, end: start + part.text.length };
}

function beyondLimit({ text, pieces }: TracedText, what: string): YamlDocument {
  const [first] = pieces;
  const at = fileStart((first?.origin.via ?? first?.origin)?.file ?? '');
  const problem = { at, message: `This file comes to more than ${what}`, cause: 'limit' } as const;
  return { problem, repeatedKeys: [], maybe: false, nodes: 0, start: 0, end: text.length };
}

/** Parses YAML that is held in a string, such as an Application's `values`, keeping its origins. */
export function readEmbedded(value: Value, cache?: ContentCache, dialect: Reader = 'kubectl'): YamlDocument[] {
  const text = textOf(value);
  return text ? readDocuments(text, dialect, cache) : [];
}

/** The traced content of a string, also of one that is partly unknown. */
export function textOf(value: Value): TracedText | undefined {
  if (value.kind === 'unknown') return value.trace?.();
  if (value.kind !== 'scalar' || typeof value.value !== 'string') return undefined;
  return value.trace?.() ?? tracedFrom(value.value, { ...value.origin, layout: 'derived' });
}

/** Helm trims each document, which takes away the indentation of its first line. */
function trimmed(source: TracedText): TracedText {
  const start = source.text.search(/\S/);
  return source.text[start - 1] === ' ' ? sliceText(source, start, source.text.length) : source;
}

/** Schemas that the rendering left out stay out of a sound CRD, and go back into anything else. */
function readRendered(source: TracedText, reading: Reading, start: number): YamlDocument {
  const elidedLength = elidedLengthOf(source);
  if (elidedLength === 0) return readAroundPlaceholders(source, reading, start);
  const abridged = isCrdText(source.text) ? readDocument(source, reading, start) : undefined;
  const inFull = fullParseOf(() => withSchemasRestored(source), reading, start);
  if (abridged?.value) return { ...abridged, elidedLength, inFull };
  const whole = readAroundPlaceholders(withSchemasRestored(source), reading, start);
  return { ...whole, elidedLength, end: start + source.text.length };
}

/** A line such as `<ANNOTATIONS>` is no YAML until something fills it in, so it counts as unknown lines. */
function readAroundPlaceholders(source: TracedText, reading: Reading, start: number): YamlDocument {
  const plain = readDocument(source, reading, start);
  const text = plain.problem?.cause === 'syntax' ? markPlaceholderLines(source.text) : source.text;
  if (text === source.text) return plain;
  const around = readDocument({ ...source, text }, reading, start);
  return around.problem?.at.start === plain.problem?.at.start ? plain : around;
}

function fullParseOf(text: () => TracedText, reading: Reading, start: number): FullParse {
  const parse = (source: TracedText): Value | undefined => readDocument(source, reading, start, false).value;
  return (how) => {
    const source = text();
    return how && isAllOrNothing(source) ? readLazily(source.text, (part) => parse(tracedFrom(part))) : parse(source);
  };
}

function readDocument(whole: TracedText, reading: Reading, start: number, skipSchemas = true): YamlDocument {
  const source = skipSchemas ? withoutCrdSchemas(whole) : whole;
  const { text, holes } = extractHoles(source);
  const parsed = parseText(text, reading.dialect, reading.cache);
  const { syntax } = parsed;
  const end = start + whole.text.length;
  const { nodes } = syntax;
  const inFull = source === whole ? undefined : fullParseOf(() => whole, reading, start);
  const isPlain =
    holes.length === 0 && syntax.repeatedKeys.length === 0 && !source.pieces.some(({ condition }) => condition);
  const placed = isPlain && parsed.placedAt(source.pieces);
  if (placed) return { start, end, nodes, maybe: false, repeatedKeys: [], value: placed, inFull };
  const anchor = entryAt(syntax.value, 'kind')?.keyOrigin.start ?? text.search(/\S/);
  const condition = source.pieces[pieceIndexAt(source.pieces, anchor)]?.condition;
  const relocator = new Relocator(source, condition, syntax.hasAliases);
  const maybe = condition !== undefined;
  if (syntax.problem) {
    const { message, limit, isIgnored } = syntax.problem;
    const from = Math.min(syntax.problem.start, Math.max(0, text.trimEnd().length - 1));
    const to = Math.max(from + 1, Math.min(syntax.problem.end, nextLineOf(text, from) - 1));
    const at = relocator.origin({ file: '', start: from, end: to, layout: 'block' });
    // A parser meets a mistake without looking further than the next line, so what is unknown below cannot be its cause.
    const soFar = sliceText(source, 0, nextLineOf(text, nextLineOf(text, syntax.problem.end)));
    const isBeyondDoubt = isAllOrNothing(whole) || isAllOrNothing(soFar);
    return {
      start,
      end,
      nodes,
      maybe,
      repeatedKeys: [],
      problem: { at, message, isIgnored, cause: limit ? 'limit' : isBeyondDoubt ? 'syntax' : 'uncertain' },
    };
  }
  const repeatedKeys: RepeatedKey[] = [];
  const undecided = new Set<number>();
  for (const { first, last, parent } of syntax.repeatedKeys) {
    if (last.key.includes(UNKNOWN_MARK)) continue;
    const keys = {
      key: last.key,
      parent,
      first: relocator.origin(first.keyOrigin),
      last: relocator.origin(last.keyOrigin),
    };
    if (keys.first.maybe || keys.last.maybe) undecided.add(last.value.origin.start);
    else repeatedKeys.push({ ...keys, lost: relocator.value(first.value), kept: relocator.value(last.value) });
  }
  let value = syntax.value ?? (holes.length > 0 ? unknown() : undefined);
  if (value && undecided.size > 0) value = withUnknownAt(value, undecided);
  for (const hole of holes) value &&= openAtHole(value, hole, text);
  return { start, end, nodes, maybe, repeatedKeys, value: value && relocator.value(value), inFull };
}

function withUnknownAt(value: Value, starts: ReadonlySet<number>): Value {
  return mapChildren(withShiftApplied(value), (child) =>
    starts.has(child.origin.start) ? unknown(child.origin) : withUnknownAt(child, starts),
  );
}
