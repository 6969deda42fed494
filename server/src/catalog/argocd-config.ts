import extracted from '../../../schemas/argocd-config-keys.json';
import notes from '../../../schemas/argocd-config.json';
import { knownUpTo } from './floating';
import type { VersionRange } from './version';

export const CONFIG_TABLES = ['cm', 'params', 'rbac'] as const;

/** One of Argo CD's ConfigMaps, by its key under `configs` in the chart's values. */
export type ConfigTable = (typeof CONFIG_TABLES)[number];

export const CONFIG_MAP_NAMES: Readonly<Record<ConfigTable, string>> = {
  cm: 'argocd-cm',
  params: 'argocd-cmd-params-cm',
  rbac: 'argocd-rbac-cm',
};

/** Three ways to say yes: `switch` is on only if exactly "true", `flag` ignores case, and `boolean` is Go's `ParseBool`. */
export type ConfigSyntax = 'switch' | 'flag' | 'boolean' | 'choice' | 'integer' | 'duration' | 'yaml';

interface Note {
  /** Markdown. */
  readonly text?: string;
  readonly syntax?: ConfigSyntax;
  readonly values?: readonly string[];
  /** Keys that go on from it after a dot are read too. */
  readonly isFamily?: boolean;
}

export interface ConfigKey extends Note {
  readonly key: string;
  readonly table: ConfigTable;
  readonly inVersions: VersionRange;
}

function keysOf(table: ConfigTable, ranges: Record<string, VersionRange>): ReadonlyMap<string, ConfigKey> {
  const written = notes[table] as Record<string, Note>;
  const keys = new Set([...Object.keys(ranges), ...Object.keys(written)]);
  return new Map([...keys].map((key) => [key, { key, table, inVersions: ranges[key] ?? {}, ...written[key] }]));
}

export const CONFIG_KEYS: Readonly<Record<ConfigTable, ReadonlyMap<string, ConfigKey>>> = {
  cm: keysOf('cm', extracted.cm),
  params: keysOf('params', extracted.params),
  rbac: keysOf('rbac', {}),
};

/** What some version makes of a key of one ConfigMap. */
export function configKeyOf(table: ConfigTable, key: string): ConfigKey | undefined {
  const keys = CONFIG_KEYS[table];
  if (table === 'rbac' && /^policy\..*\.csv$/.test(key)) return keys.get('policy.csv');
  return keys.get(key) ?? [...keys.values()].find((known) => known.isFamily && key.startsWith(`${known.key}.`));
}

/** Keys that people guess, each with the real one. */
export const MEANT_CONFIG_KEYS: ReadonlyMap<string, string> = new Map(Object.entries(notes.meantKeys));

/** What to do in place of a removed key. */
export const CONFIG_REPLACEMENTS: ReadonlyMap<string, string> = new Map(Object.entries(notes.replacements));

/** Settings that are read from argocd-secret, and from no ConfigMap. */
export const SECRET_KEYS: ReadonlySet<string> = new Set(notes.secretKeys);

/** The `resource.exclusions` that the manifests and the chart ship from 3.0. */
export const SHIPPED_EXCLUSIONS: readonly { readonly groups: readonly string[]; readonly kinds: readonly string[] }[] =
  notes.shippedExclusions;

/** The first two levels of the argo-cd chart's values, dotted, with the chart versions that read them. */
export const CHART_VALUES: ReadonlyMap<string, VersionRange> = new Map(Object.entries(extracted.chart));

/** The chart versions whose values were read. */
export const CHARTS_READ = knownUpTo(
  extracted.newestChart,
  [...CHART_VALUES.values()].flatMap(({ since, before }) => [since, before]),
);

export const MOVED_CHART_VALUES: ReadonlyMap<string, string> = new Map(Object.entries(notes.movedChartValues));
