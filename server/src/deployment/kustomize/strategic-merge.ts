import { at, isAbsent, rawTextAt, spellingAt, textAt } from '../../document/access';
import {
  type Entry,
  isNull,
  type List,
  list,
  type Mapping,
  mapping,
  sameValue,
  unknown,
  type Value,
} from '../../document/value';
import { typeOf } from '../kinds';
import { podSpecPathOf } from '../pods';

/** The lists of built-in kinds that merge by a key. In a custom resource every list is replaced. */
const MERGE_KEYS: Readonly<Record<string, readonly string[]>> = {
  ...Object.fromEntries(
    [
      'containers',
      'initContainers',
      'ephemeralContainers',
      'env',
      'volumes',
      'imagePullSecrets',
      'secrets',
      'webhooks',
      'schedulingGates',
      'resourceClaims',
    ].map((field) => [field, ['name']]),
  ),
  volumeMounts: ['mountPath'],
  volumeDevices: ['devicePath'],
  ports: ['containerPort', 'port'],
  hostAliases: ['ip'],
  topologySpreadConstraints: ['topologyKey'],
  ownerReferences: ['uid'],
};

const directiveOf = (value: Value): string | undefined =>
  value.kind === 'map' ? rawTextAt(value, '$patch') : undefined;

/** How the lists of an object merge: by Kubernetes' keys, not at all, or by a schema that we have not read. */
export type ListMerging = 'keyed' | 'replaced' | 'unknown';

/** Hears of the mistakes that a merge meets. */
export interface Mistakes {
  readonly unknownDirective: (directive: Value) => void;
  readonly missingKey: (item: Value, key: string) => void;
}

/** Applies a strategic-merge patch; `undefined` if it deletes the object. */
export function strategicMerge(
  base: Mapping,
  patch: Mapping,
  lists: ListMerging,
  mistakes?: Mistakes,
): Mapping | undefined {
  const isBuiltIn = lists === 'keyed';
  const hasPorts = typeOf(base) === 'Service' || podSpecPathOf(typeOf(base)) !== undefined;
  const merge = (old: Value | undefined, change: Value, field: string): Value | undefined => {
    if (isNull(change) || directiveOf(change) === 'delete') return undefined;
    if (change.kind === 'map') return mergeMaps(old?.kind === 'unknown' ? mapping([], old.origin, true) : old, change);
    if (change.kind !== 'list') return change;
    if (lists === 'unknown' && old) return unknown(change.origin);
    const keys =
      isBuiltIn && Object.hasOwn(MERGE_KEYS, field) && (field !== 'ports' || hasPorts) ? MERGE_KEYS[field] : undefined;
    const items = change.items.filter(
      (item) => directiveOf(item) !== 'replace' || item.kind !== 'map' || item.entries.size > 1,
    );
    if (field === 'finalizers' && isBuiltIn && old?.kind === 'list') {
      return {
        ...old,
        items: [...items, ...old.items.filter((item) => !items.some((other) => sameValue(item, other)))],
      };
    }
    if (!keys || items.length < change.items.length) return { ...change, items };
    const [key = '', other] = keys;
    const keyless = items.find((item) => item.kind === 'map' && isAbsent(item, key) && isAbsent(item, '$patch'));
    // An item without its key empties the list when it is reached. Lists with several keys go otherwise.
    if (keyless && mistakes && !other && key !== 'topologyKey' && old?.kind !== 'unknown') {
      if (old?.kind !== 'list') return change;
      mistakes.missingKey(keyless, key);
      const named = items.filter((item) => !isAbsent(item, key));
      const earlier = items.slice(0, items.indexOf(keyless));
      const kept = old.items.filter((item) => earlier.some((one) => spellingAt(one, key) === spellingAt(item, key)));
      const isKnown = !old.open && old.items.every((item) => spellingAt(item, key) !== undefined);
      return isKnown
        ? mergeLists({ ...change, items: kept }, { ...change, items: named }, keys)
        : unknown(change.origin);
    }
    return mergeLists(old?.kind === 'list' ? old : list([], change.origin, old?.kind === 'unknown'), change, keys);
  };

  const mergeMaps = (old: Value | undefined, change: Mapping): Mapping => {
    const directive = at(change, '$patch');
    // One in a map that is new is copied, not read.
    if (directive && old?.kind === 'map' && !old.open && !['merge', 'replace', undefined].includes(textAt(directive)))
      mistakes?.unknownDirective(directive);
    const start = old?.kind === 'map' && directiveOf(change) !== 'replace' ? old : mapping([], change.origin);
    const entries = new Map<string, Entry>(start.entries);
    for (const one of change.entries.values()) {
      if (/^\$(?:patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/.test(one.key)) continue;
      const before = entries.get(one.key);
      const value = merge(before?.value ?? (start.open ? unknown(one.value.origin) : undefined), one.value, one.key);
      if (!value) entries.delete(one.key);
      else entries.set(one.key, { ...(before && value.kind === 'map' ? before : one), value });
    }
    return { ...start, entries, open: start.open || change.open };
  };

  // kustomize puts the patch's items first.
  const mergeLists = (old: List, change: List, keys: readonly string[]): Value => {
    const identity = (item: Value): string | undefined =>
      keys.map((key) => spellingAt(item, key)).find((text) => text !== undefined);
    const isSame = (a: Value, b: Value): boolean =>
      identity(a) === identity(b) &&
      (!at(a, 'protocol') || !at(b, 'protocol') || sameValue(at(a, 'protocol'), at(b, 'protocol')));
    if (change.items.some((item) => identity(item) === undefined)) return unknown(change.origin);
    const merged = change.items.flatMap((item) => {
      const before = old.items.find((other) => isSame(item, other));
      // An item that asks to replace its namesake does nothing.
      return before && directiveOf(item) === 'replace' ? before : (merge(before, item, '') ?? []);
    });
    const untouched = old.items.filter((item) => !change.items.some((other) => isSame(item, other)));
    return { ...old, items: [...merged, ...untouched], open: old.open || change.open };
  };

  return directiveOf(patch) === 'delete' ? undefined : mergeMaps(base, patch);
}
