import { createHash } from 'node:crypto';
import { HIDDEN } from '../../semantic/sensitivity/ranges';
import type { Snapshot } from '../../workspace/snapshot';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { outlineAt } from './outline';

/** Tells a finding from others in its file by what it points at, and by no line number, layout or wording. */
export function fingerprintOf(snapshot: Snapshot, { rule, at }: Finding, withoutText = false): string {
  const content = snapshot.file(at.file);
  const file = content && 'text' in content ? content : { text: '', bom: null };
  const { document, keys } = outlineAt(file, at.start);
  const [flagged] = file.text.slice(at.start, at.end).split(/[\r\n]/, 1);
  const parts = [rule, document.kind, document.name, ...keys, withoutText ? HIDDEN : flagged];
  const plain = parts.map((part) => part?.replace(/[\s"']/g, '')).join('\0');
  return createHash('sha256').update(plain).digest('hex').slice(0, 16);
}

/** One that is fit to print or store. A weak password could be guessed from its hash. */
export function printableFingerprintOf({ snapshot, secrets }: Analysis, finding: Finding): string {
  return fingerprintOf(snapshot, finding, secrets.at(finding.at).length > 0);
}
