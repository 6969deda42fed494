import { at, entriesAt, flagAt, isAbsent, itemsAt, keyOriginAt, mapAt } from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { mapChildren, setIn, withoutKey } from '../../document/update';
import { type Entry, type Mapping, mapping, record, scalar, type Value } from '../../document/value';
import { truthOf } from '../../template/data';
import type { Snapshot } from '../../workspace/snapshot';
import { type Gap, gap } from '../gaps';
import { layer } from '../helm/values';
import type { Manifest, SourceUse } from '../model';
import { GENERATOR_KINDS, Generators, MAX_GENERATED, sourceOf } from './generators';
import type { ParameterSet } from './git-generator';
import { faultOfPatch, patched } from './patch';
import { Substituter } from './substitute';

export interface Expansion {
  readonly applications: readonly Manifest[];
  readonly incomplete: readonly Gap[];
  readonly files?: readonly string[];
  readonly uses?: readonly SourceUse[];
}

/** The Applications that an ApplicationSet makes. What they do not take from a parameter keeps its origin in the template. */
export function expandApplicationSet(snapshot: Snapshot, set: Manifest, ignoresPins = false): Expansion {
  const spec = at(set.value, 'spec');
  const template = mapAt(spec, 'template');
  if (!template || flagAt(spec, 'goTemplate') === undefined)
    return { applications: [], incomplete: [gap('unknown-value', 'its template is not known', spec?.origin)] };
  const substituter = new Substituter(spec);
  const origin = derivedFrom(entriesAt(spec).find(({ key }) => key === 'template')?.keyOrigin ?? template.origin);
  const header = record({ apiVersion: scalar('argoproj.io/v1alpha1', origin), kind: scalar('Application', origin) });
  const runs = itemsAt(spec, 'generators')
    .flatMap(apart)
    .map((generator) => ({ generator, generators: new Generators(snapshot, substituter, ignoresPins) }));
  const sets = runs.flatMap(({ generator, generators }) => {
    const override = entriesAt(generator)
      .map(({ value }) => mapAt(value, 'template'))
      .find(Boolean);
    const merged = override ? layer(template, withoutEmpty(override) as Mapping) : template;
    return generators.run(generator).map((one) => ({ one, merged, generators }));
  });
  const applications = sets.slice(0, MAX_GENERATED).flatMap(({ one, merged, generators }): Manifest | [] => {
    const filled = withPatch(
      generators.fill(merged, one).filled as Mapping,
      at(spec, 'templatePatch'),
      one,
      generators,
    );
    if (!filled) return [];
    const value = mapping([...header.entries.values(), ...filled.entries.values()], filled.origin, filled.open);
    return {
      value: setIn(value, ['metadata', 'namespace'], at(set.value, 'metadata', 'namespace')),
      file: set.file,
      maybe: one.maybe || set.maybe,
    };
  });
  return {
    applications,
    files: [...new Set(runs.flatMap(({ generators }) => [...generators.files]))],
    uses: runs.flatMap(({ generators }) => generators.uses),
    incomplete: [
      ...new Map(runs.flatMap(({ generators }) => [...generators.incomplete])).values(),
      ...(sets.length > MAX_GENERATED
        ? [gap('limit', `it makes more than ${MAX_GENERATED} Applications`, origin)]
        : []),
    ],
  };
}

/** In a generator's own template an empty field overrides nothing. */
function withoutEmpty(value: Value): Value {
  if (value.kind !== 'map') return value;
  const pruned = mapChildren(value, withoutEmpty) as Mapping;
  return entriesAt(pruned).reduce(
    (map, one) => (truthOf(one.value) === false ? withoutKey(map, one.key) : map),
    pruned,
  );
}

/** Argo CD runs each generator that an item holds, with the item's selector. */
function apart(item: Value): Value[] {
  const kinds = GENERATOR_KINDS.filter(
    (kind) => item.kind === 'map' && item.entries.has(kind) && !isAbsent(item, kind),
  );
  if (item.kind !== 'map' || kinds.length < 2) return [item];
  const only = (kind: string): Entry[] => entriesAt(item).filter(({ key }) => key === kind || key === 'selector');
  return kinds.map((kind) =>
    mapping(only(kind), keyOriginAt(item, kind).maybe ? { ...item.origin, maybe: true } : item.origin, item.open),
  );
}

/** Nothing if the patch is certain to fail: without it, the Application may make no sense. */
function withPatch(
  application: Mapping,
  patch: Value | undefined,
  set: ParameterSet,
  generators: Generators,
): Mapping | undefined {
  if (!patch) return application;
  const { filled, fails } = generators.fill(patch, set);
  const fault = faultOfPatch(filled);
  // What is known in full with no parameter known is the same for all.
  const isSure =
    !patch.origin.maybe && (generators.isSureOf(set) || (set.parameters.open && set.parameters.entries.size === 0));
  if (fault) generators.fail({ cause: 'patch', ...fault, related: sourceOf(set) }, isSure);
  return fails || (fault && isSure) ? undefined : patched(application, filled);
}
