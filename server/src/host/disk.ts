import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { type FileReader, type FolderEntry, MAX_FILE_BYTES, type Unreadable } from '../workspace/files';
import { folderOf, nameOf } from '../workspace/paths';

/** The path below a folder, with `/`; `undefined` if it is not below it. */
export function pathBelow(folder: string, absolute: string): string | undefined {
  const path = relative(folder, absolute);
  return path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path) ? undefined : path.split(sep).join('/');
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** `undefined` if the error only says that nothing is there. */
function failureOf(error: unknown): Unreadable | undefined {
  const code = errorCode(error);
  const isAbsent = code === 'ENOENT' || code === 'ENOTDIR' || code === 'ERR_INVALID_ARG_VALUE';
  return isAbsent ? undefined : { reason: `the system reports ${code ?? 'an error'}` };
}

/** `undefined` if the file does not fit, or no longer has that size. */
function readInto(scratch: Uint8Array, path: string, size: number): Uint8Array | undefined {
  if (size >= scratch.length) return undefined;
  const file = openSync(path, 'r');
  try {
    return readSync(file, scratch, 0, size + 1, 0) === size ? scratch.subarray(0, size) : undefined;
  } finally {
    closeSync(file);
  }
}

/** Reads under one folder and nowhere else, wherever symbolic links point. */
export class DiskReader implements FileReader {
  /** Why files or folders that exist could not be read, by path. */
  readonly failures = new Map<string, string>();
  readonly root: string;
  private readonly realFolders = new Map<string, string | undefined>();

  constructor(root: string) {
    this.root = realpathSync.native(root);
  }

  read(path: string, scratch?: Uint8Array): Uint8Array | Unreadable | undefined {
    const content = this.contentOf(path, scratch);
    if (content && 'reason' in content) this.failures.set(path, content.reason);
    return content;
  }

  private contentOf(path: string, scratch?: Uint8Array): Uint8Array | Unreadable | undefined {
    try {
      const folder = this.confinedFolder(folderOf(path));
      const direct = folder === undefined ? undefined : join(folder, nameOf(path));
      const own = direct === undefined ? undefined : lstatSync(direct, { throwIfNoEntry: false });
      if (direct !== undefined && !own) return undefined;
      const real = own?.isFile() ? direct : this.confined(path);
      if (real === undefined) return { reason: 'it is a link to somewhere outside the repository' };
      const stats = own?.isFile() ? own : statSync(real);
      if (!stats.isFile()) return undefined;
      if (stats.size > MAX_FILE_BYTES) return { reason: 'it is larger than 32 MiB' };
      return (scratch && readInto(scratch, real, stats.size)) ?? readFileSync(real);
    } catch (error) {
      return failureOf(error);
    }
  }

  list(folder: string): FolderEntry[] | undefined {
    try {
      const real = this.confinedFolder(folder);
      if (real === undefined) return undefined;
      return readdirSync(real, { withFileTypes: true }).flatMap((entry): FolderEntry[] => {
        const link = entry.isSymbolicLink() && join(real, entry.name);
        if (link)
          return [
            { name: entry.name, kind: isFolder(link) ? 'folder' : 'file', isLink: true, target: readlinkSync(link) },
          ];
        return entry.isFile() || entry.isDirectory()
          ? [{ name: entry.name, kind: entry.isFile() ? 'file' : 'folder' }]
          : [];
      });
    } catch (error) {
      const failure = failureOf(error);
      if (failure) this.failures.set(folder, failure.reason);
      return undefined;
    }
  }

  /** Resolving links costs more than reading a small file, so a folder's are resolved once in each stretch of work. */
  private confinedFolder(folder: string): string | undefined {
    if (this.realFolders.size === 0) queueMicrotask(() => this.realFolders.clear());
    if (!this.realFolders.has(folder)) this.realFolders.set(folder, this.confined(folder));
    return this.realFolders.get(folder);
  }

  /** The real path, if that is under the root. */
  confined(path: string): string | undefined {
    const real = realpathSync.native(join(this.root, path));
    return real.startsWith(this.root + sep) || pathBelow(this.root, real) !== undefined ? real : undefined;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
