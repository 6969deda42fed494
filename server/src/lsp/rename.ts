import type { Position, Range, WorkspaceEdit } from 'vscode-languageserver';
import type { Refused } from '../analysis/ide/rename/links';
import { type Occurrences, occurrencesAt } from '../analysis/ide/rename/occurrences';
import { renaming } from '../analysis/ide/rename/rename';
import type { Client } from './client';
import { checkedEdit } from './edits';
import { ask, Refusal } from './messages';
import type { Placed } from './projects';

const RENAME = 'Rename';

function refusal({ project, file }: Placed, { reason }: Refused): Refusal {
  return new Refusal(project.analysis.secrets.around(file).hide(reason));
}

function occurrences(placed: Placed, position: Position): Occurrences | undefined {
  const [broken] = placed.project.recovery.held;
  if (broken !== undefined)
    throw new Refusal(`Correct the error in ${broken} first, since that file may hold the name.`);
  const found = occurrencesAt(placed.project.analysis, placed.file, placed.document.offsetAt(position));
  if (found && 'reason' in found) throw refusal(placed, found);
  return found;
}

export function prepareRename(placed: Placed, position: Position): Range | null {
  const found = occurrences(placed, position);
  return found ? placed.project.locationOf(found.here).range : null;
}

export async function rename(
  client: Client,
  placed: Placed,
  position: Position,
  name: string,
): Promise<WorkspaceEdit | null> {
  const { project, file } = placed;
  const { analysis } = project;
  const found = occurrences(placed, position);
  if (!found) return null;
  const result = renaming(analysis, found, name.trim());
  if ('reason' in result) throw refusal(placed, result);
  if (result.warnings.length > 0) {
    const warning = analysis.secrets.around(file).hide(result.warnings.join(' '));
    if (!client.can.asks)
      throw new Refusal(`${warning} This editor cannot ask you to confirm that, so nothing was renamed.`);
    if ((await ask(client, warning, RENAME, 'Cancel')) !== RENAME) return { changes: {} };
    if (project.checked?.snapshot !== analysis.snapshot)
      throw new Refusal('Nothing was renamed, since the files have changed. Try again.');
  }
  return checkedEdit(client, project, result.edits);
}
