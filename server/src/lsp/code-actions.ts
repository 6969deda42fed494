import type { CancellationToken, CodeAction, CodeActionParams, Command, Location } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { type FixChoice, idOf, proveChoice } from './chosen-fix';
import type { Client } from './client';
import { toDiagnostic } from './diagnostics';
import { changeOutside, onePerFile, toWorkspaceEdit } from './edits';
import { Refusal, tell } from './messages';
import { FIX_ALL, type FixOffer, offersIn } from './offers';
import type { Placed } from './projects';
import { COMMANDS } from './protocol';
import type { Session } from './session';

export function codeActions(
  client: Client,
  placed: Placed,
  analysis: Analysis,
  { range, context: { only } }: CodeActionParams,
): (CodeAction | Command)[] {
  const { can } = client;
  const { uri, version } = placed.document;
  return offersIn(client, placed, analysis, range, only).flatMap((offer): (CodeAction | Command)[] => {
    const { title, kind } = offer;
    if ('command' in offer) {
      const command = { title, command: offer.command, arguments: offer.arguments };
      return [can.takesActionLiterals ? { title, kind, command } : command];
    }
    const choice: FixChoice = { uri, version, range, kind, id: idOf(placed, offer) };
    if (can.takesActionLiterals) return asLiteral(client, placed, offer, choice);
    return can.appliesEdits ? [{ title, command: COMMANDS.applyFix, arguments: [choice] }] : [];
  });
}

/** A change in another file is shown, or with auto save it would be saved unseen. */
function showing({ can }: Client, change: Location | undefined): Command | undefined {
  return change && can.showsDocuments
    ? { title: 'Show the change', command: COMMANDS.showChange, arguments: [change] }
    : undefined;
}

/** A fix has no edit until it is proved, so no editor can apply a draft. */
function asLiteral(client: Client, { project, file }: Placed, offer: FixOffer, choice: FixChoice): CodeAction[] {
  const { kind, finding, rank, snapshot } = offer;
  const described = ({ title, safe }: Pick<FixOffer, 'title' | 'safe'>, edits: FixOffer['drafted']): CodeAction => ({
    title,
    kind,
    diagnostics: finding && [toDiagnostic(project, finding, snapshot)],
    isPreferred: safe && rank === 0,
    command: showing(client, changeOutside(project, snapshot, file, edits)),
  });
  // Fixing on save has been proved by now, and is applied at once.
  if (client.can.resolvesEdits && kind !== FIX_ALL) return [{ ...described(offer, offer.drafted), data: choice }];
  const fix = offer.prove();
  if (!fix || fix.edits.some((edit) => project.shiftOf(snapshot, edit.file))) return [];
  const edits = kind === FIX_ALL ? fix.edits : onePerFile(snapshot, fix.edits);
  return [{ ...described(fix, fix.edits), edit: toWorkspaceEdit(client, project, edits, snapshot) }];
}

export async function resolveCodeAction(
  session: Session,
  action: CodeAction,
  token: CancellationToken,
): Promise<CodeAction> {
  if (action.data === undefined) return action;
  const { client } = session;
  const withheld = (reason: string): CodeAction => ({
    ...action,
    command: undefined,
    isPreferred: false,
    disabled: { reason },
  });
  try {
    const proved = await proveChoice(session, action.data as FixChoice, token);
    if (!proved) return withheld('The fix was declined.');
    const { title, safe, edit, elsewhere } = proved;
    return { ...action, title, isPreferred: action.isPreferred && safe, edit, command: showing(client, elsewhere) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Editors show neither the text of a failed request nor why a resolved action is disabled.
    tell(client, error.message);
    return withheld(error.message);
  }
}
