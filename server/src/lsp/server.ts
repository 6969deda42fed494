import {
  type Connection,
  createConnection,
  DidChangeConfigurationNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { definitionsAt, referencesAt } from '../analysis/navigation';
import { ALL_RULES } from '../rules/index';
import { withoutWaiting } from './client';
import { CODE_ACTION_KINDS, codeActions } from './code-actions';
import { codeLenses } from './code-lenses';
import { executeCommand } from './commands';
import { pageOf } from './diagnostics';
import { startFrugally } from './footprint';
import { completion, hover, locations, TRIGGER_CHARACTERS } from './language';
import type { Placed } from './projects';
import { COMMANDS, PLAN, RENDER, type RuleEntry, RULES, STATUS } from './protocol';
import { renderedText } from './rendered-apps';
import { Session } from './session';
import { DEFAULT_SETTINGS, readSettings } from './settings';
import { status } from './status';
import { planNodes } from './sync-plan';
import { canonical } from './uris';

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  definitionProvider: true,
  referencesProvider: true,
  codeActionProvider: { codeActionKinds: CODE_ACTION_KINDS },
  codeLensProvider: {},
  executeCommandProvider: { commands: Object.values(COMMANDS) },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function serve(): void {
  startFrugally();
  const connection = process.argv.some((flag) => flag === '--node-ipc' || flag === '--stdio')
    ? createConnection()
    : createConnection(process.stdin, process.stdout);
  connection.onInitialize((parameters) => {
    const complain = (message: string): void => connection.console.warn(message);
    const settings = readSettings(parameters.initializationOptions, DEFAULT_SETTINGS, complain);
    const session = new Session({ connection, capabilities: parameters.capabilities, settings });
    followDocuments(connection, session);
    answerRequests(connection, session);
    connection.onInitialized(() => {
      followSettings(session);
      followFolders(session, parameters);
    });
    return { capabilities: CAPABILITIES, serverInfo: { name: 'synclint', version } };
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

function answerRequests(connection: Connection, { client, projects }: Session): void {
  const inDocument =
    <Parameters extends { textDocument: { uri: string } }, Result>(
      answer: (placed: Placed, parameters: Parameters) => Result,
    ) =>
    (parameters: Parameters): Result | null => {
      const placed = projects.find(parameters.textDocument.uri);
      return placed ? answer(placed, parameters) : null;
    };
  connection.onHover(inDocument((placed, { position }) => hover(placed, position)));
  connection.onCompletion(inDocument((placed, parameters) => completion(client, placed, parameters)));
  connection.onDefinition(inDocument((placed, { position }) => locations(placed, position, definitionsAt)));
  connection.onReferences(inDocument((placed, { position }) => locations(placed, position, referencesAt)));
  connection.onCodeAction(inDocument((placed, parameters) => codeActions(client, placed, parameters)));
  connection.onCodeLens(inDocument((placed) => codeLenses(client, placed)));
  connection.onExecuteCommand((parameters) => executeCommand(client, projects, parameters));
  connection.onRequest(PLAN, (parameters?: { parent?: string }) => planNodes(projects, parameters?.parent));
  connection.onRequest(RENDER, ({ uri }: { uri: string }) => renderedText(projects, uri));
  connection.onRequest(STATUS, (parameters?: { uri?: string }) => status(projects, parameters?.uri));
  connection.onRequest(RULES, (): RuleEntry[] =>
    ALL_RULES.map(({ id, docs }) => ({ id, summary: docs.summary, page: pageOf(id) })),
  );
}
