import { getSystemErrorMap } from 'node:util';

/** The command cannot do its job for a reason that the user can fix. It is printed as one line, with exit code 2. */
export class UsageError extends Error {}

/** "permission denied", without the code and the absolute path that Node puts in its message. */
export function systemReason(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
