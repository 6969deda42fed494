import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** The bundle that the global set-up built. */
export const PROGRAM = process.env.SYNCLINT_PROGRAM as string;

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A temporary folder with these files, removed when the test ends. */
export function inFolder(files: Record<string, string | Uint8Array>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'synclint-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** Root may read and write anything, so a test of permissions then runs as the user `nobody`. */
export function unprivileged(folder: string) {
  if (process.getuid?.() !== 0) return {};
  chmodSync(dirname(PROGRAM), 0o755);
  spawnSync('chown', ['-R', '65534:65534', folder]);
  return { uid: 65534, gid: 65534 };
}

export const MEMORY_CAP = { env: { NODE_OPTIONS: '--max-old-space-size=512' } };
