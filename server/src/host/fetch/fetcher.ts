import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hideCredentials } from '../../semantic/sensitivity/credentials';
import { type Remote, remoteKey } from '../../workspace/remotes';
import type { DownloadCache, Resolution } from '../download-cache';
import { refusalOf } from './addresses';
import { ChartPuller } from './chart';
import { fetchFile } from './file';
import { fetchRepository } from './git';
import { type Downloaded, FetchError, type Job, MissingProgram } from './job';

const AT_ONCE = 6;
const SIZE_CHECK_MS = 250;
/** Each download may name more, without end. */
const MAX_DOWNLOADS = 2000;
const MAX_ROUNDS = 25;

export const DEFAULT_LIMITS = { seconds: 300, mebibytes: 512 };

export interface FetchOptions {
  readonly cache: DownloadCache;
  readonly signal: AbortSignal;
  /** For each download. */
  readonly limits?: typeof DEFAULT_LIMITS;
  /** What the repository names, with the cache as it now is. */
  named(): readonly Remote[] | Promise<readonly Remote[]>;
  /** Asked before each round of downloads. */
  allows?(remotes: readonly Remote[]): Promise<boolean>;
  onOutcome(outcome: Outcome, done: number, total: number): void;
}

export type Outcome = { readonly remote: Remote } & (
  | { readonly status: 'downloaded' | 'unchanged'; readonly resolution: Resolution }
  | { readonly status: 'failed'; readonly reason: string; readonly missingProgram?: string }
);

/** What is certain without the network: an address is refused, or the cache has something that cannot change. */
export function outcomeOffline(remote: Remote, cache: DownloadCache): Outcome | undefined {
  const reason = refusalOf(remote);
  if (reason) return { remote, status: 'failed', reason };
  const resolution = cache.find(remote);
  return resolution?.isPinned ? { remote, status: 'unchanged', resolution } : undefined;
}

/** Downloads what a repository names, and then what that names in turn. The only code that uses the network starts here. */
export async function fetchAll(options: FetchOptions): Promise<Outcome[]> {
  const { cache, signal } = options;
  const outcomes: Outcome[] = [];
  const seen = new Set<string>();
  const report = (outcome: Outcome): void => options.onOutcome(outcome, outcomes.push(outcome), seen.size);
  let folder: string | undefined;
  let charts: ChartPuller | undefined;
  try {
    for (let round = 1; !signal.aborted; round++) {
      const fresh = (await options.named()).filter((one) => !seen.has(remoteKey(one)) && seen.add(remoteKey(one)));
      const queue: Remote[] = [];
      for (const remote of fresh) {
        const outcome = outcomeOffline(remote, cache);
        if (outcome) report(outcome);
        else if (round <= MAX_ROUNDS && outcomes.length + queue.length < MAX_DOWNLOADS) queue.push(remote);
        else report({ remote, status: 'failed', reason: 'too much is named for one run' });
      }
      if (queue.length === 0 || (await options.allows?.(queue)) === false) break;
      const run = (folder ??= cache.temporary());
      const puller = (charts ??= new ChartPuller(run));
      const work = async (): Promise<void> => {
        for (let remote = queue.shift(); remote && !signal.aborted; remote = queue.shift()) {
          const outcome = await download(remote, run, puller, options);
          if (!signal.aborted) report(outcome);
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, work));
    }
  } finally {
    if (folder !== undefined) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  return outcomes;
}

async function download(remote: Remote, parent: string, charts: ChartPuller, options: FetchOptions): Promise<Outcome> {
  const { cache, limits: { seconds, mebibytes } = DEFAULT_LIMITS } = options;
  const limit = new AbortController();
  const cancel = (): void => limit.abort(options.signal.reason);
  options.signal.addEventListener('abort', cancel);
  const timers = [setTimeout(() => limit.abort(new FetchError(`it takes longer than ${seconds} s`)), seconds * 1000)];
  try {
    const job: Job = {
      folder: await mkdtemp(join(parent, 'job-')),
      signal: limit.signal,
      maxBytes: mebibytes * 2 ** 20,
    };
    const checkSize = async (): Promise<void> => {
      if ((await sizeOf(job.folder)) > job.maxBytes) limit.abort(new FetchError(`it is larger than ${mebibytes} MiB`));
    };
    timers.push(setInterval(() => void checkSize(), SIZE_CHECK_MS));
    const { content, ...resolution }: Downloaded = await (remote.kind === 'chart'
      ? charts.pull(remote, job)
      : remote.kind === 'git'
        ? fetchRepository(remote, job, cache)
        : fetchFile(remote, job));
    await checkSize();
    limit.signal.throwIfAborted();
    const isSame = cache.find(remote)?.resolved === resolution.resolved;
    cache.store(remote, resolution, content);
    return { remote, status: isSame ? 'unchanged' : 'downloaded', resolution };
  } catch (error) {
    const missingProgram = error instanceof MissingProgram ? error.program : undefined;
    return { remote, status: 'failed', reason: reasonOf(error), missingProgram };
  } finally {
    options.signal.removeEventListener('abort', cancel);
    timers.forEach(clearTimeout);
  }
}

/** Programs quote addresses, whose user and query may be a token. */
function reasonOf(error: unknown): string {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const text = cause instanceof Error ? cause.message || String(error) : String(cause);
  return hideCredentials(text.replace(/(:\/\/)(?:[^\s/]*@)?([^\s?"']*)(?:\?[^\s"']*)?/g, '$1$2'));
}

async function sizeOf(folder: string): Promise<number> {
  let size = 0;
  // Files come and go while a program works.
  for (const path of await readdir(folder, { recursive: true }).catch(() => []))
    size += (await stat(join(folder, path)).catch(() => undefined))?.size ?? 0;
  return size;
}
