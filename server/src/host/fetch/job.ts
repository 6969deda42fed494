import { spawn } from 'node:child_process';
import { errorCode } from '../disk';
import type { Resolution } from '../download-cache';

const MAX_OUTPUT = 64 * 2 ** 20;

/** A download failed. The message is one line, for the user. */
export class FetchError extends Error {}

export class MissingProgram extends FetchError {
  constructor(readonly program: string) {
    super(`${program} is not installed, or is not on the PATH`);
  }
}

/** One download under way. */
export interface Job {
  /** An empty folder of its own. */
  readonly folder: string;
  /** Its reason says which limit was reached, or that the user cancelled. */
  readonly signal: AbortSignal;
  readonly maxBytes: number;
}

export interface Downloaded extends Resolution {
  /** The folder that becomes the cache's entry; absent if the cache has it already. */
  readonly content?: string;
}

/** Runs one of the user's programs, with no shell and no terminal to ask questions on, and gives what it printed. */
export function runProgram(
  program: 'git' | 'helm',
  args: readonly string[],
  { folder, signal }: Job,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const hasGroups = process.platform !== 'win32';
    const child = spawn(program, args, {
      cwd: folder,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: hasGroups,
      windowsHide: true,
    });
    let [output, complaint] = ['', ''];
    const stop = (): void => {
      try {
        // Git leaves the connection to a helper, which has to end with it.
        if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
      } catch {
        // It has ended already.
      }
      child.stdout.destroy();
      child.stderr.destroy();
    };
    signal.addEventListener('abort', stop);
    process.on('exit', stop);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if ((output += text).length > MAX_OUTPUT) stop();
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-8000)));
    child.on('error', (error) => reject(errorCode(error) === 'ENOENT' ? new MissingProgram(program) : error));
    child.on('close', (status) => {
      signal.removeEventListener('abort', stop);
      process.off('exit', stop);
      if (signal.aborted) reject(signal.reason as Error);
      else if (status === 0 && output.length <= MAX_OUTPUT) resolve(output);
      else reject(new FetchError(`${program}: ${causeIn(complaint) || 'it gave no usable answer'}`));
    });
  });
}

function causeIn(complaint: string): string {
  const lines = complaint.trim().split(/\r?\n/);
  const cause =
    lines.find((line) => /^(?:Error: |fatal: |ssh: |Host key )|Permission denied/.test(line)) ?? lines.at(-1) ?? '';
  return cause.replace(/^(?:Error|fatal): /, '').slice(0, 500);
}
