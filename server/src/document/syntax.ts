import type { Entry, Path, Value } from './value';

export const MAX_DEPTH = 200;
export const MAX_NODES = 1_000_000;

export interface SyntaxProblem {
  readonly start: number;
  readonly end: number;
  readonly message: string;
  /** The text may be fine: it is beyond one of our limits. */
  readonly limit?: boolean;
  /** It comes after the end of the top-level value, where Go's reader stops without a word. */
  readonly isIgnored?: boolean;
}

/** One document, with origins that are offsets into its own text. */
export interface Syntax {
  readonly value?: Value;
  readonly problem?: SyntaxProblem;
  readonly repeatedKeys: readonly { readonly first: Entry; readonly last: Entry; readonly parent: Path }[];
  readonly hasAliases: boolean;
  /** Each time that an alias brings them in. */
  readonly nodes: number;
}

/** kustomize differs from kubectl and Helm in which keys are booleans, in who wins against `<<`, and in small things. */
export type Dialect = 'kubectl' | 'kustomize';

/** Who reads a text: one of the tools, or a template's `fromYaml`. */
export type Reader = Dialect | 'fromYaml';

/** Ends the reading of a document. */
export class Refusal extends Error {
  constructor(readonly problem: SyntaxProblem) {
    super(problem.message);
  }
}

export function limit(start: number, what: string): SyntaxProblem {
  return { start, end: start + 1, message: `This document has ${what}`, limit: true };
}
