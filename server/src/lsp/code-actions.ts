import { type CodeAction, type CodeActionParams, type Command } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { type FixChoice, idOf, proveChoice } from './chosen-fix';
import type { Client } from './client';
import { toDiagnostic } from './diagnostics';
import { onePerFile, toWorkspaceEdit } from './edits';
import { Refusal, tell } from './messages';
import { FIX_ALL, type FixOffer, offersIn } from './offers';
import type { Placed, Projects } from './projects';
import { COMMANDS } from './protocol';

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
    const choice: FixChoice = { uri, version, range, kind, id: idOf(placed, analysis, offer) };
    if (can.takesActionLiterals) return asLiteral(client, placed, analysis, offer, choice);
    return can.appliesEdits ? [{ title, command: COMMANDS.applyFix, arguments: [choice] }] : [];
  });
}

/** A fix has no edit until it is proved, so no editor can apply a draft. */
function asLiteral(
  client: Client,
  { project }: Placed,
  { snapshot }: Analysis,
  offer: FixOffer,
  choice: FixChoice,
): CodeAction[] {
  const { kind, finding, rank } = offer;
  const described = ({ title, safe }: Pick<FixOffer, 'title' | 'safe'>): CodeAction => ({
    title,
    kind,
    diagnostics: finding && [toDiagnostic(project, finding, snapshot)],
    isPreferred: safe && rank === 0,
  });
  // Fixing on save has been proved by now, and is applied at once.
  if (client.can.resolvesEdits && kind !== FIX_ALL) return [{ ...described(offer), data: choice }];
  const fix = offer.prove();
  if (!fix) return [];
  const edits = kind === FIX_ALL ? fix.edits : onePerFile(snapshot, fix.edits);
  return [{ ...described(fix), edit: toWorkspaceEdit(client, project, edits) }];
}

export async function resolveCodeAction(client: Client, projects: Projects, action: CodeAction): Promise<CodeAction> {
  if (action.data === undefined) return action;
  const withheld = (reason: string): CodeAction => ({ ...action, isPreferred: false, disabled: { reason } });
  try {
    const proved = await proveChoice(client, projects, action.data as FixChoice);
    if (!proved) return withheld('The fix was declined.');
    return { ...action, title: proved.title, isPreferred: action.isPreferred && proved.safe, edit: proved.edit };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Editors show neither the text of a failed request nor why a resolved action is disabled.
    tell(client, error.message);
    return withheld(error.message);
  }
}
