import type { CancellationToken, Location, Range, WorkspaceEdit } from 'vscode-languageserver';
import type { ResolvedFix } from '../analysis/fixes/draft';
import { changeOutside, checkedEdit, contentOf, onePerFile } from './edits';
import { ask, Refusal } from './messages';
import { type FixOffer, offersIn } from './offers';
import type { Placed } from './projects';
import type { Session } from './session';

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
  /** The change in another file, if there is one. */
  readonly elsewhere: Location | undefined;
}

const APPLY = 'Apply';
const stale = (): Refusal => new Refusal('The fix was not applied, since the files have changed. Choose it again.');

export function idOf({ project }: Placed, { finding, snapshot, rank, title, safe }: FixOffer): string {
  const place = finding && project.locationOf(finding.at, snapshot).range.start;
  return JSON.stringify([finding?.rule, place, finding?.message, rank, title, safe]);
}

/** The edit for a fix that the user chose. If it does more than its title said, they are asked; `undefined` is a no. */
export async function proveChoice(
  session: Session,
  choice: FixChoice,
  token?: CancellationToken,
): Promise<ProvedChoice | undefined> {
  const { client } = session;
  const chosen = await offered(session, choice, token);
  const { offer } = chosen;
  const fix = offer.prove();
  if (!fix)
    throw new Refusal(
      `"${offer.title}" was not applied: tried on everything that reads the edited files, it would ${offer.harm?.() ?? 'do more than it says'}.`,
    );
  const { title, safe } = fix;
  const proved = ({ project, file, offer: { snapshot } }: Offered, label?: string): ProvedChoice => {
    const edits = onePerFile(snapshot, fix.edits).map((edit) => ({ ...edit, label }));
    return {
      title,
      safe,
      edit: checkedEdit(client, project, edits, snapshot),
      elsewhere: changeOutside(project, snapshot, file, fix.edits),
    };
  };
  if (title === offer.title && (safe || !offer.safe)) return proved(chosen);
  const warning = `This fix changes more than the menu said: ${title}.`;
  // A question is seen at once; VS Code shows the label of a lone edit only under the pointer.
  if (client.can.asks) {
    if ((await ask(client, warning, APPLY, 'Cancel')) !== APPLY) return undefined;
    const now = await offered(session, choice);
    const again = now.offer.prove();
    if (!again || contentOf(again) !== contentOf(fix)) throw stale();
    return proved(now);
  }
  if (!client.can.previewsEdits || new Set(fix.edits.map(({ file }) => file)).size > 1)
    throw new Refusal(`${warning} This editor cannot ask you to confirm it as a whole, so it was not applied.`);
  return proved(chosen, title);
}

interface Offered extends Placed {
  readonly offer: FixOffer;
}

async function offered(session: Session, choice: FixChoice, token?: CancellationToken): Promise<Offered> {
  const placed = session.projects.find(choice.uri);
  if (placed) await session.untilChecked(placed.project, token);
  if (!placed || session.projects.find(choice.uri) !== placed || placed.document.version !== choice.version)
    throw stale();
  const offer = offersIn(session.client, placed, placed.project.analysis, choice.range, [choice.kind]).find(
    (one): one is FixOffer => 'prove' in one && idOf(placed, one) === choice.id,
  );
  if (!offer) throw stale();
  return { ...placed, offer };
}
