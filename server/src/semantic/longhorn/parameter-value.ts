import type { ParameterFacts, ParameterType } from '../../catalog/longhorn-parameters';
import { parseQuantity } from '../../document/quantity';
import { splitItems } from '../../util/split-items';
import { nodeSelectorError } from './grammars';
import {
  boolError,
  choiceError,
  type InvalidValue,
  isJsonObject,
  numberError,
  parseBool,
  parseJson,
  withCorrection,
} from './invalid-value';
import { checksumError, isQualifiedName } from './names';
import { tolerationsError } from './tolerations';
import { MEBIBYTE } from './volume-specs';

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

function jobSelectorError(text: string): InvalidValue | undefined {
  const isValid = (selector: string): boolean => parseJobSelector(selector)?.every(({ name }) => name !== '') ?? false;
  if (isValid(text)) {
    const odd = parseJobSelector(text)?.find(({ name }) => !isQualifiedName(`longhorn.io/${name}`));
    return odd && { reason: `names ${JSON.stringify(odd.name)}, which cannot be part of a volume's label` };
  }
  const tidied = text
    .trim()
    .replace(/,\s*(?=[\]}])/g, '')
    .replace(/("isGroup"\s*:\s*)"(true|false)"/gi, '$1$2')
    .replace(/^\{.*\}$/s, '[$&]');
  const selector = isValid(tidied) ? JSON.stringify(parseJobSelector(tidied)) : undefined;
  return { reason: 'must be a JSON list such as [{"name":"nightly","isGroup":true}]', corrected: selector };
}

function tagsError(text: string): InvalidValue | undefined {
  const isValid = (tags: string): boolean => tags.split(',').every(isQualifiedName);
  if (isValid(text)) return undefined;
  if (text === '') return { reason: 'asks for a tag with no name; leave it out instead' };
  const reason = /[=:]/.test(text)
    ? 'takes Longhorn tags, not Kubernetes labels'
    : 'must be tags with a comma and no space between them';
  return withCorrection(reason, splitItems(text, /[,;]/).join(','), isValid);
}

function stringsError(text: string): InvalidValue | undefined {
  const data = parseJson(text);
  const isValid = text === '' || (isJsonObject(data) && Object.values(data).every((item) => typeof item === 'string'));
  return isValid ? undefined : { reason: 'must be a JSON object of strings' };
}

/** A mistake in these is logged, and the volume works without them. */
const ignoredIfBad = (invalid: InvalidValue | undefined): InvalidValue | undefined =>
  invalid && {
    ...invalid,
    reason: invalid.isAccepted ? invalid.reason : `is ignored, since it ${invalid.reason}`,
    isAccepted: true,
  };

export function backupError(text: string): InvalidValue | undefined {
  return text === '' || (/[?&]backup=./.test(text) && /[?&]volume=./.test(text))
    ? undefined
    : { reason: 'must be the URL of a backup, with backup= and volume= in its query' };
}

const GRAMMARS: Readonly<Record<ParameterType, (text: string, facts: ParameterFacts) => InvalidValue | undefined>> = {
  backup: backupError,
  'block-size': (text) =>
    [0, 2 * MEBIBYTE, 16 * MEBIBYTE].includes(parseQuantity(text || '0') ?? NaN)
      ? undefined
      : { reason: 'must be 2Mi or 16Mi', corrected: /^(2|16)(?:M|MB|MiB)?$/i.exec(text)?.[1]?.concat('Mi') },
  bool: (text) => boolError(text),
  checksum: checksumError,
  choice: (text, { choices = [], allowsEmpty }) =>
    text === '' && allowsEmpty ? undefined : choiceError(text, choices),
  'exactly-true': (text) =>
    text !== 'true' && (parseBool(text) ?? boolError(text)?.corrected === 'true')
      ? { reason: 'counts only if it is exactly true', corrected: 'true', isAccepted: true }
      : undefined,
  int: (text, facts) => (/^0+$/.test(text) && facts.allowsZero ? undefined : numberError(text, facts)),
  jobs: jobSelectorError,
  'node-selector': (text) => ignoredIfBad(nodeSelectorError(text)),
  strings: stringsError,
  tags: tagsError,
  text: () => undefined,
  tolerations: (text) => ignoredIfBad(tolerationsError(text)),
};

export function parameterError(text: string, facts: ParameterFacts): InvalidValue | undefined {
  return GRAMMARS[facts.type](text, facts);
}
