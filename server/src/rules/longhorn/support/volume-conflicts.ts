import { isInRange, type Version } from '../../../catalog/version';
import { isPresent, textOr } from '../../../document/access';
import { targetNamesIn } from '../../../semantic/longhorn/backup-stores';
import { isJsonObject, parseBool, parseJson } from '../../../semantic/longhorn/invalid-value';
import { meantByTypo } from '../../../semantic/longhorn/names';
import { valueForEngine } from '../../../semantic/longhorn/setting-value';
import { settingInEffect } from '../../../semantic/longhorn/settings-in-effect';
import {
  cannotBeShared,
  isOnIn,
  isStrictLocal,
  textIn,
  type VolumeSpec,
} from '../../../semantic/longhorn/volume-specs';
import { listed } from '../../../semantic/wording';
import { judgementFix, set } from '../../fix';
import type { Problem } from '../../rule';
import { changing } from './field-problems';

interface Conflict extends Omit<Problem, 'at' | 'message'> {
  /** Where to report it. */
  readonly parameter: string;
  readonly reason: string;
  readonly outcome?: string;
}

export function* strictLocal(volume: VolumeSpec, version: Version): Generator<Conflict> {
  const locality = volume.field('dataLocality');
  if (!locality || !isStrictLocal(volume, version)) return;
  const [count, given] = [volume.field('numberOfReplicas'), textIn(volume, 'numberOfReplicas', '0')];
  const fallback = given === '0' ? settingInEffect(volume.unit, 'default-replica-count') : undefined;
  const replicas = Number(
    given === '0' ? fallback && valueForEngine(fallback.text, textIn(volume, 'dataEngine', 'v1') ?? '') : given,
  );
  if (!(replicas > 1)) return;
  const path = count?.path ?? [...locality.path.slice(0, -1), 'numberOfReplicas'];
  yield {
    parameter: 'dataLocality',
    severity: fallback && !fallback.declared ? 'warning' : 'error',
    restsOnAbsence: given === '0' || volume.source === 'values',
    reason: `strict-local needs exactly one replica, but ${fallback ? 'the default count' : count?.label} is ${replicas}`,
    fixes: [
      judgementFix(
        'Keep one replica, with no second copy of the data',
        set(locality.subject, path, volume.source === 'class' ? '1' : 1),
      ),
    ],
  };
}

export function* engine(volume: VolumeSpec, version: Version): Generator<Conflict> {
  const name = textIn(volume, 'dataEngine', 'v1');
  if (name !== 'v1' && name !== 'v2') return;
  const frontend = textIn(volume, 'frontend') ?? '';
  if (
    (name === 'v1' ? ['nvmf', 'ublk'] : ['iscsi']).includes(frontend) &&
    isInRange(version, { since: '1.9' }) &&
    !isOnIn(volume, 'Standby')
  )
    yield {
      parameter: 'frontend',
      restsOnAbsence: true,
      reason: `The ${name} data engine has no ${frontend} frontend`,
    };
  if (name === 'v1' && textIn(volume, 'cloneMode') === 'linked-clone')
    yield {
      parameter: 'cloneMode',
      severity: 'warning',
      restsOnAbsence: true,
      reason: 'linked-clone needs the v2 data engine',
      outcome: 'Every clone is refused.',
    };
  if (name === 'v1') return;
  const isEnabled = settingInEffect(volume.unit, 'v2-data-engine');
  if (isEnabled?.isEvident && parseBool(isEnabled.text) === false)
    yield {
      parameter: 'dataEngine',
      severity: isEnabled.declared ? 'error' : 'warning',
      reason: `The Setting v2-data-engine is off${isEnabled.declared ? '' : ' by default, and nothing here turns it on'}`,
      related: isEnabled.declared && [{ at: isEnabled.declared.nameOrigin, message: 'It is turned off here' }],
    };
  if (isInRange(version, { before: '1.8' })) {
    if (isOnIn(volume, 'encrypted'))
      yield { parameter: 'encrypted', reason: 'The v2 data engine can encrypt only from Longhorn 1.8' };
    if (['best-effort', 'strict-local'].includes(textIn(volume, 'dataLocality') ?? ''))
      yield {
        parameter: 'dataLocality',
        severity: 'warning',
        reason: 'The v2 data engine has data locality only from Longhorn 1.8',
        outcome: 'It is silently turned off.',
      };
  }
  if (/^(?:vol|snap):/.test(textIn(volume, 'dataSource') ?? '') && isInRange(version, { since: '1.7', before: '1.10' }))
    yield { parameter: 'dataSource', reason: 'The v2 data engine can clone only from Longhorn 1.10' };
  if (textIn(volume, 'backingImage') && !isInRange(version, { since: '1.8', before: '1.12' }))
    yield {
      parameter: 'backingImage',
      severity: 'warning',
      reason: 'The v2 data engine has backing images only in Longhorn 1.8 to 1.11',
    };
}

