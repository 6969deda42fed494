import { keysOfGenerator } from '../../catalog/eso-templates';
import type { Resource } from '../../deployment/model';
import { at, entriesAt, isAbsent, isClosed, itemsAt, textAt, textOr } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isPlaceholder } from '../../document/placeholder';
import type { Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import { isCertain } from '../certainty';
import { namedFrom } from '../lookup';
import { GENERATOR_GROUP, mergePolicyOf, specAt, templateAt } from './kinds';

/** The keys of a Secret, or of a template's input. */
export interface Keys {
  /** With where each is written. They include those that are only maybe there. */
  readonly known: ReadonlyMap<string, Origin>;
  /** There may be others. */
  readonly isOpen: boolean;
}

export const UNKNOWN_KEYS: Keys = { known: new Map(), isOpen: true };

export function joinKeys(parts: readonly Keys[]): Keys {
  return { known: new Map(parts.flatMap(({ known }) => [...known])), isOpen: parts.some(({ isOpen }) => isOpen) };
}

/** The keys of a map. */
export function keysIn(map: Value | undefined): Keys {
  const entries = entriesAt(map);
  return {
    known: new Map(entries.filter(({ key }) => !isPlaceholder(key)).map(({ key, keyOrigin }) => [key, keyOrigin])),
    isOpen:
      !isClosed(map) || (map !== undefined && map.kind !== 'map') || entries.some(({ key }) => isPlaceholder(key)),
  };
}

/** The keys that the items of a list name, each in one field or, with no field, as itself. */
export function keysNamedBy(list: Value | undefined, ...field: string[]): Keys {
  const names = itemsAt(list).map((item) => at(item, ...field));
  const known = names.flatMap((name) => {
    const text = textAt(name);
    return name && text !== undefined ? [[text, name.origin] as const] : [];
  });
  const isList = list === undefined || list.kind === 'list';
  return { known: new Map(known), isOpen: !isList || !isClosed(list) || known.length < names.length };
}

/** What an item of `dataFrom` is known to bring. It stays open, since generators gain keys from version to version. */
function keysFrom(item: Value, resource: Resource): Keys {
  const reference = at(item, 'sourceRef', 'generatorRef');
  const kind = at(reference, 'kind');
  if (!reference || !kind || !isAbsent(item, 'rewrite')) return UNKNOWN_KEYS;
  const [generator] = namedFrom(resource, `${GENERATOR_GROUP}/${textAt(kind)}`, textAt(reference, 'name') ?? '');
  const chosen = at(generator?.value, 'spec', 'secretKeys');
  const usual = keysOfGenerator(textAt(kind) ?? '').map((key) => [key, kind.origin] as const);
  return { known: chosen ? keysNamedBy(chosen).known : new Map(usual), isOpen: true };
}

/** What an ExternalSecret fetches, which is what its templates can read. */
export const fetchedKeysOf = memoize((resource: Resource): Keys => {
  const dataFrom = specAt(resource, 'dataFrom');
  const isWhole = isClosed(dataFrom) && dataFrom?.kind !== 'map' && isCertain(resource, 'fields');
  return joinKeys([
    ...itemsAt(dataFrom).map((item) => keysFrom(item, resource)),
    keysNamedBy(specAt(resource, 'data'), 'secretKey'),
    ...(isWhole ? [] : [UNKNOWN_KEYS]),
  ]);
});

/** Whether an item of `templateFrom` may write to `Data`, `Labels` or `Annotations`. */
export function mayTarget(item: Value, part: string): boolean {
  const target = textOr('Data', item, 'target');
  return target === undefined || (target || 'Data').toLowerCase() === part.toLowerCase();
}

function keysOfTemplateSource(item: Value): Keys {
  const lists = ['configMap', 'secret'].map((source) => at(item, source, 'items'));
  const namesOwnKeys = lists
    .flatMap((list) => itemsAt(list))
    .some((one) => textOr('Values', one, 'templateAs') !== 'Values');
  return namesOwnKeys || !isAbsent(item, 'literal')
    ? UNKNOWN_KEYS
    : joinKeys(lists.map((list) => keysNamedBy(list, 'key')));
}

/** Whether the template has keys of its own, so that under `Replace` the fetched ones are left out. */
export function templatesKeys(resource: Resource): boolean {
  const origins = [
    ...entriesAt(templateAt(resource, 'data')).map(({ keyOrigin }) => keyOrigin),
    ...itemsAt(templateAt(resource, 'templateFrom')).map(({ origin }) => origin),
  ];
  return origins.some(({ maybe }) => !maybe);
}

/** The keys that an ExternalSecret puts in its Secret. */
export const writtenKeysOf = memoize((resource: Resource): Keys => {
  const sources = templateAt(resource, 'templateFrom');
  const keepsFetched = mergePolicyOf(resource) !== 'Replace' || !templatesKeys(resource);
  return joinKeys([
    ...(keepsFetched ? [fetchedKeysOf(resource)] : []),
    ...itemsAt(sources)
      .filter((item) => mayTarget(item, 'Data'))
      .map(keysOfTemplateSource),
    keysIn(templateAt(resource, 'data')),
    ...(isClosed(sources) && isCertain(resource, 'fields') ? [] : [UNKNOWN_KEYS]),
  ]);
});

/** The keys of a Secret's own manifest. */
export const declaredKeysOf = memoize(({ value }: Resource): Keys =>
  joinKeys([keysIn(at(value, 'data')), keysIn(at(value, 'stringData'))]),
);
