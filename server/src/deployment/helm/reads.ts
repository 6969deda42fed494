import { pieceIndexAt } from '../../document/traced-text';
import type { Mapping, Path, Value } from '../../document/value';
import type { Host } from '../../template/execution';
import type { ValuesRead } from '../model';

export interface PlacedRead extends ValuesRead {
  /** The length of the output by then. */
  readonly at: number;
}

/** Notes each look-up in the values, where a fix might put something. */
export function readRecorder(values: Mapping, reads: PlacedRead[]): Host['onRead'] {
  const paths = new Map<Value, Path>();
  const visit = (value: Value, path: Path, step: string | number | undefined): void => {
    if (value.kind === 'scalar' || paths.has(value)) return;
    const own = step === undefined ? path : path.concat(step);
    paths.set(value, own);
    if (value.kind === 'list') value.items.forEach((item, index) => visit(item, own, index));
    if (value.kind === 'map') for (const one of value.entries.values()) visit(one.value, own, one.key);
  };
  visit(values, [], undefined);
  return (map, key, at, guards) => {
    const parent = paths.get(map);
    if (parent) reads.push({ path: parent.concat(key), at, guards });
  };
}

export function readsBetween(reads: readonly PlacedRead[], start: number, end: number): ValuesRead[] {
  return reads
    .slice(pieceIndexAt(reads, start - 1), pieceIndexAt(reads, end) + 1)
    .filter(({ at }) => at >= start && at <= end);
}