export function* sharing(volume: VolumeSpec, version: Version): Generator<Conflict> {
  if (isOnIn(volume, 'share') && isOnIn(volume, 'exclusive'))
    yield { parameter: 'exclusive', reason: 'share and exclusive cannot both be true' };
  const mode =
    volume.source === 'volume' ? textIn(volume, 'accessMode', volume.field('fromBackup') ? '' : 'rwo') : undefined;
  if (mode && mode !== 'rwx' && isOnIn(volume, 'migratable'))
    yield { parameter: 'migratable', restsOnAbsence: true, reason: 'A migratable Volume needs accessMode rwx' };
  if ((mode === 'rwx' || isOnIn(volume, 'share')) && cannotBeShared(volume, version))
    yield { parameter: 'dataLocality', reason: 'A shared volume cannot be strict-local' };
}

const STAGE_SECRET = 'csi.storage.k8s.io/node-stage-secret';

export function* encryption(volume: VolumeSpec): Generator<Conflict> {
  if (volume.source !== 'class' || !isOnIn(volume, 'encrypted') || volume.field('csiNodeStageSecretName')) return;
  const missing = [`${STAGE_SECRET}-name`, `${STAGE_SECRET}-namespace`].filter((key) => !volume.field(key));
  if (missing.length > 0)
    yield {
      parameter: 'encrypted',
      restsOnAbsence: true,
      reason: `An encrypted class needs ${listed(missing)}`,
      outcome: 'Without the passphrase, no pod can mount its volumes.',
    };
}

const SOURCE_MEMBERS = new Map([
  ['download', ['url']],
  ['export-from-volume', ['volume-name', 'export-type']],
]);

export function* backingImage(volume: VolumeSpec): Generator<Conflict> {
  const type = textIn(volume, 'backingImageDataSourceType') ?? '';
  const given = parseJson(textIn(volume, 'backingImageDataSourceParameters', '{}') ?? '');
  if (volume.source !== 'class' || !textIn(volume, 'backingImage') || !isJsonObject(given)) return;
  const outcome = 'Unless the image exists already, claims of this class stay Pending.';
  const parameter = 'backingImageDataSourceType';
  if (type && !SOURCE_MEMBERS.has(type))
    yield { parameter, severity: 'warning', reason: `${parameter} must be download or export-from-volume`, outcome };
  const missing = SOURCE_MEMBERS.get(type)?.filter((member) => !given[member]) ?? [];
  if (missing.length > 0)
    yield {
      parameter,
      severity: 'warning',
      restsOnAbsence: true,
      reason: `${type} needs ${listed(missing)} in backingImageDataSourceParameters`,
      outcome,
    };
}

