import { chartShapeIn } from '../../catalog/longhorn-chart';
import { isInRange, type Version } from '../../catalog/version';
import type { ChartUse, RepositoryModel, Resource } from '../../deployment/model';
import { memoize } from '../../util/memoize';
import { narrowingBy } from '../narrowing';
import { parseBackupUrl } from './backup-url';
import { type Field, fieldAt } from './fields';

export const BACKUP_TARGET = 'longhorn.io/BackupTarget';

/** The three things that say where backups go, each under the name of the Setting that held it before 1.8. */
export const STORE_PARTS = {
  url: {
    field: 'backupTargetURL',
    setting: 'backup-target',
    values: ['defaultBackupStore.backupTarget', 'defaultSettings.backupTarget'],
  },
  secret: {
    field: 'credentialSecret',
    setting: 'backup-target-credential-secret',
    values: ['defaultBackupStore.backupTargetCredentialSecret', 'defaultSettings.backupTargetCredentialSecret'],
  },
  interval: {
    field: 'pollInterval',
    setting: 'backupstore-poll-interval',
    values: ['defaultBackupStore.pollInterval', 'defaultSettings.backupstorePollInterval'],
  },
} as const;

type StorePart = keyof typeof STORE_PARTS;

export function partOfTarget(target: Resource, part: StorePart): Field | undefined {
  return fieldAt(target, 'spec', STORE_PARTS[part].field);
}

export function partOfChart(chart: ChartUse, part: StorePart, version: Version): Field | undefined {
  const path = STORE_PARTS[part].values.find((one) => chartShapeIn(version).values.has(one));
  return path === undefined ? undefined : fieldAt(chart, ...path.split('.'));
}

/** Before, there was one target, which Longhorn wrote from its Settings. */
export function hasOwnTargets(version: Version): boolean {
  return isInRange(version, { since: '1.8' });
}

/** `undefined` if one is not known. */
export const targetNamesIn = memoize((model: RepositoryModel) => {
  const names = model.ofType(BACKUP_TARGET).map(({ name }) => name);
  return names.every((name) => name !== undefined) ? new Set(['default', ...names]) : undefined;
});

/** Equal for URLs that Longhorn takes for one store; empty if it is not known. */
export function storeOf(target: Resource): string {
  const text = target.maybe || target.name === undefined ? '' : (partOfTarget(target, 'url')?.text ?? '').toLowerCase();
  const { scheme, authority, path } = parseBackupUrl(text);
  return scheme === 'nfs' || scheme === 'cifs' ? `${scheme}://${authority}${path.replace(/\/$/, '')}` : text;
}

export const withStore = narrowingBy(storeOf);
