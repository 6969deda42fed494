import { LSPErrorCodes, MessageType, ResponseError, ShowMessageNotification } from 'vscode-languageserver';
import { type Client, withoutWaiting } from './client';

/** VS Code makes a link, which may run a command, of `[text](target)` in a message. Titles hold the user's text. */
const withoutLinks = (message: string): string => message.replaceAll('](', '] (');

/** Why what the user asked for was not done. */
export class Refusal extends ResponseError {
  constructor(message: string, code: number = LSPErrorCodes.RequestFailed) {
    super(code, withoutLinks(message));
    // The library's constructor puts its own prototype in place.
    Object.setPrototypeOf(this, Refusal.prototype);
  }
}

export function tell(client: Client, message: string, type: MessageType = MessageType.Warning): void {
  const parameters = { type, message: withoutLinks(message) } as const;
  withoutWaiting(client, client.connection.sendNotification(ShowMessageNotification.type, parameters));
}

/** The button that was pressed; `undefined` if the message was closed. */
export async function ask(client: Client, message: string, ...buttons: string[]): Promise<string | undefined> {
  const actions = buttons.map((title) => ({ title }));
  return (await client.connection.window.showWarningMessage(withoutLinks(message), ...actions))?.title;
}
