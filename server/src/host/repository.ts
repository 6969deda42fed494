import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Catalog } from '../catalog/catalog';
import { CONFIG_FILE } from '../workspace/config';
import { isFolder } from './disk';

/** The nearest folder at or above a path with a configuration file or `.git`. */
export function findRoot(path: string): string | undefined {
  for (let folder = isFolder(path) ? path : dirname(path); ; folder = dirname(folder)) {
    if ([CONFIG_FILE, '.git'].some((name) => existsSync(join(folder, name)))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** The schemas in a folder: by default the one that the build puts beside the bundle. */
export function catalogAt(folder = join(__dirname, 'schemas')): Catalog {
  return new Catalog((path) =>
    existsSync(join(folder, path)) ? (JSON.parse(readFileSync(join(folder, path), 'utf8')) as unknown) : undefined,
  );
}
