import rows from '../../../schemas/list-defaults.json';
import type { Plain } from '../document/value';
import type { ListDefault } from './schemas';

interface Row {
  readonly group: string;
  readonly kinds: readonly string[];
  /** By the dotted path of the map that gets them. */
  readonly defaults: Readonly<Record<string, Readonly<Record<string, Plain>> | undefined>>;
}

/** What the API server writes into the list items of a common kind, in every release that has the item. */
export function commonListDefaults(group: string, kind: string): ListDefault[] {
  return (rows as readonly Row[])
    .filter((row) => row.group === group && row.kinds.includes(kind))
    .flatMap(({ defaults }) => Object.entries(defaults))
    .flatMap(([parent, fields = {}]) =>
      Object.entries(fields).map(([key, value]) => ({ path: [...parent.split('.'), key], value })),
    );
}
