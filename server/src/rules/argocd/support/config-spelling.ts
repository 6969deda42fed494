import {
  CONFIG_KEYS,
  CONFIG_TABLES,
  type ConfigKey,
  configKeyOf,
  type ConfigTable,
  MEANT_CONFIG_KEYS,
} from '../../../catalog/argocd-config';
import { didYouMean } from '../../../util/spelling';

const squashed = (segments: readonly string[]): string => segments.join('').toLowerCase().replace(/[-_]/g, '');

/** Keys share long beginnings, so a typo must lie in the dots, within one segment, or in one segment left out. */
function isTypoOf(written: readonly string[], wanted: readonly string[]): boolean {
  if (squashed(written) === squashed(wanted)) return true;
  const first = wanted.findIndex((segment, index) => segment !== written[index]);
  const endsLike = (from: number): boolean => written.slice(from).join('.') === wanted.slice(first + 1).join('.');
  if (written.length === wanted.length)
    return endsLike(first + 1) && didYouMean(written[first] ?? '', wanted.slice(first, first + 1)) !== undefined;
  return written.length > 2 && first < written.length && endsLike(first);
}

/** The setting that a key was plainly meant to be, in this ConfigMap or another. */
export function meantConfigKey(table: ConfigTable, key: string): Pick<ConfigKey, 'table' | 'key'> | undefined {
  const name = MEANT_CONFIG_KEYS.get(key) ?? key;
  const home = [table, ...CONFIG_TABLES].find((one) => configKeyOf(one, name));
  if (home) return { table: home, key: name };
  const segments = key.split('.');
  const typos = [...CONFIG_KEYS[table].values()].flatMap((known) => {
    const wanted = known.key.split('.');
    const own = known.isFamily ? segments.slice(0, wanted.length) : segments;
    return !known.inVersions.before && isTypoOf(own, wanted)
      ? [...wanted, ...segments.slice(own.length)].join('.')
      : [];
  });
  const [only, ...others] = typos;
  return only !== undefined && others.length === 0 ? { table, key: only } : undefined;
}
