/** Of each kind. Enough for all that the charts of a large repository render, so that the next profile finds them. */
const MAX_CHARACTERS = 6_000_000;
/** What an entry costs besides its text. */
const OVERHEAD = 100;
/** An undo finds what the analysis before the last one computed. */
const KEPT_ANALYSES = 2;
/** For one object. Typing in a name that is part of the key makes a new key each time. */
const MAX_KEYS = 50;

interface Entry {
  readonly result: unknown;
  readonly size: number;
  isUsed: boolean;
  /** How many more complete analyses it is kept for, if none uses it. */
  life: number;
}

/** The results of one function, by text, oldest first. */
class Table {
  readonly entries = new Map<string, Entry>();
  private size = 0;

  add(text: string, result: unknown, size: number): void {
    if (this.size > MAX_CHARACTERS) this.drop(() => this.size > MAX_CHARACTERS / 2);
    if (this.entries.has(text)) return;
    this.entries.set(text, { result, size, isUsed: true, life: 0 });
    this.size += size;
  }

  drop(isUnwanted: (entry: Entry) => boolean): void {
    for (const [text, entry] of this.entries) {
      if (!isUnwanted(entry)) continue;
      this.entries.delete(text);
      this.size -= entry.size;
    }
  }
}

/** Results of pure functions of a text, such as a parse. It is bounded, and may forget any of them. */
export class ContentCache {
  private readonly tables = new Map<string, Table>();
  private isUsed = false;
  private readonly byObject = new WeakMap<object, Map<string, unknown>>();
  private readonly ids = new WeakMap<object, number>();
  private lastId = 0;

  /** `kind` names the function: one kind always comes with the same `compute`. */
  get<T>(kind: string, text: string, compute: (text: string) => T): T {
    const table = this.tableOf(kind);
    const entry = table.entries.get(text);
    if (entry) {
      entry.isUsed = true;
      return entry.result as T;
    }
    // A slice would keep alive the whole file that it was cut from, and so would each string cut from the slice.
    const own = structuredClone(text);
    const result = compute(own);
    table.add(own, result, own.length + OVERHEAD);
    return result;
  }

  /** Keeps what was learnt on the way about a part of a text that is being computed. The part takes no room of its own. */
  keep(kind: string, part: string, result: object): void {
    this.tableOf(kind).add(part, result, OVERHEAD);
  }

  /** What was kept for an equal part. In a later analysis it then belongs to this one, so that it keeps no older text alive. */
  find(kind: string, part: string): unknown {
    const { entries } = this.tableOf(kind);
    const entry = entries.get(part);
    if (!entry || entry.isUsed) return entry?.result;
    entry.isUsed = true;
    entries.delete(part);
    entries.set(part, entry);
    return entry.result;
  }

  /** A pure function of an immutable object and of what `key` spells out. The result is freed with the object. */
  of<T>(object: object, key: string, compute: () => T): T {
    let results = this.byObject.get(object);
    if (results?.has(key)) return results.get(key) as T;
    if (!results || results.size >= MAX_KEYS) this.byObject.set(object, (results = new Map<string, unknown>()));
    const result = compute();
    results.set(key, result);
    return result;
  }

  /** A number that stands for an immutable object in a key. */
  idOf(object: object): number {
    let id = this.ids.get(object);
    if (id === undefined) this.ids.set(object, (id = ++this.lastId));
    return id;
  }

  /** Ends an analysis. What it used is kept, and so is what the last complete ones used. */
  sweep(isComplete: boolean): void {
    if (!this.isUsed) return;
    this.isUsed = false;
    for (const table of this.tables.values())
      table.drop((entry) => {
        const { isUsed } = entry;
        entry.isUsed = false;
        if (isComplete) entry.life = isUsed ? KEPT_ANALYSES : entry.life - 1;
        return !isUsed && entry.life <= 0;
      });
  }

  private tableOf(kind: string): Table {
    this.isUsed = true;
    let table = this.tables.get(kind);
    if (!table) this.tables.set(kind, (table = new Table()));
    return table;
  }
}
