import { lineStartOf } from './lines';
import { NOWHERE, type Origin } from './origin';
import { endOfSoundSchema } from './schema-scan';
import { sliceText, TextBuilder, type TracedText } from './traced-text';
import { UNKNOWN_MARK, type Value } from './value';

// The schemas of CRDs are most of the bytes that a repository deploys, and almost no rule needs those that are sound.

export const LARGE_CRD = 4096;
const MARK = ` ${UNKNOWN_MARK}`;
const KEY = 'openAPIV3Schema:';
const KEY_LINE = / +openAPIV3Schema:(?=[ \t]*\r?$)/my;
/** What may follow a schema. Anything else may be a part of it that a template has yet to finish. */
const AFTER = /\n(?: *(?:[\w"']+:(?:\s|$)|- )|---)|$/y;

/** Parses a large CRD whose schemas were left unknown. `lazily` gives no origins, and parses only what is looked at. */
export type FullParse = (how?: 'lazily') => Value | undefined;

export function isCrdText(text: string): boolean {
  return /^kind: ["']?CustomResourceDefinition\b/m.test(text);
}

/** The text of a large CRD with its sound schemas unknown. */
export function withoutCrdSchemas(source: TracedText): TracedText {
  const { text } = source;
  if (text.length < LARGE_CRD || !text.includes(KEY) || !isCrdText(text)) return source;
  return withMarksFor(source, [...schemasIn(text)], () => NOWHERE);
}

/** The origin of a mark of `withSchemasElided`. It survives copying, so it carries what the mark stands for. */
interface Elision extends Origin {
  readonly elided?: TracedText;
}

/** A stretch of a template without the large schemas that lie wholly within it, so that rendering need not copy them. */
export function withSchemasElided(source: TracedText): TracedText {
  const { text } = source;
  const isWhole = ({ line, start, end }: Schema): boolean =>
    line > 0 && end < text.length && end - start >= LARGE_CRD && !/\n(?:---|\.\.\.)/.test(text.slice(start, end));
  return withMarksFor(source, [...schemasIn(text)].filter(isWhole), ({ start, end }): Elision => ({
    ...NOWHERE,
    elided: sliceText(source, start, end),
  }));
}

/** How much longer `withSchemasRestored` is. */
export function elidedLengthOf({ pieces }: TracedText): number {
  return pieces.reduce((sum, { origin }) => {
    const { elided }: Elision = origin;
    return elided ? sum + elided.text.length - MARK.length : sum;
  }, 0);
}

export function withSchemasRestored(source: TracedText): TracedText {
  const output = new TextBuilder();
  let copied = 0;
  for (const { at, origin, condition } of source.pieces) {
    const { elided }: Elision = origin;
    if (!elided) continue;
    output.copy(source, copied, at).copy({ ...elided, pieces: elided.pieces.map((one) => ({ ...one, condition })) });
    copied = at + MARK.length;
  }
  return output.copy(source, copied).build();
}

interface Schema {
  /** Where the line of its key starts. */
  readonly line: number;
  readonly start: number;
  readonly end: number;
}

function* schemasIn(text: string): Generator<Schema> {
  for (let key = text.indexOf(KEY); key >= 0;) {
    const line = (KEY_LINE.lastIndex = lineStartOf(text, key));
    const start = key + KEY.length;
    const end = KEY_LINE.test(text) ? endOfSoundSchema(text, start, key - line) : undefined;
    AFTER.lastIndex = end ?? 0;
    if (end !== undefined && AFTER.test(text)) yield { line, start, end };
    key = text.indexOf(KEY, end ?? (text.indexOf('\n', key) + 1 || text.length));
  }
}

function withMarksFor(
  source: TracedText,
  schemas: readonly Schema[],
  originOf: (schema: Schema) => Origin,
): TracedText {
  if (schemas.length === 0) return source;
  const output = new TextBuilder();
  let copied = 0;
  for (const schema of schemas) {
    output.copy(source, copied, schema.start).write(MARK, { origin: originOf(schema) });
    copied = schema.end;
  }
  return output.copy(source, copied).build();
}
