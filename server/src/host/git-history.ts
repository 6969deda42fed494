import { runGit, unlessGitFails } from './git-process';

const MAX_COMMITS = 20;
/** A shallow clone hides the parents of its oldest commits, but their objects still name them. */
const PARENT = /^tree .*\nparent ([\da-f]+)/;
const REVERTED = /^This reverts commit ([\da-f]+)/m;

interface PastChange {
  /** The commit that it was made on. */
  readonly parent: string;
  /** Those that it added or removed, trimmed. */
  readonly lines: readonly string[];
}

export interface History {
  readonly changes: readonly PastChange[];
  /** A shallow clone ends before they do. */
  readonly isCut: boolean;
}

/**
 * The last changes to some files up to a commit, newest first. A merge counts as one.
 * Where they are cut, a later revert stands for the change that it takes back, since it restores what was before that.
 */
export function changesTo(root: string, commit: string, paths: readonly string[]): History {
  const ask = (...command: string[]): string[] =>
    unlessGitFails(() => runGit(root, ['--literal-pathspecs', ...command]))
      ?.output.toString()
      .split('\n')
      .filter(Boolean) ?? [];
  const parentOf = (id: string): string | undefined => ask('rev-parse', '--verify', '--quiet', `${id}^`)[0];
  const stated = (id: string, line: RegExp): string | undefined =>
    line.exec(ask('cat-file', 'commit', id).join('\n'))?.[1];
  const change = (parent: string, id: string): PastChange => ({
    parent,
    lines: ask('diff-tree', '-U0', parent, id, '--', ...paths).flatMap((line) =>
      /^[-+]/.test(line) ? line.slice(1).trim() : [],
    ),
  });
  const ids = ask('rev-list', '--first-parent', `-n${MAX_COMMITS}`, commit, '--', ...paths);
  const changes = ids.flatMap((id) => {
    const parent = parentOf(id);
    return parent ? change(parent, id) : [];
  });
  const oldest = ids[changes.length];
  if (!oldest || !stated(oldest, PARENT)) return { changes, isCut: false };
  const later = ask('rev-list', `${commit}..HEAD`);
  const undone = later.slice(0, MAX_COMMITS).flatMap((id) => {
    const [parent, reverted] = [stated(id, PARENT), stated(id, REVERTED)];
    return parent && reverted && !later.includes(reverted) ? change(id, parent) : [];
  });
  return { changes: [...changes, ...undone], isCut: true };
}
