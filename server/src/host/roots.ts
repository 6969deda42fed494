import { basename, join } from 'node:path';
import type { VersionSource } from '../catalog/versions';
import { memoize } from '../util/memoize';
import type { FileReader } from '../workspace/files';
import { joinPath, nameOf, relativeTo, rootOf } from '../workspace/paths';
import { isCommitId, type Remote, remoteKey, type RootFinder } from '../workspace/remotes';
import { type Environment, sameJson } from '../workspace/snapshot';
import { DiskReader, pathBelow } from './disk';
import { DownloadCache } from './download-cache';
import { Branches } from './git-branches';
import { gitFactsOf } from './git-folder';
import { trackedIn } from './git-index';
import { unlessGitFails } from './git-process';
import { chooseRef, isTag, shortNameOf } from './git-refs';
import { resolveRevision, RevisionReader } from './git-revision';

export interface RootOptions {
  /** Absolute paths of folders of pulled charts. */
  readonly chartFolders?: readonly string[];
  /** Absolute paths of other checkouts, each of which stands for its Git remotes. */
  readonly siblings?: () => readonly string[];
  readonly versions?: readonly VersionSource[];
  readonly cache?: DownloadCache;
  /** The revision that changes are judged against, which tells what branch the working tree is meant for. */
  readonly base?: string;
  /** No program is run, so no Git revision is read. */
  readonly isRestricted?: boolean;
}

interface Mount {
  readonly reader: FileReader;
  readonly isPinned: boolean;
  isRead?: boolean;
}

/** The roots of files that a checkout may draw on besides its own. */
export class Roots {
  readonly cache: DownloadCache;
  private readonly mounts = new Map<string, Mount>();
  private readonly rootsById = new Map<string, string>();
  private readonly downloads = new Set<string | undefined>();
  private readonly chartFolders: readonly string[];
  /** The folders of this checkout and its siblings, by root. */
  private readonly checkouts = new Map<string, string>();
  private current: Environment | undefined;
  /** What the current environment was asked, to learn whether it still holds. */
  private answers = new Map<string, { ask: () => unknown; answer: unknown }>();
  private tracked: ((path: string) => boolean) | undefined;
  private readonly branches = new Map<string, Branches>();

  constructor(
    private readonly checkout: string,
    private readonly options: RootOptions = {},
  ) {
    this.cache = options.cache ?? new DownloadCache();
    this.chartFolders = (options.chartFolders ?? []).map((folder, index) => {
      const root = `<charts${index > 0 ? index + 1 : ''}>`;
      this.mounts.set(root, { reader: new DiskReader(folder), isPinned: true });
      return root;
    });
    this.checkouts.set('', checkout);
  }

  /** The same object as last time, unless Git's remotes, refs or index, or the downloads, now give another answer. */
  environment(): Environment {
    const siblings = (this.options.siblings?.() ?? []).flatMap((folder) => {
      const facts = gitFactsOf(folder);
      const root =
        facts.remotes.length > 0 &&
        this.mount(folder, basename(folder), 'checkout', false, () => new DiskReader(folder));
      if (root) this.checkouts.set(root, folder);
      return root ? { root, ...facts } : [];
    });
    const answers: Roots['answers'] = new Map();
    const once = <Answer>(key: string, ask: () => Answer): Answer => {
      if (!answers.has(key)) answers.set(key, { ask, answer: ask() });
      return answers.get(key)?.answer as Answer;
    };
    const roots: RootFinder = {
      siblings,
      download: (remote) => once(remoteKey(remote), () => this.download(remote)),
      revision: (checkout, revision) => once(`${checkout}/${revision}`, () => this.revision(checkout, revision)),
      otherBranch: (url, branch) => once(`other ${url} ${branch}`, () => this.otherBranch(url, branch)),
      isMergeTarget: (branch) => once(`target ${branch}`, () => this.branchesOf('')?.isMergeTarget(branch) === true),
      knownRefs: (url) => once(`refs ${url}`, () => this.branchesOf('')?.knownAt(url)),
      isPinned: (root) => this.mounts.get(root)?.isPinned === true,
      isDownload: (root) => this.downloads.has(root),
    };
    const { chartFolders, options } = this;
    this.tracked = trackedIn(this.checkout);
    const isTracked = (path: string): boolean =>
      !options.isRestricted && !!once(`\0${path}`, () => (this.tracked?.(path) ? 'tracked' : undefined));
    const fresh = { ...gitFactsOf(this.checkout), chartFolders, roots, isTracked, versions: options.versions ?? [] };
    this.branches.clear();
    if (
      this.current &&
      sameJson(fresh, this.current) &&
      [...this.answers.values()].every(({ ask, answer }) => sameJson(ask(), answer))
    )
      return this.current;
    this.answers = answers;
    return (this.current = fresh);
  }

