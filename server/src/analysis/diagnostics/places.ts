import { LineIndex, type Position } from '../../document/lines';
import type { Location } from '../../document/origin';
import type { Snapshot } from '../../workspace/snapshot';

/** Turns offsets into lines and columns. */
export class Places {
  private readonly indexes = new Map<string, LineIndex>();

  constructor(private readonly snapshot: Snapshot) {}

  indexOf(file: string): LineIndex {
    const index = this.indexes.get(file) ?? new LineIndex(this.snapshot.text(file) ?? '');
    this.indexes.set(file, index);
    return index;
  }

  rangeOf({ file, start, end }: Location): { start: Position; end: Position } {
    const index = this.indexOf(file);
    return { start: index.positionAt(start), end: index.positionAt(end) };
  }

  /** Counted from 1. */
  lineOf(location: Location): number {
    return this.rangeOf(location).start.line + 1;
  }
}
