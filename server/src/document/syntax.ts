import type { Origin } from './origin';
import { resolvePlainScalar } from './scalars';
import type { Entry, Path, Scalar, Value } from './value';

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

export function writtenScalar(
  text: string,
  origin: Origin,
  style: Scalar['style'],
  isTyped = style === 'plain',
): Scalar {
  const value = isTyped ? resolvePlainScalar(text) : text;
  return typeof value === 'string'
    ? { kind: 'scalar', value, origin, style }
    : { kind: 'scalar', value, origin, style, spelling: text };
}

/** kubectl and Helm end a file's last line for it, which shows in a block scalar. The others do not. */
export function blockAsRead(content: string, text: string, { end }: Origin, dialect: Reader): string {
  return dialect !== 'kubectl' && !text.includes('\n', end) ? content.replace(/\n$/, '') : content;
}

export function trimmedEnd(text: string, start: number, end: number): number {
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return end;
}
