import {
  choicesOf,
  METADATA_KEYS,
  type MetadataField,
  type MetadataKey,
  metadataKeyOf,
} from '../../../../catalog/argocd-annotations';
import type { Versions } from '../../../../catalog/versions';
import { SYNC_OPTIONS } from '../../../../deployment/sync/options';
import { entriesAt, rawTextAt, spellingAt } from '../../../../document/access';
import { code, type Explanation, type Guide, type Spot, type Suggestion } from '../provider';
import { describedBy, explainSyncOption, explainTerm, isOnOffer, suggestChoices } from './terms';

/** Annotations and labels, wherever they are written: in a manifest, a template of one, or a chart's values. */
export const metadataGuide: Guide = {
  explain(spot, { versions }) {
    const known = keyAt(spot);
    if (!known || (known.isShared && spot.resource?.unit.tree.deployment.isFluxOnly)) return undefined;
    return (spot.on === 'value' ? explainItem(known, spot, versions) : undefined) ?? explainKey(known, spot, versions);
  },

  suggest(spot, { versions }) {
    if (spot.on === 'key') return suggestKeys(spot, versions);
    const known = keyAt(spot);
    if (!known) return [];
    const choices = choicesOf(known).filter((choice) => isOnOffer(choice, describedBy(spot).type, versions));
    if (known.syntax !== 'list') return suggestChoices(choices, []);
    const others = itemsOf(spot).filter((_, index) => index !== itemIndexOf(spot));
    return suggestChoices(choices, others, spot.before.split(',').at(-1)?.trimStart().length);
  },
};

function fieldAt({ path }: Spot): MetadataField | undefined {
  const holder = String(path.at(-2));
  return /annotations$/i.test(holder) ? 'annotations' : /labels$/i.test(holder) ? 'labels' : undefined;
}

function keyAt(spot: Spot): MetadataKey | undefined {
  const field = fieldAt(spot);
  return field && metadataKeyOf(field, String(spot.path.at(-1)));
}

const itemsOf = ({ value }: Spot): string[] =>
  (rawTextAt(value) ?? spellingAt(value) ?? '').split(',').map((item) => item.trim());

const itemIndexOf = ({ before }: Spot): number => before.split(',').length - 1;

function explainKey(known: MetadataKey, { path }: Spot, versions: Versions): Explanation {
  const values = choicesOf(known).map(({ value }) => code(value));
  return explainTerm(String(path.at(-1)), known, versions, values.length > 0 ? `Values: ${values.join(', ')}.` : '');
}

function explainItem(known: MetadataKey, spot: Spot, versions: Versions): Explanation | undefined {
  const item = (known.syntax === 'list' ? itemsOf(spot)[itemIndexOf(spot)] : spellingAt(spot.value)) ?? '';
  if (known.key === SYNC_OPTIONS) return explainSyncOption(item, 'resource', versions);
  const choice = known.values?.find(({ value }) => value === item);
  if (!choice) return undefined;
  const term = { page: known.page, since: known.since, ...choice };
  return explainTerm(item, term, versions, `${code(known.key)}: ${known.text}`);
}

function suggestKeys(spot: Spot, versions: Versions): Suggestion[] {
  const field = fieldAt(spot);
  const { type, path } = describedBy(spot);
  if (!field || spot.resource?.unit.tree.deployment.isFluxOnly) return [];
  const isOwn = spot.resource ? path.length === 3 && path[0] === 'metadata' : !/^pod/.test(String(path.at(-2)));
  const taken = entriesAt(spot.root, ...spot.path.slice(0, -1)).map(({ key }) => key);
  return METADATA_KEYS[field]
    .filter((known) => (isOwn || known.isForChildren) && !known.isOneShot && !taken.includes(known.key))
    .filter((known) => isOnOffer(known, type, versions))
    .map(({ key, text, example = '' }) => ({ label: key + example, detail: text, holds: 'scalar' }));
}
