import { resolvePlainScalar } from './scalars';

// A CRD's schema may stay unparsed only if nothing is wrong with it. This scan builds no values and knows only the forms
// that generators write, so it is many times faster than a parse. Whatever it doubts is parsed, and judged by the rules.

/** What a value may be. */
interface Shape {
  /** As a map with fixed keys. */
  readonly fields?: Map<string, Shape>;
  readonly required?: string;
  /** As a map with any keys. */
  values?: Shape;
  items?: Shape;
  /** As a scalar: any, any string, or a word that matches. */
  readonly scalar?: 'any' | 'text' | RegExp;
  /** It is a schema that must have a type. */
  readonly isStructural?: boolean;
}

const ANY: Shape = { scalar: 'any' };
ANY.values = ANY.items = ANY;
const TEXT: Shape = { scalar: 'text' };
const FLAG = { scalar: /^(?:true|false)$/ };
const FREE = ['x-kubernetes-int-or-string', 'x-kubernetes-preserve-unknown-fields'];

const named = (names: string, shape: Shape): [string, Shape][] => names.split(' ').map((name) => [name, shape]);

/** Lookarounds and backreferences, which patterns from other languages have and Go lacks. */
export const PERL_SYNTAX = /\(\?<?[=!]|\\[1-9]/;

export const hasSchemaType = (value: unknown, type: string): boolean =>
  type === 'integer' ? Number.isInteger(value) : typeof value === type;

/** The schemas under `anyOf` and its like only add conditions, and have no type. */
function schemaShape(condition?: Shape): Shape & { fields: Map<string, Shape> } {
  const fields = new Map<string, Shape>();
  const schema = { fields, isStructural: condition !== undefined };
  const rule = [...named('rule message messageExpression reason fieldPath', TEXT), ...named('optionalOldSelf', FLAG)];
  for (const [name, shape] of [
    ...(condition ? named('type', { scalar: /^(?:array|boolean|integer|number|object|string)$/ }) : []),
    ...named('description format pattern title x-kubernetes-map-type', TEXT),
    ...named('properties', { values: schema }),
    ...named('items', schema),
    ...named('additionalProperties', { ...schema, ...FLAG }),
    ...named('required x-kubernetes-list-map-keys', { items: TEXT }),
    ...named('default example', ANY),
    ...named('enum', { items: ANY }),
    ...named('minimum maximum multipleOf', { scalar: /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/ }),
    ...named('minLength maxLength minItems maxItems minProperties maxProperties', { scalar: /^\d+$/ }),
    ...named(`${FREE.join(' ')} x-kubernetes-embedded-resource nullable exclusiveMinimum exclusiveMaximum`, FLAG),
    ...named('x-kubernetes-list-type', { scalar: /^(?:atomic|map|set)$/ }),
    ...named('x-kubernetes-validations', { items: { fields: new Map(rule), required: 'rule' } }),
    ...named('allOf oneOf', { items: condition ?? schema }),
    ...named('not', condition ?? schema),
  ])
    fields.set(name, shape);
  const intOrString = { fields: new Map((condition ?? schema).fields).set('type', { scalar: /^(?:integer|string)$/ }) };
  fields.set('anyOf', { items: intOrString });
  return schema;
}

const INNER = schemaShape(schemaShape());
const withProperties = (properties: Shape): Shape => ({
  ...INNER,
  fields: new Map(INNER.fields).set('properties', properties),
});
const METADATA = withProperties({ fields: new Map(named('name generateName', INNER)) });
const SCHEMA = withProperties({ fields: new Map(named('metadata', METADATA)), values: INNER });
const MAX_DEPTH = 150;
const MAX_KEYS = 1000;

const KEY = /(?:[\w$][\w$./-]*|"[\w$./@-]+"|'[\w$./@-]+'):(?=[ \r\n]|$)/y;
const BLOCK_HEADER = /[|>][-+]?([1-9]?)[-+]? *\r?\n/y;
const QUOTED = /(?:"[^"\\]*(?:\\(?:[\r\n"\\ nrt]|u[\da-fA-F]{4})[^"\\]*)*"|'[^']*(?:''[^']*)*') *(?=\r?\n|$)/y;
/** The rest of a line that a plain scalar takes whole. It stops short at what would end the scalar. */
const PLAIN_LINE = /[^:#\n]*(?:(?::(?=\S)|#(?<=\S#))[^:#\n]*)*/y;
const NOT_PLAIN = /[\s#,[\]{}&*!|>'"%@`]|[-?:](?:\s|$)/y;
const FLOW_LIST = /\[(?: *(?:"[^"\\\n]*"|'[^'\n]*'|\w[\w./-]*) *(?:,|(?=\])))*\] *(?=\r?\n|$)/y;
const INDENT = / */y;
const EMPTY_MAP = /\{\} *(?=\r?\n|$)/y;
const [LF, CR, SPACE, HASH, DASH, COLON] = [10, 13, 32, 35, 45, 58];

/**
 * For the schema whose key stands at `column` and ends its line at `from`: the line break before whatever follows it,
 * or `undefined` if it may have a mistake.
 */
export function endOfSoundSchema(text: string, from: number, column: number): number | undefined {
  const scan = new Scan(text, from);
  return scan.value(SCHEMA, column, 0) && scan.indent < column ? scan.lineBreak : undefined;
}

/** What one schema's keywords say, mostly as raw text. */
interface Written {
  type?: string;
  default?: string;
  pattern?: string;
  isMapList?: boolean;
  mapKeys?: string;
  itemFields?: string;
}

const namesIn = (text = ''): string[] => text.replace(/ #.*/g, '').match(/[\w$][\w$./-]*/g) ?? [];

function keywordsAgree(keys: readonly string[], written: Written): boolean {
  const { type, pattern, isMapList = false, mapKeys, itemFields } = written;
  if (type === 'array' && !keys.includes('items')) return false;
  if (keys.includes('additionalProperties') && keys.includes('properties')) return false;
  if ((pattern && PERL_SYNTAX.test(pattern)) || isMapList !== (mapKeys !== undefined)) return false;
  if (mapKeys && !namesIn(mapKeys).every((name) => namesIn(itemFields).includes(name))) return false;
  const preset = written.default?.replace(/ #.*/g, '').trim();
  if (!type || preset === undefined || /^(?:[{[]|-\s|[\w$./-]+:\s)/.test(preset)) return true;
  return hasSchemaType(/^["'|>]/.test(preset) ? preset : resolvePlainScalar(preset), type);
}

class Scan {
  /** Of the line that `at` is in; -1 at the end of the text. */
  indent = 0;
  /** The one before that line. */
  lineBreak = 0;
  /** The last plain scalar that was read. */
  private word = '';
  /** Of the last map that was read: whether it has a default, and a text with the names of the fields that it always has. */
  private hasDefault = false;
  private certainFields = '';

  constructor(
    private readonly text: string,
    private at: number,
  ) {}

  /** Reads what follows a key or a dash at `column`, up to the start of the next line's content. */
  value(shape: Shape, column: number, depth: number, isItem = false): boolean {
    const { text } = this;
    if (depth > MAX_DEPTH) return false;
    while (text.charCodeAt(this.at) === SPACE) this.at++;
    const first = text.charCodeAt(this.at);
    if (first === LF || first === CR) {
      this.nextLine();
      if (this.isAtDash() && this.indent >= column + Number(isItem)) return this.list(shape, depth);
      if (this.indent <= column) return false;
    } else if (isItem) this.indent = this.at - this.lineBreak - 1;
    else return this.inline(shape, column);
    return this.matches(KEY) ? this.map(shape, depth) : this.inline(shape, column);
  }

  private map({ fields, required, values, isStructural }: Shape, depth: number): boolean {
    const { text, indent: column } = this;
    const keys: string[] = [];
    let hasType = false;
    const written: Written = {};
    let certainFields = '';
    while (this.indent === column) {
      if (!this.matches(KEY)) return false;
      const key = text.slice(this.at, KEY.lastIndex - 1);
      const shape = fields?.get(key) ?? values;
      const start = (this.at = KEY.lastIndex);
      if (!shape || keys.length > MAX_KEYS || keys.includes(key) || !this.value(shape, column, depth + 1)) return false;
      keys.push(key);
      if (values?.isStructural && this.hasDefault) certainFields += ` ${key}`;
      if (!isStructural) continue;
      if (key === 'type') written.type = this.word;
      else if (key === 'x-kubernetes-list-type') written.isMapList = this.word === 'map';
      else if (key === 'x-kubernetes-list-map-keys') written.mapKeys = text.slice(start, this.lineBreak);
      else if (key === 'default' || key === 'pattern') written[key] = text.slice(start, this.lineBreak);
      else if (key === 'items') written.itemFields = this.certainFields;
      else if (key === 'properties') certainFields += this.certainFields;
      else if (key === 'required') certainFields += text.slice(start, this.lineBreak);
      hasType ||= key === 'type' || (shape === FLAG && this.word === 'true' && FREE.includes(key));
    }
    if (required && !keys.includes(required)) return false;
    this.hasDefault = written.default !== undefined;
    this.certainFields = certainFields;
    return this.indent < column && (!isStructural || (hasType && keywordsAgree(keys, written)));
  }

  private list({ items }: Shape, depth: number): boolean {
    const column = this.indent;
    while (this.indent === column && this.isAtDash()) {
      this.at++;
      if (!items || !this.value(items, column, depth + 1, true)) return false;
    }
    return this.indent <= column;
  }

  private inline(shape: Shape, column: number): boolean {
    const { scalar, items } = shape;
    if (!this.matches(NOT_PLAIN)) return scalar !== undefined && this.plain(scalar, column);
    if (this.takes(QUOTED)) return typeof scalar === 'string';
    if (this.takes(EMPTY_MAP))
      return !shape.isStructural && !shape.required && (shape.fields ?? shape.values) !== undefined;
    const start = this.at;
    if (this.takes(FLOW_LIST)) return items === ANY || (items === TEXT && this.holdsOnlyText(start));
    return typeof scalar === 'string' && this.blockScalar(column);
  }

  private holdsOnlyText(start: number): boolean {
    const words = this.text.slice(start, FLOW_LIST.lastIndex).match(/"[^"]*"|'[^']*'|[\w./-]+/g) ?? [];
    return words.every((word) => typeof resolvePlainScalar(word) === 'string');
  }

  private plain(scalar: NonNullable<Shape['scalar']>, column: number): boolean {
    const { text, at: start } = this;
    let end: number;
    do {
      this.matches(PLAIN_LINE);
      end = this.at = PLAIN_LINE.lastIndex;
      if (text.charCodeAt(end) === COLON) return false;
      this.nextLine();
      // A comment ends a plain scalar, so none may stand between its lines.
      if (this.indent > column && text.slice(end, this.at).includes('#')) return false;
    } while (this.indent > column);
    if (scalar === 'any') return true;
    this.word = text.slice(start, end).trimEnd();
    return scalar === 'text' ? typeof resolvePlainScalar(this.word) === 'string' : scalar.test(this.word);
  }

  private blockScalar(column: number): boolean {
    BLOCK_HEADER.lastIndex = this.at;
    const [header, stated] = BLOCK_HEADER.exec(this.text) ?? [];
    if (header === undefined) return false;
    this.at += header.length - 1;
    this.nextLine(true);
    const width = stated ? column + Number(stated) : Math.max(this.indent, column + 1);
    while (this.indent >= width) this.nextLine(true);
    if (this.text.charCodeAt(this.at) === HASH) this.nextLine();
    return true;
  }

  /** Moves to the content of the next line that has any. */
  private nextLine(keepsComments = false): void {
    const { text } = this;
    for (let end = text.indexOf('\n', this.at); end >= 0; end = text.indexOf('\n', end + 1)) {
      INDENT.lastIndex = end + 1;
      INDENT.test(text);
      const at = INDENT.lastIndex;
      const first = text.charCodeAt(at);
      if (first === LF || first === CR || at === text.length || (first === HASH && !keepsComments)) continue;
      this.at = at;
      this.lineBreak = end;
      this.indent = at - end - 1;
      return;
    }
    this.at = this.lineBreak = text.length;
    this.indent = -1;
  }

  private isAtDash(): boolean {
    return this.text.charCodeAt(this.at) === DASH && this.text.charCodeAt(this.at + 1) <= SPACE;
  }

  private matches(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  /** Passes a token that ends its line. */
  private takes(pattern: RegExp): boolean {
    if (!this.matches(pattern)) return false;
    this.at = pattern.lastIndex;
    this.nextLine();
    return true;
  }
}
