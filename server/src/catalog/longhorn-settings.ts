import table from '../../../schemas/longhorn-settings.json';
import { isInAnyRange, minorOf, type Version, type VersionRange } from './version';

export type SettingGrammar =
  | 'backup-url'
  | 'cni-network'
  | 'cpu-mask'
  | 'cron'
  | 'csi-resources'
  | 'log-flags'
  | 'manager-url'
  | 'node-selector'
  | 'orphan-types'
  | 'tolerations';

export interface SettingFacts {
  readonly inVersions: readonly VersionRange[];
  readonly type: 'bool' | 'int' | 'float' | 'string';
  readonly default?: string;
  readonly min?: number;
  readonly max?: number;
  readonly choices?: readonly (string | number)[];
  /** Passes the webhook, although it is not among the choices. */
  readonly alsoAccepts?: readonly string[];
  readonly grammar?: SettingGrammar;
  /** An empty value is refused. */
  readonly required?: boolean;
  readonly readOnly?: boolean;
  /** The webhook looks at neither type nor choices. */
  readonly unchecked?: boolean;
  /** Its bounds or grammar are checked in a later step, so a default that breaks them never takes the others down with it. */
  readonly checkedAlone?: boolean;
  /** The value is a JSON object with exactly these members, to each of which the other facts apply. */
  readonly engines?: readonly string[] | null;
  readonly replacedBy?: string;
  /** How the successor's value differs. Without it, the value carries over. */
  readonly successorNote?: string;
  /** It became a field of the BackupTarget `default`. */
  readonly movedTo?: { readonly field: string; readonly chartValue: string };
  /** Markdown. */
  readonly meaning: string;
  readonly choiceMeanings?: Readonly<Record<string, string>>;
  readonly anchor?: string;
}

interface SettingHistory extends SettingFacts {
  /** What differs in older minors. */
  readonly earlier?: readonly (Partial<SettingFacts> & { readonly minors: readonly string[] })[];
}

const SETTINGS = new Map(Object.entries(table as Record<string, SettingHistory>));

export const LONGHORN_DOCS = 'https://longhorn.io/docs/latest';
export const SETTINGS_REFERENCE = `${LONGHORN_DOCS}/references/settings/`;

/** A Setting as the last version that has it knows it. */
export function settingInAnyVersion(name: string): SettingFacts | undefined {
  return SETTINGS.get(name);
}

export function settingIn(version: Version, name: string): SettingFacts | undefined {
  const setting = SETTINGS.get(name);
  if (!setting || !isInAnyRange(version, setting.inVersions)) return undefined;
  return { ...setting, ...setting.earlier?.find(({ minors }) => minors.includes(minorOf(version))) };
}

/** The names of the Settings that people may set. */
export function writableSettingsIn(version: Version): string[] {
  return [...SETTINGS].flatMap(([name, { inVersions, readOnly }]) =>
    !readOnly && isInAnyRange(version, inVersions) ? name : [],
  );
}
