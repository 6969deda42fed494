import { lazy } from '../util/memoize';
import { foldersAbove } from '../workspace/paths';
import { RevisionError, runGit } from './git-process';

/** Whether Git tracks a file, or any file in a folder. Git is run at the first question, and without it nothing is tracked. */
export function trackedIn(checkout: string): (path: string) => boolean {
  const paths = lazy(() => new Set(trackedFiles(checkout).flatMap((file) => [file, ...foldersAbove(file)])));
  return (path) => paths().has(path);
}

function trackedFiles(checkout: string): string[] {
  try {
    return runGit(checkout, ['ls-files', '-z', '--recurse-submodules']).output.toString().split('\0').filter(Boolean);
  } catch (error) {
    if (error instanceof RevisionError) return [];
    throw error;
  }
}
