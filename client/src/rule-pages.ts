import { commands, type Diagnostic, type Disposable, type ExtensionContext, Uri, window } from 'vscode';
import { type RuleEntry, RULES } from '../../server/src/lsp/protocol';
import type { Server } from './server';

export function isRulePage(context: ExtensionContext, uri: Uri): boolean {
  return uri.scheme === 'file' && uri.fsPath.startsWith(Uri.file(context.asAbsolutePath('dist/rules')).fsPath);
}

export async function showRulePage(page: Uri): Promise<void> {
  await commands.executeCommand('markdown.showPreviewToSide', page);
}

/** A link to the page's file would open its Markdown source. */
export function withRenderedPage(diagnostic: Diagnostic): Diagnostic {
  const { code } = diagnostic;
  if (typeof code !== 'object') return diagnostic;
  const target = Uri.from({ scheme: 'command', path: 'synclint.explainRule', query: JSON.stringify([code.value]) });
  return Object.assign(diagnostic, { code: { value: code.value, target } });
}

export function registerExplainCommand(server: Server): Disposable {
  return commands.registerCommand('synclint.explainRule', async (wanted?: string) => {
    const rules = (await server.ask<RuleEntry[]>(RULES)) ?? [];
    const items = rules.map(({ id, summary, page }) => ({ label: id, detail: summary.replaceAll('`', ''), page }));
    const chosen =
      items.find(({ label }) => label === wanted) ??
      (await window.showQuickPick(items, { title: 'Explain a rule', matchOnDetail: true }));
    if (chosen) await showRulePage(Uri.parse(chosen.page));
  });
}
