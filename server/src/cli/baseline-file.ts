import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Baseline } from '../analysis/baseline/baseline';
import { BASELINE_FILE, baselineOf, FORMAT_VERSION, parseBaseline } from '../analysis/baseline/stored';
import { writeAtomically } from '../host/atomic-write';
import { errorCode } from '../host/disk';
import { decode } from '../workspace/files';
import type { Session } from './session';
import { toJson } from './terminal';
import { systemReason, UsageError } from './usage-error';

/** The root's own baseline, or the one that the user names. That one must exist, unless it is about to be written. */
export function readBaseline(session: Session, named: string | undefined, mayBeMissing: boolean): Baseline {
  const name = named ?? session.display(BASELINE_FILE);
  if (named === undefined) return required(baselineOf(session.analysis.snapshot), name);
  let bytes: Buffer;
  try {
    bytes = readFileSync(named);
  } catch (error) {
    if (mayBeMissing && errorCode(error) === 'ENOENT') return new Baseline();
    throw new UsageError(`--baseline: ${name} cannot be read: ${systemReason(error)}`);
  }
  return required(parseBaseline(decode(bytes).text), name);
}

function required(baseline: Baseline | string, name: string): Baseline {
  if (typeof baseline === 'string') throw new UsageError(`${name} ${baseline}`);
  return baseline;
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
