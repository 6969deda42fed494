import { type Extent, TemplateSyntaxError } from './ast';

export type TokenType =
  'text' | 'open' | 'close' | 'word' | 'field' | 'variable' | 'dot' | 'string' | 'character' | 'number' | 'symbol';

export interface Token extends Extent {
  readonly type: TokenType;
  readonly text: string;
}

const HEXADECIMAL = /0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][-+]?[\d_]+)?/;
const DECIMAL = /(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:[eE][-+]?[\d_]+)?/;
const NUMBER = `(?:${HEXADECIMAL.source}|0[oO][0-7_]+|0[bB][01_]+|${DECIMAL.source})`;

const PATTERNS: readonly [TokenType, RegExp][] = [
  ['number', new RegExp(`[-+]?${NUMBER}(?:[-+]${NUMBER}i|i)?`, 'y')],
  ['field', /\.[\p{L}\p{Nd}_]+/uy],
  ['word', /[\p{L}_][\p{L}\p{Nd}_]*/uy],
  ['variable', /\$[\p{L}\p{Nd}_]*/uy],
  ['symbol', /:=|[=|(),]/y],
  ['string', /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|`[^`]*`/y],
  ['dot', /\./y],
  ['character', /'(?:[^'\\\n]|\\.)+'/y],
];
const MAX_TOKENS = 1_000_000;
const CLOSE = /[ \t\r\n]-\}\}|\}\}/y;
const NAME_END = /[\s.,|:()]|\}\}|$/y;

const isSpace = (character: string | undefined): boolean =>
  character === ' ' || character === '\n' || character === '\t' || character === '\r';

/** Splits a Go template into text, with trim markers applied, and the tokens of its actions. Comments are dropped. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < source.length) {
    const open = source.indexOf('{{', at);
    const trims = open >= 0 && source[open + 2] === '-' && isSpace(source[open + 3]);
    let end = open < 0 ? source.length : open;
    while (trims && end > at && isSpace(source[end - 1])) end--;
    if (end > at) tokens.push({ type: 'text', text: '', start: at, end });
    if (open < 0) break;
    const inside = open + (trims ? 4 : 2);
    at = source.startsWith('/*', inside) ? skipComment(source, open, inside) : readAction(source, open, inside, tokens);
    if (source[at - 3] === '-' && isSpace(source[at - 4])) while (isSpace(source[at])) at++;
  }
  return tokens;
}

function matchAt(pattern: RegExp, source: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(source) ? source.slice(at, pattern.lastIndex) : undefined;
}

function skipComment(source: string, open: number, inside: number): number {
  const end = source.indexOf('*/', inside + 2);
  if (end < 0) throw new TemplateSyntaxError('unclosed comment', open, inside + 2);
  const close = matchAt(CLOSE, source, end + 2);
  if (!close) throw new TemplateSyntaxError('comment ends before closing delimiter', end, end + 2);
  return end + 2 + close.length;
}

function readAction(source: string, open: number, inside: number, tokens: Token[]): number {
  tokens.push({ type: 'open', text: '{{', start: open, end: inside });
  for (let at = inside; at < source.length;) {
    const close = (source[at] === '}' || source[at + 1] === '-') && matchAt(CLOSE, source, at);
    if (close) {
      tokens.push({ type: 'close', text: '}}', start: at, end: at + close.length });
      return at + close.length;
    }
    if (isSpace(source[at])) at++;
    else {
      const token = readToken(source, at);
      if (tokens.push(token) > MAX_TOKENS)
        throw new TemplateSyntaxError('more than a million tokens', open, inside, true);
      at = token.end;
    }
  }
  throw new TemplateSyntaxError('unclosed action', open, inside);
}

function readToken(source: string, start: number): Token {
  for (const [type, pattern] of PATTERNS) {
    const text = matchAt(pattern, source, start);
    if (!text) continue;
    const end = start + text.length;
    const next = source[end] ?? '';
    if (type === 'number' && /\w/.test(next))
      throw new TemplateSyntaxError(`bad number syntax: "${text}${next}"`, start, end + 1);
    if ((type === 'field' || type === 'word' || type === 'variable') && matchAt(NAME_END, source, end) === undefined) {
      const code = next.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
      throw new TemplateSyntaxError(`bad character U+${code} '${next}'`, start, end + 1);
    }
    return { type, text, start, end };
  }
  const character = source[start] ?? '';
  const message = '"`\''.includes(character) ? 'unterminated quoted string' : `unexpected "${character}" in command`;
  throw new TemplateSyntaxError(message, start, start + 1);
}
