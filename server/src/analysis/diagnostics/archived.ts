import { kustomizationFileIn } from '../../deployment/kustomize/kustomization';
import { isApp, lineageOf, type RenderUnit } from '../../deployment/model';
import { configOf } from '../../workspace/config';
import { folderOf, isInside, nameOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';

const SHELF =
  /(?:^|\/)[._]*(?:archived?|attic|deprecated|disabled|graveyard|inactive|not[-_]?used|obsolete|old|retired|unused)\//i;

/** Whether its owner has put a file aside, and the unit is reached only from files that were archived too. */
export function isArchived(file: string, unit: RenderUnit): boolean {
  const { snapshot } = unit.tree.model;
  return isPutAside(snapshot, file) && entryFilesOf(unit).every((entry) => isPutAside(snapshot, entry));
}

/** What someone would have to apply by hand for the unit to be deployed; loose files need nothing but themselves. */
function entryFilesOf(unit: RenderUnit): string[] {
  const [entry, root] = lineageOf(unit).reverse();
  if (entry?.resources.some(({ tool }) => tool !== undefined)) return [...entry.files];
  return root && isApp(root) ? [(root.resource.generatedBy ?? root.resource).file] : [];
}

function isPutAside(snapshot: Snapshot, file: string): boolean {
  if (configOf(snapshot).roots?.some(({ path }) => isInside(file, path))) return false;
  return SHELF.test(file) || isCommentedOut(snapshot, file);
}

function isCommentedOut(snapshot: Snapshot, file: string): boolean {
  const kustomization = kustomizationFileIn(snapshot, folderOf(file));
  const entries = (kustomization && snapshot.text(kustomization))?.matchAll(/^[ \t]*#[# \t]*- +(?:\.\/)?(\S+)/gm);
  return [...(entries ?? [])].some(([, name]) => name === nameOf(file));
}
