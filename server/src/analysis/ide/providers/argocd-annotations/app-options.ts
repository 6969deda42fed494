import { syncOptionsAt } from '../../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../../deployment/kinds';
import { textAt, textsAt } from '../../../../document/access';
import type { CursorContext, Provider } from '../provider';
import { describedBy, explainSyncOption, explainTerm, isOnOffer, suggestChoices } from './terms';

const SYNC_OPTIONS_LIST = {
  text: 'Options for every sync of this app: one `Name=value` an item, spelt exactly. Argo CD ignores any other item without a word.',
  page: 'user-guide/sync-options/',
};

/** An Application's `syncOptions`, also where a chart's values supply them. */
export const appOptionsProvider: Provider = {
  hover(cursor, { versions }) {
    if (isInList(cursor)) return explainSyncOption(textAt(cursor.value) ?? '', 'app', versions);
    const isList =
      cursor.on === 'key' && cursor.path.at(-1) === 'syncOptions' && describedBy(cursor).type === APPLICATION;
    return isList ? explainTerm('syncOptions', SYNC_OPTIONS_LIST, versions) : undefined;
  },

  complete(cursor, { versions }) {
    if (!isInList(cursor)) return [];
    const choices = syncOptionsAt('app').filter((option) => isOnOffer(option, APPLICATION, versions));
    const others = textsAt(cursor.root, ...cursor.path.slice(0, -1)).filter((text) => text !== textAt(cursor.value));
    return suggestChoices(choices, others);
  },
};

function isInList(cursor: CursorContext): boolean {
  const mayBeApp = cursor.chart !== undefined || describedBy(cursor).type === APPLICATION;
  return mayBeApp && cursor.on === 'value' && cursor.path.at(-2) === 'syncOptions';
}
