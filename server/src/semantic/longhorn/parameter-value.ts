import type { ParameterFacts, ParameterType } from '../../catalog/longhorn-parameters';
import { boolFlaw, choiceFlaw, type Flaw, mendedIfValid, numberFlaw, parseBool } from './invalid-value';
import { nodeSelectorFlaw } from './grammars';
import { isJsonObject, parseJson } from './json-text';
import { checksumFlaw, isQualifiedName } from './names';
import { MEBIBYTE, parseQuantity } from './quantity';
import { tolerationsFlaw } from './tolerations';

export interface JobChoice {
  readonly name: string;
  readonly isGroup: boolean;
}

/** The items of a `recurringJobSelector`; `undefined` if Longhorn cannot read it. */
export function parseJobSelector(text: string): JobChoice[] | undefined {
  const data = parseJson(text);
  if (!Array.isArray(data)) return data === null ? [] : undefined;
  const choices = data.flatMap((item: unknown) => {
    if (!isJsonObject(item)) return [];
    // Go matches the members of a struct in any letter case.
    const member = (wanted: string): unknown => Object.entries(item).find(([key]) => key.toLowerCase() === wanted)?.[1];
    const [name, isGroup] = [member('name') ?? '', member('isgroup') ?? false];
    return typeof name === 'string' && typeof isGroup === 'boolean' ? { name, isGroup } : [];
  });
  return choices.length === data.length ? choices : undefined;
}

function jobSelectorFlaw(text: string): Flaw | undefined {
  const isValid = (selector: string): boolean => parseJobSelector(selector)?.every(({ name }) => name !== '') ?? false;
  if (isValid(text)) return undefined;
  const tidied = text
    .trim()
    .replace(/,\s*(?=[\]}])/g, '')
    .replace(/("isGroup"\s*:\s*)"(true|false)"/gi, '$1$2')
    .replace(/^\{.*\}$/s, '[$&]');
  const selector = isValid(tidied) ? JSON.stringify(parseJobSelector(tidied)) : undefined;
  return { reason: 'must be a JSON list such as [{"name":"nightly","isGroup":true}]', mended: selector };
}

function tagsFlaw(text: string): Flaw | undefined {
  const isValid = (tags: string): boolean => tags.split(',').every(isQualifiedName);
  if (isValid(text)) return undefined;
  if (text === '') return { reason: 'asks for a tag with no name; leave it out instead' };
  const reason = /[=:]/.test(text)
    ? 'takes Longhorn tags, not Kubernetes labels'
    : 'must be tags with a comma and no space between them';
  return mendedIfValid(
    reason,
    text
      .split(/[,;]/)
      .map((tag) => tag.trim())
      .filter(Boolean)
      .join(','),
    isValid,
  );
}

function stringsFlaw(text: string): Flaw | undefined {
  const data = parseJson(text);
  const isValid = text === '' || (isJsonObject(data) && Object.values(data).every((item) => typeof item === 'string'));
  return isValid ? undefined : { reason: 'must be a JSON object of strings' };
}

/** A mistake in these is logged, and the volume works without them. */
const ignoredIfBad = (flaw: Flaw | undefined): Flaw | undefined =>
  flaw && { ...flaw, reason: flaw.isAccepted ? flaw.reason : `is ignored, since it ${flaw.reason}`, isAccepted: true };

const GRAMMARS: Readonly<Record<ParameterType, (text: string, facts: ParameterFacts) => Flaw | undefined>> = {
  backup: (text) =>
    text === '' || (/[?&]backup=./.test(text) && /[?&]volume=./.test(text))
      ? undefined
      : { reason: 'must be the URL of a backup, with backup= and volume= in its query' },
  'block-size': (text) =>
    [0, 2 * MEBIBYTE, 16 * MEBIBYTE].includes(parseQuantity(text || '0') ?? NaN)
      ? undefined
      : { reason: 'must be 2Mi or 16Mi', mended: /^(2|16)(?:M|MB|MiB)?$/i.exec(text)?.[1]?.concat('Mi') },
  bool: (text) => boolFlaw(text),
  checksum: checksumFlaw,
  choice: (text, { choices = [], allowsEmpty }) => (text === '' && allowsEmpty ? undefined : choiceFlaw(text, choices)),
  'exactly-true': (text) =>
    text !== 'true' && (parseBool(text) ?? boolFlaw(text)?.mended === 'true')
      ? { reason: 'counts only if it is exactly true', mended: 'true', isAccepted: true }
      : undefined,
  int: (text, facts) => (text === '0' && facts.allowsZero ? undefined : numberFlaw(text, facts)),
  jobs: jobSelectorFlaw,
  'node-selector': (text) => ignoredIfBad(nodeSelectorFlaw(text)),
  strings: stringsFlaw,
  tags: tagsFlaw,
  text: () => undefined,
  tolerations: (text) => ignoredIfBad(tolerationsFlaw(text)),
};

export function parameterFlaw(text: string, facts: ParameterFacts): Flaw | undefined {
  return GRAMMARS[facts.type](text, facts);
}
