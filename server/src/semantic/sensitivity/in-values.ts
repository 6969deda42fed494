import { mapChildren } from '../../document/update';
import type { Scalar, Value } from '../../document/value';
import { type Fields, hasSecretKeys, isSecret, type Zone, zoneAfter, zonesIn } from './zone';

/** As it was written, or as a template would print it. */
export function textOfScalar({ value, spelling }: Scalar): string {
  return spelling ?? String(value);
}

/** Gives the zone of each child of a collection. */
export function zonesOfChildren(value: Value, zone: Zone): (step: string | number) => Zone {
  if (value.kind === 'list')
    return (index) => zoneAfter(zone, textOf(value.items[Number(index) - 1]), textOf(value.items[0]));
  const fields: Fields = (...path) =>
    textOf(
      path.reduce<Value | undefined>(
        (one, key) => (one?.kind === 'map' ? one.entries.get(key)?.value : undefined),
        value,
      ),
    );
  const under = zonesIn(zone, fields);
  return (key) => under(String(key));
}

function textOf(value: Value | undefined): string | undefined {
  return value && (value.kind === 'scalar' ? textOfScalar(value) : '');
}

function isSecretAsWhole(value: Value, zone: Zone): boolean {
  if (value.kind !== 'map' || !isSecret(zone)) return false;
  const entries = [...value.entries.values()].map(({ key, value: one }) => ({
    key,
    hasValue: one.kind !== 'scalar' || one.value !== null,
  }));
  return hasSecretKeys(zone, entries);
}

/** Replaces each scalar that could be a secret, given its zone. `whole` replaces a map whose keys are secret too. */
export function mapScalars(
  value: Value,
  zone: Zone,
  change: (scalar: Scalar, zone: Zone) => Value,
  whole?: Value,
): Value {
  if (value.kind === 'unknown') return value;
  if (whole && isSecretAsWhole(value, zone)) return whole;
  if (value.kind === 'scalar') {
    const isFlag =
      (typeof value.value === 'boolean' || value.value === 'true' || value.value === 'false') &&
      zone.level !== 'secret';
    return value.value === null || isFlag ? value : change(value, zone);
  }
  const zoneOf = zonesOfChildren(value, zone);
  return mapChildren(value, (child, step) =>
    step === 'openAPIV3Schema' && zone.key === 'schema' ? child : mapScalars(child, zoneOf(step), change, whole),
  );
}
