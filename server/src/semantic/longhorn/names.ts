import { isDnsName } from '../../deployment/kinds';
import { textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { didYouMean } from '../../util/spelling';
import { MAX_CANDIDATES, type Names } from '../many-names';
import type { InvalidValue } from './invalid-value';

const LONGEST_NAME = 40;

export function lengthError(name: string, longest = LONGEST_NAME): InvalidValue | undefined {
  return name.length > longest ? { reason: `has ${name.length} characters, and may have ${longest}` } : undefined;
}

/** The name of a RecurringJob, BackupTarget or BackingImage. */
export function nameError(name: string, longest = LONGEST_NAME): InvalidValue | undefined {
  return /^[a-z\d][\w.-]+$/i.test(name)
    ? lengthError(name, longest)
    : { reason: 'must be at least two letters, digits, _, . or -, and start with a letter or digit' };
}

export function isQualifiedName(text: string): boolean {
  const [name = '', prefix, ...more] = text.split('/').reverse();

  return (
    more.length === 0 && /^[a-z\d](?:[\w.-]{0,61}[a-z\d])?$/i.test(name) && (prefix === undefined || isDnsName(prefix))
  );
}

/** Longhorn copies a selector or toleration into its pods unchecked, and it is the API server that objects. */
export function labelError(key: string, value: string): InvalidValue | undefined {
  const isValue = value === '' || (!value.includes('/') && isQualifiedName(value));
  if (isQualifiedName(key) && isValue) return undefined;
  const [part, text] = isQualifiedName(key) ? ['value', value] : ['key', key];
  return {
    reason: `has ${JSON.stringify(text)}, which is no valid label ${part}, so Longhorn stores it and Kubernetes refuses the pods that get it`,
    isAccepted: true,
  };
}

export function checksumError(text: string): InvalidValue | undefined {
  if (/^(?:[\da-f]{128})?$/.test(text.trim())) return undefined;
  const bare = text
    .trim()
    .toLowerCase()
    .replace(/^sha512:/, '');
  return {
    reason: 'must be a SHA-512 in 128 lower-case hexadecimal digits',
    corrected: /^[\da-f]{128}$/.test(bare) ? bare : undefined,
  };
}

/** The name that a word is a typo of. Names that people number, or that only share the word longhorn, are no typos of each other. */
export function meantByTypo(word: string, names: Names): string | undefined {
  if (names.size > MAX_CANDIDATES) return undefined;
  const digitsOf = (name: string): string => name.replace(/\D/g, '');
  const stemOf = (name: string): string => (word.includes('longhorn') ? name.replace('longhorn', '') : name);
  const byStem = new Map(
    [...names.keys()].filter((name) => digitsOf(name) === digitsOf(word)).map((name) => [stemOf(name), name]),
  );
  const stem = didYouMean(stemOf(word), byStem.keys());
  return stem === undefined ? undefined : byStem.get(stem);
}

/** Names, with every place where each is written. */
export type WrittenNames = ReadonlyMap<string, readonly Origin[]>;

/** The values that are known text. */
export function writtenNames(values: readonly Value[]): WrittenNames {
  const byText = [...groupBy(values, (value) => textAt(value))];
  return new Map(
    byText.flatMap(([text, same]) => (text === undefined ? [] : [[text, same.map(({ origin }) => origin)]])),
  );
}
