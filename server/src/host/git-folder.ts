import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isFolder } from './disk';

// Git's own files are read directly, so that no program runs for this, even in an untrusted workspace.

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

/** The folder that holds HEAD: `.git`, or where that points in a worktree or submodule. */
export function gitFolderOf(checkout: string): string | undefined {
  const dotGit = join(checkout, '.git');
  const pointer = /^gitdir: (.+)/.exec(textOf(dotGit) ?? '')?.[1];
  return pointer ? resolve(checkout, pointer.trim()) : isFolder(dotGit) ? dotGit : undefined;
}

const commonFolderOf = (folder: string): string => resolve(folder, textOf(join(folder, 'commondir'))?.trim() ?? '.');

export interface GitRemote {
  readonly name: string;
  readonly urls: readonly string[];
  /** The clone is not limited to some of its branches. */
  readonly fetchesAll: boolean;
}

export function remotesOf(checkout: string): GitRemote[] {
  const folder = gitFolderOf(checkout);
  const sections = ((folder && textOf(join(commonFolderOf(folder), 'config'))) ?? '')
    .split(/^\s*\[/m)
    .filter((section) => section.startsWith('remote '));
  return sections.map((section) => ({
    name: /^remote "(.*)"/.exec(section)?.[1] ?? '',
    urls: [...section.matchAll(/^\s*url\s*=\s*"?([^"\s]+)/gm)].flatMap(([, url]) => url ?? []),
    fetchesAll: /^\s*fetch\s*=\s*"?\+?refs\/heads\/\*:/m.test(section) && !/^\s*fetch\s*=\s*"?\^/m.test(section),
  }));
}

export function isShallow(checkout: string): boolean {
  const folder = gitFolderOf(checkout);
  return folder !== undefined && existsSync(join(commonFolderOf(folder), 'shallow'));
}

export function gitFactsOf(checkout: string): { remotes: string[]; branch?: string } {
  const folder = gitFolderOf(checkout);
  if (!folder) return { remotes: [] };
  return {
    remotes: remotesOf(checkout).flatMap(({ urls }) => urls),
    branch: /^ref: refs\/heads\/(\S+)/.exec(textOf(join(folder, 'HEAD')) ?? '')?.[1],
  };
}
