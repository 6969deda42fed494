import { matchesGlob, PATH_GLOB } from '../../util/glob';
import { joinPath, nameOf, relativeTo } from '../../workspace/paths';
import { filesIn } from '../directory';
import type { Chart } from './chart';

/** The files that Helm loads from a folder of a chart, or with none named from all of it. */
export function chartFilesIn({ files, folder }: Chart, below = ''): string[] {
  const patterns = (files.text(joinPath(folder, '.helmignore')) ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !/^[#!]/.test(line));
  const isIgnored = (path: string, isFolder: boolean): boolean =>
    patterns.some((pattern) => ignores(pattern, relativeTo(folder, path), isFolder));
  if (below === '') return filesIn(files, folder, true, isIgnored);
  const top = joinPath(folder, below);
  return isIgnored(top, true) ? [] : filesIn(files, top, true, isIgnored);
}

/** A pattern without a slash is for names at any depth, and one that ends in a slash is for folders only. */
function ignores(pattern: string, path: string, isFolder: boolean): boolean {
  if (pattern.endsWith('/')) return isFolder && ignores(pattern.slice(0, -1), path, false);
  const glob = pattern.startsWith('/') ? pattern.slice(1) : pattern;
  return matchesGlob(glob, pattern.includes('/') ? path : nameOf(path), PATH_GLOB);
}
