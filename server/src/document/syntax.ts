import type { Origin } from './origin';
import { type Entry, list, mapping, type Path, type Value } from './value';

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

/** A collection that was first parsed elsewhere. All that it holds is `shift` further on than its origins say. */
export type Shifted = Value & { readonly shift?: number };

export function shiftedOrigin({ file, start, end, layout }: Origin, by: number): Origin {
  return { file, start: start + by, end: end + by, layout };
}

export function shifted(value: Shifted, by: number): Shifted {
  if (by === 0) return value;
  const [origin, shift] = [shiftedOrigin(value.origin, by), (value.shift ?? 0) + by];
  if (value.kind === 'map') return { kind: 'map', entries: value.entries, open: false, origin, shift };
  if (value.kind === 'list') return { kind: 'list', items: value.items, open: false, origin, shift };
  if (value.kind === 'unknown') return { kind: 'unknown', origin };
  const { style, spelling } = value;
  return spelling === undefined
    ? { kind: 'scalar', value: value.value, origin, style }
    : { kind: 'scalar', value: value.value, origin, style, spelling };
}

export function shiftedEntry({ key, keyOrigin, value }: Entry, by: number): Entry {
  return { key, keyOrigin: shiftedOrigin(keyOrigin, by), value: shifted(value, by) };
}

/** The same collection, with members whose own origins are right. */
export function withShiftApplied<T extends Shifted>(value: T): T {
  const node: Shifted = value;
  const { shift, origin } = node;
  if (!shift || node.kind === 'scalar' || node.kind === 'unknown') return value;
  if (node.kind === 'list')
    return list(
      node.items.map((item) => shifted(item, shift)),
      origin,
    ) as T;
  return mapping(
    [...node.entries.values()].map((one) => shiftedEntry(one, shift)),
    origin,
  ) as T;
}

/** One document, with origins that are offsets into its own text. */
export interface Syntax {
  readonly value?: Shifted;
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
