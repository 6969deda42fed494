import { at } from '../../document/access';
import { covers, type Location } from '../../document/origin';
import { readDocuments, readEmbedded } from '../../document/read';
import { fileText } from '../../document/traced-text';
import type { Value } from '../../document/value';
import { memoizeByKey } from '../../util/memoize';
import type { TextFile } from '../../workspace/files';
import type { Snapshot } from '../../workspace/snapshot';

/** A document, named by its namespace, or an item of a list. A fingerprint tells neither from its neighbours. */
export interface Item {
  readonly name: Value | undefined;
  readonly index: number;
  readonly value?: Value;
}

/** With its actions blanked or made words, most of a template is YAML. */
const documentsIn = memoizeByKey(({ text }: TextFile, file: string) => {
  const words = text.replace(/\{\{[^]*?(?:\}\}|$)/g, (action) => action.replace(/\W/g, '§'));
  const plain = words.replace(/^[ \t]*§[^\s:]*(?:[ \t]+§[^\s:]*)*[ \t]*$/gm, (line) => ' '.repeat(line.length));
  return readDocuments(fileText(file, plain));
});

/** Those that a place is written in, outermost first. None if its document cannot be read. */
export function itemsAround(snapshot: Snapshot, { file, start }: Location): Item[] {
  const content = snapshot.file(file);
  const documents = content && 'text' in content ? documentsIn(content, file) : [];
  const root = documents.findLast((one) => one.start <= start)?.value;
  if (!root) return [];
  const items: Item[] = [{ name: at(root, 'metadata', 'namespace'), index: 0 }];
  const holds = ({ origin }: Value): boolean => covers(origin, file, start);
  for (let value: Value | undefined = root; value;) {
    if (value.kind === 'list') {
      const index: number = value.items.findIndex(holds);
      value = value.items[index];
      if (value) items.push({ name: at(value, 'name') ?? at(value, 'secretKey'), index, value });
    } else if (value.kind === 'map') value = [...value.entries.values()].map((entry) => entry.value).find(holds);
    else value = value.kind === 'scalar' && value.style === 'literal' ? readEmbedded(value)[0]?.value : undefined;
  }
  return items;
}
