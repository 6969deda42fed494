import {
  type CancellationToken,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentIdentifier,
} from 'vscode-languageserver';
import { definitionsAt, referencesAt } from '../analysis/ide/navigation';
import { ALL_RULES } from '../rules/index';
import { codeActions, resolveCodeAction } from './code-actions';
import { codeLenses } from './code-lenses';
import { executeCommand } from './commands';
import { pageOf } from './diagnostics';
import { completion, hover, locations } from './language';
import type { Placed } from './projects';
import { PLAN, RENDER, REPOSITORIES, type RuleEntry, RULES, STATUS } from './protocol';
import { renderedText } from './rendered-apps';
import type { Session } from './session';
import { repositories, status } from './status';
import { planNodes } from './sync-plan';

interface AboutDocument {
  readonly textDocument: TextDocumentIdentifier;
}

export function answerRequests(session: Session): void {
  const { client, projects } = session;
  const { connection } = client;
  connection.onHover(atOnce(session, (placed, { position }) => hover(client, placed, position)));
  connection.onCompletion(atOnce(session, (placed, parameters) => completion(client, placed, parameters)));
  connection.onCodeLens(atOnce(session, (placed) => codeLenses(client, placed)));
  connection.onDefinition(onceIndexed(session, (placed, { position }) => locations(placed, position, definitionsAt)));
  connection.onReferences(onceIndexed(session, (placed, { position }) => locations(placed, position, referencesAt)));
  connection.onCodeAction(onceIndexed(session, (placed, parameters) => codeActions(client, placed, parameters)));
  connection.onCodeActionResolve((action, token) => resolveCodeAction(client, projects, action, token));
  connection.onExecuteCommand((parameters) => executeCommand(client, projects, parameters));
  connection.onRequest(PLAN, (parameters?: { parent?: string }) => planNodes(projects, parameters?.parent));
  connection.onRequest(RENDER, async ({ uri }: { uri: string }) => {
    await session.untilIndexed(projects.all);
    return renderedText(projects, uri);
  });
  connection.onRequest(REPOSITORIES, () => repositories(projects));
  connection.onRequest(STATUS, (parameters?: { uri?: string }) => status(projects, parameters?.uri));
  connection.onRequest(RULES, (): RuleEntry[] =>
    ALL_RULES.map(({ id, docs }) => ({ id, summary: docs.summary, page: pageOf(id) })),
  );
}

function atOnce<Parameters extends AboutDocument, Result>(
  { projects }: Session,
  answer: (placed: Placed, parameters: Parameters) => Result,
): (parameters: Parameters) => Result | null {
  return (parameters) => {
    const placed = projects.find(parameters.textDocument.uri);
    return placed ? answer(placed, parameters) : null;
  };
}

/** For an answer that needs the whole repository. */
function onceIndexed<Parameters extends AboutDocument, Result>(
  session: Session,
  answer: (placed: Placed, parameters: Parameters) => Result,
): (parameters: Parameters, token: CancellationToken) => Promise<Result | null> {
  return async (parameters, token) => {
    const placed = session.projects.find(parameters.textDocument.uri);
    if (!placed) return null;
    const { version } = placed.document;
    if (placed.project.isIndexing) await session.untilIndexed([placed.project]);
    if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    if (session.projects.find(parameters.textDocument.uri) !== placed || placed.document.version !== version)
      throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed.');
    return answer(placed, parameters);
  };
}
