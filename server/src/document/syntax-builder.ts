import type { Origin } from './origin';
import { MAX_DEPTH, MAX_NODES, type Reader, type Syntax, type SyntaxProblem } from './syntax';
import type { Entry, Mapping, Scalar, Value } from './value';

export class Refusal extends Error {
  constructor(readonly problem: SyntaxProblem) {
    super(problem.message);
  }
}

export function limit(start: number, what: string): SyntaxProblem {
  return { start, end: start + 1, message: `This document has ${what}`, limit: true };
}

/** A map that is being read. */
export class Members {
  readonly entries = new Map<string, Entry>();
  /** Those that are written in it; apart from `entries` only once something has been merged into it. */
  own = this.entries;
}

/** What both parsers do with the nodes that they read: anchors, merges, repeated keys and the limits on them. */
export class SyntaxBuilder {
  private readonly repeatedKeys: Syntax['repeatedKeys'][number][] = [];
  private readonly anchors = new Map<string, { value: Value; nodes: number; height: number }>();
  /** The keys that lead to the node being read. */
  private readonly keys: string[] = [];
  private hasAliases = false;
  private nodes = 0;
  private deepest = 0;

  constructor(private readonly dialect: Reader) {}

  syntaxOf(value: Value | undefined): Syntax {
    const { repeatedKeys, hasAliases, nodes } = this;
    return { value, repeatedKeys, hasAliases, nodes };
  }

  /** Counts a node, and gives its origin. */
  node(start: number, end: number, layout: Origin['layout'], depth: number): Origin {
    if (++this.nodes > MAX_NODES) throw new Refusal(limit(start, 'more than a million nodes'));
    if (depth > this.deepest) this.deepest = depth;
    return { file: '', start, end, layout };
  }

  anchored(name: string, depth: number, read: () => Value): Value {
    const { nodes, deepest } = this;
    this.deepest = depth;
    const value = read();
    this.anchors.set(name, { value, nodes: this.nodes - nodes, height: this.deepest - depth });
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  alias(name: string, start: number, end: number, depth: number): Value {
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

  /** Call it before reading the entry's value, and `endEntry` after. */
  beginEntry({ value, spelling }: Scalar): void {
    this.keys.push(this.dialect === 'kustomize' ? (spelling ?? String(value)) : String(value));
  }

  endEntry(members: Members, key: Scalar, value: Value): void {
    const name = this.keys.pop() ?? '';
    if (name === '<<' && key.style === 'plain') return this.merge(members, value);
    const { entries, own } = members;
    const first = own.get(name);
    const joined = first && this.joinedAnnotations(first, value);
    const last = { key: name, keyOrigin: key.origin, value: joined ?? value };
    if (first && !joined) this.repeatedKeys.push({ first, last, parent: [...this.keys] });
    entries.set(name, last);
    if (own !== entries) own.set(name, last);
  }

  private merge(members: Members, value: Value): void {
    const { entries } = members;
    if (members.own === entries) members.own = new Map(entries);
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
