import stored from '../../../schemas/eso-constraints.json';
import { at, select } from '../document/access';
import type { Path, Truth, Value } from '../document/value';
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

export interface BrokenConstraint extends Constraint {
  readonly path: Path;
  /** Those of `fields` that are set for certain, and those that are certainly not. */
  readonly set: readonly string[];
  readonly unset: readonly string[];
  /** It has too many of them rather than too few. */
  readonly isExcess: boolean;
}

/** A CRD's rule asks whether a field is there, and a webhook whether it has more than Go's zero value. */
function isSet(object: Value, field: string, enforcer: Enforcer): Truth {
  const value = at(object, ...field.split('.'));
  if (!value) return false;
  if (value.kind === 'unknown' || value.origin.maybe) return undefined;
  if (value.kind === 'list')
    return (
      value.items.some(({ origin }) => !origin.maybe) || (value.open || value.items.length > 0 ? undefined : false)
    );
  return value.kind === 'map' || enforcer === 'crd' || Boolean(value.value);
}

/** The constraints of any version that a manifest is certain to break. */
export function brokenConstraints(apiVersion: string, kind: string, manifest: Value): BrokenConstraint[] {
  // The CRDs have rules only in the newest API version of a kind, and v1alpha1 had other fields.
  const applies = (one: Constraint): boolean =>
    one.kind === kind &&
    (one.enforcer === 'crd' ? !apiVersion.endsWith('/v1beta1') : !apiVersion.endsWith('/v1alpha1'));
  return ESO_CONSTRAINTS.filter(applies).flatMap((constraint) => {
    const { pattern, demand, fields, when, enforcer } = constraint;
    return select(manifest, pattern).flatMap(({ path, value }) => {
      if (value.kind !== 'map' || (when !== undefined && !isSet(value, when, enforcer))) return [];
      const having = (wanted: boolean): string[] => fields.filter((field) => isSet(value, field, enforcer) === wanted);
      const [set, unset] = [having(true), having(false)];
      const least = { all: fields.length, atLeastOne: 1, exactlyOne: 1, atMostOne: 0, none: 0 }[demand];
      const most = { all: fields.length, atLeastOne: fields.length, exactlyOne: 1, atMostOne: 1, none: 0 }[demand];
      const isExcess = set.length > most;
      return isExcess || fields.length - unset.length < least ? { ...constraint, path, set, unset, isExcess } : [];
    });
  });
}
