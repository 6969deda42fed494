import type { Location, TextEdit as LspEdit, WorkspaceEdit } from 'vscode-languageserver';
import type { ResolvedFix } from '../analysis/fixes/draft';
import { applyEdits, combineEdits, type TextEdit } from '../document/edit/text-edit';
import { LineIndex } from '../document/lines';
import { hunksBetween } from '../document/shift';
import { groupBy } from '../util/group-by';
import type { Snapshot } from '../workspace/snapshot';
import type { Client } from './client';
import { Refusal } from './messages';
import type { Project } from './project';

/** An editor that previews edits gives each its own box, and makes only those that are ticked. */
export interface LabelledEdit extends TextEdit {
  readonly label: string;
}

export function toWorkspaceEdit(
  { can }: Client,
  project: Project,
  edits: readonly (TextEdit & Partial<LabelledEdit>)[],
  snapshot = project.analysis.snapshot,
): WorkspaceEdit {
  const outdated = edits.find(({ file }) => project.shiftOf(snapshot, file));
  if (outdated)
    throw new Refusal(
      `Nothing was edited, since ${outdated.file} has an error or has just changed. Correct it and try again.`,
    );
  const numbered = edits.map((edit, index) => ({ ...edit, id: `fix-${index + 1}` }));
  const toEdit = (edit: (typeof numbered)[number]): LspEdit => ({
    range: project.locationOf(edit, snapshot).range,
    newText: edit.text,
    ...(edit.label !== undefined && { annotationId: edit.id }),
  });
  const byFile = [...groupBy(numbered, ({ file }) => file)];
  if (!can.takesDocumentChanges)
    return { changes: Object.fromEntries(byFile.map(([file, group]) => [project.uriOf(file), group.map(toEdit)])) };
  const annotations = numbered.flatMap(({ id, label }) =>
    label === undefined ? [] : [[id, { label, needsConfirmation: true }] as const],
  );
  return {
    documentChanges: byFile.map(([file, group]) => ({
      textDocument: { uri: project.uriOf(file), version: project.documents.get(file)?.version ?? null },
      edits: group.map(toEdit),
    })),
    ...(annotations.length > 0 && { changeAnnotations: Object.fromEntries(annotations) }),
  };
}

/** For edits that are about to be made. A file that is not open has no version by which the editor could refuse them. */
export function checkedEdit(
  client: Client,
  project: Project,
  edits: readonly TextEdit[],
  snapshot?: Snapshot,
): WorkspaceEdit {
  const changed = [...new Set(edits.map(({ file }) => file))].filter((file) => project.noticeChange(file));
  if (changed.length > 0) throw new Refusal(`Nothing was edited, since ${changed[0]} has changed on disk. Try again.`);
  return toWorkspaceEdit(client, project, edits, snapshot);
}

/** Where the first of a fix's edits outside a file will stand once they are made, so that it can be shown. */
export function changeOutside(
  project: Project,
  snapshot: Snapshot,
  file: string,
  edits: readonly TextEdit[],
): Location | undefined {
  const edit = onePerFile(snapshot, edits).find((one) => one.file !== file);
  if (!edit) return undefined;
  const lines = new LineIndex((snapshot.text(edit.file) ?? '').slice(0, edit.start) + edit.text);
  const start = edit.start + Math.max(0, edit.text.search(/\S/));
  const end = Math.max(start, edit.start + edit.text.trimEnd().length);
  return { uri: project.uriOf(edit.file), range: { start: lines.positionAt(start), end: lines.positionAt(end) } };
}

/** Returns whether the editor made it. */
export async function applyEdit(client: Client, label: string, edit: WorkspaceEdit): Promise<boolean> {
  if (!client.can.appliesEdits) throw new Refusal('This editor does not take edits from a command.');
  return (await client.connection.workspace.applyEdit({ label, edit })).applied;
}

/** Equal for fixes that say and do the same. */
export function contentOf({ title, safe, edits }: ResolvedFix): string {
  return JSON.stringify([title, safe, edits.map(({ file, start, end, text }) => [file, start, end, text])]);
}

/** A fix as one edit for each file, so that a preview cannot take one half of a move without the other. */
export function onePerFile(snapshot: Snapshot, edits: readonly TextEdit[]): TextEdit[] {
  const combined = combineEdits(edits) ?? [];
  const texts = applyEdits(combined, (file) => snapshot.text(file));
  return [...groupBy(combined, ({ file }) => file)].map(([file, group]) => {
    const [before, after] = [snapshot.text(file) ?? '', texts.get(file) ?? ''];
    const [start, end] = [group[0]?.start ?? 0, group.at(-1)?.end ?? 0];
    return { file, start, end, text: after.slice(start, after.length - (before.length - end)) };
  });
}

/** The changed lines only, so that cursors and folds elsewhere stay where they are. */
export function editsTowards(snapshot: Snapshot, texts: ReadonlyMap<string, string>): TextEdit[] {
  return [...texts].flatMap(([file, text]) =>
    hunksBetween(snapshot.text(file) ?? '', text).map((hunk) => ({ file, ...hunk })),
  );
}
