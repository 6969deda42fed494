import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import type { Abilities } from './capabilities';
import type { Settings } from './protocol';

/** The editor at the other end. */
export interface Client {
  readonly connection: Connection;
  readonly capabilities: ClientCapabilities;
  readonly can: Abilities;
  settings: Settings;
}

/** For a message whose answer we do not need: an editor that refuses it must not stop the server. */
export function withoutWaiting(client: Client, sent: Promise<unknown>): void {
  sent.catch((error: unknown) => client.connection.console.warn(`The editor refused a message: ${String(error)}`));
}

export function describeFailure(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}
