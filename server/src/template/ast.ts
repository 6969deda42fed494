import { rawTextAt } from '../document/access';
import type { TracedText } from '../document/traced-text';
import type { Scalar, Unknown } from '../document/value';

/** Offsets into the template's source. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export type Term =
  | { readonly type: 'dot' }
  | { readonly type: 'variable'; readonly name: string }
  | { readonly type: 'function'; readonly name: string }
  | { readonly type: 'literal'; readonly value: Scalar | Unknown }
  | { readonly type: 'group'; readonly pipeline: Pipeline };

/** A term and the fields taken from it: `.Values.a` is the dot with two fields. */
export interface Operand extends Extent {
  readonly term: Term;
  readonly fields: readonly string[];
}

export type Command = readonly [Operand, ...Operand[]];

export interface Pipeline extends Extent {
  readonly variables: readonly string[];
  /** `=` rather than `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export interface Branch extends Extent {
  /** Absent for `else`. */
  readonly test?: Pipeline;
  /** `with`: the dot becomes the tested value. */
  readonly rebindsDot: boolean;
  readonly body: readonly Node[];
}

export interface Action extends Extent {
  readonly type: 'action';
  readonly pipeline: Pipeline;
}

export interface Choice extends Extent {
  readonly type: 'choice';
  readonly branches: readonly Branch[];
}

export interface Loop extends Extent {
  readonly type: 'range';
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

export interface Invocation extends Extent {
  readonly type: 'template';
  readonly name: string;
  readonly pipeline?: Pipeline;
}

export interface Text extends Extent {
  readonly type: 'text';
  /** Kept by `ownText`. */
  traced: TracedText | undefined;
  /** Kept by `elidedText`. */
  elided?: TracedText;
}

export type Node = Text | Action | Choice | Loop | Invocation | (Extent & { readonly type: 'break' | 'continue' });

export interface Template {
  readonly source: TracedText;
  readonly body: readonly Node[];
}

export interface ParsedTemplate extends Template {
  readonly defines: ReadonlyMap<string, Template>;
  /** Each function that it calls, with the offset of its first call. */
  readonly calls: ReadonlyMap<string, number>;
}

export class TemplateSyntaxError extends Error implements Extent {
  constructor(
    message: string,
    readonly start: number,
    readonly end: number,
    /** The template may be fine: it is beyond one of our limits. */
    readonly isLimit = false,
  ) {
    super(message);
  }
}

/** Go never lets a template of only white space and comments replace another of the same name. */
export function isBlank({ source, body }: Template): boolean {
  return body.every(({ type, start, end }) => type === 'text' && source.text.slice(start, end).trim() === '');
}

/** The text of an operand that is a string constant. */
export function literalText(operand: Operand | undefined): string | undefined {
  return operand?.term.type === 'literal' ? rawTextAt(operand.term.value) : undefined;
}

/** Every node of a body, outer ones first. */
export function* nodesIn(body: readonly Node[]): Generator<Node> {
  for (const node of body) {
    yield node;
    if (node.type === 'choice') for (const branch of node.branches) yield* nodesIn(branch.body);
    if (node.type === 'range') yield* nodesIn([...node.body, ...node.otherwise]);
  }
}

/** Every operand of a pipeline, those in parentheses included. */
export function* operandsIn(pipeline: Pipeline): Generator<Operand> {
  for (const operand of pipeline.commands.flat()) {
    yield operand;
    if (operand.term.type === 'group') yield* operandsIn(operand.term.pipeline);
  }
}

export function pipelinesOf(node: Node): Pipeline[] {
  if (node.type === 'choice') return node.branches.flatMap(({ test }) => test ?? []);
  return 'pipeline' in node && node.pipeline ? [node.pipeline] : [];
}

/** The operands of a node's own pipelines, leaving out those of its bodies. */
export function operandsOf(node: Node): Operand[] {
  return pipelinesOf(node).flatMap((pipeline) => [...operandsIn(pipeline)]);
}
