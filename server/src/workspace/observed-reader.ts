import type { FileReader, FolderEntry, Unreadable } from './files';
import { foldersAbove, joinPath } from './paths';

/** Remembers what was looked at, so that a build or an install beside the manifests starts no analysis. */
export class ObservedReader implements FileReader {
  private readonly visited = new Set<string>();
  private readonly listedFolders = new Set<string>();

  constructor(private readonly inner: FileReader) {}

  read(path: string, scratch?: Uint8Array): Uint8Array | Unreadable | undefined {
    this.visit(path);
    return this.inner.read(path, scratch);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    this.visit(folder);
    const entries = this.inner.list(folder);
    for (const { name, kind } of entries ?? []) if (kind === 'folder') this.listedFolders.add(joinPath(folder, name));
    return entries;
  }

  /** Whether an event could change an answer that was given. */
  mayMatter(path: string, isOnlyEdited: boolean): boolean {
    const unvisited = [path, ...foldersAbove(path)].findLast((one) => !this.visited.has(one));
    if (unvisited === undefined) return true;
    return !isOnlyEdited && (unvisited === path || !this.listedFolders.has(unvisited));
  }

  private visit(path: string): void {
    if (!this.visited.has(path)) for (const one of [path, ...foldersAbove(path)]) this.visited.add(one);
  }
}
