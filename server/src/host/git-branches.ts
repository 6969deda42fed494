import { repositoryKey, TRUNKS } from '../deployment/sources/repository';
import { lazy, memoizeText } from '../util/memoize';
import type { KnownRefs } from '../workspace/remotes';
import { gitFactsOf, type GitRemote, isShallow, remotesOf } from './git-folder';
import { runGit, unlessGitFails } from './git-process';
import { parseRefs } from './git-refs';
import { resolveRevision } from './git-revision';

const LOCAL = 'refs/heads/';
const trackingOf = ({ name }: GitRemote): string => `refs/remotes/${name}/`;

/** What Git says of a checkout's branches at one moment, and of which of them the working tree is meant for. */
export class Branches {
  readonly refs = lazy(() => parseRefs(this.ask('show-ref', '--head', '-d')));
  private readonly commits = lazy(() => new Map(this.refs().map(({ name, commit }) => [name, commit])));
  private readonly remotes = lazy(() => remotesOf(this.folder));
  private readonly checkedOut = lazy(() => gitFactsOf(this.folder).branch);
  /** The branches that `HEAD` means on the remotes. */
  private readonly defaults = lazy(() =>
    this.remotes().flatMap((remote) => {
      const prefix = trackingOf(remote);
      const target = this.commits().has(`${prefix}HEAD`) ? this.ask('symbolic-ref', `${prefix}HEAD`) : '';
      return target.startsWith(prefix) ? target.slice(prefix.length) : [];
    }),
  );

  /** How many commits of the checkout a commit lacks; not a number if the history is cut short. */
  private readonly lead = memoizeText((commit) =>
    isShallow(this.folder) ? NaN : parseInt(this.ask('rev-list', '--count', `${commit}..HEAD`)),
  );

  constructor(
    private readonly folder: string,
    /** The revision that changes are judged against. */
    private readonly base?: string,
  ) {}

  /** Whether the working tree is that branch, or is plainly to be merged into it. */
  isMergeTarget(branch: string): boolean {
    const { base, checkedOut, lead } = this;
    const tips = this.tipsOf(branch);
    if (tips.length === 0) return false;
    const names = this.prefixes().flatMap((prefix) => [prefix + branch, prefix.replace(/^refs\/\w+\//, '') + branch]);
    if (base !== undefined && names.includes(base)) return true;
    if (TRUNKS.includes(checkedOut() ?? '')) return false;
    if (this.defaults().includes(branch)) return true;
    if (checkedOut() === undefined) {
      // CI checks out a branch's tip, or a pull request merged into it.
      const [head = '', first = '', second] = this.ask('rev-list', '--parents', '-n1', 'HEAD').split(' ');
      if (tips.includes(head) || (second !== undefined && tips.includes(first))) return true;
    }
    const start = base === undefined ? undefined : unlessGitFails(() => resolveRevision(this.folder, base));
    const own = Math.min(...tips.map(lead));
    return start !== undefined && own > 0 && own === lead(start) && own < this.leadOverTrunk();
  }

  /** A branch's commit as of the last fetch, unless the working tree may be meant for that branch. */
  tipOfOther(url: string | undefined, branch: string): string | undefined {
    const named = this.remotesAt(url);
    const [tip] = this.tipsOf(branch, named.length > 0 ? named : this.remotes());
    if (tip === undefined) return undefined;
    const isOnTrunk = [...TRUNKS, ...this.defaults()].includes(this.checkedOut() ?? '');
    return isOnTrunk || Math.min(...this.tipsOf(branch).map(this.lead)) > this.leadOverTrunk() ? tip : undefined;
  }

  /** `undefined` where the clone is such that it would lack refs that exist. */
  knownAt(url: string): KnownRefs | undefined {
    const [remote] = this.remotesAt(url);
    if (!remote?.fetchesAll || isShallow(this.folder)) return undefined;
    const below = (prefix: string): string[] =>
      this.refs().flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
    return { fetched: below(trackingOf(remote)), local: below(LOCAL), tags: below('refs/tags/') };
  }

  private leadOverTrunk(): number {
    const tips = [...TRUNKS, ...this.defaults()].flatMap((trunk) => this.tipsOf(trunk));
    return tips.length === 0 ? NaN : Math.min(...tips.map(this.lead));
  }

  private remotesAt(url = ''): GitRemote[] {
    return this.remotes().filter(({ urls }) => urls.some((one) => repositoryKey(one) === repositoryKey(url)));
  }

  /** Argo CD reads the remote, so a local branch comes last. */
  private prefixes(remotes = this.remotes()): string[] {
    return [...remotes.map(trackingOf), LOCAL];
  }

  private tipsOf(branch: string, remotes?: GitRemote[]): string[] {
    return this.prefixes(remotes).flatMap((prefix) => this.commits().get(prefix + branch) ?? []);
  }

  private ask(...command: string[]): string {
    return unlessGitFails(() => runGit(this.folder, command).output.toString().trim()) ?? '';
  }
}
