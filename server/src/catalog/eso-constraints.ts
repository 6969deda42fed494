import stored from '../../../schemas/eso-constraints.json';
import type { VersionRange } from './version';

const DEMANDS = ['all', 'none', 'atLeastOne', 'atMostOne', 'exactlyOne'] as const;
const ENFORCERS = ['crd', 'webhook'] as const;

type Demand = (typeof DEMANDS)[number];
type Enforcer = (typeof ENFORCERS)[number];

interface StoredConstraint extends VersionRange, Partial<Readonly<Record<Demand, readonly string[]>>> {
  readonly at: string;
  readonly when?: string;
  readonly isNew?: boolean;
}

type Section = { readonly at: readonly string[] } & Readonly<Record<Enforcer, readonly StoredConstraint[]>>;

/** Which fields of an object may be set together. */
export interface Constraint {
  readonly kind: string;
  /** To the object, with `*` for each item. */
  readonly pattern: readonly string[];
  readonly demand: Demand;
  /** Dotted paths below the object. */
  readonly fields: readonly string[];
  /** It holds only if this field is set. */
  readonly when?: string;
  readonly enforcer: Enforcer;
  readonly range: VersionRange;
  /** No earlier version takes a manifest that breaks it either. */
  readonly isNew: boolean;
}

export const ESO_CONSTRAINTS: readonly Constraint[] = Object.values<Section>(stored).flatMap((section) =>
  section.at.flatMap((place) => {
    const [kind = '', ...steps] = place.split('.');
    return ENFORCERS.flatMap((enforcer) =>
      section[enforcer].flatMap(({ at: below, when, since, before, isNew = false, ...demands }) => {
        const pattern = [...steps, ...below.split('.').filter(Boolean)];
        const common = { kind, pattern, when, enforcer, range: { since, before }, isNew };
        return DEMANDS.flatMap((demand) => (demands[demand] ? { ...common, demand, fields: demands[demand] } : []));
      }),
    );
  }),
);
