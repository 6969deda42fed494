import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { isInRange } from '../../catalog/version';
import type { KubernetesObject } from '../../deployment/model';
import { flagAt, isAbsent, keyOriginAt, textAt, textOr } from '../../document/access';
import { parseQuantity } from '../../document/quantity';
import { fieldAt } from '../../semantic/longhorn/fields';
import { type Bounds, boundsError, type Grammar, type InvalidValue } from '../../semantic/longhorn/invalid-value';
import { lengthError, nameError } from '../../semantic/longhorn/names';
import { backupError } from '../../semantic/longhorn/parameter-value';
import { MEBIBYTE, roundedSize, VOLUME } from '../../semantic/longhorn/volume-specs';
import { judgementFix, set } from '../fix';
import type { Problem, Rule } from '../rule';
import { acrossVersions } from './support/across-versions';
import { withSpec } from './support/examples';
import { judged, RENAMED, required } from './support/field-problems';
import { ofWebhook } from './support/old-api';

/** Zero stands for the default in each of these. */
const BOUNDS: Readonly<Record<string, Bounds>> = {
  numberOfReplicas: { min: 1, max: 20 },
  snapshotMaxCount: { min: 2, max: 250 },
  ublkQueueDepth: { min: 32 },
  ublkNumberOfQueue: { min: 1 },
};

export const invalidVolume: Rule = ofWebhook({
  id: 'longhorn/invalid-volume',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [VOLUME],
  docs: {
    summary: 'A Longhorn Volume has a name, size or count that the webhook refuses, or lacks its frontend.',
    why: `Longhorn's UI and CSI driver fill in and convert what a manifest has to spell out: \`size\` is a string of bytes, not \`10Gi\`, and
\`frontend\` has no default. From 1.10, a Volume cannot be created without either \`dataEngine\` or \`numberOfReplicas\`.`,
    fix: 'Writes a size in bytes, or adds the usual frontend or engine.',
    bad: { 'storage/volume.yaml': withSpec('Volume', 'media', 'size: 10Gi\nfrontend: blockdev\ndataEngine: v1') },
    good: {
      'storage/volume.yaml': withSpec('Volume', 'media', 'size: "10737418240"\nfrontend: blockdev\ndataEngine: v1'),
    },
    references: [`${LONGHORN_DOCS}/nodes-and-volumes/volumes/create-volumes/`],
  },

  *checkManifest(volume, { versions }) {
    yield* judged(fieldAt(volume, 'metadata', 'name'), volumeNameError);
    yield* judged(fieldAt(volume, 'metadata', 'name'), lengthError, RENAMED);
    yield* judged(fieldAt(volume, 'spec', 'fromBackup'), backupError);
    if (flagAt(volume.value, 'spec', 'Standby') === false)
      yield* required(volume, ['spec', 'frontend'], 'A Volume', 'blockdev');
    for (const [name, bounds] of Object.entries(BOUNDS))
      yield* judged(fieldAt(volume, 'spec', name), (text) =>
        text === '0' ? undefined : boundsError(Number(text), bounds),
      );
    yield* sizeProblems(volume);
    yield* acrossVersions(versions, (version) =>
      isInRange(version, { since: '1.10' }) && !volume.maybe ? missingFields(volume) : [],
    );
  },
});

function* missingFields(volume: KubernetesObject): Generator<Problem> {
  const engine = textOr('', volume.value, 'spec', 'dataEngine');
  if (engine === '' || engine === 'v1')
    yield* judged(fieldAt(volume, 'spec', 'replicaRebuildingBandwidthLimit'), (text) =>
      Number(text) > 0 ? { reason: 'is only for the v2 data engine' } : undefined,
    );
  if (flagAt(volume.value, 'spec', 'Standby')) yield* required(volume, ['spec', 'fromBackup'], 'A standby Volume');
  if (textAt(volume.value, 'spec', 'cloneMode'))
    yield* required(volume, ['spec', 'dataSource'], 'A Volume with cloneMode');
  // The default count is looked up by engine, before the engine gets its own default.
  if (engine === '' && isAbsent(volume.value, 'spec', 'numberOfReplicas'))
    yield {
      at: keyOriginAt(volume.value, 'spec'),
      severity: 'warning',
      restsOnAbsence: true,
      message:
        'Unless this Volume exists already, the webhook refuses it: "failed to get valid number for setting default replica count". Set dataEngine or numberOfReplicas.',
      // One that exists may be on v2, and its engine cannot change.
      fixes: [judgementFix('Set dataEngine to v1', set(volume, ['spec', 'dataEngine'], 'v1'))],
    };
}

function volumeNameError(name: string): InvalidValue | undefined {
  return (
    nameError(name, Infinity) ??
    (/^[a-z\d-]*[a-z\d]$/i.test(name) ? undefined : { reason: 'must be letters, digits and -' })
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
    if (spec(name) !== undefined) yield* judged(fieldAt(volume, 'spec', name), bytesError);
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
