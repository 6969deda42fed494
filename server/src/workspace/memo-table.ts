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
  /** The last revision in which it was known to hold. */
  verifiedIn: number;
  /** Set if it rests on no unsaved text: it then holds for as long as the disk is in this state. */
  holdsFor: object | undefined;
  /** Otherwise, those of its dependencies that do, while the disk is in this state. */
  unsaved: { readonly savedState: object; readonly reads: readonly Dependency[] } | undefined;
  /** The analysis that got furthest used its key. */
  isPinned: boolean;
}

/** Results by query and key. Any snapshot but the workspace's current one has a table of its own over the workspace's. */
export class MemoTable {
  private readonly memos = new Map<AnyQuery, Map<string, Memo>>();
  private pinnedCount = 0;
  /** The table of the last complete analysis, until another completes. */
  private heir: MemoTable | undefined;

  constructor(private readonly below?: MemoTable) {}

  get(query: AnyQuery, key: string): Memo | undefined {
    return this.memos.get(query)?.get(key) ?? this.below?.get(query, key);
  }

  set(query: AnyQuery, key: string, memo: Memo): void {
    const table = this.memos.get(query) ?? new Map<string, Memo>();
    const old = table.get(key);
    if (old?.isPinned && this.heir && !this.heir.memos.get(query)?.has(key)) this.heir.set(query, key, old);
    this.memos.set(query, table.set(key, memo));
  }

  /** For a snapshot that is superseded. If its analysis is complete it still answers requests, so it inherits what is replaced here. */
  tableAbove(isComplete: boolean): MemoTable {
    const above = new MemoTable(this);
    if (isComplete) this.heir = above;
    return above;
  }

  /** Takes over the results of a table above it. Like any, they are verified before they are used. */
  adopt({ memos }: MemoTable): void {
    for (const [query, table] of memos) for (const [key, memo] of table) this.set(query, key, memo);
  }

  /**
   * Ends the analysis of a revision, and frees what it did not use. If an edit cut it short, the results of the analysis
   * that got furthest stay too, so the table never holds more than two analyses' worth.
   */
  sweep(revision: number, isComplete: boolean): void {
    if (isComplete) {
      // A result that is still in use holds its revision, which must not hold the results of the one before.
      this.heir?.memos.clear();
      this.heir = undefined;
    }
    const used = new Set<Memo>();
    for (const table of this.memos.values())
      for (const memo of table.values()) if (memo.verifiedIn >= revision) used.add(memo);
    for (const { dependencies } of used) {
      for (const { query, key } of dependencies) {
        const memo = this.get(query, key);
        if (memo) used.add(memo);
      }
    }
    const isFurthest = isComplete || used.size > this.pinnedCount;
    if (isFurthest) this.pinnedCount = used.size;
    for (const table of this.memos.values()) {
      for (const [key, memo] of table) {
        if (isFurthest) memo.isPinned = used.has(memo);
        if (!memo.isPinned && !used.has(memo)) table.delete(key);
      }
    }
  }
}
