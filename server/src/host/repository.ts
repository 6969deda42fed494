import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Catalog } from '../catalog/catalog';
import type { VersionSource } from '../catalog/versions';
import { CONFIG_FILE } from '../workspace/config';
import type { FileReader } from '../workspace/files';
import type { Environment } from '../workspace/snapshot';
import { DiskReader, isFolder } from './disk';
import { gitFactsOf } from './git-folder';

/** The nearest folder at or above a path with a configuration file or `.git`. */
export function findRoot(path: string): string | undefined {
  for (let folder = isFolder(path) ? path : dirname(path); ; folder = dirname(folder)) {
    if ([CONFIG_FILE, '.git'].some((name) => existsSync(join(folder, name)))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export interface RepositoryOptions {
  /** Absolute paths of folders of pulled charts. */
  readonly chartFolders?: readonly string[];
  readonly versions?: readonly VersionSource[];
}

/** Chart folders lie outside the root, so they are served under names that no file can have. */
const mountOf = (index: number): string => `\0charts${index}`;

export function environmentOf(root: string, { chartFolders = [], versions = [] }: RepositoryOptions): Environment {
  return { ...gitFactsOf(root), chartFolders: chartFolders.map((_, index) => mountOf(index)), versions };
}

export function withChartFolders(reader: FileReader, { chartFolders = [] }: RepositoryOptions): FileReader {
  const mounts = new Map(chartFolders.map((folder, index) => [mountOf(index), new DiskReader(folder)]));
  const route = (path: string): [FileReader, string] => {
    const [first = ''] = path.startsWith('\0') ? path.split('/', 1) : [];
    const mounted = mounts.get(first);
    return mounted ? [mounted, path.slice(first.length + 1)] : [reader, path];
  };
  return {
    read(path, scratch) {
      const [target, rest] = route(path);
      return target.read(rest, scratch);
    },
    list(folder) {
      const [target, rest] = route(folder);
      return target.list(rest);
    },
  };
}

/** The schemas in a folder: by default the one that the build puts beside the bundle. */
export function catalogAt(folder = join(__dirname, 'schemas')): Catalog {
  return new Catalog((path) =>
    existsSync(join(folder, path)) ? (JSON.parse(readFileSync(join(folder, path), 'utf8')) as unknown) : undefined,
  );
}
