import { InvalidArgumentError } from 'commander';
import { doubtsOf } from '../analysis/apps/doubts';
import { type NamedRemote, remotesNamedIn } from '../analysis/apps/remotes';
import type { GapKind } from '../deployment/gaps';
import { isApp } from '../deployment/model';
import { modelOf } from '../deployment/repository-model';
import { DownloadCache } from '../host/download-cache';
import { fetchAll, type Outcome, outcomeOffline } from '../host/fetch/fetcher';
import { counted } from '../semantic/wording';
import { groupBy } from '../util/group-by';
import { describeRemote, type Remote, remoteKey } from '../workspace/remotes';
import { type Scope, scopeOf } from './scope';
import { openSession, type SessionFlags } from './session';
import { hideCredentials } from '../semantic/sensitivity/credentials';
import { note, printable } from './terminal';
import { systemReason, UsageError } from './usage-error';

export interface FetchFlags extends SessionFlags {
  readonly dryRun?: boolean;
  readonly timeout: number;
  readonly maxSize: number;
}

const isLeftOut = ({ kind }: { kind: GapKind }): boolean => kind === 'chart-alias' || kind === 'remote-submodule';

const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 1e6))
    throw new InvalidArgumentError('It must be a number above 0, and at most a million.');
  return Number(text);
}

interface Named {
  /** By key, each with the place that names it. */
  readonly remotes: ReadonlyMap<string, { remote: Remote; place: string }>;
  /** What apps lack and no download can bring, each with its remedy. */
  readonly leftOut: ReadonlySet<string>;
}

function namedIn(scope: Scope, flags: FetchFlags): Named {
  const session = openSession(scope, flags);
  const { model, options } = session.analysis;
  const covers = (file: string): boolean => session.covers(file);
  const found = new Map<string, { remote: Remote; place: string }>();
  const add = ({ remote }: NamedRemote, place: string): void => {
    if (!found.has(remoteKey(remote))) found.set(remoteKey(remote), { remote, place });
  };
  for (const one of remotesNamedIn(model, covers))
    add(one, `${session.display(one.at.file)}:${session.places.lineOf(one.at)}`);
  for (const one of options.base ? remotesNamedIn(modelOf(options.base), covers) : [])
    add(one, `${session.display(one.at.file)} at ${flags.base}`);
  const leftOut = model.units
    .filter(isApp)
    .filter((app) => [app.origin.file, ...app.files].some(covers))
    .filter(({ incomplete }) => incomplete.some(isLeftOut))
    .flatMap((app) => doubtsOf(app).filter(isLeftOut))
    .map(({ message, summary, remedy }) => `${message}, as it is ${summary}. ${remedy}.`);
  return { remotes: found, leftOut: new Set(leftOut) };
}

function lineFor(status: string, remote: Remote, outcome?: Outcome): string {
  const choice = outcome && outcome.status !== 'failed' && !outcome.resolution.isPinned && remote.kind !== 'file';
  return `${status.padEnd(10)}  ${printable(hideCredentials(describeRemote(remote)))}${choice ? `, now ${printable(outcome.resolution.label)}` : ''}`;
}

export async function fetch(path: string | undefined, flags: FetchFlags): Promise<number> {
  const scope = scopeOf(path ?? '.');
  const cache = new DownloadCache();
  let named = namedIn(scope, flags);
  const noteFailure = (remote: Remote, reason: string): void =>
    note(`${named.remotes.get(remoteKey(remote))?.place}: ${describeRemote(remote)} is not downloaded: ${reason}`);
  const noteLeftOut = (): void => named.leftOut.forEach((line) => note(line));
  if (flags.dryRun || named.remotes.size === 0) noteLeftOut();
  if (named.remotes.size === 0) {
    process.stdout.write('Nothing to download.\n');
    return 0;
  }
  if (flags.dryRun) {
    let exitCode = 0;
    for (const { remote, place } of named.remotes.values()) {
      const outcome = outcomeOffline(remote, cache);
      const status = outcome
        ? outcome.status === 'failed'
          ? 'refuse'
          : 'keep'
        : cache.find(remote)
          ? 'refresh'
          : 'download';
      process.stdout.write(`${lineFor(status, remote)}  ${printable(place)}\n`);
      if (outcome?.status !== 'failed') continue;
      noteFailure(remote, outcome.reason);
      exitCode = 2;
    }
    return exitCode;
  }

  const interrupt = new AbortController();
  for (const [signal, exitCode] of Object.entries(SIGNALS)) process.on(signal, () => interrupt.abort(exitCode));
  let isFirst = true;
  const outcomes = await fetchAll({
    cache,
    signal: interrupt.signal,
    limits: { seconds: flags.timeout, mebibytes: flags.maxSize },
    named() {
      if (!isFirst) named = namedIn(scope, flags);
      isFirst = false;
      return [...named.remotes.values()].map(({ remote }) => remote);
    },
    onOutcome(outcome, done, total) {
      if (outcome.status !== 'failed')
        process.stdout.write(`[${done}/${total}] ${lineFor(outcome.status, outcome.remote, outcome)}\n`);
      else if (!outcome.missingProgram) noteFailure(outcome.remote, outcome.reason);
    },
  }).catch((error: unknown) => {
    throw error instanceof Error && 'syscall' in error
      ? new UsageError(`${cache.folder} cannot be written: ${systemReason(error)}`)
      : error;
  });
  noteLeftOut();
  const failed = outcomes.filter((outcome) => outcome.status === 'failed');
  for (const [program, [first, ...others]] of groupBy(failed, ({ missingProgram }) => missingProgram))
    if (program && first) note(`${first.reason}, and is needed for ${counted(others.length + 1, 'download')}`);
  const count = (status: Outcome['status']): string =>
    `${outcomes.filter((one) => one.status === status).length} ${status}`;
  process.stdout.write(`${[count('downloaded'), count('unchanged'), count('failed')].join(', ')}.\n`);
  if (!interrupt.signal.aborted) return failed.length > 0 ? 2 : 0;
  note('interrupted; what was finished is kept');
  return interrupt.signal.reason as number;
}
