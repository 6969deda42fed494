import { at, flagAt, itemsAt, spellingAt, textAt } from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { opened, setIn } from '../../document/update';
import {
  type Entry,
  isNull,
  type Mapping,
  mapping,
  type Path,
  scalar,
  unknown,
  type Value,
} from '../../document/value';
import { integer } from '../../template/data';

/** Everything that is laid over a chart's own values.yaml. */
export interface GivenValues {
  readonly read: () => Mapping;
  /** If present, the same object for values that differ only in their origins. */
  readonly content?: object;
}

/** Lays values over others: maps are merged, and anything else is replaced. A merged map belongs to the weaker layer. */
export function layer(weaker: Mapping, stronger: Mapping): Mapping {
  return merged(weaker, stronger, false);
}

/** Lays the given values over a chart's defaults, where a null removes the default. */
export function coalesce(defaults: Mapping, given: Mapping): Mapping {
  return merged(defaults, given, true);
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

/** Applies an Application's `parameters`, as Helm's `--set` does. */
export function withParameters(values: Mapping, parameters: Value | undefined): Mapping {
  if (parameters && (parameters.kind !== 'list' || parameters.open)) return layer(values, opened(mapping()));
  return itemsAt(parameters).reduce<Mapping>((result, parameter) => {
    const name = at(parameter, 'name');
    const path = parseSetPath(textAt(name));
    if (!name || !path) return name ? layer(result, opened(mapping())) : result;
    const value = parameterValue(parameter);
    return setIn(result, path, parameter.origin.maybe ? unknown(value.origin) : value, derivedFrom(name.origin));
  }, values);
}

function parameterValue(parameter: Value): Value {
  const value = at(parameter, 'value');
  const text = value ? spellingAt(value) : '';
  const origin = value?.origin ?? derivedFrom(parameter.origin);
  if (text === undefined || /^\{.*\}$/.test(text)) return unknown(origin);
  if (flagAt(parameter, 'forceString')) return scalar(text, origin);
  const typed = derivedFrom(origin);
  if (/^(?:true|false)$/i.test(text)) return scalar(text.toLowerCase() === 'true', typed);
  if (/^null$/i.test(text)) return scalar(null, typed);
  return /^(?:0|-?[1-9]\d{0,14})$/.test(text) ? integer(Number(text), typed) : scalar(text, origin);
}

/** `a.b\.c[0]` is the path `a`, `b.c`, 0. */
function parseSetPath(name: string | undefined): Path | undefined {
  const steps = [...(name ?? '').matchAll(/\[(\d{1,4})\]|((?:\\.|[^.[\\])+)/g)];
  const path = steps.map(([, index, key = '']) => (index === undefined ? key.replace(/\\(.)/g, '$1') : Number(index)));
  return typeof path[0] === 'string' ? path : undefined;
}
