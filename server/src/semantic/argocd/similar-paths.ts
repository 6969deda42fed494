import { memoize } from '../../util/memoize';
import { didYouMean } from '../../util/spelling';
import { isInside, joinPath, rootOf, withoutRoot } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { namesNear } from '../many-names';

const namesOf = memoize((entries: readonly { readonly name: string }[]) => entries.map(({ name }) => name));

/** The path that exists and differs from this one only by typos. */
export function similarPath(snapshot: Snapshot, path: string): string | undefined {
  let found = '';
  for (const step of path.split('/')) {
    const names = namesNear(step, namesOf(snapshot.list(found) ?? []));
    const name = names.includes(step) ? step : meantByTypo(step, names);
    if (name === undefined) return undefined;
    found = joinPath(found, name);
  }
  return found === path ? undefined : found;
}

/** The pattern with the folders before its first wildcard respelt. */
export function similarPattern(snapshot: Snapshot, pattern: string): string | undefined {
  const literal = pattern.replace(/(?:^|\/)[^/]*[*?[].*/, '');
  const similar = literal === '' ? undefined : similarPath(snapshot, literal);
  return similar && similar + pattern.slice(literal.length);
}

/** `production` among `eu-production` and `production-old` was split or renamed, not misspelt. */
function meantByTypo(step: string, names: readonly string[]): string | undefined {
  return names.filter((name) => name.includes(step)).length > 1 ? undefined : didYouMean(step, names);
}

/** A submodule's files are there for Argo CD even if they are not checked out here. */
export function isInSubmodule(snapshot: Snapshot, path: string): boolean {
  const modules = (snapshot.text(joinPath(rootOf(path), '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*(\S.*)$/gm);
  return [...modules].some(([, folder = '']) => isInside(withoutRoot(path), folder.trim()));
}
