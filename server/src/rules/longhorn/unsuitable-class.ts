import { PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import { isInRange, type Version } from '../../catalog/version';
import type { Resource } from '../../deployment/model';
import { at, isAbsent, itemsAt, textAt, textOr } from '../../document/access';
import { parseQuantity } from '../../document/quantity';
import type { Path } from '../../document/value';
import { CLAIM_TYPES, claimPathsIn, classesAround, type KnownClass } from '../../semantic/longhorn/claims';
import { classNamesIn } from '../../semantic/longhorn/classes';
import { type Field, fieldAt } from '../../semantic/longhorn/fields';
import { meantByTypo } from '../../semantic/longhorn/names';
import {
  cannotBeShared,
  isLonghornClass,
  isOnIn,
  MEBIBYTE,
  roundedSize,
  textIn,
  type VolumeSpec,
  volumeSpecOf,
  volumeSpecOfChart,
} from '../../semantic/longhorn/volume-specs';
import { claim, storageClass } from '../examples';
import type { Problem, Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
import { acrossVersions } from './support/across-versions';
import { changing } from './support/field-problems';

export const unsuitableClass: Rule = {
  id: 'longhorn/unsuitable-class',
  severity: 'error',
  types: CLAIM_TYPES,
  docs: {
    summary: 'A claim asks its Longhorn StorageClass for something that the class cannot give, or misspells its name.',
    why: `A \`ReadWriteMany\` filesystem needs an NFS server, which a \`migratable\` or \`strict-local\` class does not start. Longhorn provisions no
\`ReadOnlyMany\` volume. XFS needs 300Mi, encryption more than 16Mi, and a size must be a multiple of the backup block size. A class that
is not in the repository is reported only if its name is a typo of one that is.`,
    fix: 'Corrects a misspelt class.',
    bad: {
      'storage/all.yaml': `${storageClass('migratable: "true"')}---\n${claim('data', { className: 'replicated', mode: 'ReadWriteMany' })}`,
    },
    good: {
      'storage/all.yaml': `${storageClass('migratable: "false"')}---\n${claim('data', { className: 'replicated', mode: 'ReadWriteMany' })}`,
    },
    references: [PARAMETERS_REFERENCE],
  },

  *checkResource(resource, { versions }) {
    const { byName, defaults } = classesAround(resource.unit);
    if (byName.size === 0) return;
    for (const path of claimPathsIn(resource)) {
      // A claim for a given volume provisions nothing.
      if (!isAbsent(resource.value, ...path, 'spec', 'volumeName')) continue;
      const named = fieldAt(resource, ...path, 'spec', 'storageClassName');
      const [chosen, rival] = named ? (byName.get(named.text ?? '') ?? []) : resource.maybe ? [] : defaults;
      if (named && !chosen) yield* misspelt(named, resource);
      if (!chosen || rival || !isLonghorns(chosen)) continue;
      yield* acrossVersions(versions, function* (version) {
        const volume = chosen.chart
          ? volumeSpecOfChart(chosen.chart, version)
          : chosen.resource && volumeSpecOf(chosen.resource, version);
        if (!volume) return;
        for (const { parameter, ...problem } of mismatches(resource, path, chosen.name, volume, version)) {
          const related = [
            {
              at: volume.field(parameter)?.origin ?? chosen.origin,
              message: `The class ${chosen.name} is defined here`,
            },
          ];
          yield { ...problem, related, restsOnAbsence: true };
        }
      });
    }
  },
};

const isLonghorns = ({ resource }: KnownClass): boolean => !resource || isLonghornClass(resource);

function* misspelt(named: Field, { unit }: Resource): Generator<Problem> {
  const [{ byName }, anywhere] = [classesAround(unit), classNamesIn(unit.tree.model)];
  if (!named.text || anywhere.has(named.text) || anywhere.has(undefined) || named.text === 'longhorn-static') return;
  const [meant] = byName.get(meantByTypo(named.text, byName) ?? '') ?? [];
  if (!meant || !isLonghorns(meant)) return;
  yield {
    at: named.origin,
    severity: 'warning',
    ...blamingTheOddOne(
      { asked: named.text, declared: meant.name, declarer: meant.resource },
      {
        claim: `This repository has no StorageClass ${named.text}, and without one the claim stays Pending.`,
        advice: `Did you mean ${meant.name}?`,
        related: [{ at: meant.origin, message: `The class ${meant.name} is defined here` }],
        fixes: [{ ...changing(named, meant.name), title: `Change the class to ${meant.name}` }],
      },
    ),
  };
}

function* mismatches(
  resource: Resource,
  path: Path,
  name: string,
  volume: VolumeSpec,
  version: Version,
): Generator<Problem & { parameter: string }> {
  const spec = at(resource.value, ...path, 'spec');
  const modeAt = (mode: string): Problem['at'] | undefined =>
    itemsAt(spec, 'accessModes').find((item) => textAt(item) === mode)?.origin;
  const [shared, readOnly] = [modeAt('ReadWriteMany'), modeAt('ReadOnlyMany')];
  const isFilesystem = textOr('Filesystem', spec, 'volumeMode') === 'Filesystem';
  if (readOnly)
    yield {
      parameter: '',
      at: readOnly,
      message:
        'Longhorn provisions no ReadOnlyMany volume, so the claim stays Pending. Ask for ReadWriteMany, and mount it read-only.',
    };
  if (shared && isFilesystem && isOnIn(volume, 'migratable'))
    yield {
      parameter: 'migratable',
      at: shared,
      severity: 'warning',
      message: `The class ${name} is migratable, which is for the block volumes of virtual machines: no NFS server starts, so pods on different nodes cannot share this volume. Use a class that is not migratable.`,
    };
  if (shared && cannotBeShared(volume, version))
    yield {
      parameter: 'dataLocality',
      at: shared,
      message: `The class ${name} is strict-local, so a ReadWriteMany claim stays Pending. Use another class or access mode.`,
    };
  const source = at(spec, 'dataSource', 'kind');
  const clonesV2 = textAt(source) === 'PersistentVolumeClaim' && textIn(volume, 'dataEngine') === 'v2';
  if (source && clonesV2 && isInRange(version, { since: '1.7', before: '1.10' }))
    yield {
      parameter: 'dataEngine',
      at: source.origin,
      message: `The class ${name} uses the v2 data engine, which can clone only from Longhorn 1.10, so the claim stays Pending.`,
    };

  const size = fieldAt(resource, ...path, 'spec', 'resources', 'requests', 'storage');
  const bytes = roundedSize(Math.max(parseQuantity(size?.text ?? '') ?? NaN, 10 * MEBIBYTE));
  const isNew = isAbsent(spec, 'dataSource') && isAbsent(spec, 'dataSourceRef');
  const filesystem = textIn(volume, 'csi.storage.k8s.io/fstype') || textIn(volume, 'fsType');
  const limits: [string, boolean | undefined, string][] = [
    [
      'fsType',
      filesystem === 'xfs' && isFilesystem && isNew && bytes < 300 * MEBIBYTE && isInRange(version, { since: '1.6.4' }),
      'uses XFS, which needs at least 300Mi',
    ],
    ['encrypted', isOnIn(volume, 'encrypted') && bytes <= 16 * MEBIBYTE, 'is encrypted, which needs more than 16Mi'],
    [
      'backupBlockSize',
      bytes % (parseQuantity(textIn(volume, 'backupBlockSize') ?? '') ?? 1) > 0,
      'needs a size that is a multiple of its backupBlockSize',
    ],
  ];
  for (const [parameter, isBroken, limit] of limits)
    if (size && isBroken)
      yield {
        parameter,
        at: size.origin,
        message: `The class ${name} ${limit}, so the claim stays Pending. Ask for more.`,
      };
}
