import type { ReleaseRange } from '../../../catalog/version';
import { groupBy, oncePer } from '../../../deployment/lazy';
import { entriesAt, entryAt } from '../../../document/access';
import { didYouMean } from '../../../util/spelling';
import type { Entry, Path } from '../../../document/value';
import type { Fault, Report } from './violations';
import { type Home, homesFor } from './homes';
import { quotedList } from './wording';

/** Why a field is unknown. */
export type Diagnosis =
  | { readonly is: 'of-other-releases'; readonly ranges: readonly ReleaseRange[] }
  | { readonly is: 'misspelt'; readonly meant: string }
  | { readonly is: 'doubled' }
  | { readonly is: 'misplaced'; readonly homes: readonly Home[] }
  | { readonly is: 'unexplained' };

export interface Stray {
  readonly fault: Fault;
  readonly entry: Entry;
  readonly parent: Path;
  readonly diagnosis: Diagnosis;
}

/** One mistake: a stray field, or the fields that one slip of indentation took out of the same place. */
export type Slip = [Stray, ...Stray[]];

export const keysOf = (slip: Slip): string =>
  quotedList(
    slip.map(({ entry }) => entry.key),
    'and',
  );

/** With more than this, the document is something else altogether, and guessing helps nobody. */
const MAX_DIAGNOSED = 100;

const LABEL = /^app\.kubernetes\.io\/|^argocd\.argoproj\.io\/(?:secret-type|instance)$/;
const ANNOTATION = /^(?:[\w-]+\.)+argoproj\.io\/|^helm\.sh\/(?!chart$)/;

/** A prefixed key straight under `metadata` is a label or an annotation. */
function metadataHomes({ schema, value }: Fault, parent: Path, key: string): Home[] {
  if (!key.includes('/')) return [];
  const names = LABEL.test(key) ? ['labels'] : ANNOTATION.test(key) ? ['annotations'] : ['annotations', 'labels'];
  return names
    .filter((name) => schema.fields.has(name) && !entryAt(value, name, key))
    .map((name) => ({ path: [...parent, name], exists: !!entryAt(value, name) }));
}

/** `url` for `repoURL`: too far for a slip, but a part of the name of the very field that is missing. */
function missingNamesake(beside: readonly Fault[], key: string): string | undefined {
  const overlap = (a: string, b: string): boolean => b.length >= 3 && a.toLowerCase().includes(b.toLowerCase());
  return beside
    .filter(({ keyword }) => keyword === 'required')
    .map(({ path }) => String(path.at(-1)))
    .find((name) => overlap(name, key) || overlap(key, name));
}

const faultsByParent = oncePer(({ faults }: Report) =>
  groupBy(faults, ({ path }) => JSON.stringify(path.slice(0, -1))),
);

function diagnose(report: Report, fault: Fault, { key, value }: Entry, parent: Path): Diagnosis {
  const ranges = fault.schema.releasesOf(key);
  if (ranges.length > 0) return { is: 'of-other-releases', ranges };

  const inner = key === parent.at(-1) ? entriesAt(value) : [];
  if (inner.length > 0 && inner.every((one) => fault.schema.fields.has(one.key))) return { is: 'doubled' };

  const meant = didYouMean(key, fault.schema.fields.keys());
  if (meant?.toLowerCase() === key.toLowerCase()) return { is: 'misspelt', meant };

  const beside = faultsByParent(report).get(JSON.stringify(parent)) ?? [];
  const unknown = beside.filter(({ keyword }) => keyword === 'unknown');
  const lodger = { path: fault.path, value, companions: new Set(unknown.map(({ path }) => String(path.at(-1)))) };
  const homes = [...metadataHomes(fault, parent, key), ...homesFor(lodger, report.root, report.resource.value)];
  // Only a misspelling is likelier than a field that is set in its home too.
  if (homes.some(({ isTaken }) => !isTaken || meant === undefined)) return { is: 'misplaced', homes };

  const guess = meant ?? missingNamesake(beside, key);
  return guess === undefined ? { is: 'unexplained' } : { is: 'misspelt', meant: guess };
}

export function straysOf(report: Report): Stray[] {
  const unknown = report.faults.filter(({ keyword }) => keyword === 'unknown');
  return unknown.flatMap((fault, index) => {
    const entry = entryAt(fault.value, ...fault.path.slice(-1));
    if (!entry) return [];
    const parent = fault.path.slice(0, -1);
    const diagnosis = index < MAX_DIAGNOSED ? diagnose(report, fault, entry, parent) : { is: 'unexplained' as const };
    return [{ fault, entry, parent, diagnosis }];
  });
}

function intendedPaths({ entry, parent, diagnosis }: Stray): Path[] {
  if (diagnosis.is === 'misspelt') return [[...parent, diagnosis.meant]];
  if (diagnosis.is === 'doubled') return entriesAt(entry.value).map(({ key }) => [...parent, key]);
  return diagnosis.is === 'misplaced' ? diagnosis.homes.map(({ path }) => [...path, entry.key]) : [];
}

const lacksByPath = oncePer(({ faults }: Report) =>
  groupBy(
    faults.filter(({ keyword }) => keyword === 'required' || keyword === 'minProperties'),
    ({ path }) => JSON.stringify(path),
  ),
);

/** What is lacking only because of a stray field, so that the two are one mistake. */
export function gapsLeftBy(stray: Stray, report: Report): Fault[] {
  const lacksAt = (path: Path): Fault[] => lacksByPath(report).get(JSON.stringify(path)) ?? [];
  const onTheWay = intendedPaths(stray).flatMap((path) => [[], ...path.map((_, index) => path.slice(0, index + 1))]);
  return [...lacksAt(stray.parent).filter(({ keyword }) => keyword === 'minProperties'), ...onTheWay.flatMap(lacksAt)];
}

/** The faults of some kinds that are mistakes of their own. */
export function ownFaults(report: Report, isWanted: (keyword: Fault['keyword']) => boolean): Fault[] {
  const faults = report.faults.filter(({ keyword }) => isWanted(keyword));
  const strays = faults.length > 0 ? straysOf(report).slice(0, MAX_DIAGNOSED) : [];
  const gaps = new Set(strays.flatMap((stray) => gapsLeftBy(stray, report)));
  return faults.filter((fault) => !gaps.has(fault));
}
