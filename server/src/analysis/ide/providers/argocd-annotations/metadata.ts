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
import { code, type CursorContext, type Explanation, type Provider, type Suggestion } from '../provider';
import { describedBy, explainSyncOption, explainTerm, isOnOffer, suggestChoices } from './terms';

/** Annotations and labels, wherever they are written: in a manifest, a template of one, or a chart's values. */
export const metadataProvider: Provider = {
  hover(cursor, { versions }) {
    const known = keyAt(cursor);
    if (!known || (known.isShared && cursor.resource?.unit.tree.model.isFluxOnly)) return undefined;
    return (
      (cursor.on === 'value' ? explainItem(known, cursor, versions) : undefined) ?? explainKey(known, cursor, versions)
    );
  },

  complete(cursor, { versions }) {
    if (cursor.on === 'key') return suggestKeys(cursor, versions);
    const known = keyAt(cursor);
    if (!known) return [];
    const choices = choicesOf(known).filter((choice) => isOnOffer(choice, describedBy(cursor).type, versions));
    if (known.syntax !== 'list') return suggestChoices(choices, []);
    const others = itemsOf(cursor).filter((_, index) => index !== itemIndexOf(cursor));
    return suggestChoices(choices, others, cursor.before.split(',').at(-1)?.trimStart().length);
  },
};

function fieldAt({ path }: CursorContext): MetadataField | undefined {
  const holder = String(path.at(-2));
  return /annotations$/i.test(holder) ? 'annotations' : /labels$/i.test(holder) ? 'labels' : undefined;
}

function keyAt(cursor: CursorContext): MetadataKey | undefined {
  const field = fieldAt(cursor);
  return field && metadataKeyOf(field, String(cursor.path.at(-1)));
}

const itemsOf = ({ value }: CursorContext): string[] =>
  (rawTextAt(value) ?? spellingAt(value) ?? '').split(',').map((item) => item.trim());

const itemIndexOf = ({ before }: CursorContext): number => before.split(',').length - 1;

function explainKey(known: MetadataKey, { path }: CursorContext, versions: Versions): Explanation {
  const values = choicesOf(known).map(({ value }) => code(value));
  return explainTerm(String(path.at(-1)), known, versions, values.length > 0 ? `Values: ${values.join(', ')}.` : '');
}

function explainItem(known: MetadataKey, cursor: CursorContext, versions: Versions): Explanation | undefined {
  const item = (known.syntax === 'list' ? itemsOf(cursor)[itemIndexOf(cursor)] : spellingAt(cursor.value)) ?? '';
  if (known.key === SYNC_OPTIONS) return explainSyncOption(item, 'resource', versions);
  const choice = known.values?.find(({ value }) => value === item);
  if (!choice) return undefined;
  const term = { page: known.page, since: known.since, ...choice };
  return explainTerm(item, term, versions, `${code(known.key)}: ${known.text}`);
}

function suggestKeys(cursor: CursorContext, versions: Versions): Suggestion[] {
  const field = fieldAt(cursor);
  const { type, path } = describedBy(cursor);
  if (!field || cursor.resource?.unit.tree.model.isFluxOnly) return [];
  const isOwn = cursor.resource ? path.length === 3 && path[0] === 'metadata' : !/^pod/.test(String(path.at(-2)));
  const taken = entriesAt(cursor.root, ...cursor.path.slice(0, -1)).map(({ key }) => key);
  return METADATA_KEYS[field]
    .filter((known) => (isOwn || known.isForChildren) && !known.isOneShot && !taken.includes(known.key))
    .filter((known) => isOnOffer(known, type, versions))
    .map(({ key, text, example = '' }) => ({ label: key + example, detail: text, holds: 'scalar' }));
}
