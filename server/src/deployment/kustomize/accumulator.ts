import { textAt } from '../../document/access';
import { fileStart } from '../../document/origin';
import type { YamlDocument } from '../../document/read';
import type { Value } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import type { Snapshot } from '../../workspace/snapshot';
import type { FailureDetails } from '../failure';
import { noteIfIgnored } from '../ignored-files';
import type { UnmatchedName } from '../model';
import { Rendered } from '../rendered';
import { isUpToDate } from '../sources/repository';
import { noteSubmodules } from '../submodules';
import type { FieldSpec } from './field-specs';
import { type Item, namesOf } from './item';
import { isRemote, kustomizationFileIn, locateEntry, referencesOf } from './kustomization';

/** What a kustomization hands to one that includes it. */
export interface Layer {
  readonly rendered: Rendered;
  readonly fieldSpecs: readonly FieldSpec[];
  readonly hasOwnSchema: boolean;
  readonly mayDiffer: boolean;
  readonly vars?: ReadonlyMap<string, Value>;
}

/** A kustomize build under way. */
export class Accumulator {
  items: readonly Item[] = [];
  fieldSpecs: readonly FieldSpec[] = [];
  /** An `openapi` schema, which we do not read, says how the lists of custom resources merge. */
  hasOwnSchema = false;
  /** Something that we do not carry out, such as a change of kind, may have changed what the items are called. */
  mayDiffer = false;
  /** The Application writes something into the kustomization that is not known here. */
  hasUnknownOverrides = false;
  /** Where each var is named. */
  readonly vars = new Map<string, Value>();
  readonly notes = new Rendered();

  constructor(
    readonly snapshot: Snapshot,
    /** The folder of the kustomization or component being applied. */
    public folder: string,
  ) {}

  /** Whether the items are all there are, each under a known name, so that not finding one is certain. */
  get isClosed(): boolean {
    const isKnown = (item: Item): boolean => !item.maybe && namesOf(item).every((name) => name !== undefined);
    const { incomplete, assumptions } = this.notes;
    return incomplete.length + assumptions.length === 0 && !this.mayDiffer && this.items.every(isKnown);
  }

  /** Whether there may be items that we cannot see. */
  get hasUnseenItems(): boolean {
    return this.notes.incomplete.some(({ fails }) => !fails);
  }

  fail(failure: FailureDetails, isCertain = true): void {
    this.notes.fail({ cause: 'build', ...failure }, isCertain);
  }

  /** Notes a name that matches nothing. A component is written for several builds, and need not fit each. */
  noteUnmatched(role: UnmatchedName['role'], name: Value, among: readonly string[]): void {
    const written = textAt(name);
    if (written && !among.includes(written) && this.isClosed && !referencesOf(this.snapshot, this.folder).isComponent)
      this.notes.unmatched.push({ role, written, at: name.origin, among });
  }

  /** The path that an entry names. Where there is none, the reason is noted. */
  pathOf(reference: Value | undefined, name = textAt(reference)): string | undefined {
    if (!reference) return undefined;
    const { path, location } = name === undefined ? {} : locateEntry(this.snapshot, this.folder, name);
    if (location) this.notes.noteUse(location, reference);
    if (noteSubmodules(this.snapshot, path, this.notes, reference.origin)) return undefined;
    if (path !== undefined) noteIfIgnored(this.snapshot, path, reference.origin, this.notes);
    if (path !== undefined && this.snapshot.kindOf(path)) return path;
    if (path !== undefined) this.notes.missing.push({ role: 'kustomize', path, at: reference.origin });
    if (name !== undefined && path === undefined && isRemote(name))
      this.notes.remoteBases.push({ url: name, at: reference.origin });
    const { origin } = reference;
    if (name === undefined) this.notes.noteGap('unknown-value', `a path in ${origin.file} is not known`, origin);
    else if (path === undefined && name.startsWith('..') && !isRemote(name) && isTopOfRepository(this.snapshot))
      this.fail({ at: origin, problem: `${name} is outside the repository`, error: 'no such file or directory' });
    else if (path === undefined) this.notes.noteGap('remote-repository', `${name} is not in this repository`, origin);
    else this.notes.noteGap('missing-path', `${path} does not exist`, origin, isUpToDate(this.snapshot, path));
    return undefined;
  }

  /** Like `pathOf`, for an entry that cannot be a folder. */
  fileOf(reference: Value | undefined, name?: string): string | undefined {
    const path = this.pathOf(reference, name);
    if (!reference || path === undefined || this.snapshot.kindOf(path) !== 'folder') return path;
    this.fail({ at: reference.origin, problem: `${path || '.'} is a folder`, error: 'must resolve to a file' });
    return undefined;
  }

  readNamed(reference: Value | undefined): readonly YamlDocument[] {
    const path = this.fileOf(reference);
    const documents = path === undefined ? [] : (documentsOf(this.snapshot, path, 'kustomize') ?? []);
    if (path !== undefined) this.notes.noteFile(path, documents);
    return documents;
  }

  /** Notes that the kustomization being applied is beyond a limit. */
  refuse(predicate: string): void {
    // Every overlay of a base that is too large is so too.
    if (this.notes.problems.some(({ message }) => message.endsWith(predicate))) return;
    const file = kustomizationFileIn(this.snapshot, this.folder) ?? '';
    this.notes.files.add(file);
    this.notes.refuse(fileStart(file), `The kustomization in ${this.folder || '.'} ${predicate}`);
  }

  change(transform: (item: Item) => Item): void {
    this.items = this.items.map(transform);
  }

  result(): Layer {
    this.notes.manifests = [...this.items];
    const { notes: rendered, fieldSpecs, hasOwnSchema, mayDiffer, vars } = this;
    return { rendered, fieldSpecs, hasOwnSchema, mayDiffer, vars };
  }
}

/** Otherwise what is checked may be a part of a repository, with more above it. */
function isTopOfRepository(snapshot: Snapshot): boolean {
  return snapshot.environment.remotes.length > 0 || snapshot.kindOf('.git') !== undefined;
}
