import { mapOf } from '../../catalog/tool-files/shape';
import { isAbsent } from '../../document/access';
import type { YamlDocument } from '../../document/read';
import { opened } from '../../document/update';
import { type Entry, isNull, type Mapping, mapping, unknown, type Value } from '../../document/value';
import { wrongType } from '../failure';
import type { Rendered } from '../rendered';

/** Everything that is laid over a chart's own values.yaml. */
export interface GivenValues {
  readonly read: () => Mapping;
  /** If present, equal for values that differ only in their origins. */
  readonly contentKey?: string;
  /** The documents of the values files among them. */
  readonly files?: readonly YamlDocument[];
}

/** Notes that values were read from a file, and whether Helm can load them. */
export function noteValuesFile(file: string, documents: readonly YamlDocument[], notes: Rendered): void {
  notes.noteFile(file, documents);
  const { value, maybe } = documents[0] ?? {};
  if (!value || maybe || value.kind === 'map' || !isAbsent(value, 'any')) return;
  notes.fail({
    cause: 'values',
    ...wrongType({ path: [], shape: mapOf(''), value }, ''),
    problem: 'values must be a map',
  });
}

/** Lays values over others: maps are merged, and anything else is replaced. A merged map belongs to the weaker layer. */
export function layer(weaker: Mapping, stronger: Mapping): Mapping {
  return merged(weaker, stronger, false);
}

/** Lays the given values over a chart's defaults, where a null removes the default. */
export function coalesce(defaults: Mapping, given: Mapping): Mapping {
  return merged(defaults, given, true);
}

/** The nulls in values, with the maps that lead to them. Lists are left whole by every merge, so they are not entered. */
export function nullsIn(values: Mapping): Mapping {
  const entries = [...values.entries.values()].flatMap((one) => {
    if (one.value.kind !== 'map') return isNull(one.value) ? one : [];
    const value = nullsIn(one.value);
    return value.entries.size > 0 ? { ...one, value } : [];
  });
  return mapping(entries, values.origin);
}

export function withoutNulls(values: Mapping): Mapping {
  return coalesce(values, nullsIn(values));
}

function merged(weaker: Mapping, stronger: Mapping, nullRemoves: boolean): Mapping {
  const entries = new Map<string, Entry>(weaker.entries);
  if (stronger.open) {
    for (const one of weaker.entries.values()) {
      if (!stronger.entries.has(one.key)) entries.set(one.key, { ...one, value: overridden(one.value) });
    }
  }
  for (const one of stronger.entries.values()) {
    const below = weaker.entries.get(one.key);
    if (below && nullRemoves && isNull(one.value)) entries.delete(one.key);
    else if (below?.value.kind === 'map' && one.value.kind === 'map')
      entries.set(one.key, { ...below, value: merged(below.value, one.value, nullRemoves) });
    else if (one.keyOrigin.maybe) entries.set(one.key, { ...one, value: unknown(one.value.origin) });
    else
      entries.set(
        one.key,
        !below && weaker.open && one.value.kind === 'map' ? { ...one, value: openMaps(one.value) } : one,
      );
  }
  const origin =
    weaker.entries.size > 0 || (stronger.origin.file === '' && weaker.origin.file !== '')
      ? weaker.origin
      : stronger.origin;
  return { kind: 'map', entries, origin, open: weaker.open || stronger.open };
}

/** What is left of a value that something unknown may have been laid over. */
function overridden(value: Value): Value {
  return value.kind === 'map' ? merged(value, mapping([], undefined, true), false) : unknown(value.origin);
}

function openMaps(map: Mapping): Mapping {
  return merged(opened(mapping()), map, false);
}