  /** The paths under which a file on disk is served by the siblings that have been read. */
  pathsOf(absolute: string): string[] {
    return [...this.checkouts].flatMap(([root, folder]) => {
      const path = this.mounts.get(root)?.isRead ? pathBelow(folder, absolute) : undefined;
      return path === undefined ? [] : path === '' ? root : joinPath(root, path);
    });
  }

  /** Where a file of another root lies, unless only Git has it. */
  onDisk(file: string): { path: string; isCheckout: boolean } | undefined {
    const root = rootOf(file);
    const reader = this.mounts.get(root)?.reader;
    if (!(reader instanceof DiskReader)) return undefined;
    return { path: join(reader.root, relativeTo(root, file)), isCheckout: this.checkouts.has(root) };
  }

  /** A reader of the checkout, or of a revision of it, that also serves the other roots. */
  beside(own: FileReader): FileReader {
    const route = (path: string): [FileReader, string] => {
      const root = rootOf(path);
      const mount = this.mounts.get(root);
      if (!mount) return [own, path];
      mount.isRead = true;
      return [mount.reader, relativeTo(root, path)];
    };
    const earlier = memoize((one: FileReader) => this.beside(one));
    return {
      before: (paths, lines) => own.before?.(paths, lines).map(earlier) ?? [],
      read(path, scratch) {
        const [reader, rest] = route(path);
        return reader.read(rest, scratch);
      },
      list(folder) {
        const [reader, rest] = route(folder);
        return reader.list(rest);
      },
    };
  }

  private download(remote: Remote): string | undefined {
    const found = this.cache.find(remote);
    if (!found || (remote.kind === 'git' && this.options.isRestricted)) return undefined;
    const folder = this.cache.entryOf(remote, found.resolved);
    const name = nameOf(remote.kind === 'chart' ? remote.name : remote.url.replace(/(?:\.git)?\/*(?:[?#].*)?$/, ''));
    const root = this.mount(folder, name, found.label, found.isPinned, () =>
      remote.kind === 'git' ? new RevisionReader(folder, found.resolved) : new DiskReader(folder),
    );
    this.downloads.add(root);
    return root;
  }

  private branchesOf(checkout: string): Branches | undefined {
    const folder = this.checkouts.get(checkout);
    if (folder === undefined || this.options.isRestricted) return undefined;
    if (!this.branches.has(folder)) this.branches.set(folder, new Branches(folder, this.options.base));
    return this.branches.get(folder);
  }

  private otherBranch(url: string | undefined, branch: string): string | undefined {
    const commit = this.branchesOf('')?.tipOfOther(url, branch);
    return commit && this.mountCommit(this.checkout, commit, branch, false);
  }

  private revision(checkout: string, revision: string): string | undefined {
    const [folder, branches] = [this.checkouts.get(checkout), this.branchesOf(checkout)];
    if (folder === undefined || !branches) return undefined;
    const tag = chooseRef(branches.refs().filter(isTag), revision);
    const commit =
      tag?.commit ?? (isCommitId(revision) ? unlessGitFails(() => resolveRevision(folder, revision)) : undefined);
    // A branch may have a name that looks like a commit's.
    if (commit === undefined || !(tag || commit.startsWith(revision))) return undefined;
    return this.mountCommit(folder, commit, tag ? shortNameOf(tag) : commit.slice(0, 7), true);
  }

  private mountCommit(folder: string, commit: string, label: string, isPinned: boolean): string | undefined {
    const name = folder === this.checkout ? 'repository' : basename(folder);
    return this.mount(`${folder} ${commit}`, name, label, isPinned, () => new RevisionReader(folder, commit));
  }

  /** A root is named for people, and numbered where two would look alike. */
  private mount(
    content: string,
    name: string,
    label: string,
    isPinned: boolean,
    open: () => FileReader,
  ): string | undefined {
    const id = `${content} ${label} ${isPinned}`;
    if (this.rootsById.has(id)) return this.rootsById.get(id);
    const reader = unlessGitFails(open);
    if (!reader) return undefined;
    const plain = [name, label].map((part) => part.replace(/[^\w.+-]/g, '-')).join('@');
    let root = `<${plain}>`;
    for (let count = 2; this.mounts.has(root); count++) root = `<${plain}~${count}>`;
    this.mounts.set(root, { reader, isPinned });
    this.rootsById.set(id, root);
    return root;
  }
}
