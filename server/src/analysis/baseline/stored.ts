import { conflictMarkerIn } from '../../document/conflicts';
import { LineIndex } from '../../document/lines';
import { query, type Snapshot } from '../../workspace/snapshot';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { Baseline, type Entry } from './baseline';

export const BASELINE_FILE = '.synclint-baseline.json';
export const FORMAT_VERSION = 1;

/** A baseline or else what is wrong with the file, to follow its name. */
export function parseBaseline(text: string): Baseline | string {
  const refusal = (why: string): string => `${why}; restore it, or delete it and run --write-baseline`;
  let data: { version?: unknown; findings?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch (error) {
    if (text.trim() === '') return refusal('is empty');
    const offset = /at position (\d+)/.exec(String(error))?.[1];
    const where = offset ? ` at line ${new LineIndex(text).positionAt(Number(offset)).line + 1}` : '';
    return refusal(conflictMarkerIn('', text) ? 'has a merge conflict' : `is not valid JSON${where}`);
  }
  const { version, findings } = data ?? {};
  if (typeof version === 'number' && version > FORMAT_VERSION)
    return `has format version ${version}, which needs a newer Synclint`;
  if (version !== FORMAT_VERSION || !Array.isArray(findings))
    return refusal(`is not a baseline, which has "version": ${FORMAT_VERSION} and a list of "findings"`);
  const faulty = findings.findIndex((entry) => !isEntry(entry));
  if (faulty >= 0) return refusal(`lacks a file, rule, fingerprint or whole count in entry ${faulty + 1}`);
  return new Baseline(findings as Entry[]);
}

function isEntry(data: unknown): boolean {
  const { file, rule, fingerprint, count } = (data ?? {}) as Record<string, unknown>;
  return [file, rule, fingerprint].every((text) => typeof text === 'string') && Number.isInteger(count);
}

const stored = query((snapshot) => {
  const content = snapshot.file(BASELINE_FILE);
  if (!content) return new Baseline();
  return 'reason' in content ? `cannot be read: ${content.reason}` : parseBaseline(content.text);
});

/** The root's own baseline. */
export function baselineOf(snapshot: Snapshot): Baseline | string {
  return snapshot.ask(stored, '');
}

/** Of all the findings of some files, those that the root's baseline does not accept. One that cannot be read accepts none. */
export function unaccepted(analysis: Analysis, findings: readonly Finding[]): readonly Finding[] {
  const baseline = baselineOf(analysis.snapshot);
  return typeof baseline === 'string' ? findings : baseline.sift(analysis, findings).fresh;
}

/** The same findings, with the accepted ones as hints that say so. */
export function withAcceptedFaded(analysis: Analysis, findings: readonly Finding[]): readonly Finding[] {
  const fresh = new Set(unaccepted(analysis, findings));
  return findings.map((one) =>
    fresh.has(one) ? one : { ...one, severity: 'hint', message: `Accepted in the baseline: ${one.message}` },
  );
}
