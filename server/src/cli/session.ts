import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { Analysis } from '../analysis/analysis';
import { configFindings } from '../analysis/diagnostics/housekeeping';
import { Places } from '../analysis/diagnostics/places';
import type { Location } from '../document/origin';
import { DiskReader, isFolder } from '../host/disk';
import { gitFactsOf } from '../host/git-folder';
import { resolveRevision, RevisionError, RevisionReader } from '../host/git-revision';
import { catalogAt } from '../host/repository';
import { Roots } from '../host/roots';
import { lazy } from '../util/memoize';
import { CONFIG_FILE } from '../workspace/config';
import type { FileReader } from '../workspace/files';
import { isInside, rootOf } from '../workspace/paths';
import { Workspace } from '../workspace/workspace';
import type { Scope } from './scope';
import { note } from './terminal';
import { UsageError } from './usage-error';
import { type VersionFlags, versionsFrom } from './version-flags';

export interface SessionFlags extends VersionFlags {
  readonly charts?: readonly string[];
  readonly repository?: readonly string[];
  readonly base?: string;
  /** Rule ids. */
  readonly rule?: readonly string[];
}

/** Lines and columns count from 1, and the end is exclusive. */
interface Span {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** The analysis of one root, and the paths under it that the user asked about. */
export class Session {
  readonly places: Places;

  constructor(
    readonly scope: Scope,
    readonly analysis: Analysis,
    /** Why files or folders could not be read, by path. It grows as the analysis goes on. */
    readonly unread: ReadonlyMap<string, string> = new Map(),
    /** What to call files that are not on disk. */
    private readonly names: ReadonlyMap<string, string> = new Map(),
  ) {
    this.places = new Places(analysis.snapshot);
  }

  with(analysis: Analysis): Session {
    return new Session(this.scope, analysis, this.unread, this.names);
  }

  covers(file: string): boolean {
    return [this.scope.paths, this.scope.aliases].some((paths) => paths.some((path) => isInside(file, path)));
  }

  /** A file's path from the working directory. */
  display(file: string): string {
    if (rootOf(file) !== '') return file;
    const path = relative(process.cwd(), join(this.scope.root, file)).split(sep).join('/');
    return this.names.get(file) ?? path;
  }

  spanOf(at: Location): Span {
    const { start, end } = this.places.rangeOf(at);
    return {
      file: this.display(at.file),
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    };
  }
}

export function openSession(scope: Scope, flags: SessionFlags): Session {
  const { charts = [], repository: siblings = [], base, rule: only } = flags;
  const missing = charts.find((folder) => !isFolder(folder));
  if (missing !== undefined) throw new UsageError(`--charts: ${missing} is not a folder`);
  const stranger = siblings.find((folder) => gitFactsOf(folder).remotes.length === 0);
  if (stranger !== undefined) throw new UsageError(`--repository: ${stranger} is not a Git checkout with a remote`);
  const roots = new Roots(scope.root, {
    chartFolders: charts.map((folder) => resolve(folder)),
    siblings: () => siblings.map((folder) => resolve(folder)),
    versions: versionsFrom(flags),
    base,
  });
  const disk = new DiskReader(scope.root);
  const workspace = new Workspace(roots.beside(disk), { ...roots.environment(), checksUnrelated: true });
  const earlier = base === undefined ? undefined : roots.beside(readerAt(scope.root, base));
  const analysis = new Analysis(workspace.snapshot(), {
    catalog: catalogAt(),
    only,
    base: earlier && workspace.snapshotOf(earlier),
  });
  const session = new Session(scope, analysis, disk.failures);
  requireValidConfig(session);
  const isKnown = (path: string): boolean =>
    existsSync(join(scope.root, path)) || !!analysis.options.base?.kindOf(path);
  const absent = scope.paths.find((path) => !isKnown(path));
  if (absent !== undefined) throw new UsageError(`${session.display(absent)}: no such file or folder`);
  return session;
}

function readerAt(root: string, revision: string): FileReader {
  const noteCut = lazy(() =>
    note('this clone is too shallow to show every undoing of a refused change; `git fetch --unshallow` settles that'),
  );
  try {
    return new RevisionReader(root, resolveRevision(root, revision), noteCut);
  } catch (error) {
    throw error instanceof RevisionError ? new UsageError(`--base: ${error.message}`) : error;
  }
}

function requireValidConfig(session: Session): void {
  const { snapshot } = session.analysis;
  const content = snapshot.file(CONFIG_FILE);
  const name = session.display(CONFIG_FILE);
  if (content && 'reason' in content) throw new UsageError(`${name} cannot be read: ${content.reason}`);
  const [mistake] = configFindings(snapshot);
  if (!mistake) return;
  throw new UsageError(`${name}:${session.places.lineOf(mistake.at)}: ${mistake.message}`);
}
