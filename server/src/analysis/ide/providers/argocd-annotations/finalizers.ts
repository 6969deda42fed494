import { FINALIZERS } from '../../../../catalog/argocd-annotations';
import { fits, textAt, textsAt } from '../../../../document/access';
import type { Provider } from '../provider';
import { describedBy, explainTerm, isOnOffer, suggestChoices } from './terms';

export const finalizersProvider: Provider = {
  hover({ path, value }, { versions }) {
    const known = path.at(-2) === 'finalizers' && FINALIZERS.find((finalizer) => finalizer.value === textAt(value));
    return known ? explainTerm(known.value, known, versions) : undefined;
  },

  complete(cursor, { versions }) {
    const { type, path } = describedBy(cursor);
    if (cursor.on !== 'value' || !fits(path, 'metadata.finalizers.*')) return [];
    const choices = FINALIZERS.filter((finalizer) => isOnOffer(finalizer, type, versions));
    return suggestChoices(choices, textsAt(cursor.root, ...cursor.path.slice(0, -1)));
  },
};
