import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { KubernetesObject } from '../../deployment/model';
import { flagAt, textAt, textOr } from '../../document/access';
import { parseQuantity } from '../../document/quantity';
import { fieldAt } from '../../semantic/longhorn/fields';
import { type Bounds, boundsError, type Grammar, type InvalidValue } from '../../semantic/longhorn/invalid-value';
import { nameError } from '../../semantic/longhorn/names';
import { MEBIBYTE, roundedSize, VOLUME } from '../../semantic/longhorn/volume-specs';
import type { Problem, Rule } from '../rule';
import { withSpec } from './support/examples';
import { judged, required } from './support/field-problems';

/** Zero stands for the default in each of these. */
const BOUNDS: Readonly<Record<string, Bounds>> = {
  numberOfReplicas: { min: 1, max: 20 },
  snapshotMaxCount: { min: 2, max: 250 },
  ublkQueueDepth: { min: 32 },
  ublkNumberOfQueue: { min: 1 },
};

export const invalidVolume: Rule = {
  id: 'longhorn/invalid-volume',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [VOLUME],
  docs: {
    summary: 'A Longhorn Volume has a name, size or count that the webhook refuses, or lacks its frontend.',
    why: `Longhorn's UI and CSI driver fill in and convert what a manifest has to spell out: \`size\` is a string of bytes, not \`10Gi\`, and
\`frontend\` has no default.`,
    fix: 'Writes a size in bytes, or adds the usual frontend.',
    bad: { 'storage/volume.yaml': withSpec('Volume', 'media', 'size: 10Gi\nfrontend: blockdev') },
    good: { 'storage/volume.yaml': withSpec('Volume', 'media', 'size: "10737418240"\nfrontend: blockdev') },
    references: [`${LONGHORN_DOCS}/nodes-and-volumes/volumes/create-volumes/`],
  },

  *checkManifest(volume) {
    yield* judged(fieldAt(volume, 'metadata', 'name'), volumeNameError);
    if (flagAt(volume.value, 'spec', 'Standby') === false)
      yield* required(volume, ['spec', 'frontend'], 'A Volume', 'blockdev');
    for (const [name, bounds] of Object.entries(BOUNDS))
      yield* judged(fieldAt(volume, 'spec', name), (text) =>
        text === '0' ? undefined : boundsError(Number(text), bounds),
      );
    if (textOr('v1', volume.value, 'spec', 'dataEngine') === 'v1' && !volume.maybe)
      yield* judged(fieldAt(volume, 'spec', 'replicaRebuildingBandwidthLimit'), (text) =>
        Number(text) > 0 ? { reason: 'is only for the v2 data engine' } : undefined,
      );
    yield* sizeProblems(volume);
  },
};

function volumeNameError(name: string): InvalidValue | undefined {
  return (
    nameError(name) ?? (/^[a-z\d-]*[a-z\d]$/i.test(name) ? undefined : { reason: 'must be letters, digits and -' })
  );
}

const bytesError: Grammar = (text) => {
  const bytes = parseQuantity(text);
  if (/^\d+$/.test(text)) return undefined;
  return {
    reason: 'must be a number of bytes, with no unit',
    corrected: bytes && Number.isSafeInteger(bytes) && bytes > 0 ? String(bytes) : undefined,
  };
};

function* sizeProblems(volume: KubernetesObject): Generator<Problem> {
  const spec = (name: string): string | undefined => textAt(volume.value, 'spec', name);
  for (const name of ['size', 'snapshotMaxSize'])
    if (spec(name)) yield* judged(fieldAt(volume, 'spec', name), bytesError);
  // A restored volume gets the size of its backup.
  if (!/^\d+$/.test(spec('size') ?? '') || textOr('', volume.value, 'spec', 'fromBackup') !== '') return;
  const size = roundedSize(Number(spec('size')));
  const blockSize = Number(spec('backupBlockSize'));
  yield* judged(fieldAt(volume, 'spec', 'size'), () => {
    if (size > 0 && flagAt(volume.value, 'spec', 'encrypted') && size <= 16 * MEBIBYTE)
      return { reason: 'must be above 16 MiB for an encrypted volume' };
    return size % blockSize > 0 ? { reason: 'must be a multiple of backupBlockSize' } : undefined;
  });
  yield* judged(fieldAt(volume, 'spec', 'snapshotMaxSize'), (text) =>
    Number(text) > 0 && Number(text) < 2 * size ? { reason: 'must be 0 or at least twice the size' } : undefined,
  );
}
