import { groupBy } from '../../util/group-by';
import { textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Value } from '../../document/value';

/** Names, with every place where each is written. */
export type WrittenNames = ReadonlyMap<string, readonly Origin[]>;

/** The values that are known text. */
export function writtenNames(values: readonly Value[]): WrittenNames {
  const byText = [...groupBy(values, (value) => textAt(value))];
  return new Map(
    byText.flatMap(([text, same]) => (text === undefined ? [] : [[text, same.map(({ origin }) => origin)]])),
  );
}
