import { endParsingRound } from '../document/syntax-cache';
import type { FileReader } from './files';
import { MemoTable } from './memo-table';
import { foldersAbove } from './paths';
import { type Environment, Snapshot } from './snapshot';

export const NO_ENVIRONMENT: Environment = { remotes: [], chartFolders: [], versions: [] };

/** A repository that changes: it takes edits and file events, and hands out snapshots. */
export class Workspace {
  private readonly memos = new MemoTable();
  private buffers = new Map<string, string>();
  private readonly changedAt = new Map<string, number>();
  private readonly replacedAt = new Map<string, number>();
  private clock = 0;
  private savedState = {};
  private current: Snapshot | undefined;

  constructor(
    private readonly reader: FileReader,
    private environment = NO_ENVIRONMENT,
  ) {}

  snapshot(): Snapshot {
    const { reader, environment, buffers, savedState } = this;
    return (this.current ??= new Snapshot(
      { reader, environment, buffers, savedState, stampOf: (path) => this.stampOf(path) },
      this.memos,
    ));
  }

  /** The repository as another reader has it, such as a Git revision. What is the same in both is rendered once. */
  snapshotOf(reader: FileReader): Snapshot {
    const inputs = { reader, environment: this.environment, buffers: new Map<string, string>(), stampOf: () => -1 };
    return new Snapshot(inputs, new MemoTable(this.memos));
  }

  /** Sets the unsaved text of a file, or with `undefined` goes back to the disk's. */
  setBuffer(path: string, text: string | undefined): void {
    if (text === undefined || !this.buffers.has(path)) this.savedState = {};
    this.buffers = new Map(this.buffers);
    if (text === undefined) this.buffers.delete(path);
    else this.buffers.set(path, text);
    this.current = undefined;
  }

  /** A file, or a folder with all that it holds, was created, changed or deleted on disk. */
  changedOnDisk(path: string): void {
    this.replacedAt.set(path, ++this.clock);
    for (const folder of foldersAbove(path)) this.changedAt.set(folder, this.clock);
    this.savedState = {};
    this.current = undefined;
  }

  setEnvironment(environment: Environment): void {
    this.environment = environment;
    this.savedState = {};
    this.current = undefined;
  }

  /** Frees what the current snapshot did not use. Call it after a whole analysis. */
  sweep(): void {
    this.memos.sweep(this.snapshot().revision);
    endParsingRound();
  }

  private stampOf(path: string): number {
    if (this.clock === 0) return 0;
    const replaced = [path, ...foldersAbove(path)].map((one) => this.replacedAt.get(one) ?? 0);
    return Math.max(this.changedAt.get(path) ?? 0, ...replaced);
  }
}
