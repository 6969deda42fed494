import { commands, type Disposable, type Range, Uri, ViewColumn, window } from 'vscode';
import { type Choice, CHOOSE, type PlanNode, RENDERED_SCHEME } from '../../server/src/lsp/protocol';
import { showRendered } from './rendered-apps';
import type { Server } from './server';

/** The commands that lead from a lens, or a row of the Sync Plan, to a place. */
export function registerPlaceCommands({ client }: Server): Disposable[] {
  const open = async (target: Choice['target'] | undefined): Promise<void> => {
    if (!target) return;
    const uri = Uri.parse(target.uri);
    if (uri.scheme === RENDERED_SCHEME) return showRendered(uri);
    await window.showTextDocument(uri, { selection: client.protocol2CodeConverter.asRange(target.range) });
  };
  return [
    commands.registerCommand(CHOOSE, async (choices: Choice[]) => {
      const items = choices.toSorted((a, b) => a.label.localeCompare(b.label));
      await open((await window.showQuickPick(items, { title: 'Which app?', matchOnDescription: true }))?.target);
    }),
    commands.registerCommand('synclint.openValues', ({ values }: PlanNode) => open(values)),
  ];
}

/** Shows a change that a fix made in another file, and leaves the user where they were. */
export async function showBeside(uri: Uri, selection: Range | undefined): Promise<void> {
  const viewColumn = window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  )?.viewColumn;
  await window.showTextDocument(uri, { selection, viewColumn: viewColumn ?? ViewColumn.Beside, preserveFocus: true });
}
