import type { Resource } from '../../deployment/model';
import { isAbsent, isClosed, isPresent, itemsAt, keyOriginAt, rawTextAt } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import { isFullyKnown, type Value } from '../../document/value';
import { isCertain } from '../../semantic/certainty';
import { consumedReadsOf } from '../../semantic/eso/helm-actions';
import { leftoverEscapesOf } from '../../semantic/eso/helm-leftovers';
import { fetchedKeysOf, templatesKeys } from '../../semantic/eso/keys';
import {
  EXTERNAL_SECRET_TYPES,
  inSpec,
  mergePolicyOf,
  specAt,
  templateAt,
  templatePathOf,
  writesSecret,
} from '../../semantic/eso/kinds';
import { hasOperatorBraces, templateFieldsOf, templatesOf } from '../../semantic/eso/templates';
import { listed } from '../../semantic/wording';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';
import { keepFetchedKeys } from './support/templates';

const CONSTANTS = 'data:\n  url: https://charts.example.com';

export const templateDropsKeys: Rule = {
  id: 'eso/template-drops-keys',
  severity: 'warning',
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'A fetched key never reaches the Secret, because the template replaces the keys and does not read it.',
    why: `Under \`mergePolicy: Replace\`, the default, the Secret has only the keys of the template. One that adds a constant beside the
fetched credentials therefore drops them. That is a warning. Where the template reads some of the keys, an unread one is only advice.
Nothing is said if the template uses its input as a whole, or comes partly from a ConfigMap or Secret, nor of the answer of a Webhook generator.`,
    fix: 'Sets `mergePolicy: Merge`, so that the Secret has all fetched keys beside those of the template. Not in bulk where `find` fetches them.',
    bad: { 'shop/charts.yaml': secretFrom('charts', { template: CONSTANTS }) },
    good: { 'shop/charts.yaml': secretFrom('charts', { template: `mergePolicy: Merge\n${CONSTANTS}` }) },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource) {
    if (mergePolicyOf(resource) !== 'Replace' || !templatesKeys(resource) || !writesSecret(resource)) return;
    const read = keysReadBy(resource);
    const { known, isOpen } = fetchedKeysOf(resource);
    // A key that is read and not fetched is probably a typo of the one that is left over.
    if (!read || (!isOpen && [...read].some((key) => !known.has(key)))) return;
    const dataFrom = itemsAt(specAt(resource, 'dataFrom'));
    const generates = dataFrom.some((item) => isPresent(item, 'sourceRef', 'generatorRef'));
    const dropped = generates ? [] : [...known].filter(([key, origin]) => !read.has(key) && !origin.maybe);
    const dropsAll = read.size === 0;
    const names = [
      ...dropped.map(([key]) => key),
      ...(dropsAll && !dataFrom.every(callsWebhook) ? ['what dataFrom fetches'] : []),
    ];
    if (names.length === 0) return;
    yield {
      at: dropped[0]?.[1] ?? keyOriginAt(resource.value, ...inSpec(resource, 'dataFrom')),
      severity: dropsAll ? 'warning' : 'info',
      message: `The Secret will not have ${listed(names, 4, 'or')}: under mergePolicy Replace it gets only the template's keys. Set mergePolicy to Merge, or read ${names.length === 1 ? 'it' : 'them'} in the template.`,
      related: [{ at: keyOriginAt(resource.value, ...templatePathOf(resource)), message: 'The template' }],
      restsOnAbsence: true,
      // A search may match every secret in the store.
      fixes: [
        {
          ...keepFetchedKeys(resource),
          ...(dataFrom.some((item) => isPresent(item, 'find')) && { needsJudgement: true }),
        },
      ],
    };
  },
};

/** A webhook may be called for what it does, with its answer thrown away on purpose. */
function callsWebhook(item: Value): boolean {
  return rawTextAt(item, 'sourceRef', 'generatorRef', 'kind') === 'Webhook';
}

/** `undefined` if they are not all known, or if the template has an error that explains a key going unread. */
function keysReadBy(resource: Resource): Set<string> | undefined {
  const template = templateAt(resource);
  const sources = templateAt(resource, 'templateFrom');
  const isInline =
    isClosed(sources) && itemsAt(sources).every((item) => isAbsent(item, 'configMap') && isAbsent(item, 'secret'));
  const mayBecomeTemplate = templateFieldsOf(resource).some(({ value }) => {
    const text = rawTextAt(value);
    return (
      value.kind !== 'scalar' ||
      (text !== undefined && !text.includes('{{') && isPlaceholder(text) && !text.includes('\n'))
    );
  });
  if (!template || !isFullyKnown(template) || !isInline || mayBecomeTemplate || !isCertain(resource, 'fields'))
    return undefined;
  if (!hasOperatorBraces(resource) || consumedReadsOf(resource).length > 0) return undefined;
  const keys = new Set<string>();
  for (const one of templatesOf(resource).filter(({ input }) => input === 'fetched')) {
    const { reads } = one;
    if (!reads || reads.usesAll || reads.keys.length === 0 || leftoverEscapesOf(one).length > 0) return undefined;
    for (const { fields } of reads.keys) keys.add(fields.join('.')).add(fields[0] ?? '');
  }
  return keys;
}
