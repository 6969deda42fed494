import { unfetchedSubmodules } from '../deployment/submodules';
import { filesOf } from '../workspace/inventory';
import { foldersAbove } from '../workspace/paths';
import type { Session } from './session';

/** Why paths that the user asked about were not checked, where no finding says so. */
export function gapsIn(session: Session): Map<string, string> {
  const { analysis, unread, scope } = session;
  const reported = new Set(analysis.findings().map(({ at }) => at.file));
  const gaps = new Map(
    [...unread].filter(([path]) => session.covers(path) && analysis.isOwn(path) && !reported.has(path)),
  );
  for (const path of unfetchedSubmodules(analysis.snapshot))
    if (session.covers(path) && analysis.isOwn(path)) gaps.set(path, 'it is a submodule that is not fetched');
  const isRemoved = (path: string): boolean => !analysis.snapshot.kindOf(path) && !!analysis.options.base?.kindOf(path);
  const named = scope.paths.filter((path) => path !== '' && !gaps.has(path) && !unread.has(path) && !isRemoved(path));
  if (named.length === 0) return gaps;
  const seen = new Set([
    ...filesOf(analysis.snapshot),
    ...analysis.units().flatMap(({ files }) => [...files]),
    ...reported,
  ]);
  const checked = new Set(
    [...seen].filter((file) => analysis.isOwn(file)).flatMap((file) => [file, ...foldersAbove(file)]),
  );
  for (const path of named.filter((one) => !checked.has(one)))
    gaps.set(path, 'it has no YAML, or is ignored by Git, excluded or vendored');
  return gaps;
}
