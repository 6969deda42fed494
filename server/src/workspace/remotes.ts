/** Something that a repository names and that can be downloaded. An empty version or revision means the newest. */
export type Remote =
  | { readonly kind: 'chart'; readonly url: string; readonly name: string; readonly version: string }
  | { readonly kind: 'git'; readonly url: string; readonly revision: string }
  | { readonly kind: 'file'; readonly url: string };

/** Another checkout on this machine, which stands for its repository. */
export interface Sibling {
  readonly root: string;
  readonly remotes: readonly string[];
  readonly branch?: string;
}

/** Short names. Those that were fetched are a remote's branches. */
export type KnownRefs = Readonly<Record<'fetched' | 'local' | 'tags', readonly string[]>>;

/** Finds files outside the checkout, and gives the root that holds them. It never downloads, and never changes an answer. */
export interface RootFinder {
  readonly siblings: readonly Sibling[];
  download(remote: Remote): string | undefined;
  /** A tag or commit of the checkout, whose root is empty, or of a sibling. */
  revision(checkout: string, revision: string): string | undefined;
  /** A branch of the checkout as Git has it, unless the working tree may be meant for that branch. */
  otherBranch(url: string | undefined, branch: string): string | undefined;
  /** Whether the working tree is plainly meant for a branch that is not checked out. */
  isMergeTarget(branch: string): boolean;
  /** The refs of the checkout's remote at an address, if the clone is neither shallow nor limited to some branches. */
  knownRefs(url: string): KnownRefs | undefined;
  /** Whether it is a tag, commit or exact version, so that what it lacks is lacking for Argo CD too. */
  isPinned(root: string): boolean;
  isDownload(root: string): boolean;
}

/** An address without a user or password, which say who asks and not what for. */
function withoutUser(url: string): string {
  return url.replace(/^([a-z][\w+]*:\/\/)[^/]*@/i, '$1');
}

/** The same for every way of asking one publisher for one thing. */
export function remoteKey(remote: Remote): string {
  const url = withoutUser(remote.url);
  if (remote.kind === 'file') return JSON.stringify([remote.kind, url]);
  return remote.kind === 'chart'
    ? JSON.stringify([remote.kind, url.replace(/\/+$/, ''), remote.name, remote.version])
    : JSON.stringify([remote.kind, url.replace(/(?:\.git)?\/*$/, ''), remote.revision || 'HEAD']);
}

/** For people. A query is left out, as it often holds a token. */
export function describeRemote(remote: Remote): string {
  const url = withoutUser(remote.url).replace(/[?#][^]*/, '');
  if (remote.kind === 'chart') return `chart ${remote.name} ${remote.version || '(newest)'} from ${url}`;
  return remote.kind === 'git' ? `repository ${url} at ${remote.revision || 'HEAD'}` : `file ${url}`;
}

export function isExactVersion(version: string): boolean {
  return /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(version);
}

export function isCommitId(revision: string): boolean {
  return /^[\da-f]{7,64}$/.test(revision);
}

/** The one file in the root of a downloaded file. */
export const REMOTE_FILE = 'content.yaml';
