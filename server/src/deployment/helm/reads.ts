import { childrenOf } from '../../document/access';
import type { Location } from '../../document/origin';
import { pieceIndexAt } from '../../document/traced-text';
import type { Mapping, Path, Value } from '../../document/value';
import { lazy } from '../../util/memoize';
import type { ValuesRead } from '../model';

/** A template's look-ups in the values, where a fix might put something. */
export class ValuesReads {
  private readonly reads: { map: Mapping; key: string; at: number; guards: Location }[] = [];
  private readonly paths = lazy(() => {
    const paths = new Map<Value, Path>();
    const visit = (value: Value, path: Path): void => {
      if (paths.has(value) || value.kind === 'scalar') return;
      paths.set(value, path);
      for (const [step, child] of childrenOf(value)) visit(child, [...path, step]);
    };
    visit(this.values, []);
    return paths;
  });

  constructor(private readonly values: Mapping) {}

  /** `at` is the length of the output by then. */
  readonly note = (map: Mapping, key: string, at: number, guards: Location): void => {
    this.reads.push({ map, key, at, guards });
  };

  between(start: number, end: number): () => ValuesRead[] {
    const { reads } = this;
    return lazy(() =>
      reads.slice(pieceIndexAt(reads, start - 1), pieceIndexAt(reads, end) + 1).flatMap(({ map, key, at, guards }) => {
        const parent = at >= start && at <= end && this.paths().get(map);
        return parent ? { path: [...parent, key], guards } : [];
      }),
    );
  }
}
