import { partitionPoint } from '../../util/partition-point';

/** A part of a text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export const HIDDEN = '(hidden)';

export function shifted<T extends Range>(ranges: readonly T[], by: number): T[] {
  return ranges.map((range) => ({ ...range, start: range.start + by, end: range.end + by }));
}

/** Sorted, and with those that overlap joined. */
export function joined<T extends Range>(ranges: readonly T[]): T[] {
  const result: T[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (!last || last.end < range.start) result.push(range);
    else if (last.end < range.end) result[result.length - 1] = { ...last, end: range.end };
  }
  return result;
}

/** Those of the joined ranges that overlap a part of the text. */
export function overlapping<T extends Range>(ranges: readonly T[], { start, end }: Range): T[] {
  return ranges.slice(
    partitionPoint(ranges, (range) => range.end <= start),
    partitionPoint(ranges, (range) => range.start < end),
  );
}

/** A part of a text, with a mark in place of each range. */
export function masked(
  text: string,
  ranges: readonly Range[],
  mark = HIDDEN,
  part: Range = { start: 0, end: text.length },
): string {
  let [result, copied] = ['', part.start];
  for (const { start, end } of overlapping(joined(ranges), part)) {
    result += text.slice(copied, Math.max(copied, start)) + mark;
    copied = end;
  }
  return result + text.slice(copied, Math.max(copied, part.end));
}
