import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { conflictMarkerIn } from '../document/conflicts';
import { LineIndex } from '../document/lines';
import { writeAtomically } from '../host/atomic-write';
import { errorCode } from '../host/disk';
import { decode } from '../workspace/files';
import { Baseline, type Entry } from './baseline';
import type { Session } from './session';
import { toJson } from './terminal';
import { systemReason, UsageError } from './usage-error';

export const BASELINE_FILE = '.synclint-baseline.json';
const FORMAT_VERSION = 1;

/** The root's own baseline, or the one that the user names. That one must exist, unless it is about to be written. */
export function readBaseline(session: Session, named: string | undefined, mayBeMissing: boolean): Baseline {
  const name = named ?? session.display(BASELINE_FILE);
  if (named === undefined) {
    const content = session.analysis.snapshot.file(BASELINE_FILE);
    if (content && 'reason' in content) throw new UsageError(`${name} cannot be read: ${content.reason}`);
    return content ? parse(content.text, name) : new Baseline();
  }
  let bytes: Buffer;
  try {
    bytes = readFileSync(named);
  } catch (error) {
    if (mayBeMissing && errorCode(error) === 'ENOENT') return new Baseline();
    throw new UsageError(`--baseline: ${name} cannot be read: ${systemReason(error)}`);
  }
  return parse(decode(bytes).text, name);
}

function parse(text: string, name: string): Baseline {
  const refusal = (why: string): UsageError =>
    new UsageError(`${name} ${why}; restore it, or delete it and run --write-baseline`);
  let data: { version?: unknown; findings?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch (error) {
    if (text.trim() === '') throw refusal('is empty');
    const offset = /at position (\d+)/.exec(String(error))?.[1];
    const where = offset ? ` at line ${new LineIndex(text).positionAt(Number(offset)).line + 1}` : '';
    throw refusal(conflictMarkerIn('', text) ? 'has a merge conflict' : `is not valid JSON${where}`);
  }
  const { version, findings } = data ?? {};
  if (typeof version === 'number' && version > FORMAT_VERSION)
    throw new UsageError(`${name} has format version ${version}, which needs a newer Synclint`);
  if (version !== FORMAT_VERSION || !Array.isArray(findings))
    throw refusal(`is not a baseline, which has "version": ${FORMAT_VERSION} and a list of "findings"`);
  const invalid = findings.findIndex((entry) => !isEntry(entry));
  if (invalid >= 0) throw refusal(`lacks a file, rule, fingerprint or whole count in entry ${invalid + 1}`);
  return new Baseline(findings as Entry[]);
}

function isEntry(data: unknown): boolean {
  const { file, rule, fingerprint, count } = (data ?? {}) as Record<string, unknown>;
  return [file, rule, fingerprint].every((text) => typeof text === 'string') && Number.isInteger(count);
}

/** Returns the file's name, for the user. `readBaseline` has already refused a link that leaves the root. */
export function writeBaseline(session: Session, named: string | undefined, { entries }: Baseline): string {
  const name = named ?? session.display(BASELINE_FILE);
  const path = named ?? join(session.scope.root, BASELINE_FILE);
  try {
    const bytes = Buffer.from(toJson({ version: FORMAT_VERSION, findings: entries }));
    writeAtomically(existsSync(path) ? realpathSync(path) : path, bytes);
  } catch (error) {
    throw new UsageError(`${name} cannot be written: ${systemReason(error)}`);
  }
  return name;
}
