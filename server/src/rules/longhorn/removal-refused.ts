import { settingIn, SETTINGS_REFERENCE } from '../../catalog/longhorn-settings';
import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { removalsFrom } from '../../semantic/changes/removals';
import { BACKUP_TARGET } from '../../semantic/longhorn/backup-stores';
import { NODE } from '../../semantic/longhorn/disks';
import { SETTING } from '../../semantic/longhorn/settings';
import { kindAndName } from '../../semantic/wording';
import { setting } from '../examples';
import type { Problem, Rule } from '../rule';
import { pruningApplication, syncOptions } from '../support/change-examples';
import { recurringJob } from './support/examples';

const WAY_OUT = 'Put it back, or first sync it with Prune=false and the compare option IgnoreExtraneous.';

export const removalRefused: Rule = {
  id: 'longhorn/removal-refused',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  needsBase: true,
  docs: {
    summary: 'A change removes a Setting, a Node or the default BackupTarget, which pruning cannot undo.',
    why: `Longhorn refuses to delete a Setting, the BackupTarget \`default\` (from 1.8), and a Node that is still live (from 1.10). The prune fails,
the app stays OutOfSync, and the Setting keeps its last value: to get the default back, write it out. Before 1.10 nothing guards a Node, so
pruning deletes its disk records. Removing a Node whose host has already left the cluster is fine, but that cannot be seen from the repository.`,
    base: {
      'apps/longhorn-system.yaml': pruningApplication('longhorn-system'),
      'longhorn-system/storage.yaml': `${recurringJob()}---\n${setting('auto-salvage', '"true"')}`,
    },
    bad: { 'longhorn-system/storage.yaml': recurringJob() },
    good: {
      'longhorn-system/storage.yaml': `${recurringJob()}---\n${setting('auto-salvage', '"true"', syncOptions('Prune=false,Delete=false'))}`,
    },
    references: [SETTINGS_REFERENCE],
  },

  *checkUnit(unit, { base }) {
    if (!isApp(unit)) return;
    for (const { old, at, movedTo, isAutomatic, formerFiles } of removalsFrom(unit, base, [
      SETTING,
      NODE,
      BACKUP_TARGET,
    ])) {
      if (!at || movedTo) continue;
      const common = { at, formerFiles, severity: isAutomatic ? 'error' : 'warning', restsOnAbsence: true } as const;
      const refusal = `${kindAndName(old)} is removed, but Longhorn refuses to delete it, so pruning fails and the app stays OutOfSync.`;
      if (old.kind === 'Node') {
        yield { ...common, ...aboutNode(old, unit) };
      } else if (old.kind === 'Setting' && isKnownSetting(old, unit)) {
        yield {
          ...common,
          message: `${refusal} Its value stays too: to reset it, keep the manifest with the default.`,
        };
      } else if (old.kind === 'BackupTarget' && old.name === 'default') {
        yield { ...common, message: `${refusal} ${WAY_OUT}`, inVersions: { longhorn: { since: '1.8' } } };
      }
    }
  },
};

/** A Setting that the version has dropped can be deleted, and should be. */
function isKnownSetting({ name = '' }: Resource, { versions }: RenderUnit): boolean {
  return versions.candidates('longhorn').every((version) => settingIn(version, name));
}

function aboutNode(node: Resource, { versions }: RenderUnit): Pick<Problem, 'severity' | 'message'> {
  const isGuarded = versions.isWithin('longhorn', { since: '1.10' });
  const [refused, deleted] = ['Longhorn refuses the prune', 'pruning deletes its disk records'];
  const effect = isGuarded === undefined ? `${refused} (from 1.10) or ${deleted}` : isGuarded ? refused : deleted;
  return {
    severity: 'warning',
    message: `${kindAndName(node)} is removed. If its host is still in the cluster, ${effect}. ${WAY_OUT}`,
  };
}
