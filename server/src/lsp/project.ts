import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Location as LspLocation, Position } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { Analysis } from '../analysis/analysis';
import { firstLookAt, isSmall } from '../analysis/diagnostics/first-look';
import { Places } from '../analysis/diagnostics/places';
import type { Catalog } from '../catalog/catalog';
import type { Location } from '../document/origin';
import { Shift } from '../document/shift';
import { DiskReader, isFolder } from '../host/disk';
import { Roots } from '../host/roots';
import { memoize } from '../util/memoize';
import { type FileReader, memoryReader } from '../workspace/files';
import { ObservedReader } from '../workspace/observed-reader';
import { rootOf } from '../workspace/paths';
import type { Snapshot } from '../workspace/snapshot';
import { Workspace } from '../workspace/workspace';
import { Links } from './links';
import type { Settings } from './protocol';
import { Recovery } from './recovery';
import { diskPathOf, uriUnder } from './uris';

export const placesIn = memoize((snapshot: Snapshot) => new Places(snapshot));

const shiftsFrom = memoize<Snapshot, Map<string, Shift>>(() => new Map());

/** A checkout may be deleted and cloned again while its window stays open. Meanwhile it is empty. */
function readerOf(folder: string): FileReader {
  let disk: DiskReader | undefined;
  const current = (): DiskReader | undefined => (disk ??= isFolder(folder) ? new DiskReader(folder) : undefined);
  return { read: (path, scratch) => current()?.read(path, scratch), list: (path) => current()?.list(path) };
}

interface ProjectOptions {
  readonly catalog: Catalog;
  readonly settings: Settings;
  /** The roots of the window's folders. */
  readonly windowFolders?: () => readonly string[];
  /** Changes what is seen of the folder. */
  readonly filter?: (reader: FileReader) => FileReader;
}

/** One root, or one document that has none, with its open documents and its current analysis. */
export class Project {
  /** By path under the root. */
  readonly documents = new Map<string, TextDocument>();
  /** The root on disk. */
  readonly folder: string | undefined;
  readonly chartFolders: readonly string[];
  readonly repositories: readonly string[];
  readonly roots: Roots | undefined;
  /** Who deploys what has been worked out once, so that doing it again is quick. */
  isIndexed = false;
  /** It has something of Argo CD, Longhorn or External Secrets. */
  isRelevant = false;
  /** By rule, how many of the shown findings have a fix that can be made in bulk, as of the last whole analysis. */
  fixableCounts: ReadonlyMap<string, number> = new Map();
  /** The commit that changes are judged against. `isStale`: Git has to be asked whether it has moved. */
  base: { readonly commit?: string; readonly snapshot?: Snapshot; readonly isStale: boolean } = { isStale: true };

  /** The last analysis that has the findings of the open files. */
  checked: Analysis | undefined;
  /** The last that was run to its end, and whether it took too long for a request to wait for the next. */
  finished: { readonly analysis: Analysis; readonly wasSlow: boolean } | undefined;

  readonly workspace: Workspace;
  readonly recovery = new Recovery(this);
  private readonly reader: ObservedReader;
  private readonly links = new Links();
  private current: Analysis | undefined;

  constructor(
    readonly uri: string,
    readonly isRoot: boolean,
    private readonly options: ProjectOptions,
  ) {
    const { settings, filter = (reader): FileReader => reader } = options;
    const folder = (this.folder = isRoot ? diskPathOf(uri) : undefined);
    const onDisk = (paths: readonly string[]): string[] =>
      folder === undefined || !settings.trusted
        ? []
        : paths.map((path) => resolve(folder, path.replace(/^~(?=$|[\\/])/, homedir())));
    this.chartFolders = onDisk(settings.chartFolders);
    this.repositories = onDisk(settings.repositories);
    this.roots =
      folder === undefined
        ? undefined
        : new Roots(folder, {
            chartFolders: this.chartFolders.filter(isFolder),
            siblings: () =>
              [...new Set([...this.repositories, ...onDisk(options.windowFolders?.() ?? [])])].filter(
                (one) => one !== folder,
              ),
            isRestricted: !settings.trusted,
          });
    this.reader = new ObservedReader(
      folder === undefined ? memoryReader({}) : filter(this.links.notedIn(folder, readerOf(folder))),
    );
    this.workspace = new Workspace(this.roots?.beside(this.reader) ?? this.reader, this.roots?.environment());
  }

