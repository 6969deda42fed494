import { isAbsent, spellingAt, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { folderOf, nameOf } from '../../workspace/paths';
import { isCommitId, isExactVersion, type Remote } from '../../workspace/remotes';
import type { Snapshot } from '../../workspace/snapshot';
import { branchNameOf, isCheckedOutRevision, knownAddressesOf, repositoryKey, standsFor } from './repository';

/**
 * Where the files of a repository or chart are. `root` is the path that stands for their top folder,
 * and `remote` is what `synclint fetch` downloads for them.
 */
export type SourceLocation = { readonly remote?: Remote } & (
  | /** `isCurrent`: the revision is a branch that the checkout stands for, so a path missing here is missing there. */
    { readonly kind: 'checkout'; readonly root: ''; readonly isCurrent: boolean }
    /** `revision`: this repository at a tag, a commit or another branch. `sibling`: another checkout on this machine. */
  | { readonly kind: 'revision' | 'sibling' | 'download'; readonly root: string }
  | { readonly kind: 'absent'; readonly root?: undefined }
);

export const ABSENT: SourceLocation = { kind: 'absent' };

export interface RepositoryRequest {
  readonly url: string | undefined;
  readonly revision: string | undefined;
  /** Whether an address that is not known to be this repository seems to be a mirror of it. */
  isMirror(): boolean;
  /** This repository is read as the working tree has it, whatever the revision. */
  readonly ignoresPins?: boolean;
}

/** Empty if it is left out, and `undefined` if it is not known. */
export function revisionAt(holder: Value | undefined, key: string): string | undefined {
  return isAbsent(holder, key) ? '' : spellingAt(holder, key);
}

export function locateRepository(snapshot: Snapshot, request: RepositoryRequest): SourceLocation {
  const { url, revision } = request;
  const { roots } = snapshot.environment;
  const key = url ? repositoryKey(url) : undefined;
  const remote: Remote | undefined = url && revision !== undefined ? { kind: 'git', url, revision } : undefined;
  const isKnown = key !== undefined && knownAddressesOf(snapshot).includes(key);
  const sibling = roots?.siblings.find(({ remotes }) => remotes.some((one) => repositoryKey(one) === key));
  if (!isKnown && sibling && revision !== undefined) {
    const root = standsFor(sibling.branch, revision) ? sibling.root : roots?.revision(sibling.root, revision);
    return root === undefined ? locateDownload(snapshot, remote) : { kind: 'sibling', root };
  }
  if (!isKnown && !request.isMirror()) return locateDownload(snapshot, remote);

  const isCurrent = isCheckedOutRevision(snapshot, revision);
  if (isCurrent || revision === undefined || request.ignoresPins) return { kind: 'checkout', root: '', isCurrent };
  const inGit = roots?.revision('', revision) ?? roots?.otherBranch(url, branchNameOf(revision));
  if (inGit !== undefined) return { kind: 'revision', root: inGit };
  // A shallow clone lacks its tags. A branch is not downloaded, since the working tree may be meant for it.
  const fetched = locateDownload(snapshot, isKnown && isPin(revision) ? remote : undefined);
  return fetched.root === undefined
    ? { kind: 'checkout', root: '', isCurrent, remote: fetched.remote }
    : { kind: 'revision', root: fetched.root, remote };
}

/** Whether a revision looks like a tag or commit. */
export function isPin(revision: string): boolean {
  return isCommitId(revision) || isExactVersion(revision) || /^refs\/tags\/|^v\d[\d.]*$/.test(revision);
}

export function locateDownload(snapshot: Snapshot, remote: Remote | undefined): SourceLocation {
  const root = remote && snapshot.environment.roots?.download(remote);
  return root === undefined ? { kind: 'absent', remote } : { kind: 'download', root, remote };
}

/** The name under which someone has added a chart repository to Helm or Argo CD. */
export const isAlias = (url: string | undefined): boolean => /^(?:@|alias:)/.test(url ?? '');

/** A chart as a dependency or a kustomization names it. One of Helm's aliases, or a `file://` path, is no address. */
export function locateChart(snapshot: Snapshot, url?: string, name?: string, version?: string): SourceLocation {
  const isNamed = url && name && version !== undefined && !isAlias(url) && !url.startsWith('file:');
  return locateDownload(snapshot, isNamed ? { kind: 'chart', url, name, version } : undefined);
}

/** `undefined` if an Application's source is a Git repository. To Argo CD a chart repository without a scheme is a registry. */
export function locateChartSource(snapshot: Snapshot, source: Value): SourceLocation | undefined {
  const [url, chart] = [textAt(source, 'repoURL')?.replace(/\/+$/, ''), textAt(source, 'chart')];
  const version = revisionAt(source, 'targetRevision');
  if (url?.startsWith('oci://') && (!chart || nameOf(url) === chart))
    return locateChart(snapshot, folderOf(url), nameOf(url), version);
  if (isAbsent(source, 'chart') || chart === '') return undefined;
  return locateChart(snapshot, !url || url.includes('://') ? url : `oci://${url}`, chart, version);
}

type Located = { readonly location: SourceLocation };

/** Its address means this repository, at whatever revision. */
export function isOfThisRepository({ location }: Located): boolean {
  return location.kind === 'checkout' || location.kind === 'revision';
}

/** The working tree is what is rendered. */
export function readsCheckout({ location }: Located): boolean {
  return location.kind === 'checkout';
}

/** The working tree is what is deployed. */
export function followsCheckout({ location }: Located): boolean {
  return location.kind === 'checkout' && location.isCurrent;
}

/** The working tree stands in for a tag, commit or branch that may differ from it. */
export function readsStandIn({ location }: Located): boolean {
  return location.kind === 'checkout' && !location.isCurrent;
}
