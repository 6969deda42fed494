/** Enough for all that the charts of a large repository render, so that the next profile finds them. */
const MAX_CHARACTERS = 6_000_000;
/** What an entry costs besides its text. */
const OVERHEAD = 100;
/** An undo finds what the analysis before the last one computed. */
const KEPT_ANALYSES = 2;
/** For one object. Typing in a name that is part of the key makes a new key each time. */
const MAX_KEYS = 50;

interface Entry {
  readonly result: unknown;
  isUsed: boolean;
  /** How many more complete analyses it is kept for, if none uses it. */
  life: number;
}

/** Results of pure functions of a text, such as a parse. It is bounded, and may forget any of them. */
export class ContentCache {
  private readonly entries = new Map<string, Entry>();
  private characters = 0;
  private readonly byObject = new WeakMap<object, Map<string, unknown>>();
  private readonly ids = new WeakMap<object, number>();
  private lastId = 0;

  /** `kind` names the function: one kind always comes with the same `compute`. */
  get<T>(kind: string, text: string, compute: (text: string) => T): T {
    const key = `${kind}\0${text}`;
    let entry = this.entries.get(key);
    if (!entry) {
      if (this.characters > MAX_CHARACTERS) this.drop(() => this.characters > MAX_CHARACTERS / 2);
      // A slice would keep alive the whole file that it was cut from, and so would each string cut from the slice.
      const own = structuredClone(key);
      entry = { result: compute(own.slice(kind.length + 1)), isUsed: true, life: 0 };
      this.entries.set(own, entry);
      this.characters += key.length + OVERHEAD;
    }
    entry.isUsed = true;
    return entry.result as T;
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
    if (![...this.entries.values()].some(({ isUsed }) => isUsed)) return;
    this.drop((entry) => {
      const { isUsed } = entry;
      entry.isUsed = false;
      if (isComplete) entry.life = isUsed ? KEPT_ANALYSES : entry.life - 1;
      return !isUsed && entry.life <= 0;
    });
  }

  /** Oldest first. */
  private drop(isUnwanted: (entry: Entry) => boolean): void {
    for (const [key, entry] of this.entries) {
      if (!isUnwanted(entry)) continue;
      this.entries.delete(key);
      this.characters -= key.length + OVERHEAD;
    }
  }
}
