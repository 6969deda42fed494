import { posix } from 'node:path';

const ROOT = /^<(?:charts\d*|[^<>/]*@[^<>/]*)>(?=\/|$)/;

/** The root that a path lies in: empty for the checkout, and otherwise a first segment such as `<charts>` or `<redis@1.2.3>`. */
export function rootOf(path: string): string {
  return path.startsWith('<') ? (ROOT.exec(path)?.[0] ?? '') : '';
}

/** A path as its own repository or chart has it. */
export function withoutRoot(path: string): string {
  return relativeTo(rootOf(path), path);
}

/** A path below a folder; `undefined` if it leaves that folder's root. */
export function resolvePath(folder: string, relative: string): string | undefined {
  const root = rootOf(folder);
  const path = posix.join(relativeTo(root, folder) || '.', relative).replace(/\/$/, '');
  if (path === '..' || path.startsWith('../') || rootOf(path) !== '') return undefined;
  return path === '.' ? root : joinPath(root, path);
}

export function joinPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isInside(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

export function relativeTo(folder: string, path: string): string {
  return folder === '' ? path : path.slice(folder.length + 1);
}

/** The folders above a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let rest = path; rest !== '';) folders.push((rest = folderOf(rest)));
  return folders;
}
