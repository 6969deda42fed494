import { isApp } from '../../../deployment/model';
import { DATA_TYPES, dataIn, isRetained } from '../../../semantic/changes/deletion';
import { type Removal, removalsFrom } from '../../../semantic/changes/removals';
import { kindAndName, listed, theApp } from '../../../semantic/wording';
import { claim } from '../../examples';
import type { Rule } from '../../rule';
import { pruningApplication } from '../../support/change-examples';

export const removalDeletesData: Rule = {
  id: 'argocd/removal-deletes-data',
  severity: 'warning',
  needsBase: true,
  docs: {
    summary: 'A change removes, renames or moves a claim, a Longhorn Volume or their Namespace, so pruning deletes it.',
    why: `Argo CD prunes what is no longer in Git, and a new name or namespace is a new, empty volume. \`Prune=false\` is read from the live object,
so it has to be synced before the manifest goes. \`helm.sh/resource-policy: keep\` does not stop pruning. The finding is merely a note where
someone must first ask for a prune, or where the repository shows that the claim's volume is retained.`,
    base: { 'apps/media.yaml': pruningApplication('media'), 'media/library.yaml': claim('library') },
    bad: { 'media/library.yaml': claim('films') },
    good: { 'media/library.yaml': `${claim('library')}---\n${claim('films')}` },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/'],
  },

  *checkUnit(unit, { base }) {
    if (!isApp(unit)) return;
    for (const removal of removalsFrom(unit, base, [...DATA_TYPES, 'Namespace'])) {
      const { old, at, isAutomatic, movedTo } = removal;
      const data = old.type === 'Namespace' ? dataIn(old) : [old];
      if (!at || data.length === 0 || (movedTo && !isAutomatic)) continue;
      const isKept = data.every(isRetained);
      const loss =
        old.type === 'Namespace'
          ? `, with ${listed(data.map(kindAndName), 3)}`
          : isKept
            ? '; its volume is retained, but must be bound again by hand'
            : ', and its data with it unless the volume is retained';
      const when = movedTo
        ? `if ${theApp(unit)} syncs first, it`
        : isAutomatic
          ? `the next sync of ${theApp(unit)}`
          : `pruning ${theApp(unit)}`;
      yield {
        at,
        formerFiles: removal.formerFiles,
        severity: isAutomatic && !isKept ? 'warning' : 'info',
        message: `${kindAndName(old)} ${whatHappens(removal)}, so ${when} deletes it${old.kind === 'Volume' ? ' and its data' : loss}. To keep it, sync it with Prune=false in an earlier commit.`,
        restsOnAbsence: true,
      };
    }
  },
};

function whatHappens({ old, renamedTo, movedTo }: Removal): string {
  if (movedTo?.owner) return `moves to ${theApp(movedTo.owner)}`;
  if (!renamedTo) return 'is removed';
  return renamedTo.name === old.name
    ? `moves to the namespace ${renamedTo.namespace}`
    : `is renamed to ${renamedTo.name}`;
}
