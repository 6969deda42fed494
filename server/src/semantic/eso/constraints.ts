import { type Constraint, ESO_CONSTRAINTS } from '../../catalog/eso-constraints';
import { select } from '../../document/access';
import { isSet } from '../../document/presence';
import type { Path, Value } from '../../document/value';

export interface BrokenConstraint extends Constraint {
  readonly path: Path;
  /** Those of `fields` that are set for certain, and those that are certainly not. */
  readonly set: readonly string[];
  readonly unset: readonly string[];
  /** It has too many of them rather than too few. */
  readonly isExcess: boolean;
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
      if (value.kind !== 'map' || (when !== undefined && !isSet(value, when, enforcer === 'crd'))) return [];
      const having = (wanted: boolean): string[] =>
        fields.filter((field) => isSet(value, field, enforcer === 'crd') === wanted);
      const [set, unset] = [having(true), having(false)];
      const least = { all: fields.length, atLeastOne: 1, exactlyOne: 1, atMostOne: 0, none: 0 }[demand];
      const most = { all: fields.length, atLeastOne: fields.length, exactlyOne: 1, atMostOne: 1, none: 0 }[demand];
      const isExcess = set.length > most;
      return isExcess || fields.length - unset.length < least ? { ...constraint, path, set, unset, isExcess } : [];
    });
  });
}
