import type { Location } from '../../document/origin';
import type { Fix } from '../../rules/fix';
import type { CommonCause, Related, Severity } from '../../rules/rule';

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly at: Location;
  readonly related: readonly Related[];
  /** Still intents: `resolveFixes` turns them into edits. */
  readonly fixes: readonly Fix[];
  /** Of a removal: where the thing was. */
  readonly formerFiles?: readonly string[];
  /** Those of the related places that were too many to list. */
  readonly moreFiles?: readonly string[];
  /** Of an error: the apps that it stops, each with where it is declared. */
  readonly apps?: readonly { readonly name: string; readonly at: Location }[];
  readonly commonCause?: CommonCause;
}

export const SEVERITIES: readonly Severity[] = ['hint', 'info', 'warning', 'error'];

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);
}

export function byPlace(a: Finding, b: Finding): number {
  if (a.at.file !== b.at.file) return a.at.file < b.at.file ? -1 : 1;
  return a.at.start - b.at.start || (a.rule < b.rule ? -1 : a.rule > b.rule ? 1 : 0);
}
