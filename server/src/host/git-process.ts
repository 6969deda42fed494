import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { errorCode } from './disk';

/** A revision cannot be read. The message is one line, for the user. */
export class RevisionError extends Error {}

export interface GitResult {
  readonly ok: boolean;
  readonly output: Buffer;
  readonly complaint: string;
}

/** A Git hook sets these for its own checkout, and they would override the folder that we name. */
const CHECKOUT_VARIABLES = /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY)$/;

export function environmentForGit(): NodeJS.ProcessEnv {
  const own = Object.entries(process.env).filter(([name]) => !CHECKOUT_VARIABLES.test(name));
  return { ...Object.fromEntries(own), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
}

/** Runs a read-only Git command so that the repository's configuration can start no program and reach no network. */
export function runGit(root: string, command: readonly string[], input = ''): GitResult {
  const { error, status, stdout, stderr } = spawnSync(
    'git',
    ['-C', root, '--no-pager', '-c', 'core.fsmonitor=', ...command],
    {
      input,
      // Windows looks for a program in the working directory first, so that must not be the repository.
      cwd: dirname(process.execPath),
      env: {
        ...environmentForGit(),
        GIT_NO_LAZY_FETCH: '1',
        // Older Git ignores the variable above. This one beats every `protocol.*.allow` setting, and names no protocol.
        GIT_ALLOW_PROTOCOL: '',
        GIT_OPTIONAL_LOCKS: '0',
      },
      maxBuffer: 2 ** 30,
      windowsHide: true,
    },
  );
  // Git may refuse and exit before it has read its input.
  if (error && errorCode(error) !== 'EPIPE') {
    throw new RevisionError(
      errorCode(error) === 'ENOENT' ? 'Git is not installed, or is not on the PATH' : `Git failed: ${error.message}`,
    );
  }
  const lines = stderr.toString().split('\n');
  const complaint = lines.find((line) => line.startsWith('fatal: ')) ?? lines[0] ?? '';
  return { ok: status === 0, output: stdout, complaint: complaint.replace(/^(?:fatal|error): /, '') };
}

export function unlessGitFails<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RevisionError) return undefined;
    throw error;
  }
}
