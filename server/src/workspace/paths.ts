import { posix } from 'node:path';

/** A path below a folder; `undefined` if it leaves the root. */
export function resolvePath(folder: string, relative: string): string | undefined {
  const path = posix.join(folder || '.', relative).replace(/\/$/, '');
  if (path === '..' || path.startsWith('../')) return undefined;
  return path === '.' ? '' : path;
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

/** Folders of pulled charts are served under names that no file can have, and that no user should see. */
export function withShownPaths(text: string): string {
  return text.replace(/\0charts\d+/g, '<charts>');
}
