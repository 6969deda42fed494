import type { Resource } from '../../deployment/model';
import { at, isAbsent, itemsAt, textAt, textOr, textsAt } from '../../document/access';
import { quantityOf } from '../../document/quantity';
import { isFullyKnown, type Value } from '../../document/value';
import { isCertain, isRendered } from '../../semantic/certainty';
import { CLAIM } from '../../semantic/references/fields';
import { referencesOf } from '../../semantic/references/references';
import { soleTargetOf } from '../../semantic/references/resolve';
import { application, coreObject } from '../examples';
import type { Rule } from '../rule';

const claim = (className: string): string =>
  coreObject(CLAIM, 'media', {
    body: `spec:\n  volumeName: media\n  storageClassName: ${className}\n  accessModes: [ReadWriteMany]\n  resources: { requests: { storage: 1Ti } }`,
  });

export const claimMismatchesVolume: Rule = {
  id: 'kubernetes/claim-mismatches-volume',
  severity: 'warning',
  types: [CLAIM],
  docs: {
    summary: 'A claim names a PersistentVolume whose class, access modes, volume mode or size do not suit it.',
    why: `The claim stays Pending with the event \`VolumeMismatch\`. A volume whose \`claimRef\` reserves it for the claim is bound without these
checks, so it is left alone.`,
    bad: {
      'apps/media.yaml': application('media'),
      'media/volume.yaml': coreObject('PersistentVolume', 'media', {
        body: 'spec:\n  storageClassName: nfs\n  accessModes: [ReadWriteMany]\n  capacity: { storage: 1Ti }\n  nfs: { server: nas.example.com, path: /media }',
      }),
      'media/claim.yaml': claim('longhorn'),
    },
    good: { 'media/claim.yaml': claim('nfs') },
    references: ['https://kubernetes.io/docs/concepts/storage/persistent-volumes/#reserving-a-persistentvolume'],
  },

  *checkResource(resource) {
    const reference = referencesOf(resource).find(({ target }) => target.type === 'PersistentVolume');
    const volume = reference && isRendered(resource) ? soleTargetOf(reference)?.resource : undefined;
    if (
      !volume ||
      !isAbsent(volume.value, 'spec', 'claimRef') ||
      ![resource, volume].every((one) => isCertain(one, 'values'))
    )
      return;
    const [value, has] = mismatchOf(resource, volume) ?? [];
    if (!value || value.origin.maybe) return;
    yield {
      at: value.origin,
      message: `The PersistentVolume ${volume.name} ${has}, so the claim does not bind and stays Pending. Make the two agree.`,
      related: [{ at: volume.origin, message: 'The volume' }],
    };
  },
};

function mismatchOf(claim: Resource, volume: Resource): [Value | undefined, string] | undefined {
  const [wanted, given] = [at(claim.value, 'spec'), at(volume.value, 'spec')];
  if (!given || !isFullyKnown(given)) return undefined;
  // A claim that names no class may get the default one, which is not known.
  const [asked, className] = [textAt(wanted, 'storageClassName'), textOr('', given, 'storageClassName')];
  const hasOldAnnotation = [claim, volume].some(
    ({ value }) => !isAbsent(value, 'metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class'),
  );
  if (asked !== undefined && className !== undefined && asked !== className && !hasOldAnnotation)
    return [at(wanted, 'storageClassName'), className ? `is of the class ${className}` : 'has no class'];
  const modes = textsAt(given, 'accessModes');
  const mode = itemsAt(wanted, 'accessModes').find((item) => textAt(item) && !modes.includes(textAt(item) ?? ''));
  if (mode && modes.length > 0 && modes.length === itemsAt(given, 'accessModes').length)
    return [mode, `allows only ${modes.join(' and ')}`];
  const [askedMode, volumeMode] = [wanted, given].map((spec) => textOr('Filesystem', spec, 'volumeMode'));
  if (askedMode && volumeMode && askedMode !== volumeMode)
    return [at(wanted, 'volumeMode') ?? at(wanted, 'volumeName'), `has the volume mode ${volumeMode}`];
  const [size, capacity] = [at(wanted, 'resources', 'requests', 'storage'), at(given, 'capacity', 'storage')];
  // A bound claim is grown by raising its request alone, which a CSI driver may allow.
  return quantityOf(size) > quantityOf(capacity) && isAbsent(given, 'csi') ? [size, 'is smaller than this'] : undefined;
}
