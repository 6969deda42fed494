import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { discoveryOf } from '../../deployment/discovery';
import type { Resource } from '../../deployment/model';
import { isIgnored, mayIgnoreManagers } from '../../deployment/sync/ignore-rules';
import { entryAt, isPresent, keyOriginAt, textAt } from '../../document/access';
import { PROVISIONER } from '../../semantic/longhorn/classes';
import { remove, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { withSpec } from './support/examples';

const RUNTIME_KINDS = new Set([
  'BackingImageDataSource',
  'BackingImageManager',
  'BackupVolume',
  'Engine',
  'EngineFrontend',
  'EngineImage',
  'InstanceManager',
  'Orphan',
  'Replica',
  'Shard',
  'ShardGroup',
  'ShareManager',
  'VolumeAttachment',
]);

const ONE_OFF_KINDS = new Set([
  'Backup',
  'BackupBackingImage',
  'Snapshot',
  'SupportBundle',
  'SystemBackup',
  'SystemRestore',
]);

/** Fields of `spec` that Longhorn keeps changing. */
const RUNTIME_FIELDS = new Map([
  ['BackupTarget', ['syncRequestedAt']],
  ['BackingImage', ['disks', 'diskFileSpecMap']],
  ['Volume', ['nodeID', 'engineNodeID', 'migrationNodeID', 'lastAttachedBy']],
]);

export const runtimeResource: Rule = {
  id: 'longhorn/runtime-resource',
  severity: 'warning',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: ['longhorn.io/*', 'PersistentVolume'],
  docs: {
    summary: 'Git holds a kind, a field or an annotation that Longhorn writes itself as it runs.',
    why: `Engines, replicas, instance managers and their like come and go with the volumes, and so do fields such as a Volume's \`nodeID\`. Argo CD
would put a stale copy back, and prune a live one. A field is only noted in a file that the repository's Applications leave to be applied by hand. Snapshots, backups and restores are one-off actions that run again whenever they are
recreated, which is noted for those that an Application deploys. Longhorn also keeps its scheduling errors in an annotation of the
PersistentVolume, so even an empty one in Git puts the app OutOfSync whenever a replica cannot be placed, unless it is ignored.`,
    fix: 'Removes the annotation. A field has no fix: taking it out of Git also clears it on the live resource, which can disturb a volume in use.',
    bad: {
      'storage/target.yaml': withSpec(
        'BackupTarget',
        'default',
        'pollInterval: 5m0s\nsyncRequestedAt: "2025-01-01T00:00:00Z"',
      ),
    },
    good: { 'storage/target.yaml': withSpec('BackupTarget', 'default', 'pollInterval: 5m0s') },
    references: [`${LONGHORN_DOCS}/concepts/`],
  },

  *checkResource(resource, context) {
    const { kind, origin, owner, value } = resource;
    if (kind === 'PersistentVolume') yield* schedulingError(resource);
    if (RUNTIME_KINDS.has(kind))
      yield {
        at: origin,
        cause: kind,
        message: `Longhorn creates, changes and deletes each ${kind} itself, and a copy from Git fights it. Remove this manifest.`,
      };
    if (ONE_OFF_KINDS.has(kind) && owner)
      yield {
        at: origin,
        severity: 'info',
        message: `A ${kind} is a one-off action, which runs again whenever Argo CD recreates it. Remove it from Git once it is done.`,
      };
    for (const field of RUNTIME_FIELDS.get(kind) ?? []) {
      const entry = entryAt(value, 'spec', field);
      if (
        !entry ||
        !isPresent(entry.value) ||
        (entry.value.kind === 'map' && entry.value.entries.size === 0) ||
        textAt(entry.value) === ''
      )
        continue;
      const isAppliedByHand = !owner && !resource.tool && discoveryOf(context.snapshot).hasApplications;
      yield {
        at: entry.keyOrigin,
        severity: isAppliedByHand ? 'info' : undefined,
        message: `Longhorn writes ${field} itself, so a value from Git goes stale and is fought over. Leave it out of Git.`,
      };
    }
  },
};

const SCHEDULING_ERROR = ['metadata', 'annotations', 'longhorn.io/volume-scheduling-error'];

function* schedulingError(volume: Resource): Generator<Problem> {
  const { value } = volume;
  if (!isPresent(value, ...SCHEDULING_ERROR) || textAt(value, 'spec', 'csi', 'driver') !== PROVISIONER) return;
  const { owner } = volume;
  if (owner && (isIgnored(owner, volume, SCHEDULING_ERROR) !== false || mayIgnoreManagers(owner, volume))) return;
  yield {
    at: keyOriginAt(value, ...SCHEDULING_ERROR),
    message: `Longhorn writes ${SCHEDULING_ERROR.at(-1)} itself whenever a replica cannot be placed, so the volume drifts from Git and each sync overwrites the error. Leave the annotation out.`,
    fixes: [unsafeFix('Leave the annotation to Longhorn', remove(volume, SCHEDULING_ERROR))],
  };
}
