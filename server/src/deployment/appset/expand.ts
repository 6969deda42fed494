import { at, entriesAt, flagAt, itemsAt, mapAt } from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { readEmbedded } from '../../document/read';
import { mapChildren, mapOrigins, opened, setIn, withoutKey } from '../../document/update';
import { type Mapping, mapping, record, scalar, type Value } from '../../document/value';
import { truthOf } from '../../template/data';
import type { Snapshot } from '../../workspace/snapshot';
import { type Gap, gap } from '../gaps';
import { layer } from '../helm/values';
import { strategicMerge } from '../kustomize/strategic-merge';
import type { Manifest, SourceUse } from '../model';
import { Generators, MAX_GENERATED } from './generators';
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
  const generators = new Generators(snapshot, substituter, ignoresPins);
  const origin = derivedFrom(entriesAt(spec).find(({ key }) => key === 'template')?.keyOrigin ?? template.origin);
  const header = record({ apiVersion: scalar('argoproj.io/v1alpha1', origin), kind: scalar('Application', origin) });
  const sets = itemsAt(spec, 'generators').flatMap((generator) => {
    const override = entriesAt(generator)
      .map(({ value }) => mapAt(value, 'template'))
      .find(Boolean);
    const merged = override ? layer(template, withoutEmpty(override) as Mapping) : template;
    return generators.run(generator).map((one) => ({ ...one, merged }));
  });
  const applications = sets.slice(0, MAX_GENERATED).map(({ parameters, maybe, merged }): Manifest => {
    const filled = patched(
      substituter.fill(merged, parameters) as Mapping,
      at(spec, 'templatePatch'),
      substituter,
      parameters,
    );
    const value = mapping([...header.entries.values(), ...filled.entries.values()], filled.origin, filled.open);
    return {
      value: setIn(value, ['metadata', 'namespace'], at(set.value, 'metadata', 'namespace')),
      file: set.file,
      maybe: maybe || set.maybe,
    };
  });
  return {
    applications,
    files: [...generators.files],
    uses: generators.uses,
    incomplete: [
      ...generators.incomplete.values(),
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

function patched(
  application: Mapping,
  patchText: Value | undefined,
  substituter: Substituter,
  parameters: Mapping,
): Mapping {
  if (!patchText) return application;
  const text = substituter.fill(patchText, parameters);
  const [document] = readEmbedded(text);
  if (!document && text.kind === 'scalar') return application;
  if (document?.value?.kind !== 'map') return opened(application);
  const patch = setIn(document.maybe ? doubtful(document.value) : document.value, ['spec', 'project'], undefined);
  return strategicMerge(application, patch, 'replaced') ?? application;
}

function doubtful(patch: Mapping): Mapping {
  return mapOrigins(opened(patch), (origin) => ({ ...origin, maybe: true }));
}
