import { distance } from 'fastest-levenshtein';
import type { VersionRange } from '../../../catalog/version';
import { entriesAt, entryAt } from '../../../document/access';
import type { Entry, Path } from '../../../document/value';
import { didYouMean, isTransposition } from '../../../util/spelling';
import { quotedList } from '../../support/field-wording';
import { type Home, homesFor } from './homes';
import type { PlacedViolation, Report } from './violations';

/** Why a field is unknown. */
export type Diagnosis =
  | { readonly is: 'of-other-versions'; readonly ranges: readonly VersionRange[] }
  | { readonly is: 'misspelt'; readonly meant: string; readonly isGuess?: boolean }
  | { readonly is: 'doubled' }
  | { readonly is: 'misplaced'; readonly homes: readonly Home[] }
  | { readonly is: 'unexplained' };

export interface UnknownField {
  readonly violation: PlacedViolation;
  readonly entry: Entry;
  readonly parent: Path;
  readonly diagnosis: Diagnosis;
}

/** One mistake: an unknown field, or the fields that one wrong indentation took out of the same place. */
export type FieldMistake = [UnknownField, ...UnknownField[]];

export const keysOf = (mistake: FieldMistake): string =>
  quotedList(
    mistake.map(({ entry }) => entry.key),
    'and',
  );

/** Whether a field stands beside an unknown one in the text. Argo CD and kustomize add some, such as a namespace. */
export function isWrittenBeside({ violation, entry }: UnknownField, key: string): boolean {
  const origin = entryAt(violation.value, key)?.keyOrigin;
  return origin?.file === entry.keyOrigin.file && origin.layout !== 'derived';
}

/** With more than this, the document is something else altogether, and guessing helps nobody. */
const MAX_DIAGNOSED = 100;

const LABEL = /^app\.kubernetes\.io\/|^argocd\.argoproj\.io\/(?:secret-type|instance)$/;
const ANNOTATION = /^(?:[\w-]+\.)+argoproj\.io\/|^helm\.sh\/(?!chart$)/;

/** A prefixed key straight under `metadata` is a label or an annotation. */
function metadataHomes({ schema, value }: PlacedViolation, parent: Path, key: string): Home[] {
  if (!key.includes('/')) return [];
  const names = LABEL.test(key) ? ['labels'] : ANNOTATION.test(key) ? ['annotations'] : ['annotations', 'labels'];
  return names
    .filter((name) => schema.fields.has(name) && !entryAt(value, name, key))
    .map((name) => ({ path: [...parent, name], exists: !!entryAt(value, name) }));
}

/** `url` for `repoURL`: too far for a typo, but a part of the name of the very field that is missing. */
function missingNamesake(beside: readonly PlacedViolation[], key: string): string | undefined {
  const overlap = (a: string, b: string): boolean => b.length >= 3 && a.toLowerCase().includes(b.toLowerCase());
  return beside
    .filter(({ keyword }) => keyword === 'required')
    .map(({ path }) => String(path.at(-1)))
    .find((name) => overlap(name, key) || overlap(key, name));
}

/** `knd` and `ulr` are too short to be told among all words, but not among the few fields that a map lacks. */
function shortTypoOf(key: string, lacking: readonly string[]): string | undefined {
  const isNear = (name: string): boolean =>
    isTransposition(key, name) || (name.length === 4 && distance(key, name) === 1);
  const [only, other] = key.length === 3 ? lacking.filter(isNear) : [];
  return other ? undefined : only;
}

function diagnose(
  report: Report,
  violation: PlacedViolation,
  { key, keyOrigin, value }: Entry,
  parent: Path,
): Diagnosis {
  const ranges = violation.schema.versionsOf(key);
  if (ranges.length > 0) return { is: 'of-other-versions', ranges };

  const inner = key === parent.at(-1) ? entriesAt(value) : [];
  if (inner.length > 0 && inner.every((one) => violation.schema.fields.has(one.key))) return { is: 'doubled' };

  const fields = [...violation.schema.fields.keys()];
  const meant =
    didYouMean(key, fields) ??
    shortTypoOf(
      key,
      fields.filter((name) => !entryAt(violation.value, name)),
    );
  if (meant?.toLowerCase() === key.toLowerCase()) return { is: 'misspelt', meant };

  const beside = report.byParent().get(JSON.stringify(parent)) ?? [];
  const unknown = beside.filter(({ keyword }) => keyword === 'unknown');
  const companions = new Set(unknown.map(({ path }) => String(path.at(-1))));
  const lodger = { path: violation.path, value, companions, file: keyOrigin.file };
  const homes = [...metadataHomes(violation, parent, key), ...homesFor(lodger, report.root, report.resource.value)];
  const namesake = meant ? undefined : missingNamesake(beside, key);
  // Only a misspelling is likelier than a field that is set in its home too.
  if (homes.some(({ isTaken, exists }) => (!isTaken || meant === undefined) && (exists || !namesake)))
    return { is: 'misplaced', homes };

  if (namesake) return { is: 'misspelt', meant: namesake, isGuess: true };
  return meant === undefined ? { is: 'unexplained' } : { is: 'misspelt', meant };
}

export function unknownFieldsOf(report: Report): UnknownField[] {
  const unknown = report.violations.filter(({ keyword }) => keyword === 'unknown');
  return unknown.flatMap((violation, index) => {
    const entry = entryAt(violation.value, ...violation.path.slice(-1));
    if (!entry) return [];
    const parent = violation.path.slice(0, -1);
    const diagnosis =
      index < MAX_DIAGNOSED ? diagnose(report, violation, entry, parent) : { is: 'unexplained' as const };
    return [{ violation, entry, parent, diagnosis }];
  });
}

function intendedPaths({ entry, parent, diagnosis }: UnknownField): Path[] {
  if (diagnosis.is === 'misspelt') return [[...parent, diagnosis.meant]];
  if (diagnosis.is === 'doubled') return entriesAt(entry.value).map(({ key }) => [...parent, key]);
  return diagnosis.is === 'misplaced' ? diagnosis.homes.map(({ path }) => [...path, entry.key]) : [];
}

/** What is lacking only because of an unknown field, so that the two are one mistake. */
export function gapsLeftBy(field: UnknownField, report: Report): PlacedViolation[] {
  const lacksAt = (path: Path): PlacedViolation[] => report.lacksByPath().get(JSON.stringify(path)) ?? [];
  const onTheWay = intendedPaths(field).flatMap((path) => [[], ...path.map((_, index) => path.slice(0, index + 1))]);
  return [...lacksAt(field.parent).filter(({ keyword }) => keyword === 'minProperties'), ...onTheWay.flatMap(lacksAt)];
}

/** The violations of some kinds that are mistakes of their own. */
export function ownViolations(
  report: Report,
  isWanted: (keyword: PlacedViolation['keyword']) => boolean,
): PlacedViolation[] {
  const violations = report.violations.filter(({ keyword }) => isWanted(keyword));
  const fields = violations.length > 0 ? unknownFieldsOf(report).slice(0, MAX_DIAGNOSED) : [];
  const gaps = new Set(fields.flatMap((field) => gapsLeftBy(field, report)));
  return violations.filter((violation) => !gaps.has(violation));
}
