import type { Extent } from '../../template/ast';

/** How many of some extents, which are in the order of their starts, start before an offset. */
export function countBefore(extents: readonly Extent[], offset: number): number {
  let [low, high] = [0, extents.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((extents[middle]?.start ?? offset) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
