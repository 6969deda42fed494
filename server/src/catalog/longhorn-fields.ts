import table from '../../../schemas/longhorn-fields.json';
import { fits } from '../document/access';
import type { Path } from '../document/value';
import { type FieldMeaning, meaningFrom } from './field-descriptions';
import { LONGHORN_DOCS } from './longhorn-settings';

interface Glossary {
  readonly page: string;
  /** Markdown by dotted path, where `*` is any one step. */
  readonly fields: Readonly<Record<string, string>>;
  readonly choices?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

const GLOSSARIES = new Map(Object.entries<Glossary>(table));

/** What a field of one of Longhorn's kinds means or, for the kind `chart`, one of the chart's values. */
export function longhornFieldMeaning(kind: string, path: Path): FieldMeaning | undefined {
  const glossary = GLOSSARIES.get(kind);
  const [pattern, text] = Object.entries(glossary?.fields ?? {}).find(([one]) => fits(path, one)) ?? [];
  if (!glossary || pattern === undefined || text === undefined) return undefined;
  return meaningFrom(
    { text, values: glossary.choices?.[pattern] },
    glossary.page,
    (page) => `${LONGHORN_DOCS}/${page}`,
  );
}
