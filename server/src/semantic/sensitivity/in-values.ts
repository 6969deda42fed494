import { childrenOf } from '../../document/access';
import { skippingSearched } from '../../document/content-id';
import { mapChildren } from '../../document/update';
import type { Scalar, Value } from '../../document/value';
import { NONE } from '../../util/memoize';
import { credentialsIn } from './credentials';
import { type Fields, hasSecretKeys, isSecret, type Zone, zoneOfItem, zonesIn } from './zone';

/** As it was written, or as a template would print it. */
export function textOfScalar({ value, spelling }: Scalar): string {
  return spelling ?? String(value);
}

/** Gives the zone of each child of a collection. */
export function zonesOfChildren(value: Value, zone: Zone): (step: string | number) => Zone {
  if (value.kind === 'list') {
    const item = (index: number): string | undefined => textOf(value.items[index]);
    return (step) => zoneOfItem(zone, item(0), item(Number(step) - 1), item(Number(step)));
  }
  const child = (one: Value | undefined, key: string): Value | undefined =>
    one?.kind === 'map' ? one.entries.get(key)?.value : one?.kind === 'list' ? one.items[Number(key)] : undefined;
  const fields: Fields = (...path) => textOf(path.reduce(child, value));
  const under = zonesIn(zone, fields);
  return (key) => under(String(key));
}

function textOf(value: Value | undefined): string | undefined {
  return value && (value.kind === 'scalar' ? textOfScalar(value) : '');
}

function isSecretAsWhole(value: Value, zone: Zone): boolean {
  if (value.kind !== 'map') return false;
  // YAML makes a key of the start of an argument such as `--password=a: b`.
  if (!isSecret(zone))
    return [...value.entries.keys()].some((key) => /[=@]/.test(key) && credentialsIn(key).length > 0);
  const hasValue = (one: Value): boolean => one.kind !== 'scalar' || one.value !== null;
  const entries = [...value.entries.values()].map((one) => ({ key: one.key, hasValue: hasValue(one.value) }));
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
  if (value.kind === 'scalar') return couldBeSecret(value, zone) ? change(value, zone) : value;
  const zoneOf = zonesOfChildren(value, zone);
  return mapChildren(value, (child, step) =>
    isSchema(step, zone) ? child : mapScalars(child, zoneOf(step), change, whole),
  );
}

function couldBeSecret({ value }: Scalar, zone: Zone): boolean {
  const isFlag = typeof value === 'boolean' || value === 'true' || value === 'false';
  return value !== null && (!isFlag || zone.level === 'secret');
}

const isSchema = (step: string | number, zone: Zone): boolean => step === 'openAPIV3Schema' && zone.key === 'schema';

/** Collects what `find` gives for each scalar that could be a secret. It must depend on nothing but its arguments. */
export function searchOfScalars<Found>(
  find: (scalar: Scalar, zone: Zone) => readonly Found[],
): (root: Value, top: Zone) => Found[] {
  const unlessEmpty = skippingSearched();
  return (root, top) => {
    const found: Found[] = [];
    const visitChildren = (value: Value, zone: Zone): void => {
      const zoneOf = zonesOfChildren(value, zone);
      for (const [step, child] of childrenOf(value)) if (!isSchema(step, zone)) visit(child, zoneOf(step));
    };
    const visit = (value: Value, zone: Zone): void => {
      if (value.kind === 'scalar')
        for (const one of couldBeSecret(value, zone) ? find(value, zone) : NONE) found.push(one);
      else if (zone.secretPaths.size > 0) visitChildren(value, zone);
      else
        unlessEmpty(value, `${zone.level} ${zone.role} ${zone.isInDatum} ${zone.key}`, found, () =>
          visitChildren(value, zone),
        );
    };
    visit(root, top);
    return found;
  };
}
