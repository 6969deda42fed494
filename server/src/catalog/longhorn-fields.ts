import table from '../../../schemas/longhorn-fields.json';
import type { Path } from '../document/value';
import { LONGHORN_DOCS } from './longhorn-settings';
import { fitsPattern } from './path-patterns';

interface Glossary {
  readonly page: string;
  /** Markdown by dotted path, where `*` is any one step. */
  readonly fields: Readonly<Record<string, string>>;
  readonly choices?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

const GLOSSARIES = new Map(Object.entries<Glossary>(table));

export interface FieldMeaning {
  readonly text: string;
  readonly choices: ReadonlyMap<string, string>;
  readonly link: string;
}

/** What a field of one of Longhorn's kinds means or, for the kind `chart`, one of the chart's values. */
export function longhornFieldMeaning(kind: string, path: Path): FieldMeaning | undefined {
  const glossary = GLOSSARIES.get(kind);
  const [pattern, text] =
    Object.entries(glossary?.fields ?? {}).find(([one]) => fitsPattern(one.split('.'), path)) ?? [];
  if (!glossary || pattern === undefined || text === undefined) return undefined;
  return {
    text,
    choices: new Map(Object.entries(glossary.choices?.[pattern] ?? {})),
    link: `${LONGHORN_DOCS}/${glossary.page}`,
  };
}
