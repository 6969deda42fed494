import { type FieldMeaning, meaningOfField } from '../../../../catalog/eso-fields';
import { componentOf, schemaOf } from '../../../../catalog/schemas';
import type { RuleContext } from '../../../../rules/rule';
import type { Guide, Spot } from '../provider';
import { explainField } from '../phrases';

/** What the fields of External Secrets' kinds, and their choices, mean. */
export const fieldGuide: Guide = {
  explain(spot, context) {
    const meaning = meaningAt(spot);
    return meaning && explainField(String(spot.path.at(-1)), spot, meaning, choicesOf(meaning, spot, context));
  },

  suggest(spot, context) {
    const meaning = spot.on === 'value' ? meaningAt(spot) : undefined;
    return meaning ? choicesOf(meaning, spot, context).map(([label, detail]) => ({ label, detail })) : [];
  },
};

function meaningAt({ resource, path }: Spot): FieldMeaning | undefined {
  return resource && componentOf(resource.group) === 'eso' ? meaningOfField(resource.kind, path) : undefined;
}

/** Those of the newest release that may be in use and has the API version. */
function choicesOf({ values }: FieldMeaning, { resource, path }: Spot, context: RuleContext): [string, string][] {
  if (!resource || values.size === 0) return [];
  for (const release of context.versions.candidates('eso').toReversed()) {
    const schema = schemaOf(context.catalog, resource.apiVersion, resource.kind, release);
    const facts = schema?.at(path)?.facts;
    if (schema) return [...values].filter(([value]) => facts && (facts.enum?.includes(value) ?? true));
  }
  return [];
}
