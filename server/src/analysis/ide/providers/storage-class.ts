import { type FieldMeaning, meaningFrom, type StoredDescription } from '../../../catalog/field-descriptions';
import { entryAt } from '../../../document/access';
import type { Path } from '../../../document/value';
import { explainField, suggestValues } from './phrases';
import type { CursorContext, Provider, Suggestion } from './provider';

const PAGE = 'https://kubernetes.io/docs/concepts/storage/storage-classes/';

const FIELDS = new Map<string, [Suggestion['holds'], StoredDescription]>([
  ['provisioner', ['scalar', 'The driver that makes the volumes. It cannot be changed.']],
  ['parameters', ['map', 'Options for the driver, all of them strings. They cannot be changed.']],
  ['allowVolumeExpansion', ['scalar', 'Whether a claim of this class may ask for more space later. None can shrink.']],
  ['mountOptions', ['list', 'Options with which new volumes are mounted. A wrong one shows only when a mount fails.']],
  ['allowedTopologies', ['list', 'Node labels, such as zones, that limit where volumes are made.']],
  [
    'reclaimPolicy',
    [
      'scalar',
      {
        text: 'What becomes of a volume when its claim is deleted. It cannot be changed.',
        values: {
          Delete: 'The volume and its data are deleted. The default.',
          Retain: 'The volume and its data stay.',
        },
      },
    ],
  ],
  [
    'volumeBindingMode',
    [
      'scalar',
      {
        text: 'When a claim gets its volume. It cannot be changed.',
        values: {
          Immediate: 'As soon as the claim exists. The default.',
          WaitForFirstConsumer: 'Once a pod that uses the claim is scheduled. Until then the claim is Pending.',
        },
      },
    ],
  ],
]);

const isOwnField = ({ resource, path }: CursorContext): boolean =>
  resource?.type === 'storage.k8s.io/StorageClass' && path.length === 1;

function meaningOf([name]: Path): FieldMeaning | undefined {
  const [, stored] = FIELDS.get(String(name)) ?? [];
  return stored === undefined ? undefined : meaningFrom(stored, PAGE, (page) => page);
}

/** What a StorageClass's own fields mean, whichever driver it is for. */
export const storageClassProvider: Provider = {
  hover(cursor) {
    const meaning = isOwnField(cursor) ? meaningOf(cursor.path) : undefined;
    return meaning && explainField(String(cursor.path[0]), cursor, meaning);
  },

  complete(cursor) {
    if (!isOwnField(cursor)) return [];
    if (cursor.on === 'value') return suggestValues(meaningOf(cursor.path)?.values);
    return [...FIELDS]
      .filter(([label]) => !entryAt(cursor.root, label))
      .map(([label, [holds]]) => ({ label, holds, detail: meaningOf([label])?.text }));
  },
};
