import { createHash } from 'node:crypto';
import { spellingAt } from '../../document/access';
import { HIDDEN } from '../../semantic/sensitivity/ranges';
import type { Snapshot } from '../../workspace/snapshot';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { itemsAround } from './items';
import { outlineAt } from './outline';

const bare = (text = ''): string => text.replace(/[\s"']/g, '');

const hashOf = (parts: readonly (string | undefined)[]): string =>
  createHash('sha256').update(parts.map(bare).join('\0')).digest('hex').slice(0, 16);

/**
 * Tells a finding from others in its file by what it points at, and by no line number, layout or wording.
 * With `secrets`, the flagged text and the keys among those are left out.
 */
export function fingerprintOf(snapshot: Snapshot, { rule, at }: Finding, secrets?: readonly string[]): string {
  const content = snapshot.file(at.file);
  const file = content && 'text' in content ? content : { text: '', bom: null };
  const { document, keys } = outlineAt(file, at.start);
  const [flagged] = file.text.slice(at.start, at.end).split(/[\r\n]/, 1);
  const shownKeys = keys.filter((key) => !secrets?.some((one) => bare(one) === bare(key)));
  return hashOf([rule, document.kind, document.name, ...shownKeys, secrets ? HIDDEN : flagged]);
}

/** One that is fit to print or store. A weak password could be guessed from its hash. */
export function printableFingerprintOf({ snapshot, secrets }: Analysis, finding: Finding): string {
  if (secrets.at(finding.at).length === 0) return fingerprintOf(snapshot, finding);
  const text = snapshot.text(finding.at.file) ?? '';
  const above = secrets.at({ ...finding.at, start: 0 }).map(({ start, end }) => text.slice(start, end));
  return fingerprintOf(snapshot, finding, above);
}

/** Tells apart findings with one fingerprint, by the names of the items that they stand in, unless one is a secret. */
export function withinOf({ snapshot, secrets }: Analysis, { at }: Finding): string | undefined {
  const names = itemsAround(snapshot, at).flatMap(({ name }) => name ?? []);
  const isPrintable = names.length > 0 && names.every(({ origin }) => secrets.at(origin).length === 0);
  return isPrintable ? hashOf(names.map((name) => spellingAt(name))) : undefined;
}
