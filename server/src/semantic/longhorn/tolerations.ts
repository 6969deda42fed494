import { at, isAbsent, printedText, textOr } from '../../document/access';
import type { Value } from '../../document/value';
import { listed } from '../wording';
import { choiceError, type InvalidValue, looseItems, withCorrection } from './invalid-value';
import { labelError } from './names';

const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

export interface Toleration {
  /** Empty for any. */
  readonly key: string;
  readonly value?: string;
  /** Empty for any. */
  readonly effect: string;
}

/** `undefined` if Longhorn refuses the text. */
export function parseTolerations(text: string): Toleration[] | undefined {
  const items = text.trim() === '' ? [] : text.replaceAll(' ', '').split(';');
  const tolerations = items.flatMap((item) => {
    const [left = '', effect, ...rest] = item.split(':');
    const [key = '', ...value] = left.split('=');
    const isValid = effect !== undefined && rest.length === 0 && ['', ...EFFECTS].includes(effect);
    return isValid ? { key, value: value.length > 0 ? value.join('=') : undefined, effect } : [];
  });
  return tolerations.length === items.length ? tolerations : undefined;
}

/** With no key and no value, a toleration is for every taint. */
function invalidLabelIn(text: string): InvalidValue | undefined {
  return parseTolerations(text)
    ?.map(({ key, value }) => (key === '' && value === undefined ? undefined : labelError(key, value ?? '')))
    .find(Boolean);
}

export function tolerationsError(text: string): InvalidValue | undefined {
  const tolerations = parseTolerations(text);
  if (!tolerations) {
    const withEffect = (item: string): string =>
      item.replace(/(?<=:)[^:]+$/, (effect) => choiceError(effect, EFFECTS)?.corrected ?? effect);
    return withCorrection(
      `must be key=value:Effect or key:Effect, with ; between items and ${listed(EFFECTS, 3, 'or')} as the effect`,
      looseItems(text).map(withEffect).join(';'),
      (corrected) => corrected !== '' && parseTolerations(corrected) !== undefined && !invalidLabelIn(corrected),
    );
  }
  if (tolerations.some(({ value }) => value?.includes('=')))
    return {
      reason: 'has an item with more than one =, from which Longhorn makes no usable toleration',
      isAccepted: true,
    };
  const invalid = invalidLabelIn(text);
  if (invalid) {
    const corrected = looseItems(text.replace(/["']/g, '')).join(';');
    return parseTolerations(corrected) && !invalidLabelIn(corrected) ? { ...invalid, corrected } : invalid;
  }
  if (!tolerations.some(({ value }) => value === 'Exists')) return undefined;
  return {
    reason: 'tolerates only a taint whose value is the word Exists; a key on its own tolerates any value',
    corrected: text.replace(/= *Exists *(?=:)/g, ''),
    isAccepted: true,
  };
}

export const formatToleration = ({ key, value, effect }: Toleration): string =>
  `${key}${value === undefined ? '' : `=${value}`}:${effect}`;

export function asPodToleration({ key, value, effect }: Toleration): Record<string, string> {
  return {
    ...(key && { key }),
    ...(value === undefined ? { operator: 'Exists' } : { operator: 'Equal', value }),
    ...(effect && { effect }),
  };
}

/** A pod's toleration in the grammar of `taint-toleration`; `undefined` if it is not known or cannot be said there. */
export function tolerationText(toleration: Value): string | undefined {
  if (toleration.kind !== 'map' || !isAbsent(toleration, 'tolerationSeconds')) return undefined;
  const [key, effect, operator] = ['key', 'effect', 'operator'].map((field) => textOr('', toleration, field));
  const value = isAbsent(toleration, 'value') ? '' : printedText(at(toleration, 'value'));
  if (key === undefined || effect === undefined || operator === undefined || value === undefined) return undefined;
  return operator === 'Exists' ? `${key}:${effect}` : key === '' ? undefined : `${key}=${value}:${effect}`;
}
