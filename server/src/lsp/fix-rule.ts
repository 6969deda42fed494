import type { Analysis } from '../analysis/analysis';
import { unaccepted } from '../analysis/baseline/stored';
import { type AppliedFix, fixAll, type Fixed } from '../analysis/fixes/fix-all';
import { combineEdits, EditSet, type TextEdit } from '../document/edit/text-edit';
import type { Snapshot } from '../workspace/snapshot';
import { canConfirm } from './capabilities';
import { applyEdit, checkedEdit, contentOf, editsTowards, type LabelledEdit, onePerFile } from './edits';
import { ask, Refusal, tell } from './messages';
import { withProgress } from './progress';
import { placesIn, type Project } from './project';
import type { Session } from './session';

const [APPLY, SKIP, REST, AGAIN] = ['Apply', 'Skip', 'Show the Rest', 'Show Them Again'];

/**
 * Fixes every finding of a rule. Where the user chooses among the fixes, they are those of one round: each was proved
 * against the text as it is, so none needs another.
 */
export async function fixRule(session: Session, project: Project, rule: string): Promise<void> {
  const { client, projects } = session;
  const { can } = client;
  await session.untilChecked(project);
  const allowsUnsafe = canConfirm(can);
  const run = (start: Analysis): Fixed =>
    fixAll(start, {
      allowsUnsafe,
      rounds: allowsUnsafe ? 1 : undefined,
      findingsOf: (analysis) =>
        unaccepted(analysis, analysis.findings()).filter(
          (finding) => finding.rule === rule && projects.claim(project, finding.at.file),
        ),
    });
  const apply = async (edits: readonly TextEdit[]): Promise<boolean> =>
    edits.length > 0 && applyEdit(client, `Fix ${rule}`, checkedEdit(client, project, edits));
  const offerAgain = async (note: string, button: string): Promise<void> => {
    if (!can.asks) tell(client, `${note} Choose Fix all again, or their quick fixes.`);
    else if ((await ask(client, note, button)) === button) await fixRule(session, project, rule);
  };

  const { applied, texts, analysis } = await withProgress(client, `fixing ${rule}`, () => run(project.analysis));
  const { snapshot } = project.analysis;
  if (applied.length === 0)
    throw new Refusal(`No finding of ${rule} has a ${allowsUnsafe ? '' : 'safe '}fix that can be made in bulk.`);
  if (!allowsUnsafe) return void (await apply(editsTowards(snapshot, texts)));

  const boxes = can.previewsEdits ? boxesFor(snapshot, applied) : [];
  // VS Code shows the label of a lone box only under the pointer.
  const isPreviewed = boxes.length > (can.asks ? 1 : 0);
  const edits = isPreviewed ? boxes : await agreedEdits(session, project, applied, run);
  if (!(await apply(edits))) {
    // The preview closes just the same when nothing was ticked.
    if (isPreviewed)
      await offerAgain('No fix was applied. Tick the fixes that you want before you press Apply.', AGAIN);
    return;
  }
  if ((!isPreviewed || boxes.length === applied.length) && run(analysis).applied.length === 0) return;
  await offerAgain(`More findings of ${rule} have fixes, which could not be offered together with these.`, REST);
}

/** A box holds one edit. A fix that spans files, or lies inside the span of another, cannot have one. */
function boxesFor(snapshot: Snapshot, applied: readonly AppliedFix[]): LabelledEdit[] {
  const taken = new EditSet();
  return applied.flatMap((one) => {
    const edits = onePerFile(snapshot, one.fix.edits);
    return edits.length === 1 && taken.addIfApart(edits)
      ? edits.map((edit) => ({ ...edit, label: labelOf(snapshot, one) }))
      : [];
  });
}

/** With its place, since VS Code puts edits with the same label in one group. */
function labelOf(snapshot: Snapshot, { fix }: AppliedFix): string {
  const places = onePerFile(snapshot, fix.edits).map(({ file, start, end }) => {
    // An edit that removes a line starts at the end of the one before.
    const blank = Math.max(0, snapshot.text(file)?.slice(start, end).search(/\S/) ?? 0);
    return `${file}:${placesIn(snapshot).lineOf({ file, start: start + blank, end })}`;
  });
  return `${fix.title} · ${places.join(', ')}`;
}

/** The safe fixes, and the unsafe ones that the user agrees to when asked. Closing a question calls them all off. */
async function agreedEdits(
  session: Session,
  project: Project,
  applied: readonly AppliedFix[],
  run: (start: Analysis) => Fixed,
): Promise<TextEdit[]> {
  const { client } = session;
  const { snapshot } = project.analysis;
  const agreed: AppliedFix[] = [];
  for (const one of applied) {
    if (!one.fix.safe && !client.can.asks) {
      tell(
        client,
        `This editor cannot ask you to confirm a fix of several files, so it was left out: ${labelOf(snapshot, one)}`,
      );
      continue;
    }
    const answer = one.fix.safe ? APPLY : await ask(client, labelOf(snapshot, one), APPLY, SKIP);
    if (answer === undefined) return [];
    if (answer === APPLY) agreed.push(one);
  }
  await session.untilChecked(project);
  if (project.analysis.snapshot !== snapshot) {
    const current = new Set(run(project.analysis).applied.map(({ fix }) => contentOf(fix)));
    if (agreed.some(({ fix }) => !current.has(contentOf(fix))))
      throw new Refusal('No fix was applied, since the files have changed meanwhile. Choose Fix all again.');
  }
  return combineEdits(agreed.flatMap(({ fix }) => fix.edits)) ?? [];
}
