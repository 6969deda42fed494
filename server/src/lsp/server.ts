import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  type Connection,
  createConnection,
  DidChangeConfigurationNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { type Abilities, abilitiesOf } from './capabilities';
import { withoutWaiting } from './client';
import { TRIGGER_CHARACTERS } from './language';
import { CODE_ACTION_KINDS } from './offers';
import { COMMANDS } from './protocol';
import { answerRequests } from './requests';
import { Session } from './session';
import { DEFAULT_SETTINGS, readSettings } from './settings';
import { canonical } from './uris';

const capabilitiesFor = (can: Abilities): ServerCapabilities => ({
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  workspaceSymbolProvider: true,
  codeActionProvider: can.takesActionLiterals ? { codeActionKinds: CODE_ACTION_KINDS, resolveProvider: true } : true,
  codeLensProvider: {},
  executeCommandProvider: { commands: Object.values(COMMANDS) },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
});

export function serve(): void {
  const connection = process.argv.some((flag) => flag === '--node-ipc' || flag === '--stdio')
    ? createConnection()
    : createConnection(process.stdin, process.stdout);
  connection.onInitialize((parameters) => {
    const complain = (message: string): void => connection.console.warn(message);
    const settings = readSettings(parameters.initializationOptions, DEFAULT_SETTINGS, complain);
    const can = abilitiesOf(parameters.capabilities);
    const session = new Session({ connection, capabilities: parameters.capabilities, can, settings });
    followDocuments(connection, session);
    answerRequests(session);
    connection.onInitialized(() => {
      followSettings(session);
      followFolders(session, parameters);
    });
    return { capabilities: capabilitiesFor(can), serverInfo: { name: 'synclint', version } };
  });
  connection.listen();
}

function followDocuments(connection: Connection, session: Session): void {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => session.projects.update(document));
  documents.onDidSave(({ document }) => session.saved(document.uri));
  documents.onDidClose(({ document }) => session.projects.close(document.uri));
  documents.listen(connection);
  connection.onDidChangeWatchedFiles(({ changes }) => session.changedOnDisk(changes));
}

function followFolders({ client, projects }: Session, { workspaceFolders, rootUri }: InitializeParams): void {
  const folders = new Set((workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(canonical));
  projects.setFolders([...folders]);
  if (!client.capabilities.workspace?.workspaceFolders) return;
  client.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    for (const { uri } of removed) folders.delete(canonical(uri));
    for (const { uri } of added) folders.add(canonical(uri));
    projects.setFolders([...folders]);
  });
}

function followSettings(session: Session): void {
  const { client } = session;
  const { connection, capabilities, settings: initial } = client;
  const take = (sent: unknown): void =>
    session.configure(readSettings(sent, initial, (message) => connection.console.warn(message)));
  const pull = (): void => withoutWaiting(client, connection.workspace.getConfiguration('synclint').then(take));
  connection.onDidChangeConfiguration(({ settings }) =>
    capabilities.workspace?.configuration ? pull() : take((settings as { synclint?: unknown } | null)?.synclint),
  );
  if (capabilities.workspace?.didChangeConfiguration?.dynamicRegistration)
    withoutWaiting(
      client,
      connection.client.register(DidChangeConfigurationNotification.type, { section: 'synclint' }),
    );
  if (capabilities.workspace?.configuration) pull();
}
