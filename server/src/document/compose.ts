import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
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
  keyNameOf,
  MAX_DEPTH,
  type Reader,
  type Syntax,
  type SyntaxProblem,
  trimmedEnd,
  writtenScalar,
} from './syntax';
import type { Entry, Mapping, Scalar, Value } from './value';

const MAX_NODES = 1_000_000;
const MAX_TOKENS = 1_000_000;
const MAX_FOLDS = 100;

class Refusal extends Error {
  constructor(readonly problem: SyntaxProblem) {
    super(problem.message);
  }
}

/** Parses any document, with `yaml`. */
export function composeSyntax(text: string, dialect: Reader): Syntax {
  // `yaml` takes a stack trace for each error, which costs more than the parse.
  const traceLimit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    const converter = new Converter(text, dialect);
    const { contents } = composeLeniently(text) ?? {};
    const value = contents ? converter.convert(contents, 'block', 0) : undefined;
    return { value, repeatedKeys: converter.repeatedKeys, hasAliases: converter.hasAliases };
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.problem, repeatedKeys: [], hasAliases: false };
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

function limit(start: number, what: string): SyntaxProblem {
  return { start, end: start + 1, message: `This document has ${what}`, limit: true };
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
  readonly repeatedKeys: Syntax['repeatedKeys'][number][] = [];
  hasAliases = false;
  private readonly anchors = new Map<string, { value: Value; nodes: number; height: number }>();
  /** The keys that lead to the node being converted. */
  private readonly keys: string[] = [];
  private nodes = 0;
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Reader,
  ) {}

  convert(node: ParsedNode, layout: Origin['layout'], depth: number): Value {
    const [start, end] = node.range;
    if (isAlias(node)) return this.resolveAlias(node.source, start, end, depth);
    const { nodes, deepest } = this;
    this.nodes++;
    this.deepest = depth;
    const origin: Origin = { file: '', start, end: trimmedEnd(this.text, start, writtenEndOf(node)), layout };
    let value: Value;
    if (isSeq(node)) {
      const items = node.items.map((item) => this.convert(item, node.flow ? 'flow' : 'block', depth + 1));
      value = { kind: 'list', items, open: false, origin };
    } else {
      value = isMap(node) ? this.convertMap(node, origin, depth) : this.convertScalar(node, origin);
    }
    if (node.anchor) this.anchors.set(node.anchor, { value, nodes: this.nodes - nodes, height: this.deepest - depth });
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  private resolveAlias(name: string, start: number, end: number, depth: number): Value {
    const anchor = this.anchors.get(name);
    if (!anchor)
      throw new Refusal({ start, end, message: `No anchor &${name} comes before this alias in its document` });
    this.hasAliases = true;
    this.nodes += anchor.nodes;
    this.deepest = Math.max(this.deepest, depth + anchor.height);
    if (this.nodes > MAX_NODES) throw new Refusal(limit(start, 'more than a million nodes through aliases'));
    if (this.deepest > MAX_DEPTH) throw new Refusal(limit(start, `more than ${MAX_DEPTH} levels of nesting`));
    return anchor.value;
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
    const entries = new Map<string, Entry>();
    const own = new Map<string, Entry>();
    for (const pair of node.items) {
      const key = this.convert(pair.key, layout, depth + 1);
      if (key.kind !== 'scalar') {
        const message = this.text.startsWith('{{', origin.start)
          ? 'A value that starts with {{ must be quoted'
          : 'A key must be a scalar';
        throw new Refusal({ start: origin.start, end: origin.end, message });
      }
      const name = keyNameOf(key, this.dialect);
      this.keys.push(name);
      const value: Value = pair.value
        ? this.convert(pair.value, layout, depth + 1)
        : { kind: 'scalar', value: null, origin: { ...key.origin, start: key.origin.end } };
      this.keys.pop();
      if (isScalar(pair.key) && pair.key.type === 'PLAIN' && key.value === '<<') {
        for (const merged of this.mergedEntries(value)) {
          if (this.dialect !== 'kustomize' || !entries.has(merged.key)) entries.set(merged.key, merged);
        }
        continue;
      }
      const first = own.get(name);
      const joined = first && this.joinedAnnotations(first, value);
      const last = { key: name, keyOrigin: key.origin, value: joined ?? value };
      if (first && !joined) this.repeatedKeys.push({ first, last, parent: [...this.keys] });
      own.set(name, last);
      entries.set(name, last);
    }
    return { kind: 'map', entries, open: false, origin };
  }

  /** kustomize rewrites an object's annotations, and so joins two blocks of them. */
  private joinedAnnotations({ key, value: first }: Entry, last: Value): Mapping | undefined {
    const isJoined = this.dialect === 'kustomize' && key === 'annotations' && this.keys.join() === 'metadata';
    return isJoined && first.kind === 'map' && last.kind === 'map'
      ? { ...last, entries: new Map([...first.entries, ...last.entries]) }
      : undefined;
  }

  private mergedEntries(value: Value): Iterable<Entry> {
    const merged = new Map<string, Entry>();
    for (const source of value.kind === 'list' ? value.items : [value]) {
      if (source.kind !== 'map') throw new Refusal({ ...source.origin, message: 'Only maps can be merged with <<' });
      for (const one of source.entries.values()) if (!merged.has(one.key)) merged.set(one.key, one);
    }
    return merged.values();
  }
}