/** Targets are often made in Longhorn's UI, so only a typo of one in Git is evidence. */
export function* backupTarget(volume: VolumeSpec): Generator<Conflict> {
  const [field, name] = [volume.field('backupTargetName'), textIn(volume, 'backupTargetName')];
  if (!field || !name || name === 'default') return;
  const names = targetNamesIn(volume.unit.tree.model);
  const meant = !names || names.has(name) ? undefined : meantByTypo(name, names);
  if (meant)
    yield {
      parameter: 'backupTargetName',
      severity: 'warning',
      reason: `This repository has no BackupTarget ${name}, and no volume can be made without it`,
      outcome: `Did you mean ${meant}?`,
      fixes: [changing(field, meant)],
    };
}

export function* topology(volume: VolumeSpec): Generator<Conflict> {
  const locality = volume.field('dataLocality');
  if (
    volume.source === 'class' &&
    locality?.text === 'strict-local' &&
    isPresent(locality.subject.value, 'allowedTopologies')
  )
    yield {
      parameter: 'dataLocality',
      severity: 'warning',
      reason: 'A strict-local volume follows its first pod, whatever allowedTopologies says',
      outcome: 'Keep only one of the two.',
    };
  const strict = volume.field('strictTopology');
  if (strict?.text !== 'true') return;
  const outcome = 'Without that, it does nothing.';
  if (textOr('Immediate', strict.subject.value, 'volumeBindingMode') === 'Immediate')
    yield {
      parameter: 'strictTopology',
      severity: 'warning',
      reason: 'strictTopology needs volumeBindingMode: WaitForFirstConsumer',
      outcome,
    };
  const keys = settingInEffect(volume.unit, 'csi-allowed-topology-keys');
  if (keys?.isEvident && keys.text === '')
    yield {
      parameter: 'strictTopology',
      severity: 'warning',
      reason: 'strictTopology needs the Setting csi-allowed-topology-keys',
      outcome,
    };
}

export function* layout(volume: VolumeSpec): Generator<Conflict> {
  const [type, mode] = [textIn(volume, 'dataLayout.type', 'replicated'), textIn(volume, 'dataLayout.mode')];
  const sizes = ['dataChunks', 'parityChunks', 'stripSizeKB'].map((name) => `dataLayout.${name}`);
  if (type === 'replicated') {
    const unexpected = [
      ...(mode === 'erasureCoding' ? ['dataLayout.mode'] : []),
      ...sizes.filter((name) => Number(textIn(volume, name)) > 0),
    ];
    for (const parameter of unexpected.slice(0, 1))
      yield { parameter, restsOnAbsence: true, reason: `${parameter} needs dataLayout.type: sharded` };
  }
  if (type !== 'sharded') return;
  const [data = NaN, parity = NaN, strip = NaN] = sizes.map((name) => Number(textIn(volume, name, '0')));
  const needs = [
    textIn(volume, 'dataEngine', 'v1') === 'v1' && 'the v2 data engine',
    // The driver fills in the mode, and turns migratable off.
    (mode === 'raid1' || (mode === '' && volume.source === 'volume')) && 'the mode erasureCoding',
    volume.source === 'volume' && isOnIn(volume, 'migratable') === true && 'migratable false',
    (data < 1 || parity < 1 || data + parity > 32) && 'at least one data and one parity chunk, at most 32 in all',
    (strip < 4 || strip > 1024 || Math.log2(strip) % 1 > 0) && 'a stripSizeKB that is a power of two from 4 to 1024',
    Number(textIn(volume, 'numberOfReplicas')) > 1 && 'one replica',
    ['best-effort', 'strict-local'].includes(textIn(volume, 'dataLocality') ?? '') && 'dataLocality disabled',
    ...['fromBackup', 'dataSource', 'backingImage'].map((name) => Boolean(textIn(volume, name)) && `no ${name}`),
  ].filter((need) => need !== false);
  if (needs.length > 0)
    yield { parameter: 'dataLayout.type', restsOnAbsence: true, reason: `A sharded volume needs ${listed(needs, 9)}` };
}
