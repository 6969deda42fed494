import { meaningOfField } from '../../../../catalog/eso-fields';
import type { FieldMeaning } from '../../../../catalog/field-descriptions';
import { componentOf, schemaOf } from '../../../../catalog/schemas';
import type { RuleContext } from '../../../../rules/rule';
import { explainField, suggestValues } from '../phrases';
import type { CursorContext, Provider } from '../provider';

/** What the fields of External Secrets' kinds, and their choices, mean. */
export const fieldProvider: Provider = {
  hover(cursor, context) {
    const meaning = meaningAt(cursor);
    return meaning && explainField(String(cursor.path.at(-1)), cursor, meaning, choicesOf(meaning, cursor, context));
  },

  complete(cursor, context) {
    const meaning = cursor.on === 'value' ? meaningAt(cursor) : undefined;
    return meaning ? suggestValues(choicesOf(meaning, cursor, context)) : [];
  },
};

function meaningAt({ resource, path }: CursorContext): FieldMeaning | undefined {
  return resource && componentOf(resource.group) === 'eso' ? meaningOfField(resource.kind, path) : undefined;
}

/** Those of the newest version that may be in use and has the API version. */
function choicesOf(
  { values }: FieldMeaning,
  { resource, path }: CursorContext,
  context: RuleContext,
): [string, string][] {
  if (!resource || values.size === 0) return [];
  for (const version of context.versions.candidates('eso').toReversed()) {
    const schema = schemaOf(context.catalog, resource.apiVersion, resource.kind, version);
    const facts = schema?.at(path)?.facts;
    if (schema) return [...values].filter(([value]) => facts && (facts.enum?.includes(value) ?? true));
  }
  return [];
}
