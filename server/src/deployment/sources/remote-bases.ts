import { joinPath, resolvePath } from '../../workspace/paths';
import { REMOTE_FILE } from '../../workspace/remotes';
import type { Snapshot } from '../../workspace/snapshot';
import { locateDownload, locateRepository, type SourceLocation } from './location';

const ADDRESS = /^([a-z+]+:\/\/[^/]+\/|[^/:@]+@[^/:]+[:/]|[^/:]+[:/])(.*)$/i;
const GIT_HOST = /[/@](?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\/$/;

/** The repository, revision and folder in a remote base, split as kustomize splits them; `undefined` if it names a file. */
export function parseRemoteBase(reference: string): { url: string; revision: string; folder: string } | undefined {
  const [address = '', query] = reference.replace(/^git::/, '').split('?', 2);
  const [, host = '', path = ''] = ADDRESS.exec(address) ?? [];
  const parameters = new URLSearchParams(query);
  const revision = parameters.get('ref') ?? parameters.get('version');
  const marked = /^(.*?_git\/[^/]+)(.*)/.exec(path) ?? /^(.*?)\/\/(.*)/.exec(path) ?? /^(.*?\.git)(\/.*|$)/.exec(path);
  // kustomize asks for a file first, and clones if that fails. Offline, the address has to tell.
  const isFile =
    /\.(?:ya?ml|json)$/.test(path) ||
    (!marked && revision === null && (!GIT_HOST.test(host) || /\/(?:releases|raw)\//.test(path)));
  if (isFile && /^https?:/.test(host)) return undefined;
  const [, repository = path, folder = ''] = marked ?? /^([^/]+\/[^/]+)(.*)/.exec(path) ?? [];
  const start = host.includes('://')
    ? host
    : host.includes('@')
      ? host.replace(/\/$/, ':')
      : `https://${host.slice(0, -1)}/`;
  return { url: start + repository, revision: revision ?? '', folder };
}

/** Where a URL in a kustomization leads. There is a path only if its files can be read. */
export function locateRemoteBase(snapshot: Snapshot, reference: string): { location: SourceLocation; path?: string } {
  const base = parseRemoteBase(reference);
  if (!base) return locateRemoteFile(snapshot, reference);
  const found = locateRepository(snapshot, { ...base, isMirror: () => false });
  // A base is named by its URL to get another state of it than the one that lies here.
  const isStandIn = found.kind === 'checkout' && !found.isCurrent;
  const location = isStandIn
    ? locateDownload(snapshot, { kind: 'git', url: base.url, revision: base.revision })
    : found;
  return { location, path: location.root === undefined ? undefined : resolvePath(location.root, base.folder) };
}

export function locateRemoteFile(snapshot: Snapshot, url: string): { location: SourceLocation; path?: string } {
  const location = locateDownload(snapshot, { kind: 'file', url });
  return { location, path: location.root === undefined ? undefined : joinPath(location.root, REMOTE_FILE) };
}
