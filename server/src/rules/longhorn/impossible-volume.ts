import { PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import { storageClass } from '../examples';
import type { Rule } from '../rule';
import { forEachVolumeSpec } from './support/across-versions';
import { refusalFor } from './support/field-problems';
import { ofWebhook } from './support/old-api';
import {
  backingImage,
  backupTarget,
  encryption,
  engine,
  layout,
  sharing,
  strictLocal,
  topology,
} from './support/volume-conflicts';

export const impossibleVolume: Rule = ofWebhook({
  id: 'longhorn/impossible-volume',
  severity: 'error',
  docs: {
    summary:
      "The options of a StorageClass, a Volume or the chart's default class contradict each other, or a Setting.",
    why: `Each value is valid, but no volume can have them all. \`strict-local\` needs exactly one replica, also when the count is left to the
default. The v2 engine must be turned on, and lacks some features by version. Encryption needs a node-stage Secret. A sharded layout
has its own limits. What rests on a Setting that Git leaves at its default is a warning, since it may have been changed by hand.`,
    fix: 'For `strict-local`, sets one replica: volumes then have no second copy, so that is never done in bulk. Corrects a misspelt backup target.',
    bad: { 'storage/class.yaml': storageClass('dataLocality: strict-local\nnumberOfReplicas: "3"') },
    good: { 'storage/class.yaml': storageClass('dataLocality: strict-local\nnumberOfReplicas: "1"') },
    references: [PARAMETERS_REFERENCE],
  },

  ...forEachVolumeSpec(function* (volume, version) {
    const conflicts = [strictLocal, engine, sharing, encryption, backingImage, backupTarget, topology, layout].flatMap(
      (check) => [...check(volume, version)],
    );
    for (const { parameter, reason, outcome = refusalFor(volume), ...rest } of conflicts) {
      const at = volume.field(parameter)?.origin;
      if (at) yield { at, severity: 'error', message: `${reason}. ${outcome}`, ...rest };
    }
  }),
});
