import { ContentCache } from '../util/content-cache';
import { memoize } from '../util/memoize';
import type { FileReader } from './files';
import { MemoTable } from './memo-table';
import { foldersAbove } from './paths';
import { type Environment, Revision, Snapshot, type SnapshotInputs } from './snapshot';

export const NO_ENVIRONMENT: Environment = { remotes: [], chartFolders: [], versions: [] };

/** A repository that changes: it takes edits and file events, hands out snapshots, and owns all that is cached for them. */
export class Workspace {
  private readonly memos = new MemoTable();
  private readonly shared = { cache: new ContentCache(), lastRevision: 0 };
  private buffers = new Map<string, string>();
  private readonly changedAt = new Map<string, number>();
  private readonly replacedAt = new Map<string, number>();
  private clock = 0;
  private savedState = {};
  private current: { readonly revision: Revision; readonly snapshot: Snapshot; isSwept: boolean } | undefined;
  private lastTrial: { readonly path: string; readonly text: string; readonly memos: MemoTable } | undefined;
  private hasCompleted = false;

  constructor(
    private readonly reader: FileReader,
    private environment = NO_ENVIRONMENT,
  ) {}

  snapshot(): Snapshot {
    if (!this.current) {
      const { reader, environment, buffers, savedState } = this;
      const inputs = { reader, environment, buffers, savedState, stampOf: (path: string) => this.stampOf(path) };
      const revision = new Revision(inputs, this.shared, this.memos);
      this.current = { revision, snapshot: new Snapshot(revision), isSwept: false };
    }
    return this.current.snapshot;
  }

  /** The repository as another reader has it, such as a Git revision. What is the same in both is rendered once. */
  snapshotOf(reader: FileReader): Snapshot {
    const earlier = memoize((one: FileReader) => this.snapshotOf(one));
    const inputs: SnapshotInputs = {
      reader,
      before: (paths, isRelevant) => reader.before?.(paths, isRelevant).map(earlier) ?? [],
      environment: this.environment,
      buffers: new Map<string, string>(),
      stampOf: () => -1,
      isCommitted: true,
    };
    return new Snapshot(new Revision(inputs, this.shared, new MemoTable(this.memos)));
  }

  /** The repository as it would be with another text of a file. If the file gets that text next, the work on this is kept. */
  trial(path: string, text: string): Snapshot {
    const { inputs } = this.snapshot();
    const buffers = new Map(this.buffers).set(path, text);
    const memos = new MemoTable(this.memos);
    this.lastTrial = { path, text, memos };
    return new Snapshot(new Revision({ ...inputs, buffers, savedState: undefined }, this.shared, memos));
  }

  /** Sets the unsaved text of a file, or with `undefined` goes back to the disk's. */
  setBuffer(path: string, text: string | undefined): void {
    if (text === undefined || !this.buffers.has(path)) this.savedState = {};
    this.buffers = new Map(this.buffers);
    if (text === undefined) this.buffers.delete(path);
    else this.buffers.set(path, text);
    this.supersede();
    if (this.lastTrial?.path === path && this.lastTrial.text === text) this.memos.adopt(this.lastTrial.memos);
    this.lastTrial = undefined;
  }

  /** A file, or a folder with all that it holds, was created, changed or deleted on disk. */
  changedOnDisk(path: string): void {
    this.replacedAt.set(path, ++this.clock);
    for (const folder of foldersAbove(path)) this.changedAt.set(folder, this.clock);
    this.savedState = {};
    this.supersede();
  }

  setEnvironment(environment: Environment): void {
    this.environment = environment;
    this.savedState = {};
    this.supersede();
  }

  /** Frees what the current snapshot did not use. Call it after a whole analysis. */
  sweep(): void {
    if (!this.current) return;
    this.hasCompleted = this.current.isSwept = true;
    this.memos.sweep(this.current.revision.number, true);
    this.shared.cache.sweep(true);
  }

  /** Frees at once what only earlier edits used, since a person may type on and on with no analysis completing. */
  private supersede(): void {
    if (!this.current) return;
    const { revision, isSwept } = this.current;
    if (!isSwept) {
      this.memos.sweep(revision.number, false);
      if (this.hasCompleted) this.shared.cache.sweep(false);
    }
    // Whoever still asks the old snapshot must not replace the results of the new one.
    revision.memos = this.memos.tableAbove(isSwept);
    this.current = undefined;
  }

  private stampOf(path: string): number {
    if (this.clock === 0) return 0;
    const replaced = [path, ...foldersAbove(path)].map((one) => this.replacedAt.get(one) ?? 0);
    return Math.max(this.changedAt.get(path) ?? 0, ...replaced);
  }
}
