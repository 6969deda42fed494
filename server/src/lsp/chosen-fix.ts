import type { Range, WorkspaceEdit } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import type { ResolvedFix } from '../analysis/fixes/resolve';
import type { Client } from './client';
import { checkedEdit, contentOf, onePerFile } from './edits';
import { ask, Refusal } from './messages';
import { type FixOffer, offersIn } from './offers';
import type { Project } from './project';
import type { Placed, Projects } from './projects';

/** How to find an offered fix again. It holds no edits, so what is applied always comes from the text as it is then. */
export interface FixChoice {
  readonly uri: string;
  readonly version: number;
  readonly range: Range;
  readonly kind: string;
  readonly id: string;
}

export interface ProvedChoice extends Omit<ResolvedFix, 'edits'> {
  readonly edit: WorkspaceEdit;
}

const APPLY = 'Apply';
const stale = (): Refusal => new Refusal('The fix was not applied, since the files have changed. Choose it again.');

export function idOf({ project }: Placed, { snapshot }: Analysis, { finding, rank, title, safe }: FixOffer): string {
  const place = finding && project.locationOf(finding.at, snapshot).range.start;
  return JSON.stringify([finding?.rule, place, finding?.message, rank, title, safe]);
}

/** The edit for a fix that the user chose. If it does more than its title said, they are asked; `undefined` is a no. */
export async function proveChoice(
  client: Client,
  projects: Projects,
  choice: FixChoice,
): Promise<ProvedChoice | undefined> {
  const { project, offer } = offered(client, projects, choice);
  const fix = offer.prove();
  if (!fix)
    throw new Refusal(
      `"${offer.title}" was not applied: tried on everything that reads the edited files, it would ${offer.harm?.() ?? 'do more than it says'}.`,
    );
  const { title, safe } = fix;
  const edits = onePerFile(project.analysis.snapshot, fix.edits);
  if (title === offer.title && (safe || !offer.safe)) return { title, safe, edit: checkedEdit(client, project, edits) };
  const warning = `This fix changes more than the menu said: ${title}.`;
  // A question is seen at once; VS Code shows the label of a lone edit only under the pointer.
  if (client.can.asks) {
    if ((await ask(client, warning, APPLY, 'Cancel')) !== APPLY) return undefined;
    const now = offered(client, projects, choice);
    const again = now.offer.prove();
    if (!again || contentOf(again) !== contentOf(fix)) throw stale();
    return {
      title,
      safe,
      edit: checkedEdit(client, now.project, onePerFile(now.project.analysis.snapshot, fix.edits)),
    };
  }
  if (!client.can.previewsEdits || edits.length > 1)
    throw new Refusal(`${warning} This editor cannot ask you to confirm it as a whole, so it was not applied.`);
  const labelled = edits.map((edit) => ({ ...edit, label: title }));
  return { title, safe, edit: checkedEdit(client, project, labelled) };
}

function offered(client: Client, projects: Projects, choice: FixChoice): { project: Project; offer: FixOffer } {
  const placed = projects.find(choice.uri);
  if (!placed || placed.document.version !== choice.version) throw stale();
  const { analysis } = placed.project;
  const offer = offersIn(client, placed, analysis, choice.range, [choice.kind]).find(
    (one): one is FixOffer => 'prove' in one && idOf(placed, analysis, one) === choice.id,
  );
  if (!offer) throw stale();
  return { project: placed.project, offer };
}
