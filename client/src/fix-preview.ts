import { commands, workspace } from 'vscode';

const PREVIEW_SCHEME = 'vscode-bulkeditpreview';

/**
 * Makes an edit whose parts have labels. Grouped by file, as it starts, the refactor preview shows them only under the
 * pointer. It can be regrouped once it is filled, which the opening of its documents tells.
 */
export async function withLabelsShown<Result>(applyEdit: () => Result): Promise<Awaited<Result>> {
  const listener = workspace.onDidOpenTextDocument(({ uri }) => {
    if (!uri.scheme.startsWith(PREVIEW_SCHEME)) return;
    listener.dispose();
    void commands.executeCommand('refactorPreview.groupByType');
  });
  try {
    return await applyEdit();
  } finally {
    listener.dispose();
  }
}
