import type { Location } from '../document/origin';
import { isInside, joinPath, rootOf } from '../workspace/paths';
import { query, sameJson, type Snapshot } from '../workspace/snapshot';
import type { GapKind } from './gaps';
import type { Rendered } from './rendered';

const unfetched = query((snapshot, root) => {
  const entries = (snapshot.text(joinPath(root, '.gitmodules')) ?? '').matchAll(
    /^[ \t]*path[ \t]*=[ \t"]*([^"\s][^"\r\n]*)/gm,
  );
  return [...entries]
    .map(([, path = '']) => joinPath(root, path.trim().replace(/\/$/, '')))
    .filter((folder) => (snapshot.list(folder) ?? []).every(({ name }) => name === '.git'));
}, sameJson);

/** Argo CD fetches submodules, so their files are there for it even if they are not here. */
export function unfetchedSubmodules(snapshot: Snapshot, root = ''): readonly string[] {
  return snapshot.ask(unfetched, root);
}

export function submodulesHiding(snapshot: Snapshot, path: string, recurse = false): string[] {
  return unfetchedSubmodules(snapshot, rootOf(path)).filter(
    (folder) => isInside(path, folder) || (recurse && isInside(folder, path)),
  );
}

export function submoduleGap({ environment }: Snapshot, folder: string): [GapKind, message: string] {
  const kind = environment.roots?.isDownload(rootOf(folder)) ? 'remote-submodule' : 'submodule';
  return [kind, `the submodule ${folder} is not fetched`];
}

/** Notes the submodules that hide a path or, with `recurse`, something below it. False if there is none. */
export function noteSubmodules(
  snapshot: Snapshot,
  path: string | undefined,
  notes: Rendered,
  at?: Location,
  recurse = false,
): boolean {
  const hiding = path === undefined ? [] : submodulesHiding(snapshot, path, recurse);
  for (const folder of hiding) notes.noteGap(...submoduleGap(snapshot, folder), at);
  return hiding.length > 0;
}
