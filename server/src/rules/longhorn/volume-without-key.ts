import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import { at, flagAt, isAbsent, spellingAt, textAt } from '../../document/access';
import { isCertain } from '../../semantic/certainty';
import { PROVISIONER, STORAGE_CLASS } from '../../semantic/longhorn/classes';
import { parseBool } from '../../semantic/longhorn/invalid-value';
import { VOLUME } from '../../semantic/longhorn/volume-specs';
import { referencesOf } from '../../semantic/references/references';
import { soleTargetOf } from '../../semantic/references/resolve';
import { yaml } from '../examples';
import { judgementFix, set } from '../fix';
import type { Rule } from '../rule';

const volume = (more = ''): string => yaml`
  apiVersion: v1
  kind: PersistentVolume
  metadata:
    name: notes
  spec:
    capacity: { storage: 10Gi }
    accessModes: [ReadWriteOnce]
    csi:
      driver: driver.longhorn.io
      volumeHandle: notes
      volumeAttributes: { encrypted: "true" }
      ${more}
`;

export const volumeWithoutKey: Rule = {
  id: 'longhorn/volume-without-key',
  severity: 'warning',
  types: ['PersistentVolume'],
  docs: {
    summary: 'A hand-written PersistentVolume for an encrypted volume has no `nodeStageSecretRef`.',
    why: `The secret parameters of a StorageClass are copied only into the volumes that it provisions. A PersistentVolume that is written by hand, as for a
restored backup, has to name the Secret itself, or the mount fails for want of a passphrase.`,
    fix: "Names the Secret of the volume's class.",
    bad: { 'storage/notes.yaml': volume() },
    good: { 'storage/notes.yaml': volume('nodeStageSecretRef: { name: volume-key, namespace: longhorn-system }') },
    references: [`${LONGHORN_DOCS}/advanced-resources/security/volume-encryption/`],
  },

  *checkResource(resource) {
    const csi = at(resource.value, 'spec', 'csi');
    if (
      textAt(csi, 'driver') !== PROVISIONER ||
      !isAbsent(csi, 'nodeStageSecretRef') ||
      resource.maybe ||
      !isCertain(resource, 'fields')
    )
      return;
    const attribute = at(csi, 'volumeAttributes', 'encrypted');
    const isMarked = parseBool(spellingAt(attribute) ?? '') === true;
    if (!isMarked && flagAt(named(resource, VOLUME)?.value, 'spec', 'encrypted') !== true) return;
    const parameters = at(named(resource, STORAGE_CLASS)?.value, 'parameters');
    const [name, namespace] = ['name', 'namespace'].map((part) =>
      textAt(parameters, `csi.storage.k8s.io/node-stage-secret-${part}`),
    );
    const intents =
      name && namespace ? [set(resource, ['spec', 'csi', 'nodeStageSecretRef'], { name, namespace })] : [];
    yield {
      at: ((isMarked ? attribute : at(csi, 'volumeHandle')) ?? resource).origin,
      message:
        'This volume is encrypted and has no nodeStageSecretRef, so the mount fails for want of a passphrase. The secrets of a class do not apply to a hand-written volume: name the Secret here.',
      restsOnAbsence: true,
      fixes: intents.length > 0 ? [judgementFix(`Name the Secret ${name}`, intents)] : [],
    };
  },
};

function named(resource: Resource, type: string): Resource | undefined {
  const reference = referencesOf(resource).find(({ target }) => target.type === type);
  return reference && soleTargetOf(reference)?.resource;
}
