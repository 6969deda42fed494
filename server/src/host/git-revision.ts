import { realpathSync } from 'node:fs';
import { isAbsolute, join, parse, sep } from 'node:path';
import { lazy, memoizeText } from '../util/memoize';
import { type FileReader, type FolderEntry, MAX_FILE_BYTES, type Unreadable } from '../workspace/files';
import { folderOf, isInside, nameOf, relativeTo } from '../workspace/paths';
import { pathBelow } from './disk';
import { type Blob, BlobStore, incompleteClone } from './git-blobs';
import { gitFolderOf } from './git-folder';
import { changesTo, type History } from './git-history';
import { RevisionError, runGit, unlessGitFails } from './git-process';

export { RevisionError };

const LINK_MODE = '120000';
const MAX_LINKS = 40;
/** Each may have to be rendered. */
const MAX_EARLIER = 3;

/** The id of the commit that a revision names, in the checkout that holds `root`. */
export function resolveRevision(root: string, revision: string): string {
  const ask = (...question: string[]): string | undefined => {
    const { ok, output } = runGit(root, ['rev-parse', ...question]);
    return ok ? output.toString().trim() : undefined;
  };
  // Two steps, since a suffix would become part of a search such as `:/text`.
  const object = /^[^-\0][^\0]*$/.test(revision) ? ask('--verify', '--quiet', revision) : undefined;
  const commit = object && /^[\da-f]+$/.test(object) ? ask('--verify', '--quiet', `${object}^{commit}`) : undefined;
  if (commit) return commit;

  const shallow = runGit(root, ['rev-parse', '--is-shallow-repository']);
  if (!shallow.ok) {
    throw new RevisionError(
      shallow.complaint.startsWith('not a git repository')
        ? `${root} is not in a Git repository`
        : `Git refuses to read the repository: ${shallow.complaint}`,
    );
  }
  const quoted = JSON.stringify(revision);
  if (shallow.output.toString().trim() === 'true')
    throw new RevisionError(`${quoted} is not in this shallow clone; fetch it, or run \`git fetch --unshallow\``);
  throw new RevisionError(
    ask('--verify', '--quiet', 'HEAD') === undefined && !ask('--all')
      ? 'the Git repository has no commits yet'
      : `Git knows no commit ${quoted}`,
  );
}

/** The files under a root as one commit has them. */
export class RevisionReader implements FileReader {
  private readonly root: string;
  private readonly files = new Map<string, Blob>();
  private readonly links = new Map<string, Blob>();
  private readonly folders = new Map<string, string[]>([['', []]]);
  private readonly submodules = new Map<string, () => RevisionReader | undefined>();
  private readonly blobs: BlobStore;
  private readonly histories = new Map<string, History>();
  private readonly earlier = memoizeText((commit) => unlessGitFails(() => new RevisionReader(this.root, commit)));

  constructor(
    root: string,
    private readonly commit: string,
    /** Called when `before` needs history that a shallow clone lacks. */
    private readonly onCut?: () => void,
  ) {
    if (!/^[\da-f]+$/.test(commit)) throw new RevisionError(`${JSON.stringify(commit)} is not a commit id`);
    const { ok, output, complaint } = runGit(root, ['ls-tree', '-r', '-l', '-z', commit]);
    if (!ok)
      throw complaint.includes('promisor')
        ? incompleteClone()
        : new RevisionError(`Git cannot list ${commit}: ${complaint}`);
    this.root = realpathSync.native(root);
    for (const record of output.toString().split('\0').filter(Boolean)) {
      const tab = record.indexOf('\t');
      const [mode, type, id = '', size] = record.slice(0, tab).split(/ +/);
      const path = record.slice(tab + 1);
      if (type === 'blob' && Number.isNaN(Number(size))) throw incompleteClone();
      if (type === 'blob') (mode === LINK_MODE ? this.links : this.files).set(path, { id, path, size: Number(size) });
      else this.addSubmodule(path, id);
      this.enter(path);
    }
    this.blobs = new BlobStore(root, [...this.links.values()], [...this.files.values()]);
  }

