import { argoDocs } from '../../../../catalog/argocd-annotations';
import { type ArgoField, argoFieldAt } from '../../../../catalog/argocd-fields';
import type { Guide, Spot } from '../provider';
import { explainField } from '../phrases';

/** What the fields of Argo CD's kinds, and their choices, mean. */
export const fieldGuide: Guide = {
  explain(spot) {
    // An item of a list of strings is explained by its list.
    const named = spot.path.slice(0, spot.path.findLastIndex((step) => typeof step === 'string') + 1);
    const meaning = meaningAt(spot) ?? meaningAt({ ...spot, path: named });
    return meaning && explainField(String(named.at(-1)), spot, { ...meaning, link: argoDocs(meaning.page) });
  },

  suggest(spot) {
    const values = spot.on === 'value' ? meaningAt(spot)?.values : undefined;
    return [...(values ?? [])].map(([label, detail]) => ({ label, detail }));
  },
};

function meaningAt({ resource, path }: Spot): ArgoField | undefined {
  return resource?.group === 'argoproj.io' && /^App/.test(resource.kind) ? argoFieldAt(resource.kind, path) : undefined;
}
