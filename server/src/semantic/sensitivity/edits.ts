import type { TextEdit } from '../../document/edit/text-edit';
import { groupBy } from '../../util/group-by';
import type { Snapshot } from '../../workspace/snapshot';
import type { Range } from './ranges';
import type { Secrets } from './secrets';

/**
 * Edits with the same result whose text holds no secret: they change what is around one, and leave it in place.
 * `undefined` if there are none, as for a fix that copies or encodes a secret. The edits must have been combined.
 */
export function editsAroundSecrets(
  edits: readonly TextEdit[],
  snapshot: Snapshot,
  secrets: Secrets,
): readonly TextEdit[] | undefined {
  const textOf = (file: string): string => snapshot.text(file) ?? '';
  const valuesIn = (edit: TextEdit): string[] => secrets.at(edit).map((one) => valueOf(textOf(edit.file), one));
  const forms = edits.flatMap(valuesIn).flatMap((text) => [text, Buffer.from(text).toString('base64')]);
  const respells = (edit: TextEdit): boolean =>
    secrets.at(edit).some((one) => {
      const words = textOf(edit.file)
        .slice(Math.max(one.start, edit.start), Math.min(one.end, edit.end))
        .match(/[\p{L}\p{N}]{3,}/gu);
      return words?.some((word) => edit.text.includes(word));
    });
  const carries = (edit: TextEdit): boolean =>
    forms.some((form) => edit.text.includes(form)) || respells(edit) || secrets.hide(edit.text, edits) !== edit.text;
  if (!edits.some(carries)) return edits;

  const narrowed = [...groupBy(edits, ({ file }) => file)].flatMap(([file, own]) => {
    if (!own.some(carries)) return own;
    const before = textOf(file);
    const [start, end] = [own[0]?.start ?? 0, own.at(-1)?.end ?? 0];
    let after = own.map((edit, index) => edit.text + before.slice(edit.end, own[index + 1]?.start ?? end)).join('');
    let from = start;
    const parts: TextEdit[] = [];
    for (const secret of secrets.at({ file, start, end })) {
      const value = valueOf(before, secret);
      const [old, next] = [before.indexOf(value, secret.start), after.indexOf(value)];
      if (next < 0 || old < from || old + value.length > end) continue;
      parts.push({ file, start: from, end: old, text: after.slice(0, next) });
      [from, after] = [old + value.length, after.slice(next + value.length)];
    }
    return [...parts, { file, start: from, end, text: after }].filter(
      (edit) => edit.text !== before.slice(edit.start, edit.end),
    );
  });
  const keeps = (edit: TextEdit): boolean => valuesIn(edit).some((value) => edit.text.includes(value));
  return narrowed.some((edit) => carries(edit) || keeps(edit)) ? undefined : narrowed;
}

/** Without its comment and quotes, which a fix may change. */
function valueOf(text: string, { start, end }: Range): string {
  const written = text.slice(start, end);
  return written.replace(/(?<!\s)\s+#.*/, '').replace(/^(["'])(.+)\1$/, '$2');
}
