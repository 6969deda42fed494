import type { Resource } from '../../deployment/model';
import { entriesAt, textAt } from '../../document/access';
import type { Entry } from '../../document/value';
import { cleanPath } from '../../util/clean-path';
import { memoize } from '../../util/memoize';
import type { Cluster } from './installation';

export const NODE = 'longhorn.io/Node';

export interface Disk extends Entry {
  /** Cleaned, so that two spellings of one folder are equal. */
  readonly folder: string | undefined;
}

export function disksOf(node: Resource): Disk[] {
  return entriesAt(node.value, 'spec', 'disks').map((disk) => {
    const path = textAt(disk.value, 'path');
    return { ...disk, folder: path ? cleanPath(path) : undefined };
  });
}

/** Longhorn's own key for the disk: the filesystem's id, or a random one for a block device. */
const GENERATED_KEY = /^default-disk-[\da-f-]{8,}$/;

export const hasGeneratedKey = ({ key }: Disk): boolean => GENERATED_KEY.test(key);

/** Whoever copies a generated key for one Node has seen which Nodes have none. */
export const readsKeysFromNodes = memoize((cluster: Cluster) =>
  cluster.ofType(NODE).flatMap(disksOf).some(hasGeneratedKey),
);
