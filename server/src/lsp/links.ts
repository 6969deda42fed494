import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathBelow } from '../host/disk';
import type { FileReader } from '../workspace/files';
import { isInside, joinPath, relativeTo } from '../workspace/paths';

/** The symbolic links under a root. An editor reports a change only at its real path, but it shows through them too. */
export class Links {
  /** A link keeps its target while that is gone, since it may come back. */
  private readonly targets = new Map<string, string>();

  /** The same reader, which notes the links that it lists. */
  notedIn(root: string, reader: FileReader): FileReader {
    const list: FileReader['list'] = (folder) => {
      const entries = reader.list(folder);
      for (const { name, isLink } of entries ?? []) if (isLink) this.note(root, joinPath(folder, name));
      return entries;
    };
    return { ...reader, list };
  }

  /** The other paths that change with a file or folder. */
  aliasesOf(path: string): string[] {
    return [...this.targets].flatMap(([link, target]) => {
      if (isInside(target, path)) return link;
      return isInside(path, target) ? joinPath(link, relativeTo(target, path)) : [];
    });
  }

  private note(root: string, link: string): void {
    try {
      const target = pathBelow(realpathSync.native(root), realpathSync.native(join(root, link)));
      if (target !== undefined) this.targets.set(link, target);
    } catch {
      // It leads nowhere.
    }
  }
}
