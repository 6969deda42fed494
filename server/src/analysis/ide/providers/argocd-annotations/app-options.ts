import { syncOptionsAt } from '../../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../../deployment/kinds';
import { textAt, textsAt } from '../../../../document/access';
import type { Guide, Spot } from '../provider';
import { describedBy, explainSyncOption, explainTerm, isOnOffer, suggestChoices } from './terms';

const SYNC_OPTIONS_LIST = {
  text: 'Options for every sync of this app: one `Name=value` an item, spelt exactly. Argo CD ignores any other item without a word.',
  page: 'user-guide/sync-options/',
};

/** An Application's `syncOptions`, also where a chart's values supply them. */
export const appOptionsGuide: Guide = {
  explain(spot, { versions }) {
    if (isInList(spot)) return explainSyncOption(textAt(spot.value) ?? '', 'app', versions);
    const isList = spot.on === 'key' && spot.path.at(-1) === 'syncOptions' && describedBy(spot).type === APPLICATION;
    return isList ? explainTerm('syncOptions', SYNC_OPTIONS_LIST, versions) : undefined;
  },

  suggest(spot, { versions }) {
    if (!isInList(spot)) return [];
    const choices = syncOptionsAt('app').filter((option) => isOnOffer(option, APPLICATION, versions));
    const others = textsAt(spot.root, ...spot.path.slice(0, -1)).filter((text) => text !== textAt(spot.value));
    return suggestChoices(choices, others);
  },
};

function isInList(spot: Spot): boolean {
  const mayBeApp = spot.chart !== undefined || describedBy(spot).type === APPLICATION;
  return mayBeApp && spot.on === 'value' && spot.path.at(-2) === 'syncOptions';
}
