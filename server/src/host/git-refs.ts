import coerce from 'semver/functions/coerce';
import compare from 'semver/functions/compare';
import { meetsConstraint } from '../template/functions/versions';

export interface Ref {
  readonly name: string;
  readonly commit: string;
}

/** Reads what `git show-ref -d` or `git ls-remote` prints. An annotated tag gives the commit that it points at. */
export function parseRefs(listing: string): Ref[] {
  const lines = listing.matchAll(/^([\da-f]{40,64})[ \t](HEAD|refs\/[^\s^:]+)(?:\^\{\})?\r?$/gm);
  const commits = new Map([...lines].map(([, commit = '', name = '']) => [name, commit]));
  return [...commits].map(([name, commit]) => ({ name, commit }));
}

export const shortNameOf = ({ name }: Ref): string => name.replace(/^refs\/(?:heads|tags)\//, '');

export const isTag = ({ name }: Ref): boolean => name.startsWith('refs/tags/');

/** The ref that a `targetRevision` means to Argo CD: one of that name, or the highest tag in a range. */
export function chooseRef(refs: readonly Ref[], revision: string): Ref | undefined {
  const named = refs.find((ref) => [ref.name, shortNameOf(ref)].includes(revision || 'HEAD'));
  if (named || !/[*<>=~^|]|\.x\b/i.test(revision)) return named;
  const versionOf = (ref: Ref): string => coerce(shortNameOf(ref), { includePrerelease: true })?.version ?? '0.0.0';
  return refs
    .filter((ref) => isTag(ref) && meetsConstraint(revision, shortNameOf(ref)))
    .sort((a, b) => compare(versionOf(a), versionOf(b)))
    .at(-1);
}
