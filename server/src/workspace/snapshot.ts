import type { VersionSource } from '../catalog/versions';
import type { ContentCache } from '../util/content-cache';
import {
  decode,
  entriesBelow,
  type FileReader,
  type FolderEntry,
  MAX_FILE_BYTES,
  SCRATCH,
  type TextFile,
  type Unreadable,
} from './files';
import { type AnyQuery, type Dependency, type Memo, MemoTable } from './memo-table';
import { folderOf, nameOf, rootOf } from './paths';
import type { RootFinder } from './remotes';

/** What a shell knows about a repository besides its files. */
export interface Environment {
  readonly remotes: readonly string[];
  readonly branch?: string;
  /** The roots that hold pulled charts. */
  readonly chartFolders: readonly string[];
  readonly roots?: RootFinder;
  /** Versions that beat the configuration: command-line flags. */
  readonly versions: readonly VersionSource[];
  /** Manifests are checked even if nothing of Argo CD, Longhorn or External Secrets is among them. */
  readonly checksUnrelated?: boolean;
  /** Whether Git tracks a file, or any file in a folder. */
  readonly isTracked?: (path: string) => boolean;
}

/** A memoized function of a snapshot. It must read files only through that snapshot. */
export interface Query<Argument, Result> {
  compute(snapshot: Snapshot, argument: Argument): Result;
  /** Arguments with the same key give the same result. */
  key(argument: Argument, cache: ContentCache): string;
  /** If a new result equals the old, what depends on it is not computed again. */
  equal?(a: Result, b: Result): boolean;
  /** An input is computed in every snapshot. */
  readonly isInput?: boolean;
}

export interface SnapshotInputs {
  readonly reader: FileReader;
  readonly environment: Environment;
  /** Unsaved text, by path. */
  readonly buffers: ReadonlyMap<string, string>;
  /** The same object for snapshots that differ only in the unsaved text of the same files. */
  readonly savedState?: object;
  /** The files are those of a Git revision. */
  readonly isCommitted?: boolean;
  /** The snapshots of its reader's `before`. */
  before?(paths: readonly string[], isRelevant: (line: string) => boolean): readonly Snapshot[];
  /** Changes whenever the file or folder at a path may have changed on disk. */
  stampOf(path: string): number;
}

/** The repository at one moment. */
export class Snapshot {
  constructor(private readonly revision: Revision) {}

  /** For pure functions. Every snapshot of a workspace has the same one. */
  get cache(): ContentCache {
    return this.revision.shared.cache;
  }

  get inputs(): SnapshotInputs {
    return this.revision.inputs;
  }

  /** The same repository with some files changed: how a fix is tried. */
  withTexts(texts: Iterable<readonly [string, string]>): Snapshot {
    const { inputs, shared, memos } = this.revision;
    const buffers = new Map([...inputs.buffers, ...texts]);
    return new Snapshot(new Revision({ ...inputs, buffers, savedState: undefined }, shared, new MemoTable(memos)));
  }

  /** Other files, such as those of an archive, that never change. */
  over(reader: FileReader, environment: Environment): Snapshot {
    const inputs = { reader, environment, buffers: new Map<string, string>(), stampOf: () => 0 };
    return new Snapshot(new Revision(inputs, this.revision.shared, new MemoTable()));
  }

  ask<Argument, Result>(query: Query<Argument, Result>, argument: Argument): Result {
    return this.revision.ask(query, argument) as Result;
  }

  get environment(): Environment {
    return this.ask(environment, '');
  }

  get isCommitted(): boolean {
    return this.ask(isCommitted, '');
  }

  file(path: string): TextFile | Unreadable | undefined {
    return this.ask(fileContent, path);
  }

  text(path: string): string | undefined {
    const file = this.file(path);
    return file && 'text' in file ? file.text : undefined;
  }

  /** Reads a file without keeping it, for a query that keeps only a summary. */
  bytes(path: string, scratch?: Uint8Array): Uint8Array | Unreadable | undefined {
    const version = this.ask(fileVersion, path);
    return typeof version === 'string' ? Buffer.from(version) : this.inputs.reader.read(path, scratch);
  }

  /** Sorted by name. */
  list(folder: string): readonly FolderEntry[] | undefined {
    return this.ask(listing, folder);
  }

  kindOf(path: string): FolderEntry['kind'] | undefined {
    if (path === rootOf(path)) return 'folder';
    return this.ask(kinds, folderOf(path)).get(nameOf(path));
  }
}

/** What all snapshots of one workspace share. */
export interface SharedState {
  readonly cache: ContentCache;
  lastRevision: number;
}

/** Answers a snapshot's queries. Each records what it read, so that the next revision reuses what did not change. */
export class Revision {
  readonly number: number;
  /** Results may hold on to the snapshot that they were given. Nothing is memoized by this one, so no old model stays alive. */
  private readonly view = new Snapshot(this);
  private reads: Dependency[] | undefined;
  /** Whether the query under way has met unsaved text. */
  private isUnsaved = false;

