import { altered } from './altered';
import { contentIdOf } from './content-id';
import { LazyEntries, type Placer } from './lazy-entries';
import type { Origin } from './origin';
import { withPieceOrigins } from './traced-text';
import { type Entry, entry, list, type Mapping, mapping, type Path, type Value } from './value';

// Values are immutable and shared between snapshots, so each of these returns a changed copy.

export function withEntry(map: Mapping, added: Entry): Mapping {
  return { ...map, entries: new Map(map.entries).set(added.key, added) };
}

export function withoutKey(map: Mapping, key: string): Mapping {
  const entries = new Map(map.entries);
  entries.delete(key);
  return { ...map, entries };
}

/** Sets the value at a path, making the maps on the way; `undefined` removes it. What lies under an unknown stays unknown. */
export function withValueAt(
  root: Value | undefined,
  path: Path,
  value: Value | undefined,
  keyOrigin?: Origin,
): Value | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (root?.kind === 'unknown' && (!value || typeof step === 'number')) return root;
  if (typeof step === 'number') {
    const parent = root?.kind === 'list' ? root : list([], value?.origin);
    const item = withValueAt(parent.items[step], rest, value, keyOrigin);
    return { ...parent, items: parent.items.toSpliced(step, 1, ...(item ? [item] : [])) };
  }
  if (root?.kind !== 'map' && !value) return root;
  const parent = root?.kind === 'map' ? root : mapping([], value?.origin, root?.kind === 'unknown');
  const existing = parent.entries.get(step);
  const changed = withValueAt(existing?.value, rest, value, keyOrigin);
  if (!changed) return withoutKey(parent, step);
  const origin = rest.length === 0 ? (keyOrigin ?? existing?.keyOrigin) : existing?.keyOrigin;
  return withEntry(parent, entry(step, changed, origin));
}

export function setIn(root: Mapping, path: Path, value: Value | undefined, keyOrigin?: Origin): Mapping {
  const result = withValueAt(root, path, value, keyOrigin);
  return result?.kind === 'map' ? result : root;
}

/** Replaces each child of a collection, and keeps the collection itself if none changed. */
export function mapChildren(value: Value, change: (child: Value, step: string | number) => Value): Value {
  if (value.kind === 'list') {
    const items = value.items.map(change);
    return items.every((item, index) => item === value.items[index]) ? value : { ...value, items };
  }
  if (value.kind !== 'map') return value;
  let entries: Map<string, Entry> | undefined;
  for (const one of value.entries.values()) {
    const changed = change(one.value, one.key);
    if (changed !== one.value) (entries ??= new Map(value.entries)).set(one.key, { ...one, value: changed });
  }
  return entries ? { ...value, entries } : value;
}

/** Replaces every origin. */
export function mapOrigins<T extends Value>(value: T, change: (origin: Origin) => Origin): T {
  const node: Value = value;
  const origin = change(node.origin);
  if (node.kind === 'list')
    return altered(node, { origin, items: node.items.map((item) => mapOrigins(item, change)) }) as T;
  if (node.kind !== 'map') {
    const { trace } = node;
    if (trace) return altered(node, { origin, trace: () => withPieceOrigins(trace(), change) }) as T;
    return origin === node.origin ? value : (altered(node, { origin }) as T);
  }
  // It goes back to the source, so that no entry is kept in both forms.
  const lazy = node.entries instanceof LazyEntries ? node.entries : undefined;
  const placer = new OriginChanger(lazy?.placer, change);
  const entries = new LazyEntries(lazy?.source ?? node.entries, placer, lazy?.shift ?? 0, contentIdOf(node));
  return { kind: 'map', entries, open: node.open, origin } as Value as T;
}

class OriginChanger implements Placer {
  constructor(
    private readonly first: Placer | undefined,
    private readonly change: (origin: Origin) => Origin,
  ) {}

  get keepsContent(): boolean {
    return this.first?.keepsContent ?? true;
  }

  entry(source: Entry, shift: number): Entry {
    const one = this.first?.entry(source, shift) ?? source;
    return { key: one.key, keyOrigin: this.change(one.keyOrigin), value: mapOrigins(one.value, this.change) };
  }
}

/** The value as a fragment: anything may be added to any collection in it. */
export function opened<T extends Value>(value: T): T {
  if (value.kind === 'scalar' || value.kind === 'unknown') return value;
  return { ...mapChildren(value, opened), open: true } as T;
}
