import table from '../../../schemas/longhorn-parameters.json';
import { LONGHORN_DOCS } from './longhorn-settings';
import { isInRange, type Version, type VersionRange } from './version';

export type ParameterType =
  | 'backup'
  | 'block-size'
  | 'bool'
  | 'checksum'
  | 'choice'
  | 'exactly-true'
  | 'int'
  | 'jobs'
  | 'node-selector'
  | 'strings'
  | 'tags'
  | 'text'
  | 'tolerations';

/** A parameter of a Longhorn StorageClass. */
export interface ParameterFacts extends VersionRange {
  readonly type: ParameterType;
  /** The only values of a `choice`; the usual ones of other types. */
  readonly choices?: readonly string[];
  readonly min?: number;
  readonly max?: number;
  readonly allowsEmpty?: boolean;
  readonly allowsZero?: boolean;
  readonly default?: string;
  /** Names that older versions or Longhorn's documentation give it, and that nothing reads. */
  readonly formerly?: readonly string[];
  /** The chart's value that sets it in the class `longhorn`. */
  readonly chartValue?: string;
  /** Markdown. */
  readonly meaning: string;
}

export const PARAMETERS: ReadonlyMap<string, ParameterFacts> = new Map(
  Object.entries(table as Record<string, ParameterFacts>),
);

export const PARAMETERS_REFERENCE = `${LONGHORN_DOCS}/references/storage-class-parameters/`;

export function parameterIn(version: Version, name: string): ParameterFacts | undefined {
  const facts = PARAMETERS.get(name);
  return facts && isInRange(version, facts) ? facts : undefined;
}

export function parameterNamesIn(version: Version): string[] {
  return [...PARAMETERS.keys()].filter((name) => parameterIn(version, name));
}