  constructor(
    readonly inputs: SnapshotInputs,
    readonly shared: SharedState,
    public memos: MemoTable,
  ) {
    this.number = ++shared.lastRevision;
  }

  ask(query: AnyQuery, argument: unknown): unknown {
    const key = query.key(argument, this.shared.cache);
    const result = this.resultOf(query, argument, key);
    this.reads?.push({ query, argument, key, result });
    return result;
  }

  private resultOf(query: AnyQuery, argument: unknown, key: string): unknown {
    if (query.isInput) {
      this.isUnsaved ||= query === fileVersion && this.inputs.buffers.has(key);
      return query.compute(this.view, argument);
    }
    const { savedState } = this.inputs;
    const old = this.memos.get(query, key);
    if (old && (old.verifiedIn === this.number || (savedState && old.holdsFor === savedState))) {
      old.verifiedIn = this.number;
      this.isUnsaved ||= old.holdsFor !== savedState;
      return old.result;
    }
    const { reads, isUnsaved } = this;
    try {
      this.reads = undefined;
      this.isUnsaved = false;
      const memo = old && this.stillHolds(old) ? old : this.computed(query, argument, key, old);
      memo.verifiedIn = this.number;
      if (savedState) memo.holdsFor = this.isUnsaved ? undefined : savedState;
      return memo.result;
    } finally {
      this.reads = reads;
      this.isUnsaved ||= isUnsaved;
    }
  }

  /** While only unsaved text changes, only what rested on some is looked at again. */
  private stillHolds(memo: Memo): boolean {
    const { savedState } = this.inputs;
    const doubtful = savedState && memo.unsaved?.savedState === savedState ? memo.unsaved.reads : memo.dependencies;
    const reads: Dependency[] = [];
    for (const read of doubtful) {
      this.isUnsaved = false;
      if (this.resultOf(read.query, read.argument, read.key) !== read.result) return false;
      if (this.isUnsaved) reads.push(read);
    }
    this.isUnsaved = reads.length > 0;
    if (savedState) memo.unsaved = this.isUnsaved ? { savedState, reads } : undefined;
    return true;
  }

  private computed(query: AnyQuery, argument: unknown, key: string, old: Memo | undefined): Memo {
    const dependencies = (this.reads = []);
    const fresh = query.compute(this.view, argument);
    const result = old && query.equal?.(old.result, fresh) ? old.result : fresh;
    const memo = {
      result,
      dependencies,
      verifiedIn: this.number,
      holdsFor: undefined,
      unsaved: undefined,
      isPinned: old?.isPinned ?? false,
    };
    this.memos.set(query, key, memo);
    return memo;
  }
}

/** A query whose argument is a path or another string. */
export function query<Result>(
  compute: (snapshot: Snapshot, key: string) => Result,
  equal?: (a: Result, b: Result) => boolean,
): Query<string, Result> {
  return { compute, key: (key) => key, equal };
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

function input<Result>(read: (inputs: SnapshotInputs, path: string) => Result): Query<string, Result> {
  return { ...query(({ inputs }, path) => read(inputs, path)), isInput: true };
}

const environment = input((inputs) => inputs.environment);
const isCommitted = input((inputs) => inputs.isCommitted === true);
const fileVersion = input((inputs, path) => inputs.buffers.get(path) ?? inputs.stampOf(path));
const unsavedPaths = input((inputs) => [...inputs.buffers.keys()].sort().join('\0'));
const unsavedFiles = query((snapshot) => snapshot.ask(unsavedPaths, '').split('\0').filter(Boolean));

const fileContent = query<TextFile | Unreadable | undefined>(
  (snapshot, path) => {
    const version = snapshot.ask(fileVersion, path);
    if (typeof version === 'string') {
      if (version.length > MAX_FILE_BYTES) return { reason: 'it is larger than 32 MiB' };
      return { text: version, bom: null };
    }
    const content = snapshot.inputs.reader.read(path, SCRATCH);
    const file = content instanceof Uint8Array ? decode(content) : content;
    const isLocked = file && 'text' in file && file.text.startsWith('\0GITCRYPT\0');
    return isLocked ? { reason: 'it is encrypted with git-crypt' } : file;
  },
  (a, b) => !!a && !!b && 'text' in a && 'text' in b && a.text === b.text && a.bom === b.bom,
);

const savedListing = query((snapshot, folder) => {
  snapshot.ask(fileVersion, folder);
  return snapshot.inputs.reader.list(folder)?.toSorted(byName);
}, sameJson);

const listing = query((snapshot, folder) => {
  const saved = snapshot.ask(savedListing, folder);
  const unsaved = entriesBelow(folder, snapshot.ask(unsavedFiles, '')).filter(
    ({ name }) => !saved?.some((entry) => entry.name === name),
  );
  return unsaved.length === 0 ? saved : [...(saved ?? []), ...unsaved].sort(byName);
}, sameJson);

const kinds = query((snapshot, folder) => new Map(snapshot.list(folder)?.map(({ name, kind }) => [name, kind])));

function byName(a: FolderEntry, b: FolderEntry): number {
  return a.name < b.name ? -1 : 1;
}
