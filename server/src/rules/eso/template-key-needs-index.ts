import { fetchedKeysOf } from '../../semantic/eso/keys';
import { stringLiteralAt } from '../../semantic/eso/quoting';
import { type OperatorTemplate, placeIn, sourceOf, TEMPLATE_HOLDERS, templatesOf } from '../../semantic/eso/templates';
import { type Fix, rewrite } from '../fix';
import type { Rule } from '../rule';
import { fetching, secretFrom } from './support/examples';
import { type DottedKey, dottedKeysOf } from './support/index-keys';
import { ESCAPE_ADVICE, readerOf } from './support/templates';

const reading = (action: string): string =>
  secretFrom('api', { template: `data:\n  token: '{{ ${action} }}'`, fetches: fetching('api-token') });

export const templateKeyNeedsIndex: Rule = {
  id: 'eso/template-key-needs-index',
  severity: 'error',
  types: TEMPLATE_HOLDERS,
  docs: {
    summary: 'A template reads a key with a hyphen, a dot or a leading digit as `.the-key`.',
    why: `Go cannot parse \`.api-token\` or \`.2fa\`, and takes \`.tls.crt\` for a field of the key \`tls\`. The input is a flat map of strings,
so each fails and the Secret is never written. Such a key is read with \`index . "api-token"\`.`,
    fix: 'Reads the key with `index`, in quotes that survive the YAML and any Helm escape around them. It is safe where `data` fetches that key.',
    bad: { 'shop/api.yaml': reading('.api-token') },
    good: { 'shop/api.yaml': reading('index . "api-token"') },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource) {
    for (const template of templatesOf(resource)) {
      for (const dotted of dottedKeysOf(template).keys) {
        const { key, input, isUnparsable } = dotted;
        const fetched = template.input === 'fetched' ? fetchedKeysOf(template.resource) : undefined;
        const [head = ''] = key.split('.');
        const isFieldOfText = !isUnparsable && fetched?.known.has(head) && !fetched.known.has(key);
        const cause = isUnparsable
          ? `Go cannot parse .${key}`
          : `.${key} asks for a field of the key ${head}, and keys are only text`;
        const advice = isFieldOfText
          ? `Decode it first, as in (fromJson .${head})${key.slice(head.length)}.`
          : `Write index ${input} "${key}".`;
        const mayBeFetched = !fetched || fetched.isOpen || fetched.known.has(key);
        // Fields with capitals are how Go programs such as Alertmanager name their own input.
        const isForeign = !isUnparsable && !isFieldOfText && !fetched?.known.has(key) && /^[A-Z][a-z]/.test(head);
        yield {
          at: placeIn(template, dotted),
          related: readerOf(template),
          message: `${cause}, so the template fails. ${isForeign ? ESCAPE_ADVICE : advice}`,
          fixes:
            isFieldOfText || isForeign || !mayBeFetched
              ? []
              : readWithIndex(template, dotted, fetched?.known.has(key) ?? false),
        };
      }
    }
  },
};

function readWithIndex(template: OperatorTemplate, dotted: DottedKey, safe: boolean): Fix[] {
  const at = dotted.isOfInput ? sourceOf(template, dotted) : undefined;
  const literal = at && stringLiteralAt(template, at, dotted.key);
  if (!at || literal === undefined) return [];
  const call = `index ${dotted.input} ${literal}`;
  return [
    { title: `Read ${dotted.key} with index`, safe, intents: [rewrite(at, dotted.standsFirst ? call : `(${call})`)] },
  ];
}
