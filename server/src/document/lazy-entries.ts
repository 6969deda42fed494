import type { Entry } from './value';

/** Gives an entry the origins that it has in one place. */
export interface Placer {
  /** It changes nothing but origins: no part becomes unknown or doubtful. */
  readonly keepsContent: boolean;
  entry(source: Entry, shift: number): Entry;
}

/** Up to so many entries are found by going through them. */
const FEW = 24;

/** The entries of a map with other origins. Each is made when it is first asked for, and most never are. */
export class LazyEntries implements ReadonlyMap<string, Entry> {
  /** In the order of `source` once they are all there. */
  private made: readonly Entry[] | undefined = undefined;
  private byKey: Map<string, Entry> | undefined = undefined;

  constructor(
    readonly source: ReadonlyMap<string, Entry>,
    readonly placer: Placer,
    readonly shift: number,
    readonly contentId: object | undefined,
  ) {}

  get size(): number {
    return this.source.size;
  }

  has(key: string): boolean {
    return this.source.has(key);
  }

  get(key: string): Entry | undefined {
    const source = this.source.get(key);
    if (!source) return undefined;
    const known = this.madeOf(source);
    if (known) return known;
    const entry = this.placer.entry(source, this.shift);
    if (this.source.size > FEW) (this.byKey ??= new Map()).set(key, entry);
    // The last one is made with all the others, which puts them in order.
    else if ((this.made?.length ?? 0) + 1 < this.source.size) this.made = this.made?.concat(entry) ?? [entry];
    else this.all(entry);
    return entry;
  }

  keys(): MapIterator<string> {
    return this.source.keys();
  }

  values(): MapIterator<Entry> {
    return this.all().values();
  }

  entries(): MapIterator<[string, Entry]> {
    return this.all()
      .map((entry): [string, Entry] => [entry.key, entry])
      .values();
  }

  [Symbol.iterator](): MapIterator<[string, Entry]> {
    return this.entries();
  }

  forEach(visit: (entry: Entry, key: string, map: ReadonlyMap<string, Entry>) => void): void {
    for (const entry of this.all()) visit(entry, entry.key, this);
  }

  private madeOf({ key }: Entry): Entry | undefined {
    const { made, byKey } = this;
    if (byKey) return byKey.get(key);
    for (let index = 0; made && index < made.length; index++) if (made[index]?.key === key) return made[index];
    return undefined;
  }

  private all(last?: Entry): readonly Entry[] {
    const { source, made } = this;
    if (made?.length === source.size) return made;
    const all = new Array<Entry>(source.size);
    let index = 0;
    for (const one of source.values())
      all[index++] = this.madeOf(one) ?? (one.key === last?.key ? last : this.placer.entry(one, this.shift));
    if (source.size > FEW) this.byKey = new Map(all.map((entry) => [entry.key, entry]));
    return (this.made = all);
  }
}

/** The same entries with any origins, if they can be had without making them. */
export function contentOf(entries: ReadonlyMap<string, Entry>): ReadonlyMap<string, Entry> {
  return entries instanceof LazyEntries && entries.contentId === entries.source ? entries.source : entries;
}
