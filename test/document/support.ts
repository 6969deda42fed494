import { readDocuments } from '../../server/src/document/read';
import { fileText } from '../../server/src/document/traced-text';

export const read = (text: string, reader?, cache?) => readDocuments(fileText('a.yaml', text), reader, cache);

/** Plain data that shows doubt: `?` is unknown, `…` opens a collection, and a key or item ending in `~` is only maybe there. */
export function shown(value) {
  if (!value || value.kind === 'unknown') return value && '?';
  if (value.kind === 'scalar') return value.value;
  if (value.kind === 'list') {
    const items = value.items.map((item) => (item.origin.maybe ? `${JSON.stringify(shown(item))}~` : shown(item)));
    return value.open ? [...items, '…'] : items;
  }
  const entries = [...value.entries.values()].map((one) => [
    one.key + (one.keyOrigin.maybe ? '~' : ''),
    shown(one.value),
  ]);
  return Object.fromEntries(value.open ? [...entries, ['…', '…']] : entries);
}
