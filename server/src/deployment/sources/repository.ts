import { textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { memoizeText } from '../../util/memoize';
import { configOf } from '../../workspace/config';
import { nameOf, resolvePath, rootOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';

const PUBLIC_HOST = /^(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\//;

/** A repository's address without what differs between its HTTPS and SSH forms. */
export const repositoryKey = memoizeText((url) =>
  url
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^@/]+@/, '')
    .replace(/^([^/:]+):(?:\d+\/)?/, '$1/')
    .replace(/(?:\.git)?\/*$/, ''),
);

/** On whichever host, since it may be mirrored. */
export const isLonghornRepository = (url: string): boolean => repositoryKey(url).endsWith('/longhorn/longhorn');

const hostOf = (key: string): string | undefined => key.split('/')[0];

/** The keys of the Git remotes, and of the addresses in the configuration. */
export function knownAddressesOf(snapshot: Snapshot): string[] {
  return [...snapshot.environment.remotes, ...configOf(snapshot).repositories].map(repositoryKey);
}

/** It matches a Git remote or the configuration, or it is a mirror: the paths that are named under it exist here. */
export function isThisRepository(
  snapshot: Snapshot,
  repoURL: Value | undefined,
  namedPaths: () => readonly string[],
): boolean {
  const url = textAt(repoURL);
  if (!repoURL || url?.startsWith('oci://')) return false;
  const known = knownAddressesOf(snapshot);
  const key = repositoryKey(url ?? '');
  if (url && known.includes(key)) return true;
  const paths = [...new Set(namedPaths().map((path) => resolvePath('', path)))].filter((path) => path !== '');
  const found = paths.filter((path) => path !== undefined && snapshot.kindOf(path)).length;
  // Other repositories have folders such as `deploy` too, and nobody keeps a mirror on the server of the original.
  const isBeside = known.some((one) => hostOf(one) === hostOf(key));
  const isForeign =
    (isBeside || PUBLIC_HOST.test(key)) && known.length > 0 && !known.some((one) => nameOf(one) === nameOf(key));
  return isForeign ? found >= 3 && found >= 0.8 * paths.length : found > 0 && found * 2 >= paths.length;
}

export const TRUNKS: readonly string[] = ['main', 'master'];

export const branchNameOf = (revision: string): string => revision.replace(/^refs\/heads\//, '');

/** Whether a revision is a branch that a checkout stands for, rather than a tag or commit of the past. */
export function standsFor(checkedOut: string | undefined, revision: string): boolean {
  return ['', 'HEAD', ...TRUNKS, checkedOut].includes(branchNameOf(revision));
}

export function isCheckedOutRevision(snapshot: Snapshot, revision: string | undefined): boolean {
  const { branch, roots } = snapshot.environment;
  return (
    revision !== undefined && (standsFor(branch, revision) || roots?.isMergeTarget(branchNameOf(revision)) === true)
  );
}

/** Whether a path that is missing from its root is missing for Argo CD too. A copy of a branch may be behind. */
export function isUpToDate(snapshot: Snapshot, path: string): boolean {
  const root = rootOf(path);
  return root === '' || snapshot.environment.roots?.isPinned(root) === true;
}
