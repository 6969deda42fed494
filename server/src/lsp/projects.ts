import { dirname, join } from 'node:path';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Catalog } from '../catalog/catalog';
import { findRoot } from '../host/repository';
import type { FileReader } from '../workspace/files';
import { Project } from './project';
import type { Settings } from './protocol';
import { Roots, withoutRoots } from './roots';
import { canonical, diskPathOf, uriOfDiskPath } from './uris';

interface ProjectListener {
  changed(project: Project): void;
  added(project: Project): void;
  removed(project: Project): void;
}

/** An open document, and where it belongs. */
export interface Placed {
  readonly project: Project;
  readonly file: string;
  readonly document: TextDocument;
}

/** Keeps one project for each root that a workspace folder or an open document lies in. */
export class Projects {
  private readonly byUri = new Map<string, Project>();
  private readonly placed = new Map<string, Placed>();
  private readonly roots = new Roots();

  constructor(
    private readonly catalog: Catalog,
    private readonly settings: () => Settings,
    private readonly listener: ProjectListener,
  ) {}

  get all(): Project[] {
    return [...this.byUri.values()];
  }

  /** A view asks again when it hears that the analysis is done, so it need not wait for indexing. */
  get viewable(): Project[] {
    return this.all.filter((project) => project.isRelevant && project.finished);
  }

  withUri(uri: string): Project | undefined {
    return this.byUri.get(canonical(uri));
  }

  find(uri: string): Placed | undefined {
    return this.placed.get(uri);
  }

  /** The project of a root, or of any file, whether or not the editor has sent its text. */
  containing(uri: string): Project | undefined {
    return this.find(uri)?.project ?? this.withUri(uri) ?? this.byUri.get(this.roots.homeOf(uri).uri);
  }

  setFolders(uris: readonly string[]): void {
    this.roots.setFolders(uris);
    this.rearrange();
  }

  /** A document was opened or edited. */
  update(document: TextDocument): void {
    const { project, file } = this.placed.get(document.uri) ?? this.place(document);
    project.setDocument(file, document);
    this.listener.changed(project);
  }

  close(uri: string): void {
    const placed = this.placed.get(uri);
    if (!placed) return;
    this.placed.delete(uri);
    placed.project.setDocument(placed.file, undefined);
    if (placed.project.documents.size > 0 || this.roots.standing.includes(placed.project.uri))
      this.listener.changed(placed.project);
    else this.remove(placed.project);
  }

  /** Finds the roots anew. With `fromScratch`, nothing that was read is kept. */
  rearrange(fromScratch = false): void {
    this.roots.forget();
    const documents = [...this.placed.values()].map(({ document }) => document);
    const standing = this.roots.standing;
    const wanted = new Set([...standing, ...documents.map(({ uri }) => this.roots.homeOf(uri).uri)]);
    for (const project of this.all) if (fromScratch || !wanted.has(project.uri)) this.remove(project);
    for (const uri of standing) this.projectAt(uri, true);
    for (const { project, file, document } of [...this.placed.values()]) {
      if (this.byUri.get(this.roots.homeOf(document.uri).uri) === project) continue;
      project.setDocument(file, undefined);
      this.placed.delete(document.uri);
      this.update(document);
    }
    for (const project of this.all) {
      project.refreshRoots();
      this.listener.changed(project);
    }
  }

  /** Whether a project reports on a file. If the file lies in a root of its own, that root is taken up. */
  claim(project: Project, file: string): boolean {
    if (project.folder === undefined || project.documents.has(file)) return true;
    const path = join(project.folder, file);
    const root = this.roots.rootOf(dirname(path));
    // A window on one part of a repository shows the findings in that part.
    if (root === undefined || !this.roots.isInWorkspace(path)) return false;
    if (uriOfDiskPath(root) === project.uri) return true;
    this.adopt(root);
    return false;
  }

  private adopt(root: string): void {
    this.roots.addNested(root);
    this.projectAt(uriOfDiskPath(root), true);
  }

  private place(document: TextDocument): Placed {
    const { uri, isRoot, file } = this.roots.homeOf(document.uri);
    const placed = { project: this.projectAt(uri, isRoot), file, document };
    this.placed.set(document.uri, placed);
    return placed;
  }

  private projectAt(uri: string, isRoot: boolean): Project {
    const known = this.byUri.get(uri);
    if (known) return known;
    const folder = isRoot ? diskPathOf(uri) : undefined;
    const filter =
      folder !== undefined && findRoot(folder) !== folder
        ? (reader: FileReader): FileReader => withoutRoots(reader, (path) => this.adopt(join(folder, path)))
        : undefined;
    const project = new Project(uri, isRoot, {
      catalog: this.catalog,
      settings: this.settings(),
      filter,
      windowFolders: () => this.roots.ofFolders,
    });
    this.byUri.set(uri, project);
    this.listener.added(project);
    return project;
  }

  private remove(project: Project): void {
    this.byUri.delete(project.uri);
    this.listener.removed(project);
  }
}
