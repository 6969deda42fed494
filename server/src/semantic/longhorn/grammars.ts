import type { SettingGrammar } from '../../catalog/longhorn-settings';
import { isInRange, type Version } from '../../catalog/version';
import { parseQuantity } from '../../document/quantity';
import { didYouMean } from '../../util/spelling';
import { backupUrlError, urlError } from './backup-url';
import { cronError } from './cron';
import { type InvalidValue, isJsonObject, looseItems, parseJson, withCorrection } from './invalid-value';
import { labelError } from './names';
import { tolerationsError } from './tolerations';

function selectorError(text: string): InvalidValue | undefined {
  // Longhorn trims spaces, and no other white space.
  const pairs = text.split(';').map((pair) => pair.split(':').map((part) => part.replace(/^ +|(?<! ) +$/g, '')));
  if (pairs.some((parts) => parts.length !== 2)) return { reason: 'must be key:value, with ; between pairs' };
  return pairs.map(([key = '', value = '']) => labelError(key, value)).find(Boolean);
}

export function nodeSelectorError(text: string): InvalidValue | undefined {
  const invalid = text.trim() === '' ? undefined : selectorError(text);
  if (!invalid) return undefined;
  const corrected = looseItems(text.replace(/["'{}]/g, ''))
    .map((pair) => pair.replace('=', ':'))
    .join(';');
  return selectorError(corrected) ? invalid : { ...invalid, corrected };
}

function orphanTypesError(text: string): InvalidValue | undefined {
  const isValid = (types: string): boolean =>
    types.split(';').every((type) => ['replica-data', 'instance'].includes(type.trim()));
  if (text.trim() === '' || isValid(text)) return undefined;
  return withCorrection(
    'must be replica-data, instance, or both with ; between them',
    looseItems(text).join(';'),
    isValid,
  );
}

function managerUrlError(text: string): InvalidValue | undefined {
  const isValid = (url: string): boolean => /^https?:\/\/[^/?#\s]+\/?\??#?$/i.test(url) && !urlError(url);
  return text === '' || isValid(text) ? undefined : { reason: 'must be an http or https URL with no path or query' };
}

const CSI_COMPONENTS = [
  'csi-attacher',
  'csi-provisioner',
  'csi-resizer',
  'csi-snapshotter',
  'longhorn-csi-plugin',
  'node-driver-registrar',
  'longhorn-liveness-probe',
];

function csiResourcesError(text: string): InvalidValue | undefined {
  const data = text.trim() === '' ? {} : parseJson(text);
  if (data === null) return undefined;
  if (!isJsonObject(data)) return { reason: 'must be a JSON object with a block of resources for each component' };
  // Go matches the members of a struct in any letter case.
  const unexpected = Object.keys(data).find((key) => !CSI_COMPONENTS.includes(key.toLowerCase()));
  if (unexpected !== undefined) {
    const meant = didYouMean(unexpected, CSI_COMPONENTS);
    const corrected = meant && !(meant in data) ? text.replace(`"${unexpected}"`, `"${meant}"`) : undefined;
    return { reason: `names ${unexpected}, which is no CSI component and so is ignored`, corrected, isAccepted: true };
  }
  const amounts = Object.values(data)
    .flatMap((block) => (isJsonObject(block) ? [block.requests, block.limits] : []))
    .flatMap((list) => (isJsonObject(list) ? Object.values(list) : []));
  const bad = amounts.find(
    (amount): amount is string => typeof amount === 'string' && parseQuantity(amount.trim()) === undefined,
  );
  return bad === undefined ? undefined : { reason: `has "${bad}", which is no quantity such as 100m or 128Mi` };
}

function logFlagsError(text: string, version: Version): InvalidValue | undefined {
  const isOld = isInRange(version, { before: '1.8' });
  const isWord = (word: string): boolean => word.length > 1 && word.split('_').every((part) => /^[a-z]+$/i.test(part));
  const isValid = (flags: string): boolean =>
    isOld ? /^[a-z,]+$/i.test(flags) : flags.replace(/,$/, '').split(',').every(isWord);
  if (text === '' || isValid(text)) return undefined;
  return withCorrection(
    `must be words of letters${isOld ? '' : ' and _'}, with commas between them`,
    looseItems(text).join(','),
    isValid,
  );
}

const LAST_CPU = 1023;

/** The mask for a list of CPUs such as `1-3,5`. */
export function maskOfCpuList(text: string): string | undefined {
  let mask = 0n;
  for (const item of text.replace(/[()]/g, '').split(',')) {
    const [, first, last = first] = /^(\d+)(?: *- *(\d+))?$/.exec(item.trim()) ?? [];
    if (first === undefined || Number(first) > Number(last) || Number(last) > LAST_CPU) return undefined;
    mask |= (2n << BigInt(Number(last))) - (1n << BigInt(Number(first)));
  }
  return mask === 0n ? undefined : `0x${mask.toString(16)}`;
}

function cpuMaskError(text: string, version: Version): InvalidValue | undefined {
  if (isInRange(version, { before: '1.10' }))
    return /^0x[1-9a-fA-F][\da-fA-F]*$/.test(text) ? undefined : { reason: 'must be a hexadecimal mask such as 0x3' };
  const isMask = /^0x0*[1-9a-f][\da-f]*$/i.test(text.trim());
  if (isInRange(version, { before: '1.12' }) || isMask || maskOfCpuList(text)) return undefined;
  return { reason: 'must be a hexadecimal mask such as 0x3, or a list of CPUs such as 1-3,5' };
}

export const SETTING_GRAMMARS: Readonly<
  Record<SettingGrammar, (text: string, version: Version) => InvalidValue | undefined>
> = {
  'backup-url': (text) => backupUrlError(text, false),
  'cni-network': (text) =>
    text === '' || text.split('/').length === 2
      ? undefined
      : { reason: 'must be namespace/name of a NetworkAttachmentDefinition' },
  'cpu-mask': cpuMaskError,
  cron: cronError,
  'csi-resources': csiResourcesError,
  'log-flags': logFlagsError,
  'manager-url': managerUrlError,
  'node-selector': nodeSelectorError,
  'orphan-types': orphanTypesError,
  tolerations: tolerationsError,
};
