import { runGit, unlessGitFails } from './git-process';

const MAX_COMMITS = 20;

export interface PastChange {
  /** The commit that it was made on. */
  readonly parent: string;
  /** Those that it added or removed, trimmed. */
  readonly lines: readonly string[];
}

/** The last changes to some files up to a commit, newest first. A merge counts as one. */
export function changesTo(root: string, commit: string, paths: readonly string[]): PastChange[] {
  const ask = (command: readonly string[]): string[] =>
    unlessGitFails(() => runGit(root, ['--literal-pathspecs', ...command]))
      ?.output.toString()
      .split('\n') ?? [];
  return ask(['rev-list', '--first-parent', `-n${MAX_COMMITS}`, commit, '--', ...paths]).flatMap((id) => {
    const [parent] = id === '' ? [] : ask(['rev-parse', '--verify', '--quiet', `${id}^`]);
    if (!parent) return [];
    const diff = ask(['diff-tree', '-U0', parent, id, '--', ...paths]);
    return { parent, lines: diff.flatMap((line) => (/^[-+]/.test(line) ? line.slice(1).trim() : [])) };
  });
}
