import {
  type CancellationToken,
  LSPErrorCodes,
  type Position,
  ResponseError,
  type TextDocumentIdentifier,
} from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { definitionsAt, referencesAt } from '../analysis/ide/navigation';
import { ALL_RULES } from '../rules/index';
import { diffText } from './changes';
import { codeActions, resolveCodeAction } from './code-actions';
import { codeLenses } from './code-lenses';
import { executeCommand, versionProblem } from './commands';
import { pageOf } from './diagnostics';
import { completion, hover, locations, workspaceSymbols } from './language';
import { FIX_ALL, isAsked } from './offers';
import type { Placed } from './projects';
import { outsideText } from './outside-files';
import { PLAN, RENDER, REPOSITORIES, type RuleEntry, RULES, STATUS, VERSION_PROBLEM } from './protocol';
import { prepareRename, rename } from './rename';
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
  connection.onHover((parameters, token) => {
    const { textDocument, position } = parameters;
    const placed = projects.find(textDocument.uri);
    if (placed?.project.isIndexing) return hover(client, placed, placed.project.analysisFor(placed.file), position);
    return reading(session, parameters, token, isKnownAt(position), (now, analysis) =>
      hover(client, now, analysis, position),
    );
  });
  connection.onCompletion((parameters, token) => {
    const placed = projects.find(parameters.textDocument.uri);
    return placed ? session.scheduler.answer(completion(client, placed, parameters), token) : null;
  });
  connection.onCodeLens((parameters, token) =>
    projects.find(parameters.textDocument.uri)?.project.isIndexing
      ? []
      : reading(
          session,
          parameters,
          token,
          () => true,
          (placed, analysis) => codeLenses(client, placed, analysis),
        ),
  );
  const finding =
    (find: typeof definitionsAt) => (parameters: AboutDocument & { position: Position }, token: CancellationToken) =>
      reading(session, parameters, token, isKnownAt(parameters.position), (placed, analysis) =>
        locations(client, placed, analysis, parameters.position, find),
      );
  connection.onDefinition(finding(definitionsAt));
  connection.onReferences(finding(referencesAt));
  connection.onPrepareRename(onceIndexed(session, (placed, { position }) => prepareRename(placed, position)));
  connection.onRenameRequest(async (parameters, token) =>
    onceIndexed(session, (placed) => rename(client, placed, parameters.position, parameters.newName))(
      parameters,
      token,
    ),
  );
  connection.onWorkspaceSymbol(async ({ query }) => {
    await session.untilShown();
    return workspaceSymbols(projects.viewable, query);
  });
  connection.onCodeAction((parameters, token) => {
    const { range, context } = parameters;
    // An older analysis can name actions, but an edit comes only from the newest.
    const isOnlyListed = client.can.resolvesEdits && !isAsked(FIX_ALL, context.only);
    const willDo = isOnlyListed ? isKnownAt(range.start, range.end) : (): boolean => false;
    return reading(session, parameters, token, willDo, (placed, analysis) =>
      codeActions(client, placed, analysis, parameters),
    );
  });
  connection.onCodeActionResolve((action, token) => resolveCodeAction(session, action, token));
  connection.onExecuteCommand((parameters) => executeCommand(session, parameters));
  connection.onRequest(PLAN, (parameters?: { parent?: string; onlyChanges?: boolean }) =>
    planNodes(client.settings, projects, parameters?.parent, parameters?.onlyChanges),
  );
  connection.onRequest(RENDER, async ({ uri }: { uri: string }) => {
    await session.untilShown();
    return outsideText(projects, uri) ?? diffText(projects, uri) ?? renderedText(projects, uri);
  });
  connection.onRequest(REPOSITORIES, () => repositories(projects));
  connection.onRequest(VERSION_PROBLEM, (parameters?: { component?: string; version?: string }) =>
    versionProblem(parameters?.component, String(parameters?.version)),
  );
  connection.onRequest(STATUS, (parameters?: { uri?: string }) => status(projects, parameters?.uri));
  connection.onRequest(RULES, (): RuleEntry[] =>
    ALL_RULES.map(({ id, docs }) => ({ id, summary: docs.summary, page: pageOf(id) })),
  );
}

type Suffices = (placed: Placed, last: Analysis) => boolean;

/** An older analysis can tell of the lines that have not changed since. */
function isKnownAt(...positions: Position[]): Suffices {
  return ({ project, file }, { snapshot }) =>
    snapshot.text(file) !== undefined && positions.every((one) => project.offsetIn(snapshot, file, one) !== undefined);
}

async function reading<Result>(
  session: Session,
  { textDocument: { uri } }: AboutDocument,
  token: CancellationToken,
  willDo: Suffices,
  answer: (placed: Placed, analysis: Analysis) => Result,
): Promise<Result | null> {
  const placed = session.projects.find(uri);
  if (!placed) return null;
  const { version } = placed.document;
  const analysis = await session.readable(placed.project, token, (last) => willDo(placed, last));
  if (session.projects.find(uri) !== placed || placed.document.version !== version)
    throw new ResponseError(LSPErrorCodes.ContentModified, 'The document has changed.');
  return answer(placed, analysis);
}

/** For an answer that needs the whole repository as it is now. */
function onceIndexed<Parameters extends AboutDocument, Result>(
  session: Session,
  answer: (placed: Placed, parameters: Parameters) => Result,
): (parameters: Parameters, token: CancellationToken) => Promise<Result | null> {
  return (parameters, token) =>
    reading(
      session,
      parameters,
      token,
      () => false,
      (placed) => answer(placed, parameters),
    );
}
