import { commands, type Disposable } from 'vscode';
import { COMMANDS, REPOSITORIES, type Repository } from '../../server/src/lsp/protocol';
import type { Server } from './server';

export function registerFetchCommand(server: Server): Disposable {
  return commands.registerCommand('synclint.fetch', async () => {
    for (const { root } of (await server.ask<Repository[]>(REPOSITORIES)) ?? [])
      await commands.executeCommand(COMMANDS.fetch, root);
  });
}
