import { setTimeout } from 'node:timers/promises';
import { commands, type ExtensionContext, window } from 'vscode';
import { registerFetchCommand } from './fetch';
import { showChanges } from './changes';
import { createClient } from './language-client';
import { registerPlaceCommands } from './places';
import { showRenderedApps } from './rendered-apps';
import { registerExplainCommand } from './rule-pages';
import { Server } from './server';
import { showSyncPlan } from './sync-plan';
import { showVersions } from './versions-item';

const WELCOME_MS = 1000;
const WELCOMED = 'hasOpenedWalkthrough';

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const output = window.createOutputChannel('Synclint', { log: true });
  const server = (running = new Server(createClient(context, output)));
  context.subscriptions.push(
    output,
    server.onDidAnalyse(({ isRelevant }) => commands.executeCommand('setContext', 'synclint.isRelevant', isRelevant)),
    commands.registerCommand('synclint.restart', () => server.restart()),
    commands.registerCommand('synclint.showOutput', () => output.show()),
    registerExplainCommand(server),
    commands.registerCommand('synclint.getStarted', () => showWalkthrough(context)),
    ...registerPlaceCommands(server),
    registerFetchCommand(server),
    ...showRenderedApps(server),
    ...showSyncPlan(server),
    ...showChanges(),
    ...showVersions(server),
  );
  await server.start();
}

async function showWalkthrough({ extension, globalState }: ExtensionContext): Promise<void> {
  const open = (): Thenable<unknown> =>
    commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#getStarted`);
  await open();
  // The first time that VS Code's welcome page opens, it shows its own walkthrough in place of the one that was asked for.
  if (globalState.get(WELCOMED)) return;
  await globalState.update(WELCOMED, true);
  await setTimeout(WELCOME_MS);
  // The tab's label does not follow what it shows, so there is no telling which one that is.
  const tab = window.tabGroups.activeTabGroup.activeTab;
  if (!tab || tab.input !== undefined || tab.isDirty) return;
  await window.tabGroups.close(tab);
  await open();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
