import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest's global set-up: a fresh bundle for the tests that run the program. */
export default function build() {
  const folder = mkdtempSync(join(tmpdir(), 'synclint-build-'));
  execFileSync(process.execPath, ['scripts/build.mjs', folder], { stdio: 'inherit' });
  process.env.SYNCLINT_PROGRAM = join(folder, 'synclint.js');
  // What the developer has downloaded must not change a result.
  process.env.SYNCLINT_CACHE = join(folder, 'cache');
  return () => rmSync(folder, { recursive: true, force: true });
}
