import type { VersionSource } from '../catalog/versions';
import type { FileReader } from '../workspace/files';
import { relativeTo, rootOf } from '../workspace/paths';
import type { Environment } from '../workspace/snapshot';
import { DiskReader } from './disk';
import { gitFactsOf } from './git-folder';

export interface RootOptions {
  /** Absolute paths of folders of pulled charts. */
  readonly chartFolders?: readonly string[];
  readonly versions?: readonly VersionSource[];
}

/** The roots of files that a checkout may draw on besides its own. */
export class Roots {
  private readonly readers = new Map<string, FileReader>();
  private readonly chartFolders: readonly string[];

  constructor(
    private readonly checkout: string,
    private readonly options: RootOptions = {},
  ) {
    this.chartFolders = (options.chartFolders ?? []).map((folder, index) => {
      const root = `<charts${index > 0 ? index + 1 : ''}>`;
      this.readers.set(root, new DiskReader(folder));
      return root;
    });
  }

  environment(): Environment {
    return { ...gitFactsOf(this.checkout), chartFolders: this.chartFolders, versions: this.options.versions ?? [] };
  }

  /** A reader of the checkout, or of a revision of it, that also serves the other roots. */
  beside(own: FileReader): FileReader {
    const route = (path: string): [FileReader, string] => {
      const root = rootOf(path);
      const other = this.readers.get(root);
      return other ? [other, relativeTo(root, path)] : [own, path];
    };
    return {
      read(path, scratch) {
        const [reader, rest] = route(path);
        return reader.read(rest, scratch);
      },
      list(folder) {
        const [reader, rest] = route(folder);
        return reader.list(rest);
      },
    };
  }
}
