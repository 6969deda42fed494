import { argoDocs } from '../../../../catalog/argocd-annotations';
import { type ArgoField, argoFieldAt } from '../../../../catalog/argocd-fields';
import type { Provider, CursorContext } from '../provider';
import { explainField } from '../phrases';

/** What the fields of Argo CD's kinds, and their choices, mean. */
export const fieldProvider: Provider = {
  hover(cursor) {
    // An item of a list of strings is explained by its list.
    const named = cursor.path.slice(0, cursor.path.findLastIndex((step) => typeof step === 'string') + 1);
    const meaning = meaningAt(cursor) ?? meaningAt({ ...cursor, path: named });
    return meaning && explainField(String(named.at(-1)), cursor, { ...meaning, link: argoDocs(meaning.page) });
  },

  complete(cursor) {
    const values = cursor.on === 'value' ? meaningAt(cursor)?.values : undefined;
    return [...(values ?? [])].map(([label, detail]) => ({ label, detail }));
  },
};

function meaningAt({ resource, path }: CursorContext): ArgoField | undefined {
  return resource?.group === 'argoproj.io' && /^App/.test(resource.kind) ? argoFieldAt(resource.kind, path) : undefined;
}
