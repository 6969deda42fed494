import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isCommitId, type Remote } from '../../workspace/remotes';
import type { DownloadCache } from '../download-cache';
import { environmentForGit } from '../git-process';
import { chooseRef, isTag, parseRefs, shortNameOf } from '../git-refs';
import { type Downloaded, FetchError, type Job, runProgram } from './job';

const KEPT_REF = 'refs/synclint/fetched';
const SETTINGS = ['gc.auto=0', 'maintenance.auto=false', 'core.fsmonitor=', 'fetch.unpackLimit=1'];

/** Fetches one commit. Nothing is checked out, so no filter, link or submodule of that repository takes effect. */
export async function fetchRepository(
  remote: Remote & { kind: 'git' },
  job: Job,
  cache: DownloadCache,
): Promise<Downloaded> {
  const { url, revision } = remote;
  const content = join(job.folder, 'repository');
  const env = { ...environmentForGit(), GIT_ALLOW_PROTOCOL: 'http:https:ssh', GCM_INTERACTIVE: 'never' };
  const settings = [...SETTINGS, `core.hooksPath=${join(job.folder, 'no-hooks')}`].flatMap((one) => ['-c', one]);
  const git = (...args: string[]): Promise<string> =>
    runProgram('git', ['-C', content, ...settings, ...args], job, env);
  const fetch = (flags: string[], ...refspecs: string[]): Promise<string> =>
    git('fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...flags, '--', url, ...refspecs);
  await runProgram('git', ['init', '--quiet', '--template=', content], job, env);

  const patterns = ['HEAD', 'refs/heads/*', 'refs/tags/*', ...(revision.startsWith('refs/') ? [revision] : [])];
  const ref = chooseRef(parseRefs(await git('ls-remote', '--', url, ...patterns)), revision);
  if (!ref && !isCommitId(revision)) throw new FetchError('it has no such branch or tag');
  const resolutionOf = (commit: string): Downloaded => ({
    resolved: commit,
    label: ref && isTag(ref) ? shortNameOf(ref) : commit.slice(0, 7),
    isPinned: !ref || (isTag(ref) && [ref.name, shortNameOf(ref)].includes(revision)),
  });
  if (ref && cache.has(remote, ref.commit)) return resolutionOf(ref.commit);

  let fetched = KEPT_REF;
  try {
    await fetch(['--depth=1'], `${ref?.name ?? revision}:${KEPT_REF}`);
  } catch (error) {
    // Not every server gives a shallow copy or a commit by its id, and none does by a part of the id.
    if (job.signal.aborted || (ref && !String(error).includes('shallow'))) throw error;
    if (ref) await fetch([], `${ref.name}:${KEPT_REF}`);
    else await fetch([], 'refs/heads/*:refs/synclint/heads/*', 'refs/tags/*:refs/synclint/tags/*');
    if (!ref) fetched = revision;
  }
  const commit = await git('rev-parse', '--verify', '--quiet', `${fetched}^{commit}`).catch(() => {
    job.signal.throwIfAborted();
    throw new FetchError('it has no such commit');
  });
  // It holds the address.
  await rm(join(content, '.git', 'FETCH_HEAD'), { force: true });
  return { ...resolutionOf(commit.trim()), content };
}