  read(path: string): Uint8Array | Unreadable | undefined {
    const real = this.follow(path);
    const inner = typeof real === 'string' ? this.submoduleAt(real) : undefined;
    if (inner) return inner.reader.read(inner.path);
    const blob = typeof real === 'string' ? this.files.get(real) : undefined;
    if (!blob) return typeof real === 'string' ? undefined : real;
    return blob.size > MAX_FILE_BYTES ? { reason: 'it is larger than 32 MiB' } : this.blobs.read(blob);
  }

  list(folder: string): FolderEntry[] | undefined {
    const real = this.follow(folder);
    if (typeof real !== 'string') return undefined;
    const inner = this.submoduleAt(real);
    if (inner) return inner.reader.list(inner.path);
    return this.folders.get(real)?.map((path): FolderEntry => {
      const target = this.follow(path);
      const kind = typeof target === 'string' && this.folders.has(target) ? 'folder' : 'file';
      const link = this.links.get(path);
      const content = link && link.size <= MAX_FILE_BYTES ? this.blobs.read(link) : undefined;
      const written = content instanceof Uint8Array ? content.toString() : undefined;
      return { name: nameOf(path), kind, ...(link && { isLink: true, target: written }) };
    });
  }

  before(paths: readonly string[], isRelevant: (line: string) => boolean): RevisionReader[] {
    const key = paths.join('\0');
    const history = this.histories.get(key) ?? changesTo(this.root, this.commit, paths);
    this.histories.set(key, history);
    if (history.isCut) this.onCut?.();
    return history.changes
      .filter((change) => change.lines.some(isRelevant))
      .slice(0, MAX_EARLIER)
      .flatMap(({ parent }) => this.earlier(parent) ?? []);
  }

  /** Unless the submodule's checkout has that commit it is an empty folder, as where it has not been fetched. */
  private addSubmodule(path: string, commit: string): void {
    const checkout = join(this.root, path);
    const open = (): RevisionReader | undefined => {
      try {
        const isHere = gitFolderOf(checkout) !== undefined && pathBelow(this.root, realpathSync.native(checkout));
        return isHere ? new RevisionReader(checkout, commit) : undefined;
      } catch (error) {
        if (error instanceof RevisionError) return undefined;
        throw error;
      }
    };
    this.folders.set(path, []);
    this.submodules.set(path, lazy(open));
  }

  private submoduleAt(path: string): { reader: RevisionReader; path: string } | undefined {
    const [folder = '', open] = [...this.submodules].find(([one]) => isInside(path, one)) ?? [];
    const reader = open?.();
    return reader && { reader, path: relativeTo(folder, path) };
  }

  private enter(path: string): void {
    const folder = folderOf(path);
    const siblings = this.folders.get(folder);
    if (siblings) {
      siblings.push(path);
    } else {
      this.folders.set(folder, [path]);
      this.enter(folder);
    }
  }

  /** The path with every symbolic link in it followed. */
  private follow(path: string): string | Unreadable {
    if (this.links.size === 0 || this.files.has(path) || this.folders.has(path)) return path;
    const ahead = path.split('/');
    let here = this.root;
    let hops = 0;
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      const next = join(here, name);
      const link = this.links.get(pathBelow(this.root, next) ?? '');
      if (!link) {
        here = next;
        continue;
      }
      const content = ++hops > MAX_LINKS || link.size > MAX_FILE_BYTES ? undefined : this.blobs.read(link);
      if (!(content instanceof Uint8Array)) return content ?? { reason: 'its links never end' };
      const target = content.toString();
      if (isAbsolute(target)) here = parse(target).root;
      ahead.unshift(...target.replaceAll(sep, '/').split('/'));
    }
    return pathBelow(this.root, here) ?? { reason: 'it is a link to somewhere outside the repository' };
  }
}