  get analysis(): Analysis {
    const snapshot = this.workspace.snapshot();
    if (this.current?.snapshot !== snapshot || this.current.options.base !== this.base.snapshot) {
      const openFiles = [...this.documents.keys()];
      this.current = new Analysis(snapshot, { catalog: this.options.catalog, openFiles, base: this.base.snapshot });
    }
    return this.current;
  }

  /** Whether asking the analysis would mean waiting for the whole repository to be read. */
  get isIndexing(): boolean {
    return !this.isIndexed && !isSmall(this.analysis);
  }

  /** What the views show: asking the newest analysis before its end would hold up every other message. */
  get shown(): Analysis {
    return this.finished?.analysis ?? this.analysis;
  }

  /** The newest analysis or, until the repository has been read, one of the file alone. */
  analysisFor(file: string): Analysis {
    return this.isIndexing ? firstLookAt(this.analysis, file) : this.analysis;
  }

  /** From a file as a snapshot has it to the editor's text, if that differs. */
  shiftOf(snapshot: Snapshot, file: string): Shift | undefined {
    const now = this.documents.get(file)?.getText();
    const then = now === undefined ? undefined : snapshot.text(file);
    if (now === undefined || then === undefined || now === then) return undefined;
    const shifts = shiftsFrom(snapshot);
    if (shifts.get(file)?.after !== now) shifts.set(file, new Shift(then, now));
    return shifts.get(file);
  }

  /** The offset in a snapshot of a position in an open document; `undefined` if its line has changed since. */
  offsetIn(snapshot: Snapshot, file: string, position: Position): number | undefined {
    const offset = this.documents.get(file)?.offsetAt(position);
    const shift = this.shiftOf(snapshot, file);
    return shift && offset !== undefined ? shift.backward(offset) : offset;
  }

  setDocument(file: string, document: TextDocument | undefined): void {
    if (document) this.documents.set(file, document);
    else this.documents.delete(file);
    this.recovery.note(file, document?.getText());
    this.checked = undefined;
    // Not every client watches files, and the document may have been saved.
    if (!document) this.workspace.changedOnDisk(file);
  }

  /** Returns whether the event can change anything. */
  changedOnDisk(path: string, isOnlyEdited: boolean): boolean {
    const changed = [path, ...this.links.aliasesOf(path)].filter((one) => this.reader.mayMatter(one, isOnlyEdited));
    for (const one of changed) this.workspace.changedOnDisk(one);
    return changed.length > 0;
  }

  /** Reads a file that is not open again, since not every editor reports changes. Returns whether there was one. */
  noticeChange(file: string): boolean {
    const { workspace } = this;
    if (this.documents.has(file) || workspace.snapshotOf(this.reader).text(file) === workspace.snapshot().text(file))
      return false;
    workspace.changedOnDisk(file);
    return true;
  }

  /** HEAD, a ref or a remote may have changed. */
  changedInGit(): void {
    this.refreshRoots();
    this.base = { ...this.base, isStale: true };
  }

  /** Takes up new downloads, tags and sibling checkouts. Returns whether there were any. */
  refreshRoots(): boolean {
    const environment = this.roots?.environment();
    if (!environment || environment === this.workspace.snapshot().environment) return false;
    this.workspace.setEnvironment(environment);
    this.base = { isStale: true };
    return true;
  }

  /** A file of a sibling checkout has changed. Returns whether that can matter. */
  changedElsewhere(path: string): boolean {
    const served = this.roots?.pathsOf(path).filter((one) => !one.includes('/.git/')) ?? [];
    for (const one of served) this.workspace.changedOnDisk(one);
    if (served.length > 0) this.base = { isStale: true };
    return served.length > 0;
  }

  uriOf(file: string): string {
    return this.documents.get(file)?.uri ?? uriUnder(this.uri, file);
  }

  /** Where a place of a snapshot is in the editor now. */
  locationOf(location: Location, snapshot = this.workspace.snapshot()): LspLocation {
    const uri = this.uriOf(location.file);
    const document = this.documents.get(location.file);
    if (!document) return { uri, range: placesIn(snapshot).rangeOf(location) };
    const { start, end } = this.shiftOf(snapshot, location.file)?.forward(location) ?? location;
    return { uri, range: { start: document.positionAt(start), end: document.positionAt(end) } };
  }

  /** Whether it is in a file of the working tree, and not in an archive or another root. */
  canShow({ file }: Location): boolean {
    return file !== '' && rootOf(file) === '' && this.workspace.snapshot().kindOf(file) === 'file';
  }
}
