import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import { isPlaceholder } from '../../document/placeholder';
import { disksOf, hasGeneratedKey, NODE, readsKeysFromNodes } from '../../semantic/longhorn/disks';
import { clusterAround } from '../../semantic/longhorn/installation';
import { parseBool } from '../../semantic/longhorn/invalid-value';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import { isAppliedAfterLonghorn } from '../../semantic/longhorn/start-order';
import { cleanPath } from '../../util/clean-path';
import { remove, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { node } from './support/examples';

/** A near miss for that key, so it is meant for a disk that Longhorn made. */
const KEY_WITHOUT_ID = 'default-disk';

export const defaultDisk: Rule = {
  id: 'longhorn/default-disk',
  severity: 'warning',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [NODE],
  docs: {
    summary: 'A Longhorn Node declares a disk on the default data path, which Longhorn registers itself.',
    why: `Longhorn adds that disk when it makes a host's Node, and names it \`default-disk-\` and the id of its filesystem.
A key from Git then adds a second record for one path, which never becomes ready, and which from 1.12 the webhook refuses.
A Node that Git made first gets no such disk, and needs the declared one.

It is a warning only on evidence that Longhorn was first: the Node also has Longhorn's key for that path, the key is a bare \`default-disk\`,
or Longhorn runs before the Node is applied, from an earlier sync wave or from outside Argo CD.
It is advice where Argo CD installs Longhorn with no such order, or where another Node has a generated key, which shows that the keys are read from the cluster.

Further disks on other paths are fine, and so is the key that Longhorn made.
The rule is quiet when \`create-default-disk-labeled-nodes\` is on, since Longhorn then may make no disk.
A Node manifest is not what brings storage to a tainted node: the manager's tolerations and \`taint-toleration\` do.`,
    fix: `For a warning, removes the disk from the manifest. Look at the live Node first: one that was declared before its host ran Longhorn
has no other default disk, and the declared one then holds the data. Longhorn lets go of a disk record only once its scheduling is off.`,
    bad: {
      'storage/node.yaml': node('disks:\n  default-disk:\n    path: /var/lib/longhorn\n    allowScheduling: true'),
    },
    good: { 'storage/node.yaml': node('') },
    references: [`${LONGHORN_DOCS}/nodes-and-volumes/nodes/multidisk/`],
  },

  *checkResource(resource, { versions }) {
    const dataPath = settingInEffect(resource.unit, 'default-data-path');
    const onLabelledOnly = settingInEffect(resource.unit, 'create-default-disk-labeled-nodes');
    if (!dataPath || !onLabelledOnly || parseBool(onLabelledOnly.text) !== false) return;
    const outcome = versions.isWithin('longhorn', { since: '1.12' })
      ? 'which the webhook refuses'
      : 'which never becomes ready, and which self-heal puts back';
    const onDataPath = disksOf(resource).filter(({ folder }) => folder === cleanPath(dataPath.text));
    const hasBoth = onDataPath.some(hasGeneratedKey);
    const related = dataPath.declared && [
      { at: dataPath.declared.nameOrigin, message: 'The default data path is set here' },
    ];
    for (const disk of onDataPath) {
      const { key, keyOrigin, folder } = disk;
      if (hasGeneratedKey(disk) || isPlaceholder(key)) continue;
      const place = { at: keyOrigin, related, restsOnAbsence: true };
      if (!hasBoth && !suggestsLonghornWasFirst(resource, key)) {
        yield {
          ...place,
          severity: 'info',
          message: `${key} works only on a Node that Git made before Longhorn ran there. If Longhorn makes this Node, now or after it is deleted, it registers ${folder} under a generated key, and this is a second record, ${outcome}.`,
        };
        continue;
      }
      yield {
        ...place,
        message: `Longhorn registers the default disk on ${folder} itself, under a generated key. ${key} is a second record for that path, ${outcome}. Leave the default disk out, unless Git made this Node before Longhorn ran there: then it is the only record.`,
        fixes: [
          unsafeFix(
            `Remove the disk ${key} (first check that the live Node has Longhorn's own default disk)`,
            remove(resource, ['spec', 'disks', key]),
          ),
        ],
      };
    }
  },
};

function suggestsLonghornWasFirst(node: Resource, key: string): boolean {
  if (readsKeysFromNodes(clusterAround(node.unit))) return false;
  return key === KEY_WITHOUT_ID || isAppliedAfterLonghorn(node);
}
