import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { errorCode, isFolder, pathBelow } from '../host/disk';
import { findRoot } from '../host/repository';
import { groupBy } from '../util/group-by';
import { joinPath } from '../workspace/paths';
import { systemReason, UsageError } from './usage-error';

/** A root, and the paths below it that the user asked about. */
export interface Scope {
  readonly root: string;
  readonly paths: readonly string[];
  /** The same through the links by which the user named them: an app may deploy a file by such a name. */
  readonly aliases: readonly string[];
}

/** The paths of the command line, by the root that each lies under. `mayBeGone`: a base revision may have them. */
export function scopesOf(paths: readonly string[], mayBeGone = false): Scope[] {
  const scopes = (paths.length > 0 ? paths : ['.']).map(mayBeGone ? scopeOfFormer : scopeOf);
  const byRoot = groupBy(scopes, ({ root }) => root);
  return [...byRoot].map(([root, scopes]) => ({
    root,
    paths: scopes.flatMap((scope) => scope.paths),
    aliases: scopes.flatMap((scope) => scope.aliases),
  }));
}

export function scopeOf(path: string): Scope {
  const real = readablePath(path);
  const written = resolve(path);
  const writtenRoot = findRoot(written);
  const root = realpathSync.native(writtenRoot ?? findRoot(real) ?? (isFolder(real) ? real : dirname(real)));
  const below = pathBelow(root, real);
  if (below === undefined) throw new UsageError(`${path}: it is a link to somewhere outside the repository`);
  return { root, paths: [below], aliases: [pathBelow(writtenRoot ?? root, written) ?? below] };
}

function scopeOfFormer(path: string): Scope {
  const written = resolve(path);
  if (existsSync(written)) return scopeOf(path);
  const { root, paths, aliases } = scopeOfFormer(dirname(written));
  const below = (folder: string): string => joinPath(folder, basename(written));
  return { root, paths: paths.map(below), aliases: aliases.map(below) };
}

function readablePath(path: string): string {
  try {
    const real = realpathSync.native(path);
    accessSync(real, constants.R_OK);
    return real;
  } catch (error) {
    throw new UsageError(`${path}: ${errorCode(error) === 'ENOENT' ? 'no such file or folder' : systemReason(error)}`);
  }
}
