import {
  commands,
  type Disposable,
  EventEmitter,
  type QuickPickItem,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';
import { OUTSIDE_SCHEME, PLAN, type PlanNode, RENDER, RENDERED_SCHEME } from '../../server/src/lsp/protocol';
import type { Server } from './server';

const SCHEMES = [RENDERED_SCHEME, OUTSIDE_SCHEME];

/** Read-only documents, which follow edits: the manifests of an app, and the files of downloads. */
export function showRenderedApps(server: Server): Disposable[] {
  const changed = new EventEmitter<Uri>();
  return [
    changed,
    ...SCHEMES.map((scheme) =>
      workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: changed.event,
        provideTextDocumentContent: (uri) => server.ask<string>(RENDER, { uri: uri.toString() }),
      }),
    ),
    server.onDidAnalyse(() => {
      for (const { uri } of workspace.textDocuments) if (SCHEMES.includes(uri.scheme)) changed.fire(uri);
    }),
    commands.registerCommand('synclint.previewApp', async (wanted?: PlanNode | string) => {
      const { rendered } = (typeof wanted === 'object' ? wanted : await pickApp(server, wanted)) ?? {};
      if (rendered) await showRendered(Uri.parse(rendered));
    }),
  ];
}

export async function showRendered(uri: Uri): Promise<void> {
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
}

async function pickApp(server: Server, name: string | undefined): Promise<PlanNode | undefined> {
  const items = await appsBelow(server, []);
  if (items.length === 0) return void window.showInformationMessage('Synclint has found no Application here.');
  const options = { title: 'Preview an app', matchOnDescription: true };
  return (items.find(({ label }) => label === name) ?? (await window.showQuickPick(items, options)))?.node;
}

async function appsBelow(server: Server, branch: readonly PlanNode[]): Promise<(QuickPickItem & { node: PlanNode })[]> {
  const nodes = (await server.ask<PlanNode[]>(PLAN, { parent: branch.at(-1)?.id })) ?? [];
  const found = nodes.map(async (node) => {
    const description = [...branch.map(({ label }) => label), node.description].filter(Boolean).join(' · ');
    return node.kind === 'app' ? [{ label: node.label, description, node }] : appsBelow(server, [...branch, node]);
  });
  return (await Promise.all(found)).flat();
}
