import {
  type Alias,
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type Scalar as YamlScalar,
  type YAMLMap,
} from 'yaml';
import { foldLooseToken, withoutStandIns } from './loose-tokens';
import type { Origin } from './origin';
import {
  blockAsRead,
  MAX_DEPTH,
  type Reader,
  type Syntax,
  type SyntaxProblem,
  trimmedEnd,
  writtenScalar,
} from './syntax';
import { limit, Members, Refusal, SyntaxBuilder } from './syntax-builder';
import type { Mapping, Scalar, Value } from './value';

const MAX_TOKENS = 1_000_000;
const MAX_FOLDS = 100;

/** Parses any document, with `yaml`. */
export function composeSyntax(text: string, dialect: Reader): Syntax {
  // `yaml` takes a stack trace for each error, which costs more than the parse.
  const traceLimit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    const converter = new Converter(text, dialect);
    const { contents } = composeLeniently(text) ?? {};
    const value = contents ? converter.convert(contents, 'block', 0) : undefined;
    return converter.builder.syntaxOf(value);
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.problem, repeatedKeys: [], hasAliases: false, nodes: 0 };
    throw error;
  } finally {
    Error.stackTraceLimit = traceLimit;
  }
}

/** Go's YAML reader accepts some text that the specification does not; such text is rewritten in place and tried again. */
function composeLeniently(original: string): Document.Parsed | undefined {
  let firstProblem: SyntaxProblem | undefined;
  let text: string | undefined = original;
  for (let attempt = 0; text !== undefined && attempt < MAX_FOLDS; attempt++) {
    const [document] = new Composer({ schema: 'failsafe', uniqueKeys: false, prettyErrors: false }).compose(
      tokens(text),
    );
    const error = document?.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
    if (!error) return document;
    const root = document?.contents;
    const isIgnored = isMap(root) && error.pos[0] >= root.range[1] && error.message.endsWith('at node end');
    firstProblem ??= { start: error.pos[0], end: error.pos[1], message: error.message, isIgnored };
    text = foldLooseToken(text);
  }
  throw new Refusal(
    firstProblem && text === undefined
      ? firstProblem
      : limit(0, `more than ${MAX_FOLDS} values that only Kubernetes' laxer YAML allows`),
  );
}

// Deep nesting would overflow the composer's stack, and can abort the process, so it is refused while parsing.
function* tokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > MAX_TOKENS) throw new Refusal(limit(0, 'more than a million tokens'));
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH)
      throw new Refusal(limit(parser.offset, `more than ${MAX_DEPTH} levels of nesting`));
  }
  yield* parser.end();
}

const STYLES: Partial<Record<string, Scalar['style']>> = {
  PLAIN: 'plain',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
};

/** A block ends with its last value. `yaml` counts some of the comments after that too. */
function writtenEndOf(node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  if (!last) return node.range[1];
  return writtenEndOf('key' in last ? (last.value ?? last.key) : last);
}

class Converter {
  readonly builder: SyntaxBuilder;

  constructor(
    private readonly text: string,
    private readonly dialect: Reader,
  ) {
    this.builder = new SyntaxBuilder(dialect);
  }

  convert(node: ParsedNode, layout: Origin['layout'], depth: number): Value {
    if (isAlias(node)) return this.builder.alias(node.source, node.range[0], node.range[1], depth);
    const convert = (): Value => this.convertOwn(node, layout, depth);
    return node.anchor ? this.builder.anchored(node.anchor, depth, convert) : convert();
  }

  private convertOwn(node: Exclude<ParsedNode, Alias.Parsed>, layout: Origin['layout'], depth: number): Value {
    const [start] = node.range;
    const origin = this.builder.node(start, trimmedEnd(this.text, start, writtenEndOf(node)), layout, depth);
    if (!isSeq(node)) return isMap(node) ? this.convertMap(node, origin, depth) : this.convertScalar(node, origin);
    const items = node.items.map((item) => this.convert(item, node.flow ? 'flow' : 'block', depth + 1));
    return { kind: 'list', items, open: false, origin };
  }

  private convertScalar(node: YamlScalar.Parsed, origin: Origin): Scalar {
    const style = STYLES[node.type ?? 'PLAIN'] ?? 'quoted';
    const text = node.type?.startsWith('BLOCK')
      ? blockAsRead(node.source, this.text, origin, this.dialect)
      : origin.layout === 'flow'
        ? withoutStandIns(node.source)
        : node.source;
    const isTyped = node.tag && node.tag !== '!' ? /:(?:int|float|bool|null)$/.test(node.tag) : style === 'plain';
    return writtenScalar(text, origin, style, isTyped);
  }

  private convertMap(node: YAMLMap.Parsed, origin: Origin, depth: number): Mapping {
    const layout = node.flow ? 'flow' : 'block';
    const members = new Members();
    for (const pair of node.items) {
      const key = this.convert(pair.key, layout, depth + 1);
      if (key.kind !== 'scalar') {
        const message = this.text.startsWith('{{', origin.start)
          ? 'A value that starts with {{ must be quoted'
          : 'A key must be a scalar';
        throw new Refusal({ start: origin.start, end: origin.end, message });
      }
      this.builder.beginEntry(key);
      const value: Value = pair.value
        ? this.convert(pair.value, layout, depth + 1)
        : { kind: 'scalar', value: null, origin: { ...key.origin, start: key.origin.end } };
      this.builder.endEntry(members, key, value);
    }
    return { kind: 'map', entries: members.entries, open: false, origin };
  }
}
