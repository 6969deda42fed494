import facts from '../../../schemas/immutable-fields.json';
import type { Primitive } from '../document/value';
import type { VersionRanges } from './version';

export interface ImmutableField {
  /** Dotted. */
  readonly path: string;
  readonly default?: string;
  /** The cluster chooses a value where the manifest has none, so only two written values can be compared. */
  readonly filledIn?: boolean;
  /** The cluster never chooses this one, so adding it is a change. */
  readonly neverFilledIn?: string;
  /** A size, which only may not shrink. */
  readonly mayGrow?: boolean;
  readonly roundsUpTo?: number;
  /** Values, by dotted path, that the live object must have, or must not. */
  readonly when?: Readonly<Record<string, string>>;
  readonly unless?: Readonly<Record<string, string>>;
  readonly inVersions?: VersionRanges;
}

/** What deleting the object and making it again costs. */
export type Recreation = 'harmless' | 'reruns' | 'interrupts' | 'by-hand' | 'rename' | 'loses-data';

interface ImmutableKind {
  readonly recreation: Recreation;
  readonly fields: readonly ImmutableField[];
}

/** By resource type. */
export const IMMUTABLE_KINDS = facts.kinds as Readonly<Record<string, ImmutableKind>>;

const NESTED_DEFAULTS = new Map<string, readonly Primitive[]>(Object.entries(facts.nestedDefaults));

/** Whether the API server may give this value to an omitted field of that name, in a pod or claim template. */
export function mayBeNestedDefault(key: string, value: Primitive): boolean {
  return NESTED_DEFAULTS.get(key)?.includes(value) ?? false;
}
