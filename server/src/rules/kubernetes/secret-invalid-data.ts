import type { Resource } from '../../deployment/model';
import { entriesAt, rawTextAt, textAt } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import type { Entry } from '../../document/value';
import { SECRET_SOURCE_TYPES, type SecretContent, secretContentOf } from '../../semantic/eso/secret-contents';
import { hasOperatorBraces, templatesOf } from '../../semantic/eso/templates';
import { TemplateSyntaxError } from '../../template/ast';
import { application, coreObject } from '../examples';
import type { Problem, Rule } from '../rule';

const KEY = /^(?!\.$|\.\.)[-._a-zA-Z0-9]{1,253}$/;

/** By type: the key that must hold a JSON object. */
const JSON_KEYS = new Map([
  ['kubernetes.io/dockerconfigjson', '.dockerconfigjson'],
  ['kubernetes.io/dockercfg', '.dockercfg'],
]);

const SSH_KEY = 'ssh-privatekey';

/** Under any other key, whatever a template writes will do. */
const KEYS_WITH_A_FORM = new Set([...JSON_KEYS.values(), SSH_KEY]);

const host = (field: string): string => coreObject('Secret', 'db', { body: `${field}:\n  host: db.example.com` });

export const secretInvalidData: Rule = {
  id: 'kubernetes/secret-invalid-data',
  severity: 'error',
  types: SECRET_SOURCE_TYPES,
  docs: {
    summary: 'A key or value that the API server refuses in a Secret, or in the one that an ExternalSecret writes.',
    symptoms: ['illegal base64 data at input byte'],
    why: `A key has only letters, digits, \`-\`, \`_\` and \`.\`, and the keys of \`template.data\` are not templates. A value under \`data\` is base64, a
Docker configuration is JSON, and an SSH key is not empty. Values are judged only in a Secret that an Application deploys, since
others are often samples to fill in, and they are never shown.`,
    bad: { 'apps/shop.yaml': application('shop'), 'shop/db.yaml': host('data') },
    good: { 'shop/db.yaml': host('stringData') },
    references: ['https://kubernetes.io/docs/concepts/configuration/secret/#restriction-names-data'],
  },

  *checkResource(resource) {
    const content = secretContentOf(resource);
    if (!content) return;
    const overridden = new Set(entriesAt(content.value, 'stringData').map(({ key }) => key));
    for (const field of content.isTemplate ? ['data'] : ['data', 'stringData']) {
      const isEncoded = field === 'data' && !content.isTemplate;
      for (const entry of entriesAt(content.value, field)) {
        yield* invalidKey(entry, resource, content);
        if (content.isTemplate ? !KEYS_WITH_A_FORM.has(entry.key) : !resource.owner) continue;
        const text = content.isTemplate ? skeletonOf(entry, resource) : textAt(entry.value);
        const mistake =
          text === undefined
            ? undefined
            : errorIn(text, isEncoded, isEncoded && overridden.has(entry.key) ? '' : entry.key, content);
        if (mistake)
          yield {
            at: entry.keyOrigin,
            message: `The value of ${entry.key} ${mistake}`,
            restsOnAbsence: resource.template !== undefined,
          };
      }
    }
  },
};

function* invalidKey(
  { key, keyOrigin }: Entry,
  resource: Resource,
  { isTemplate, refusal }: SecretContent,
): Generator<Problem> {
  if (isTemplate && key.includes('{{') && hasOperatorBraces(resource) && (resource.owner ?? resource.tool))
    yield {
      at: keyOrigin,
      message: `The keys of template.data are not templates, so ${refusal}. Use a literal under templateFrom.`,
    };
  // `$patch` is for kustomize, which takes it out.
  else if (!KEY.test(key) && !isPlaceholder(key) && !key.startsWith('$'))
    yield { at: keyOrigin, message: `A key may have only letters, digits, "-", "_" and ".", or ${refusal}.` };
}

/** A template's text with a digit for each action, if they all stand inside JSON strings and so leave its shape alone. */
function skeletonOf({ value }: Entry, resource: Resource): string | undefined {
  if (!rawTextAt(value)?.includes('{{')) return textAt(value);
  const template = templatesOf(resource).find((one) => one.value === value);
  if (!template || template.parsed instanceof TemplateSyntaxError) return undefined;
  let skeleton = '';
  for (const { type, start, end } of template.parsed.body) {
    const isInString = (skeleton.replace(/\\./g, '').split('"').length & 1) === 0;
    if (type !== 'text' && (type !== 'action' || !isInString)) return undefined;
    skeleton += type === 'text' ? template.text.slice(start, end) : '0';
  }
  return isPlaceholder(skeleton) ? undefined : skeleton;
}

function errorIn(
  written: string,
  isEncoded: boolean,
  key: string,
  { value, refusal }: SecretContent,
): string | undefined {
  const compact = written.replace(/[\r\n]/g, '');
  if (isEncoded && (compact.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(compact)))
    return `is not base64, so ${refusal}. Encode it, or put it under stringData.`;
  const text = isEncoded ? Buffer.from(compact, 'base64').toString() : written;
  const type = textAt(value, 'type') ?? '';
  if (type === 'kubernetes.io/ssh-auth' && key === SSH_KEY && text === '') return `is empty, so ${refusal}.`;
  return key === JSON_KEYS.get(type) && !isPlaceholder(text) && !isJsonObject(text)
    ? `is not a JSON object, so ${refusal}.`
    : undefined;
}

function isJsonObject(text: string): boolean {
  try {
    const parsed: unknown = JSON.parse(text);
    return typeof parsed === 'object' && !Array.isArray(parsed);
  } catch {
    return false;
  }
}
