import { partitionPoint } from '../../util/partition-point';
import { type Location, locationKey } from '../origin';

export interface TextEdit extends Location {
  readonly text: string;
}

/** Thrown where a change cannot be traced to text that a person wrote. */
export class Untraceable extends Error {}

/** Sorts edits, drops repeats and joins those that touch; `undefined` if any overlap. */
export function combineEdits(edits: readonly TextEdit[]): TextEdit[] | undefined {
  const distinct = new Map(edits.map((edit) => [JSON.stringify([edit.file, edit.start, edit.end, edit.text]), edit]));
  const sorted = [...distinct.values()].sort((a, b) =>
    a.file === b.file ? a.start - b.start || a.end - b.end : a.file < b.file ? -1 : 1,
  );
  const combined: TextEdit[] = [];
  for (const { file, start, end, text } of sorted) {
    const last = combined.at(-1);
    if (last?.file !== file || last.end < start) combined.push({ file, start, end, text });
    else if (last.end > start) return undefined;
    else combined[combined.length - 1] = { ...last, end, text: last.text + text };
  }
  return combined;
}

/** The new text of each edited file. The edits must have been combined. */
export function applyEdits(
  edits: readonly TextEdit[],
  textOf: (file: string) => string | undefined,
): Map<string, string> {
  const files = new Map<string, { before: string; parts: string[]; copied: number }>();
  for (const { file, start, end, text } of edits) {
    const edited = files.get(file) ?? { before: textOf(file) ?? '', parts: [], copied: 0 };
    edited.parts.push(edited.before.slice(edited.copied, start), text);
    edited.copied = end;
    files.set(file, edited);
  }
  return new Map([...files].map(([file, { before, parts, copied }]) => [file, parts.join('') + before.slice(copied)]));
}

/** Where an offset is after the combined edits of its file. One inside an edit goes to that edit's start. */
export function offsetAfter(edits: readonly TextEdit[], offset: number): number {
  let shift = 0;
  for (const { start, end, text } of edits) {
    if (end > offset) return Math.min(offset, start) + shift;
    shift += text.length - (end - start);
  }
  return offset + shift;
}

/**
 * Edits of the original text that do what `own` and then `later` do, where `later` was planned after `all`, which holds `own`.
 * `undefined` if `later` reaches into text that the rest of `all` wrote, or only partly into what `own` wrote.
 */
export function composeEdits(
  all: readonly TextEdit[],
  own: readonly TextEdit[],
  later: readonly TextEdit[],
): TextEdit[] | undefined {
  const inner = new Map<TextEdit, TextEdit[]>();
  const outer: TextEdit[] = [];
  for (const edit of later) {
    let shift = 0;
    let holder: TextEdit | undefined;
    for (const earlier of all.filter(({ file }) => file === edit.file)) {
      const [start, end] = [earlier.start + shift, earlier.start + shift + earlier.text.length];
      if (edit.start >= end) shift += earlier.text.length - (earlier.end - earlier.start);
      else if (edit.end <= start) break;
      else {
        holder = own.find((one) => locationKey(one) === locationKey(earlier));
        if (!holder || edit.start < start || edit.end > end) return undefined;
        shift = start;
        break;
      }
    }
    const shifted = { ...edit, start: edit.start - shift, end: edit.end - shift };
    if (holder) inner.set(holder, [...(inner.get(holder) ?? []), shifted]);
    else outer.push(shifted);
  }
  const rewritten = own.map((edit) => ({
    ...edit,
    text: applyEdits(inner.get(edit) ?? [], () => edit.text).get(edit.file) ?? edit.text,
  }));
  return combineEdits([...rewritten, ...outer]);
}

/** Edits of which none touches those of another fix. */
export class EditSet {
  /** Sorted. */
  private readonly byFile = new Map<string, Location[]>();

  /** Takes all the edits of a fix, unless one touches an edit that is taken. */
  addIfApart(edits: readonly TextEdit[]): boolean {
    if (edits.some((edit) => this.touches(edit))) return false;
    for (const edit of edits) {
      const taken = this.byFile.get(edit.file) ?? [];
      taken.splice(firstReaching(taken, edit.start), 0, edit);
      this.byFile.set(edit.file, taken);
    }
    return true;
  }

  private touches({ file, start, end }: Location): boolean {
    const taken = this.byFile.get(file) ?? [];
    return (taken[firstReaching(taken, start)]?.start ?? Infinity) <= end;
  }
}

function firstReaching(sorted: readonly Location[], offset: number): number {
  return partitionPoint(sorted, ({ end }) => end < offset);
}
