import { CST } from 'yaml';
import type { Origin } from './origin';
import { blockAsRead, keyNameOf, type Reader, type Syntax, trimmedEnd, writtenScalar } from './syntax';
import type { Entry, List, Mapping, Scalar, Value } from './value';

// Nearly all manifests keep to a small part of YAML, which can be read several times faster than `yaml` reads the whole.
// Anything else, every mistake included, is left to `yaml`, and the tests hold the two to the same result.

const MAX_LENGTH = 4_000_000;
const MAX_NODES = 250_000;
const MAX_DEPTH = 50;
const MAX_KEY_LENGTH = 1000;

// eslint-disable-next-line no-control-regex -- these are among what is left to `yaml`
const ODDITY = /[\0-\x08\v\f\x0e-\x1f\uFEFF\uFDD1\uFDD2]|\r(?!\n)/;
const PLAIN = /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-(?=\S))(?:[^\s:]+|:(?=\S)| +(?=[^\s#:]|:\S))*/y;
const PLAIN_CONTINUED = / *\r?\n(?: *\r?\n)* *(?:[^\s:#]|:(?=\S))(?:[^\s:]+|:(?=\S)| +(?=[^\s#:]|:\S))*/y;
const PLAIN_IN_FLOW = /(?:[\w./$~(+]|-(?=\w))(?:[^\s:,[\]{}]+|:(?=[\w/])| +(?=\w))*/y;
const QUOTED = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'/y;
const BLOCK_HEADER = /[|>][-+]?/y;
const LINE_END = /(?: +#.*| *)(?:\r?\n|$)/y;
const BLANK_LINE = / *(?:\r?\n|$)/y;
const FILLER_LINE = / *(?:#.*)?(?:\r?\n|$)/y;
const SPACES = / */y;

const UNUSUAL = new Error('This text is left to the full parser.');

/** What `composeSyntax` gives, if the text is a map or list in the common part of YAML. */
export function quickSyntax(text: string, dialect: Reader): Syntax | undefined {
  if (text.length > MAX_LENGTH || ODDITY.test(text)) return undefined;
  try {
    return { value: new QuickReader(text, dialect).document(), repeatedKeys: [], hasAliases: false };
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}

function giveUp(): never {
  throw UNUSUAL;
}

/** The content of a scalar with escapes or several lines. */
function resolved(token: CST.FlowScalar | CST.BlockScalar): string {
  return CST.resolveAsScalar(token, true, giveUp).value;
}

class QuickReader {
  private at = 0;
  /** Of the line that has been reached; -1 at the end of the text. */
  private indent = 0;
  private nodes = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Reader,
  ) {}

  document(): Value {
    this.reachContent(0);
    const value = this.collection(this.indent) ?? giveUp();
    return this.indent < 0 ? value : giveUp();
  }

  /** The block map or list that starts here, if one does. */
  private collection(column: number): Mapping | List | undefined {
    if (this.isIndicator('-', this.at)) return this.list(column);
    return this.isIndicator(':', this.tokenEnd(PLAIN)) ? this.map(column) : undefined;
  }

  private map(column: number): Mapping {
    const start = this.enter();
    const entries = new Map<string, Entry>();
    let value: Value;
    do {
      const key = this.scalar(PLAIN, 'block');
      if (!this.isIndicator(':', this.at)) giveUp();
      value = this.afterIndicator(column, true);
      this.add(entries, key, value);
    } while (this.indent === column);
    if (this.indent > column) giveUp();
    return { kind: 'map', entries, open: false, origin: this.leave(start, value.origin.end, 'block') };
  }

  private list(column: number): List {
    const start = this.enter();
    const items: Value[] = [];
    let item: Value;
    do items.push((item = this.afterIndicator(column, false)));
    while (this.indent === column && this.isIndicator('-', this.at));
    if (this.indent > column) giveUp();
    return { kind: 'list', items, open: false, origin: this.leave(start, item.origin.end, 'block') };
  }

  /** The value after the `:` or `-` of a block in that column. */
  private afterIndicator(column: number, isEntry: boolean): Value {
    const indicator = this.at;
    const start = this.endOf(SPACES, indicator + 1);
    if (this.endOf(LINE_END, indicator + 1) < 0) {
      this.at = start;
      return (isEntry ? undefined : this.collection(column + start - indicator)) ?? this.inline(column);
    }
    this.at = indicator + 1;
    this.endLine();
    if (this.indent > column) return this.collection(this.indent) ?? this.belowIndicator(indicator, column);
    if (isEntry && this.indent === column && this.isIndicator('-', this.at)) return this.list(column);
    return writtenScalar('', this.origin(start, start, 'block'), 'plain');
  }

  /** A comment before a scalar changes how far `yaml` lets it run. */
  private belowIndicator(indicator: number, column: number): Value {
    return this.text.slice(indicator, this.at).includes('#') ? giveUp() : this.inline(column);
  }

  private inline(column: number): Value {
    const first = this.text[this.at];
    if (first === '|' || first === '>') return this.blockScalar(column);
    const value = first === '[' || first === '{' ? this.flow('block') : this.scalar(PLAIN, 'block', column);
    this.endLine();
    const isContinued = this.indent > column && value.kind === 'scalar' && value.style === 'plain';
    return isContinued ? this.continued(value.origin, column) : value;
  }

  /** It may have several lines only if the column of its block is given. */
  private scalar(plain: RegExp, layout: Origin['layout'], column = Infinity): Scalar {
    const { text, at: start } = this;
    const end = (this.at = this.tokenEnd(plain));
    if (end < 0) giveUp();
    const origin = this.origin(start, end, layout);
    const quote = text[start];
    if (quote !== '"' && quote !== "'") return writtenScalar(text.slice(start, end), origin, 'plain');
    const content = text.slice(start + 1, end - 1);
    if (!/[\\'\n]/.test(content)) return writtenScalar(content, origin, 'quoted');
    for (const [, spaces = ''] of content.matchAll(/\n( *)(?! |\r?\n)/g)) if (spaces.length <= column) giveUp();
    if (column === Infinity && content.includes('\n')) giveUp();
    const type = quote === '"' ? 'double-quoted-scalar' : 'single-quoted-scalar';
    return writtenScalar(resolved({ type, offset: 0, indent: 0, source: text.slice(start, end) }), origin, 'quoted');
  }

  private continued({ start, end }: Origin, column: number): Scalar {
    while (this.indent > column) {
      end = this.at = this.endOf(PLAIN_CONTINUED, end);
      if (end < 0) giveUp();
      this.endLine();
    }
    const content = resolved({ type: 'scalar', offset: 0, indent: 0, source: this.text.slice(start, end) });
    return writtenScalar(content, this.origin(start, end, 'block'), 'plain');
  }

  private blockScalar(column: number): Scalar {
    const { text, at: start } = this;
    const header = text.slice(start, this.endOf(BLOCK_HEADER, start));
    const top = this.endOf(LINE_END, start + header.length);
    if (top < 0) giveUp();
    let indent: number | undefined;
    let bottom = top;
    while (bottom < text.length) {
      const spaces = this.endOf(SPACES, bottom) - bottom;
      if (this.endOf(BLANK_LINE, bottom) < 0 && (spaces <= column || spaces < (indent ??= spaces))) break;
      bottom = text.indexOf('\n', bottom) + 1 || text.length;
    }
    const source = text.slice(top, bottom);
    if (header.endsWith('+') && (indent === undefined || source.endsWith(' '))) giveUp();
    const props = [{ type: 'block-scalar-header', offset: 0, indent: 0, source: header } as const];
    const content = resolved({ type: 'block-scalar', offset: 0, indent: column, props, source });
    const origin = this.origin(start, trimmedEnd(text, start, bottom), 'block');
    this.reachContent(bottom);
    return writtenScalar(
      blockAsRead(content, text, origin, this.dialect),
      origin,
      header[0] === '|' ? 'literal' : 'folded',
    );
  }

  /** A flow collection on one line. */
  private flow(layout: Origin['layout']): Mapping | List {
    const start = this.enter();
    const isList = this.text[this.at++] === '[';
    const items: Value[] = [];
    const entries = new Map<string, Entry>();
    while (!this.takes(isList ? ']' : '}')) {
      if (items.length + entries.size > 0 && !this.takes(',')) giveUp();
      if (isList) items.push(this.inFlow());
      else
        this.add(entries, this.inFlow(), this.text[this.at + 1] === ' ' && this.takes(':') ? this.inFlow() : giveUp());
    }
    const origin = this.leave(start, this.at, layout);
    return isList ? { kind: 'list', items, open: false, origin } : { kind: 'map', entries, open: false, origin };
  }

  private inFlow(): Value {
    this.at = this.endOf(SPACES, this.at);
    const first = this.text[this.at];
    return first === '[' || first === '{' ? this.flow('flow') : this.scalar(PLAIN_IN_FLOW, 'flow');
  }

  private add(entries: Map<string, Entry>, written: Value, value: Value): void {
    const { origin } = written;
    if (written.kind !== 'scalar' || origin.end - origin.start > MAX_KEY_LENGTH) giveUp();
    const key = keyNameOf(written, this.dialect);
    if (key === '<<' || entries.has(key)) giveUp();
    entries.set(key, { key, keyOrigin: origin, value });
  }

  private enter(): number {
    return ++this.depth > MAX_DEPTH ? giveUp() : this.at;
  }

  private leave(start: number, end: number, layout: Origin['layout']): Origin {
    this.depth--;
    return this.origin(start, trimmedEnd(this.text, start, end), layout);
  }

  private origin(start: number, end: number, layout: Origin['layout']): Origin {
    return ++this.nodes > MAX_NODES ? giveUp() : { file: '', start, end, layout };
  }

  private endLine(): void {
    const next = this.endOf(LINE_END, this.at);
    this.reachContent(next < 0 ? giveUp() : next);
  }

  /** Moves from the start of a line past blank lines, comments and indentation. */
  private reachContent(line: number): void {
    const { text } = this;
    for (let next; line < text.length && (next = this.endOf(FILLER_LINE, line)) >= 0;) line = next;
    this.at = this.endOf(SPACES, line);
    this.indent = line < text.length ? this.at - line : -1;
    if (this.indent === 0 && (text.startsWith('---', line) || text.startsWith('...', line))) giveUp();
  }

  private takes(character: string): boolean {
    const next = this.endOf(SPACES, this.at);
    if (this.text[next] === character) this.at = next + 1;
    return this.text[next] === character;
  }

  private isIndicator(character: string, offset: number): boolean {
    return offset >= 0 && this.text[offset] === character && (this.text.charCodeAt(offset + 1) || 32) <= 32;
  }

  private tokenEnd(plain: RegExp): number {
    const first = this.text[this.at];
    return this.endOf(first === '"' || first === "'" ? QUOTED : plain, this.at);
  }

  /** -1 if it does not match there. */
  private endOf(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }
}
