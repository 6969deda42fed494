import { createHash } from 'node:crypto';
import { HIDDEN } from '../../semantic/sensitivity/ranges';
import type { Snapshot } from '../../workspace/snapshot';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { outlineAt } from './outline';

const bare = (text = ''): string => text.replace(/[\s"']/g, '');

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
  const parts = [rule, document.kind, document.name, ...shownKeys, secrets ? HIDDEN : flagged];
  const plain = parts.map(bare).join('\0');
  return createHash('sha256').update(plain).digest('hex').slice(0, 16);
}

/** One that is fit to print or store. A weak password could be guessed from its hash. */
export function printableFingerprintOf({ snapshot, secrets }: Analysis, finding: Finding): string {
  if (secrets.at(finding.at).length === 0) return fingerprintOf(snapshot, finding);
  const text = snapshot.text(finding.at.file) ?? '';
  const above = secrets.at({ ...finding.at, start: 0 }).map(({ start, end }) => text.slice(start, end));
  return fingerprintOf(snapshot, finding, above);
}
