import { commands, Disposable, FileDecoration, ThemeColor, type TreeItem, Uri, window } from 'vscode';
import { type ManifestDiff, type PlanNode, SHOW_DIFF } from '../../server/src/lsp/protocol';

/** A row gets its badge and colour through a URI of this scheme, whose path is the kind of change. */
const MARK_SCHEME = 'synclint-change';

const MARKS: Readonly<Record<NonNullable<PlanNode['change']>, [badge: string, colour: string]>> = {
  added: ['A', 'gitDecoration.addedResourceForeground'],
  changed: ['M', 'gitDecoration.modifiedResourceForeground'],
  removed: ['D', 'gitDecoration.deletedResourceForeground'],
  harmed: ['!', 'list.errorForeground'],
};

export function showChanges(): Disposable[] {
  return [
    window.registerFileDecorationProvider({
      provideFileDecoration({ scheme, path }) {
        const [badge, colour] = (scheme === MARK_SCHEME && MARKS[path as keyof typeof MARKS]) || [];
        return colour === undefined ? undefined : new FileDecoration(badge, undefined, new ThemeColor(colour));
      },
    }),
    commands.registerCommand(SHOW_DIFF, async (diffs: readonly ManifestDiff[]) => {
      const diff = diffs.length > 1 ? await window.showQuickPick(diffs, { title: 'Which app?' }) : diffs[0];
      if (!diff) return;
      const [before, after] = [Uri.parse(diff.before), Uri.parse(diff.after)];
      await commands.executeCommand('vscode.diff', before, after, `${diff.label} (changes)`, { preview: true });
    }),
  ];
}

/** A changed row is marked, and opens its diff. */
export function withChange(item: TreeItem, { change, diff }: PlanNode): TreeItem {
  if (change) item.resourceUri = Uri.from({ scheme: MARK_SCHEME, path: change });
  if (diff) item.command = { title: 'Show the Changes', command: SHOW_DIFF, arguments: [[diff]] };
  return item;
}

/** Whether the Sync Plan shows only what differs from the base revision. */
export class ChangesFilter {
  isOn = false;
  private readonly commands: Disposable;

  constructor(onChange: () => Promise<void>) {
    const turn = (isOn: boolean) => async (): Promise<void> => {
      this.isOn = isOn;
      await commands.executeCommand('setContext', 'synclint.onlyChanges', isOn);
      await onChange();
    };
    this.commands = Disposable.from(
      commands.registerCommand('synclint.showOnlyChanges', turn(true)),
      commands.registerCommand('synclint.showWholePlan', turn(false)),
    );
  }

  dispose(): void {
    this.commands.dispose();
  }
}
