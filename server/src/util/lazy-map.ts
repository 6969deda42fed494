/** A map that is filled when it is first looked into. */
export class LazyMap<K, V> implements ReadonlyMap<K, V> {
  constructor(
    private content: ReadonlyMap<K, V> | (() => ReadonlyMap<K, V>),
    /** What it is a copy of, if it may be taken for that. */
    readonly original?: object,
  ) {}

  get size(): number {
    return this.filled().size;
  }
  get(key: K): V | undefined {
    return this.filled().get(key);
  }
  has(key: K): boolean {
    return this.filled().has(key);
  }
  forEach(visit: (value: V, key: K, map: ReadonlyMap<K, V>) => void): void {
    this.filled().forEach(visit);
  }
  entries(): MapIterator<[K, V]> {
    return this.filled().entries();
  }
  keys(): MapIterator<K> {
    return this.filled().keys();
  }
  values(): MapIterator<V> {
    return this.filled().values();
  }
  [Symbol.iterator](): MapIterator<[K, V]> {
    return this.entries();
  }

  private filled(): ReadonlyMap<K, V> {
    return typeof this.content === 'function' ? (this.content = this.content()) : this.content;
  }
}
