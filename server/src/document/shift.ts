import { diffLines } from 'diff';

/** Beyond this many changed lines, comparing costs too much, and all that differs counts as one change. */
const MAX_CHANGED_LINES = 1000;

/** A range of the earlier text, and what stands there in the later one. */
export interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The runs of whole lines that differ. */
export function hunksBetween(before: string, after: string): Hunk[] {
  if (before === after) return [];
  const parts = diffLines(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return [narrowed(before, { start: 0, end: before.length, text: after })];
  const hunks: Hunk[] = [];
  let offset = 0;
  for (const { value, added, removed } of parts) {
    const end = added ? offset : offset + value.length;
    const last = hunks.at(-1);
    if (added && last?.end === offset) hunks[hunks.length - 1] = { ...last, text: last.text + value };
    else if (added || removed) hunks.push({ start: offset, end, text: added ? value : '' });
    offset = end;
  }
  return hunks;
}

function narrowed(before: string, { start, end, text }: Hunk): Hunk {
  const most = Math.min(end - start, text.length);
  let [head, tail] = [0, 0];
  while (head < most && before[start + head] === text[head]) head++;
  while (head + tail < most && before[end - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

/** Follows places between two versions of a text. */
export class Shift {
  private readonly hunks: readonly Hunk[];

  constructor(
    private readonly before: string,
    readonly after: string,
  ) {
    this.hunks = hunksBetween(before, after);
  }

  /** Where a range of the earlier text is now. Text that was put in at its edges stays outside it. */
  forward({ start, end }: { start: number; end: number }): { start: number; end: number } {
    const edits = this.hunks.map((hunk) => (hunk.start < hunk.end && hunk.text ? narrowed(this.before, hunk) : hunk));
    const moved = (offset: number, isStart: boolean): number => {
      let growth = 0;
      for (const edit of edits) {
        if (offset < edit.start || (offset === edit.start && !(isStart && edit.start === edit.end))) break;
        if (offset < edit.end) return edit.start + growth + (isStart ? 0 : edit.text.length);
        growth += edit.text.length - (edit.end - edit.start);
      }
      return offset + growth;
    };
    const from = moved(start, true);
    return { start: from, end: Math.max(from, moved(end, false)) };
  }

  /** Where an offset of the later text was; `undefined` if its line has changed. */
  backward(offset: number): number | undefined {
    let growth = 0;
    for (const { start, end, text } of this.hunks) {
      if (offset < start + growth) break;
      if (offset < start + growth + text.length + Number(text !== '' && !text.endsWith('\n'))) return undefined;
      growth += text.length - (end - start);
    }
    return offset - growth;
  }
}
