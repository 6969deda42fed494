import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar as YamlScalar, type YAMLMap } from 'yaml';
import { withoutStandIns } from './loose-tokens';
import type { Origin } from './origin';
import { resolvePlainScalar } from './scalars';
import { limit, MAX_DEPTH, MAX_NODES, type Reader, Refusal, type Syntax } from './syntax';
import type { Entry, Mapping, Scalar, Value } from './value';

const STYLES: Partial<Record<string, Scalar['style']>> = {
  PLAIN: 'plain',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
};

/** What the nodes of `yaml` mean to Go's readers: types, anchors, merges and repeated keys. */
export function syntaxOf(root: ParsedNode | null | undefined, text: string, dialect: Reader): Syntax {
  const converter = new Converter(text, dialect);
  const value = root ? converter.convert(root, 'block', 0) : undefined;
  const { repeatedKeys, hasAliases, nodes } = converter;
  return { value, repeatedKeys, hasAliases, nodes };
}

class Converter {
  readonly repeatedKeys: Syntax['repeatedKeys'][number][] = [];
  hasAliases = false;
  nodes = 0;
  private readonly anchors = new Map<string, { value: Value; nodes: number; height: number }>();
  /** The keys that lead to the node being read. */
  private readonly keys: string[] = [];
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Reader,
  ) {}

  convert(node: ParsedNode, layout: Origin['layout'], depth: number): Value {
    if (isAlias(node)) return this.alias(node, depth);
    if (!node.anchor) return this.written(node, layout, depth);
    const { nodes, deepest } = this;
    this.deepest = depth;
    const value = this.written(node, layout, depth);
    this.anchors.set(node.anchor, { value, nodes: this.nodes - nodes, height: this.deepest - depth });
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  private alias({ source, range: [start, end] }: Alias.Parsed, depth: number): Value {
    const anchor = this.anchors.get(source);
    if (!anchor)
      throw new Refusal({ start, end, message: `No anchor &${source} comes before this alias in its document` });
    this.hasAliases = true;
    this.nodes += anchor.nodes;
    this.deepest = Math.max(this.deepest, depth + anchor.height);
    if (this.nodes > MAX_NODES) throw new Refusal(limit(start, 'more than a million nodes through aliases'));
    if (this.deepest > MAX_DEPTH) throw new Refusal(limit(start, `more than ${MAX_DEPTH} levels of nesting`));
    return anchor.value;
  }

  private written(node: Exclude<ParsedNode, Alias.Parsed>, layout: Origin['layout'], depth: number): Value {
    const start = node.range[0];
    if (++this.nodes > MAX_NODES) throw new Refusal(limit(start, 'more than a million nodes'));
    if (depth > this.deepest) this.deepest = depth;
    let end = writtenEndOf(node);
    while (end > start && this.text.charCodeAt(end - 1) <= 32) end--;
    const origin = { file: '', start, end, layout };
    if (isScalar(node)) return this.scalar(node, origin);
    if (isMap(node)) return this.mapping(node, origin, depth);
    const items = node.items.map((item) => this.convert(item, node.flow ? 'flow' : 'block', depth + 1));
    return { kind: 'list', items, open: false, origin };
  }

  private scalar({ type = 'PLAIN', source, tag }: YamlScalar.Parsed, origin: Origin): Scalar {
    const style = STYLES[type] ?? 'quoted';
    let text = origin.layout === 'flow' ? withoutStandIns(source) : source;
    // kubectl and Helm end a file's last line for it, which shows in a block scalar. The others do not.
    if (this.dialect !== 'kubectl' && type.startsWith('BLOCK') && !this.text.includes('\n', origin.end))
      text = text.replace(/\n$/, '');
    const isTyped = tag && tag !== '!' ? /:(?:int|float|bool|null)$/.test(tag) : style === 'plain';
    const value = isTyped ? resolvePlainScalar(text) : text;
    return typeof value === 'string'
      ? { kind: 'scalar', value, origin, style }
      : { kind: 'scalar', value, origin, style, spelling: text };
  }

  private mapping(node: YAMLMap.Parsed, origin: Origin, depth: number): Mapping {
    const layout = node.flow ? 'flow' : 'block';
    const entries = new Map<string, Entry>();
    // Those that are written here: apart from `entries` only once something has been merged in.
    let own = entries;
    for (const pair of node.items) {
      const key = this.convert(pair.key, layout, depth + 1);
      if (key.kind !== 'scalar') {
        const message = this.text.startsWith('{{', origin.start)
          ? 'A value that starts with {{ must be quoted'
          : 'A key must be a scalar';
        throw new Refusal({ start: origin.start, end: origin.end, message });
      }
      const name = (this.dialect === 'kustomize' ? key.spelling : undefined) ?? String(key.value);
      this.keys.push(name);
      const value: Value = pair.value
        ? this.convert(pair.value, layout, depth + 1)
        : { kind: 'scalar', value: null, origin: { ...key.origin, start: key.origin.end } };
      this.keys.pop();
      if (name === '<<' && key.style === 'plain') {
        if (own === entries) own = new Map(entries);
        this.merge(entries, value);
        continue;
      }
      const first = own.get(name);
      const joined = first && this.joinedAnnotations(first, value);
      const last = { key: name, keyOrigin: key.origin, value: joined ?? value };
      if (first && !joined) this.repeatedKeys.push({ first, last, parent: [...this.keys] });
      entries.set(name, last);
      if (own !== entries) own.set(name, last);
    }
    return { kind: 'map', entries, open: false, origin };
  }

  private merge(entries: Map<string, Entry>, value: Value): void {
    const merged = new Map<string, Entry>();
    for (const source of value.kind === 'list' ? value.items : [value]) {
      if (source.kind !== 'map') throw new Refusal({ ...source.origin, message: 'Only maps can be merged with <<' });
      for (const one of source.entries.values()) if (!merged.has(one.key)) merged.set(one.key, one);
    }
    for (const one of merged.values())
      if (this.dialect !== 'kustomize' || !entries.has(one.key)) entries.set(one.key, one);
  }

  /** kustomize rewrites an object's annotations, and so joins two blocks of them. */
  private joinedAnnotations({ key, value: first }: Entry, last: Value): Mapping | undefined {
    const isJoined = this.dialect === 'kustomize' && key === 'annotations' && this.keys.join() === 'metadata';
    return isJoined && first.kind === 'map' && last.kind === 'map'
      ? { ...last, entries: new Map([...first.entries, ...last.entries]) }
      : undefined;
  }
}

/** A block ends with its last value. `yaml` counts some of the comments after that too. */
function writtenEndOf(node: ParsedNode): number {
  const last = 'items' in node && !node.flow ? node.items.at(-1) : undefined;
  if (!last) return node.range[1];
  return writtenEndOf('key' in last ? (last.value ?? last.key) : last);
}
