import { posix } from 'node:path';
import type { Resource } from '../../deployment/model';
import { entriesAt, textAt } from '../../document/access';
import type { Entry } from '../../document/value';

export const NODE = 'longhorn.io/Node';

export interface Disk extends Entry {
  /** Cleaned, so that two spellings of one folder are equal. */
  readonly folder: string | undefined;
}

export function cleanPath(path: string): string {
  return posix.normalize(`${path}/.`);
}

export function disksOf(node: Resource): Disk[] {
  return entriesAt(node.value, 'spec', 'disks').map((disk) => {
    const path = textAt(disk.value, 'path');
    return { ...disk, folder: path ? cleanPath(path) : undefined };
  });
}
