import { needsQuotes } from '../scalars';
import type { Primitive, Value } from '../value';
import { Untraceable } from './text-edit';

/** How the author of a file indents. */
export interface Style {
  readonly step: number;
  readonly listIndent: number;
}

export function styleOf(text: string): Style {
  const below = (start: string): number | undefined => {
    const [, outer = '', inner] = new RegExp(`^( *)[\\w./-]+:[ \\t]*\\r?\\n(\\1${start})`, 'm').exec(text) ?? [];
    return inner === undefined ? undefined : inner.search(/\S/) - outer.length;
  };
  const step = below(' +\\w') ?? 2;
  return { step, listIndent: below(' *- ') ?? step };
}

/** A scalar, in the quotes that are asked for or else in those that it needs. */
export function scalarText(value: Primitive, quote?: string, inFlow = false): string {
  if (typeof value !== 'string') return String(value);
  const isOneLine = !/\p{Cc}/u.test(value);
  const isQuoted = quote === '"' || quote === "'" || needsQuotes(value) || (inFlow && /[,[\]{}?]/.test(value));
  if (!isQuoted) return value;
  return isOneLine && (quote === "'" || (quote !== '"' && /["\\]/.test(value)))
    ? `'${value.replaceAll("'", "''")}'`
    : JSON.stringify(value);
}

export function flowText(value: Value, isJson: boolean): string {
  if (value.kind === 'unknown') throw new Untraceable();
  if (value.kind === 'scalar') return value.spelling || scalarText(value.value, isJson ? '"' : undefined, true);
  if (value.kind === 'list') return `[${value.items.map((item) => flowText(item, isJson)).join(', ')}]`;
  return `{${[...value.entries.values()].map((one) => flowEntry(one.key, one.value, isJson)).join(', ')}}`;
}

export function flowEntry(key: string, value: Value, isJson: boolean): string {
  return `${scalarText(key, isJson ? '"' : undefined, true)}: ${flowText(value, isJson)}`;
}

export function indented(lines: readonly string[], width: number): string[] {
  return lines.map((line) => (line === '' ? line : ' '.repeat(width) + line));
}

/** An entry that is moved as it is written. Its lines are indented from its key. */
export interface MovedEntry {
  readonly comments: readonly string[];
  readonly afterColon: readonly string[];
}

export class BlockWriter {
  constructor(
    private readonly style: Style,
    private readonly moved: ReadonlyMap<Value, MovedEntry>,
  ) {}

  entry(key: string, value: Value): string[] {
    const [first, ...rest] = this.afterColon(value);
    return [...(this.moved.get(value)?.comments ?? []), `${scalarText(key)}:${first}`, ...rest];
  }

  /** What follows a key's colon: the rest of its line, then lines indented from the key. */
  afterColon(value: Value): readonly string[] {
    const lines = this.moved.get(value)?.afterColon;
    if (lines) return lines;
    const literal = value.kind === 'scalar' && this.literal(value.value);
    if (literal) return literal;
    const block = this.block(value);
    return block
      ? ['', ...indented(block, value.kind === 'list' ? this.style.listIndent : this.style.step)]
      : [` ${this.inline(value)}`];
  }

  item(value: Value): string[] {
    const [first, ...rest] = this.block(value) ?? [this.inline(value)];
    return [`- ${first}`, ...indented(rest, 2)];
  }

  /** Text of several lines as a `|` block, if that reads back the same without an indentation indicator. */
  private literal(text: Primitive): string[] | undefined {
    if (typeof text !== 'string' || !text.includes('\n') || /^\s|\s\n$|[^\n\S]$|[^\n\P{Cc}]/u.test(text))
      return undefined;
    return [text.endsWith('\n') ? ' |' : ' |-', ...indented(text.trimEnd().split('\n'), this.style.step)];
  }

  private block(value: Value): string[] | undefined {
    if (value.kind === 'list' && value.items.length > 0) return value.items.flatMap((item) => this.item(item));
    if (value.kind !== 'map' || value.entries.size === 0) return undefined;
    return [...value.entries.values()].flatMap((one) => this.entry(one.key, one.value));
  }

  private inline(value: Value): string {
    return value.kind === 'scalar' ? scalarText(value.value) : flowText(value, false);
  }
}
