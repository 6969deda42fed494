import { CST } from 'yaml';
import type { Origin } from './origin';
import { blockAsRead, type Reader, type Syntax, trimmedEnd, writtenScalar } from './syntax';
import { Members, Refusal, SyntaxBuilder } from './syntax-builder';
import type { List, Mapping, Scalar, Value } from './value';

// Nearly all manifests keep to a small part of YAML, which can be read several times faster than `yaml` reads the whole.
// Anything else, every mistake included, is left to `yaml`, and the tests hold the two to the same result.

const MAX_LENGTH = 3_000_000;
const MAX_DEPTH = 50;
const MAX_KEY_LENGTH = 1000;

// eslint-disable-next-line no-control-regex -- these are among what is left to `yaml`
const ODDITY = /[\0-\x08\v\f\x0e-\x1f\uFEFF\uFDD1\uFDD2]|\r(?!\n)/;
const PLAIN = /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|[-:](?=\S))(?:[^\s:]+|:(?=\S)| +(?=[^\s#:]|:\S))*/y;
const PLAIN_CONTINUED = / *\r?\n(?: *\r?\n)* *(?:[^\s:#]|:(?=\S))(?:[^\s:]+|:(?=\S)| +(?=[^\s#:]|:\S))*/y;
const PLAIN_IN_FLOW = /(?:[\w./$~(+]|-(?=\w))(?:[^\s:,[\]{}]+|:(?=[\w/])| +(?=\w))*/y;
const QUOTED = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'/y;
const NAME = /[\w./-]+(?=[ ,\]}\r\n]|$)/y;
const BLOCK_HEADER = /[|>][1-9]?[-+]?/y;
const LINE_END = /(?: +#.*| *)(?:\r?\n|$)/y;
const BLANK_LINE = / *(?:\r?\n|$)/y;
const FILLER_LINE = / *(?:#.*)?(?:\r?\n|$)/y;
const COLON = / *:(?= |\r?\n|$)/y;

const UNUSUAL = new Error('This text is left to the full parser.');

/** What `composeSyntax` gives, if the text is a map or list in the common part of YAML. */
export function quickSyntax(text: string, dialect: Reader): Syntax | undefined {
  if (text.length > MAX_LENGTH || ODDITY.test(text)) return undefined;
  try {
    return new QuickReader(text, dialect).document();
  } catch (error) {
    if (error === UNUSUAL || error instanceof Refusal) return undefined;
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
  private readonly builder: SyntaxBuilder;
  private at = 0;
  /** Of the line that has been reached; -1 at the end of the text. */
  private indent = 0;
  /** Where the last node ended. */
  private end = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Reader,
  ) {
    this.builder = new SyntaxBuilder(dialect);
  }

  document(): Syntax {
    this.reachContent(0);
    const value = this.collection(this.indent) ?? (this.isAtFlow() ? this.inline(-1) : giveUp());
    return this.indent < 0 ? this.builder.syntaxOf(value) : giveUp();
  }

  /** The block map or list that starts here, if one does. */
  private collection(column: number): Mapping | List | undefined {
    if (this.isAtDash()) return this.list(column);
    const key = this.tokenEnd(PLAIN);
    return key >= 0 && this.endOf(COLON, key) >= 0 ? this.map(column) : undefined;
  }

  private map(column: number): Mapping {
    const start = this.enter();
    const members = new Members();
    do {
      const keyStart = this.at;
      const key = this.scalar(PLAIN, 'block');
      this.at = this.endOf(COLON, this.at);
      if (this.at < 0 || this.at - keyStart > MAX_KEY_LENGTH) giveUp();
      this.builder.beginEntry(key);
      this.builder.endEntry(members, key, this.member(column, true));
    } while (this.indent === column);
    if (this.indent > column) giveUp();
    return { kind: 'map', entries: members.entries, open: false, origin: this.leave(start, this.end, 'block') };
  }

  private list(column: number): List {
    const start = this.enter();
    const items: Value[] = [];
    do {
      const first = this.afterSpaces(this.at + 1);
      const compactColumn = column + first - this.at;
      this.at = first;
      const compact = this.collection(compactColumn);
      if (!compact) this.at = trimmedEnd(this.text, start, first);
      items.push(compact ?? this.member(column, false));
    } while (this.indent === column && this.isAtDash());
    if (this.indent > column) giveUp();
    return { kind: 'list', items, open: false, origin: this.leave(start, this.end, 'block') };
  }

  /** The value just after the `:` or `-` of a block in that column. */
  private member(column: number, isEntry: boolean): Value {
    const start = this.afterSpaces(this.at);
    if (this.text[start] !== '&') return this.unanchored(column, isEntry);
    const name = this.name(start);
    if (/^ *[*&]|^[^ \r\n]/.test(this.text.slice(this.at, this.afterSpaces(this.at) + 1))) giveUp();
    return this.builder.anchored(name, this.depth, () => this.unanchored(column, isEntry));
  }

  private unanchored(column: number, isEntry: boolean): Value {
    const before = this.at;
    const start = this.afterSpaces(before);
    if (this.endOf(LINE_END, before) < 0) {
      this.at = start;
      return this.inline(column);
    }
    this.endLine();
    if (this.indent > column) return this.collection(this.indent) ?? this.belowIndicator(before, column);
    if (isEntry && this.indent === column && this.isAtDash()) return this.list(column);
    return writtenScalar('', this.origin(start, start, 'block'), 'plain');
  }

  /** A comment before a scalar changes how far `yaml` lets it run. */
  private belowIndicator(indicator: number, column: number): Value {
    return /[#*]/.test(this.text.slice(indicator, this.at + 1)) ? giveUp() : this.inline(column);
  }

  private inline(column: number): Value {
    const first = this.text[this.at];
    if (first === '|' || first === '>') return this.blockScalar(column);
    if (first === '*' || this.isAtFlow()) {
      const value = first === '*' ? this.alias() : this.flow('block', column);
      this.endLine();
      return value;
    }
    const value = this.scalar(PLAIN, 'block', column);
    this.endLine();
    return value.style === 'plain' && this.indent > column ? this.continued(value.origin.start, column) : value;
  }

  private alias(): Value {
    const start = this.at;
    const name = this.name(start);
    return this.builder.alias(name, start, (this.end = this.at), this.depth);
  }

  /** That of the anchor or alias whose sign is there. */
  private name(sign: number): string {
    this.at = this.endOf(NAME, sign + 1);
    return this.at < 0 ? giveUp() : this.text.slice(sign + 1, this.at);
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
    for (const [, spaces = ''] of content.matchAll(/\n( *)(?! |\r?\n)/g))
      if (spaces.length <= Math.max(0, column)) giveUp();
    if (column === Infinity && content.includes('\n')) giveUp();
    const type = quote === '"' ? 'double-quoted-scalar' : 'single-quoted-scalar';
    return writtenScalar(resolved({ type, offset: 0, indent: 0, source: text.slice(start, end) }), origin, 'quoted');
  }

  private continued(start: number, column: number): Scalar {
    while (this.indent > column) {
      this.end = this.at = this.endOf(PLAIN_CONTINUED, this.end);
      if (this.at < 0) giveUp();
      this.endLine();
    }
    const { end } = this;
    const content = resolved({ type: 'scalar', offset: 0, indent: 0, source: this.text.slice(start, end) });
    return writtenScalar(content, { file: '', start, end, layout: 'block' }, 'plain');
  }

  private blockScalar(column: number): Scalar {
    const { text, at: start } = this;
    const header = text.slice(start, this.endOf(BLOCK_HEADER, start));
    const top = this.endOf(LINE_END, start + header.length);
    if (top < 0) giveUp();
    let indent = /\d/.test(header) ? column + Number(header[1]) : undefined;
    let bottom = top;
    while (bottom < text.length) {
      const spaces = this.afterSpaces(bottom) - bottom;
      const isDeep = indent !== undefined && spaces >= indent && spaces > column;
      if (!isDeep && this.endOf(BLANK_LINE, bottom) < 0 && (spaces <= column || spaces < (indent ??= spaces))) break;
      bottom = text.indexOf('\n', bottom) + 1 || text.length;
    }
    const source = text.slice(top, bottom);
    if (header.endsWith('+') && (indent === undefined || source.endsWith(' '))) giveUp();
    if (/\d/.test(header) && source.slice(source.trimEnd().length).includes(' ')) giveUp();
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

  private flow(layout: Origin['layout'], column: number): Mapping | List {
    const start = this.enter();
    const isList = this.text[this.at++] === '[';
    const closer = isList ? ']' : '}';
    const items: Value[] = [];
    const members = new Members();
    while (this.nextInFlow(column) !== closer) {
      if (isList) items.push(this.inFlow(column));
      else this.flowEntry(members, column);
      const next = this.nextInFlow(column);
      if (next === ',') this.at++;
      else if (next !== closer) giveUp();
    }
    const origin = this.leave(start, ++this.at, layout);
    const { entries } = members;
    return isList ? { kind: 'list', items, open: false, origin } : { kind: 'map', entries, open: false, origin };
  }

  private flowEntry(members: Members, column: number): void {
    const key = this.scalar(PLAIN_IN_FLOW, 'flow');
    if (!this.text.startsWith(key.style === 'plain' ? ': ' : ':', this.at)) giveUp();
    this.at = this.afterSpaces(this.at + 1);
    this.builder.beginEntry(key);
    this.builder.endEntry(members, key, this.inFlow(column));
  }

  private inFlow(column: number): Value {
    if (this.text[this.at] === '*') return this.alias();
    return this.isAtFlow() ? this.flow('flow', column) : this.scalar(PLAIN_IN_FLOW, 'flow');
  }

  /** Moves to the next character of a flow collection, which stays to the right of its block. */
  private nextInFlow(column: number): string | undefined {
    const next = this.endOf(BLANK_LINE, this.at);
    if (next < 0) return this.text[(this.at = this.afterSpaces(this.at))];
    this.reachContent(next);
    return this.indent <= column || this.text.slice(next, this.at).includes('#') ? giveUp() : this.text[this.at];
  }

  private enter(): number {
    return ++this.depth > MAX_DEPTH ? giveUp() : this.at;
  }

  private leave(start: number, end: number, layout: Origin['layout']): Origin {
    this.depth--;
    return this.origin(start, trimmedEnd(this.text, start, end), layout);
  }

  private origin(start: number, end: number, layout: Origin['layout']): Origin {
    return this.builder.node(start, (this.end = end), layout, this.depth);
  }

  private endLine(): void {
    const next = this.endOf(LINE_END, this.at);
    this.reachContent(next < 0 ? giveUp() : next);
  }

  /** Moves from the start of a line past blank lines, comments and indentation. */
  private reachContent(line: number): void {
    const { text } = this;
    for (let next; line < text.length && (next = this.endOf(FILLER_LINE, line)) >= 0;) line = next;
    this.at = this.afterSpaces(line);
    this.indent = line < text.length ? this.at - line : -1;
    if (this.indent === 0 && (text.startsWith('---', line) || text.startsWith('...', line))) giveUp();
  }

  private isAtDash(): boolean {
    return this.text[this.at] === '-' && (this.text.charCodeAt(this.at + 1) || 32) <= 32;
  }

  private isAtFlow(): boolean {
    return this.text[this.at] === '[' || this.text[this.at] === '{';
  }

  private tokenEnd(plain: RegExp): number {
    const first = this.text[this.at];
    return this.endOf(first === '"' || first === "'" ? QUOTED : plain, this.at);
  }

  private afterSpaces(offset: number): number {
    while (this.text.charCodeAt(offset) === 32) offset++;
    return offset;
  }

  /** -1 if it does not match there. */
  private endOf(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }
}
