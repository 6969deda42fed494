import { FINALIZERS } from '../../../../catalog/argocd-annotations';
import { textAt, textsAt } from '../../../../document/access';
import { fits, type Guide } from '../provider';
import { describedBy, explainTerm, isOnOffer, suggestChoices } from './terms';

export const finalizersGuide: Guide = {
  explain({ path, value }, { versions }) {
    const known = path.at(-2) === 'finalizers' && FINALIZERS.find((finalizer) => finalizer.value === textAt(value));
    return known ? explainTerm(known.value, known, versions) : undefined;
  },

  suggest(spot, { versions }) {
    const { type, path } = describedBy(spot);
    if (spot.on !== 'value' || !fits(path, 'metadata.finalizers.*')) return [];
    const choices = FINALIZERS.filter((finalizer) => isOnOffer(finalizer, type, versions));
    return suggestChoices(choices, textsAt(spot.root, ...spot.path.slice(0, -1)));
  },
};
