import { argoFieldAt } from '../../../../catalog/argocd-fields';
import type { FieldMeaning } from '../../../../catalog/field-descriptions';
import { explainField, suggestValues } from '../phrases';
import type { CursorContext, Provider } from '../provider';

/** What the fields of Argo CD's kinds, and their choices, mean. */
export const fieldProvider: Provider = {
  hover(cursor) {
    // An item of a list of strings is explained by its list.
    const named = cursor.path.slice(0, cursor.path.findLastIndex((step) => typeof step === 'string') + 1);
    const meaning = meaningAt(cursor) ?? meaningAt({ ...cursor, path: named });
    return meaning && explainField(String(named.at(-1)), cursor, meaning);
  },

  complete: (cursor) => (cursor.on === 'value' ? suggestValues(meaningAt(cursor)?.values) : []),
};

function meaningAt({ resource, path }: CursorContext): FieldMeaning | undefined {
  return resource?.group === 'argoproj.io' && /^App/.test(resource.kind) ? argoFieldAt(resource.kind, path) : undefined;
}
