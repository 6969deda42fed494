import type { VersionRange } from '../version';
import type { FieldType } from './field-schema';

export const TYPE_NAMES: Readonly<Record<FieldType, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  'int-or-string': 'a whole number or a string',
  quantity: 'a quantity such as 500m or 2Gi',
};

/** "from 2.9.5 to before 2.10.0, and from 2.10.1". Empty for all versions. */
export function rangesName(ranges: readonly VersionRange[]): string {
  return ranges
    .map(({ since, before }) => [since && `from ${since}`, before && `before ${before}`].filter(Boolean).join(' to '))
    .join(', and ');
}
