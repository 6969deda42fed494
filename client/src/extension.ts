import { commands, type ExtensionContext, window } from 'vscode';
import { registerFetchCommand } from './fetch';
import { createClient } from './language-client';
import { registerPlaceCommands } from './places';
import { showRenderedApps } from './rendered-apps';
import { registerExplainCommand } from './rule-pages';
import { Server } from './server';
import { showSyncPlan } from './sync-plan';
import { showVersions } from './versions-item';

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
    commands.registerCommand('synclint.getStarted', () =>
      commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#getStarted`),
    ),
    ...registerPlaceCommands(server),
    registerFetchCommand(server),
    ...showRenderedApps(server),
    ...showSyncPlan(server),
    ...showVersions(server),
  );
  await server.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
