import type { Location } from '../origin';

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
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle]?.end ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
