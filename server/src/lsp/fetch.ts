import { setImmediate } from 'node:timers/promises';
import { CodeActionKind, MessageType, type WorkDoneProgressServerReporter } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { remotesNamedIn, remotesOf } from '../analysis/apps/remotes';
import { modelOf } from '../deployment/repository-model';
import type { Location } from '../document/origin';
import { hostOf, refusalOf } from '../host/fetch/addresses';
import { fetchAll, type Outcome } from '../host/fetch/fetcher';
import { counted } from '../semantic/wording';
import { describeRemote, type Remote } from '../workspace/remotes';
import type { Client } from './client';
import { ask, Refusal, tell } from './messages';
import type { Offer } from './offers';
import type { Project } from './project';
import type { Placed } from './projects';
import { COMMANDS } from './protocol';
import type { Session } from './session';

const DOWNLOAD = 'Download';

/** The action on a chart, repository or URL that is not downloaded. */
export function fetchOffers(client: Client, { project, file }: Placed, analysis: Analysis, offset: number): Offer[] {
  if (!client.settings.trusted || !client.can.asks || !project.roots) return [];
  const isAt = (place: Location): boolean => place.file === file && place.start <= offset && offset <= place.end;
  const here = analysis
    .unitsConcerning(file)
    .flatMap(remotesOf)
    .find(({ remote, at, entry, isDownloaded }) => !isDownloaded && !refusalOf(remote) && [at, entry].some(isAt));
  if (!here) return [];
  const title = `Download the ${describeRemote(here.remote)}…`;
  const place = { file: here.at.file, start: here.at.start };
  return [{ title, kind: CodeActionKind.QuickFix, command: COMMANDS.fetch, arguments: [project.uri, place] }];
}

export type FetchPlace = Partial<Location> | null;

/** Does what `synclint fetch` does, for some places of a root or else for all of it. No host is contacted before the user has seen its name. */
export async function fetchFor(session: Session, project: Project, places: readonly FetchPlace[]): Promise<void> {
  const { client } = session;
  const { console, window } = client.connection;
  if (!client.settings.trusted) throw new Refusal('Synclint downloads nothing in Restricted Mode.');
  if (!client.can.asks || !project.roots) throw new Refusal('Run `synclint fetch` in a terminal.');
  const base = project.base.snapshot?.inputs.reader;
  const allowed = new Set<string>();
  const cancel = new AbortController();
  let reporter: WorkDoneProgressServerReporter | undefined;
  let isDeclined = false;
  const outcomes = await fetchAll({
    cache: project.roots.cache,
    signal: cancel.signal,
    async named() {
      session.refreshRoots();
      const snapshots = [
        project.workspace.snapshot(),
        ...(base && places.length === 0 ? [project.workspace.snapshotOf(base)] : []),
      ];
      const remotes: Remote[] = [];
      for (const model of snapshots.map((snapshot) => modelOf(snapshot))) {
        while (model.step()) await setImmediate();
        const named = remotesNamedIn(model).filter(
          ({ at }) =>
            places.length === 0 || places.some((place) => at.file === place?.file && at.start === place.start),
        );
        remotes.push(...named.map(({ remote }) => remote));
      }
      return remotes;
    },
    async allows(remotes) {
      const hosts = [...new Set(remotes.flatMap((remote) => hostOf(remote) ?? []))].filter(
        (host) => !allowed.has(host),
      );
      const opening = allowed.size > 0 ? 'What was downloaded names more. ' : '';
      const question = `${opening}Download ${counted(remotes.length, 'source')}, with your own helm and git, from ${hosts.sort().join(', ')}?`;
      isDeclined = hosts.length > 0 && (await ask(client, question, DOWNLOAD)) !== DOWNLOAD;
      for (const host of hosts) allowed.add(host);
      if (!isDeclined && !reporter) {
        reporter = await window.createWorkDoneProgress();
        reporter.token.onCancellationRequested(() => cancel.abort());
        reporter.begin('Synclint', undefined, 'downloading', true);
      }
      return !isDeclined;
    },
    onOutcome(outcome, done, total) {
      reporter?.report(`downloading, ${done} of ${total}`);
      if (outcome.status === 'failed') console.warn(lineFor(outcome));
      else console.info(lineFor(outcome));
    },
  }).finally(() => {
    reporter?.done();
    session.refreshRoots();
  });
  const [first, ...others] = outcomes.filter(({ status }) => status === 'failed');
  const fresh = outcomes.filter(({ status }) => status === 'downloaded').length;
  if (first)
    tell(client, lineFor(first) + (others.length > 0 ? ` ${others.length} more failed; the output lists them.` : ''));
  else if (fresh > 0) tell(client, `Synclint downloaded ${counted(fresh, 'source')}.`, MessageType.Info);
  else if (!isDeclined && !cancel.signal.aborted) tell(client, 'There is nothing new to download.', MessageType.Info);
}

/** A notification shows only its start until it is opened, so the reason comes first. */
function lineFor(outcome: Outcome): string {
  const subject = describeRemote(outcome.remote);
  return outcome.status === 'failed'
    ? `Not downloaded: ${outcome.reason} (${subject}).`
    : `The ${subject} is in the cache as ${outcome.resolution.label}.`;
}
