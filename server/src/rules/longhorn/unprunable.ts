import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import {
  annotationItems,
  annotationPath,
  hasAppOption,
  isAutomated,
  SYNC_OPTIONS,
} from '../../deployment/sync/options';
import { BACKUP_TARGET } from '../../semantic/longhorn/backup-stores';
import { NODE } from '../../semantic/longhorn/disks';
import { SETTING } from '../../semantic/longhorn/settings';
import { VOLUME } from '../../semantic/longhorn/volume-specs';
import { application, setting } from '../examples';
import { set, unsafeFix } from '../fix';
import type { Rule, RuleContext } from '../rule';

const GUARDS = ['Prune=false', 'Delete=false'];
const BLOCKS = 'so removing it from Git, or deleting the app, leaves a sync that cannot finish';

export const unprunable: Rule = {
  id: 'longhorn/unprunable',
  severity: 'info',
  types: [SETTING, NODE, BACKUP_TARGET, VOLUME],
  docs: {
    summary: 'An app that prunes has a Longhorn resource that cannot, or should not, be deleted.',
    why: `Longhorn refuses to delete a Setting, the BackupTarget \`default\` and, from 1.10, a live Node; removing a Setting's file does not bring
its default back either. Before 1.10 a prune really deletes a Node with its disk records, and it always deletes a Volume's data.`,
    fix: 'Adds `Prune=false,Delete=false` to the resource.',
    bad: {
      'apps/storage.yaml': application('storage', { spec: 'syncPolicy:\n  automated: { prune: true }' }),
      'storage/setting.yaml': setting('replica-auto-balance', 'best-effort'),
    },
    good: {
      'storage/setting.yaml': setting(
        'replica-auto-balance',
        'best-effort',
        `namespace: longhorn-system\nannotations:\n  ${SYNC_OPTIONS}: ${GUARDS.join(',')}`,
      ),
    },
    references: [`${LONGHORN_DOCS}/deploy/install/install-with-argocd/`],
  },

  *checkResource(resource, context) {
    const { owner, kind } = resource;
    const [options, harm] = [annotationItems(resource, SYNC_OPTIONS), harmOfPruning(resource, context)];
    if (
      !owner ||
      !harm ||
      !options ||
      !isAutomated(owner, 'prune') ||
      options.some((option) => option.startsWith('Prune='))
    )
      return;
    if (['Prune=false', 'Prune=confirm'].some((option) => hasAppOption(owner, option) !== false)) return;
    const added = GUARDS.filter((guard) => !options.some((option) => option.split('=')[0] === guard.split('=')[0]));
    yield {
      at: resource.origin,
      cause: kind,
      message: `${harm}. Give it the sync options ${GUARDS.join(',')}.`,
      fixes: [
        unsafeFix(
          `Keep this ${kind} from being pruned`,
          set(resource, annotationPath(SYNC_OPTIONS), [...options, ...added].join(',')),
        ),
      ],
    };
  },
};

function harmOfPruning({ type, name }: Resource, { versions }: RuleContext): string | undefined {
  if (type === SETTING) return `Longhorn refuses to delete a Setting, ${BLOCKS}`;
  if (type === VOLUME) return 'Removing this Volume from Git, or deleting the app, deletes its data';
  if (type === BACKUP_TARGET)
    return name === 'default' ? `Longhorn refuses to delete this BackupTarget, ${BLOCKS}` : undefined;
  return versions.isWithin('longhorn', { since: '1.10' })
    ? `Longhorn refuses to delete a live Node, ${BLOCKS}`
    : 'Before Longhorn 1.10, removing a Node from Git deletes it with the records of its disks';
}
