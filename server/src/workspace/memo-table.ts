import type { Query } from './snapshot';

export type AnyQuery = Query<unknown, unknown>;

export interface Dependency {
  readonly query: AnyQuery;
  readonly argument: unknown;
  readonly key: string;
  readonly result: unknown;
}

export interface Memo {
  readonly result: unknown;
  readonly dependencies: readonly Dependency[];
  verifiedIn: number;
  /** Set if it rests on no unsaved text: it then holds for as long as the disk is in this state. */
  holdsFor: object | undefined;
  /** Otherwise, those of its dependencies that do, while the disk is in this state. */
  unsaved: { readonly savedState: object; readonly reads: readonly Dependency[] } | undefined;
}

/** Results by query and key. A trial snapshot has a table of its own over that of the snapshot it came from. */
export class MemoTable {
  private readonly memos = new Map<AnyQuery, Map<string, Memo>>();

  constructor(private readonly below?: MemoTable) {}

  get(query: AnyQuery, key: string): Memo | undefined {
    return this.memos.get(query)?.get(key) ?? this.below?.get(query, key);
  }

  set(query: AnyQuery, key: string, memo: Memo): void {
    const table = this.memos.get(query) ?? new Map<string, Memo>();
    this.memos.set(query, table.set(key, memo));
  }

  /** Forgets what was last used before a revision, unless something newer rests on it. */
  sweep(revision: number): void {
    const kept = new Set<Memo>();
    for (const table of this.memos.values())
      for (const memo of table.values()) if (memo.verifiedIn >= revision) kept.add(memo);
    for (const { dependencies } of kept) {
      for (const { query, key } of dependencies) {
        const memo = this.get(query, key);
        if (memo) kept.add(memo);
      }
    }
    for (const table of this.memos.values()) for (const [key, memo] of table) if (!kept.has(memo)) table.delete(key);
  }
}
