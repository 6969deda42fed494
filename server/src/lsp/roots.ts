import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { isFolder, pathBelow } from '../host/disk';
import { findRoot } from '../host/repository';
import { CONFIG_FILE } from '../workspace/config';
import type { FileReader } from '../workspace/files';
import { isYamlPath } from '../workspace/inventory';
import { canonical, diskPathOf, pathUnder, uriOfDiskPath } from './uris';

export const ROOT_MARKERS = [CONFIG_FILE, '.git'];

/** Where a document is analysed: under a root, or else on its own. */
interface Home {
  readonly uri: string;
  readonly isRoot: boolean;
  readonly file: string;
}

/** Which root each folder of a window belongs to. */
export class Roots {
  private readonly byFolder = new Map<string, string | undefined>();
  /** Roots that were met inside another. */
  private readonly nested = new Set<string>();
  private folders: readonly string[] = [];

  setFolders(uris: readonly string[]): void {
    this.folders = uris.flatMap((uri) => diskPathOf(uri) ?? []).filter(isFolder);
  }

  addNested(root: string): void {
    this.nested.add(root);
  }

  /** A marker may have come or gone. */
  forget(): void {
    this.byFolder.clear();
  }

  /** The URIs of the roots that are analysed even with no document open. */
  get standing(): string[] {
    const folders = [...this.folders, ...[...this.nested].filter((root) => isFolder(root) && this.isInWorkspace(root))];
    return folders.flatMap((folder) => this.rootOf(folder) ?? []).map(uriOfDiskPath);
  }

  get ofFolders(): string[] {
    return this.folders.flatMap((folder) => this.rootOf(folder) ?? []);
  }

  isInWorkspace(path: string): boolean {
    return this.folders.some((folder) => pathBelow(folder, path) !== undefined);
  }

  rootOf(folder: string): string | undefined {
    if (!this.byFolder.has(folder)) {
      const marked = findRoot(folder);
      // A home folder that is kept in Git is no repository of manifests.
      const root =
        marked !== undefined && marked !== homedir()
          ? marked
          : this.folders.filter((one) => pathBelow(one, folder) !== undefined).sort((a, b) => b.length - a.length)[0];
      this.byFolder.set(folder, root);
    }
    return this.byFolder.get(folder);
  }

  homeOf(uri: string): Home {
    const path = diskPathOf(uri);
    const root = path === undefined ? undefined : this.rootOf(dirname(path));
    const file = root === undefined ? undefined : pathUnder(uriOfDiskPath(root), uri);
    if (root !== undefined && file !== undefined) return { uri: uriOfDiskPath(root), isRoot: true, file };
    const name = basename(path ?? 'untitled');
    return { uri: canonical(uri), isRoot: false, file: isYamlPath(name) ? name : `${name}.yaml` };
  }
}

/** A plain folder that holds several checkouts is not one repository, so each is left to a project of its own. */
export function withoutRoots(reader: FileReader, onRoot: (path: string) => void): FileReader {
  return {
    read: (path, scratch) => reader.read(path, scratch),
    list(folder) {
      const entries = reader.list(folder);
      if (folder === '' || !entries?.some(({ name }) => ROOT_MARKERS.includes(name))) return entries;
      onRoot(folder);
      return [];
    },
  };
}
