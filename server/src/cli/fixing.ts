import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fixAll, type Fixed, type FixOptions } from '../analysis/fixes/fix-all';
import { writeAtomically } from '../host/atomic-write';
import { DiskReader } from '../host/disk';
import { encode } from '../workspace/files';
import type { Session } from './session';
import { systemReason } from './usage-error';

interface FixResult extends Fixed {
  /** Why files that had fixes were left as they are. */
  readonly skipped: ReadonlyMap<string, string>;
}

/** Fixes the files on disk. A fix that spans files is left out whole if one of them cannot be written. */
export function fixFiles(session: Session, options: FixOptions): FixResult {
  const skipped = new Map<string, string>();
  let fixed: Fixed;
  let known: number;
  do {
    known = skipped.size;
    fixed = fixAll(session.analysis, { ...options, lockedFiles: new Set(skipped.keys()) });
    for (const file of fixed.texts.keys()) {
      const obstacle = obstacleAt(session, file);
      if (obstacle) skipped.set(file, obstacle);
    }
  } while (skipped.size > known);

  const written = new Map<string, string>();
  for (const [file, text] of fixed.texts) {
    const failure = write(session, file, text);
    if (failure) skipped.set(file, failure);
    else written.set(file, text);
  }
  if (written.size === fixed.texts.size) return { ...fixed, skipped };
  const applied = fixed.applied.filter(({ fix }) => fix.edits.some(({ file }) => written.has(file)));
  return { ...fixed, texts: written, applied, analysis: session.analysis.withTexts(written), skipped };
}

/** The bytes of a file with this text, saved as it was saved. */
function bytesOf({ analysis }: Session, file: string, text?: string): Buffer {
  const saved = analysis.snapshot.file(file);
  return saved && 'text' in saved ? encode({ ...saved, text: text ?? saved.text }) : Buffer.from(text ?? '');
}

function realPathOf({ scope }: Session, file: string): string {
  const real = new DiskReader(scope.root).confined(file);
  if (real === undefined) throw new Error('it is a link to somewhere outside the repository');
  return real;
}

function obstacleAt(session: Session, file: string): string | undefined {
  try {
    const path = realPathOf(session, file);
    for (const one of [path, dirname(path)]) accessSync(one, constants.W_OK);
    const bytes = readFileSync(path);
    if (bytes.equals(bytesOf(session, file))) return undefined;
    const wasMisread = !isUtf8(bytes) && session.analysis.snapshot.text(file)?.includes('\uFFFD');
    return wasMisread ? 'it is not valid UTF-8, so saving it would lose characters' : 'it changed meanwhile';
  } catch (error) {
    return systemReason(error);
  }
}

/** Returns why not, if it was not written. */
function write(session: Session, file: string, text: string): string | undefined {
  try {
    const [path, bytes] = [realPathOf(session, file), bytesOf(session, file, text)];
    // Through a link, the same file may have been fixed under another name.
    if (readFileSync(path).equals(bytes)) return undefined;
    const obstacle = obstacleAt(session, file);
    if (!obstacle) writeAtomically(path, bytes);
    return obstacle;
  } catch (error) {
    return systemReason(error);
  }
}
