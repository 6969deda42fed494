import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Remote, remoteKey } from '../workspace/remotes';
import { writeAtomically } from './atomic-write';
import { isFolder } from './disk';

const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

/** What a remote came to when it was last downloaded. */
export interface Resolution {
  /** A chart's version, a commit, or a file's hash. */
  readonly resolved: string;
  /** What to call that: the version, a tag, or the start of an id. */
  readonly label: string;
  /** Asking again would give the same. */
  readonly isPinned: boolean;
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

function defaultFolder(): string {
  const { SYNCLINT_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (SYNCLINT_CACHE) return resolve(SYNCLINT_CACHE);
  const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  return resolve(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), usual), 'synclint');
}

/**
 * `entries/` holds folders that never change, and `index/` says which of them each remote came to.
 * Both appear by a rename, so a reader or a second writer never sees half of one. No address is stored.
 */
export class DownloadCache {
  readonly index: string;

  constructor(readonly folder = defaultFolder()) {
    this.index = join(folder, 'index');
  }

  find(remote: Remote): Resolution | undefined {
    try {
      const { resolved, label, isPinned } = JSON.parse(readFileSync(this.indexOf(remote), 'utf8')) as Record<
        string,
        unknown
      >;
      if (typeof resolved !== 'string' || typeof label !== 'string') return undefined;
      return this.has(remote, resolved) ? { resolved, label, isPinned: isPinned === true } : undefined;
    } catch {
      return undefined;
    }
  }

  has(remote: Remote, resolved: string): boolean {
    return isFolder(this.entryOf(remote, resolved));
  }

  entryOf(remote: Remote, resolved: string): string {
    const exact = { ...remote, version: resolved, revision: resolved };
    return join(this.folder, 'entries', sha256(`${remoteKey(exact)} ${resolved}`).slice(0, 32));
  }

  /** Takes over a folder from `temporary`, unless the entry is there already. */
  store(remote: Remote, resolution: Resolution, content: string | undefined): void {
    for (const part of ['entries', 'index']) mkdirSync(join(this.folder, part), { recursive: true });
    try {
      if (content !== undefined) renameSync(content, this.entryOf(remote, resolution.resolved));
    } catch (error) {
      if (!this.has(remote, resolution.resolved)) throw error;
    }
    writeAtomically(this.indexOf(remote), Buffer.from(JSON.stringify(resolution)));
  }

  /** A new folder for one run's unfinished work. What killed runs left long ago is removed. */
  temporary(): string {
    const parent = join(this.folder, 'unfinished');
    // Private charts end up in the cache.
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(parent).filter((one) => one.startsWith('fetch-'))) {
      const modified = statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - modified > ABANDONED_AFTER_MS) rmSync(join(parent, name), { recursive: true, force: true });
    }
    return mkdtempSync(join(parent, 'fetch-'));
  }

  private indexOf(remote: Remote): string {
    return join(this.index, `${sha256(remoteKey(remote)).slice(0, 32)}.json`);
  }
}
