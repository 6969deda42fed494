import { entryAt, headOf, itemsAt } from '../access';
import { columnOf, withLineFeeds } from '../lines';
import type { Origin } from '../origin';
import { withValueAt } from '../update';
import { fromPlain, isNull, type List, list, type Mapping, mapping, type Path, type Value } from '../value';
import { colonBefore, commentsIn } from './block-extent';
import { applyChanges, type Change } from './change';
import { FileEditor, type Member } from './file-editor';
import { type TextEdit, Untraceable } from './text-edit';
import type { MovedEntry } from './writer';

/** The text of a file that may be edited. */
export type EditableText = (file: string) => string | undefined;

/**
 * The edits, at their origins, that should bring about some changes; `undefined` if one cannot be traced to written text.
 * A map that they empty becomes `{}`, unless it may go.
 */
export function planEdits(
  root: Mapping,
  changes: readonly Change[],
  textOf: EditableText,
  mayGo: (path: Path) => boolean = () => false,
): TextEdit[] | undefined {
  try {
    const plan = new Plan(root, textOf, mayGo);
    for (const change of changes) plan.take(change);
    return plan.editsFor(root);
  } catch (error) {
    if (error instanceof Untraceable) return undefined;
    throw error;
  }
}

type Collection = Mapping | List;

function membersOf(collection: Collection): Member[] {
  if (collection.kind === 'list') return collection.items.map((value) => ({ head: value.origin, value }));
  return [...collection.entries.values()].map(({ key, keyOrigin, value }) => ({ key, head: keyOrigin, value }));
}

class Plan {
  /** For a collection, the members to add to it. */
  private readonly additions = new Map<Value, Value>();
  private readonly replacements = new Map<Value, Value>();
  private readonly removals = new Set<Value>();
  private readonly renames = new Map<Value, string>();
  private readonly moved = new Map<Value, MovedEntry>();
  /** What lies on the way to a change. */
  private readonly reached = new Map<Value, Path>();
  private readonly editors = new Map<string, FileEditor>();

  constructor(
    private readonly root: Mapping,
    private readonly textOf: EditableText,
    private readonly mayGo: (path: Path) => boolean,
  ) {}

  take(change: Change): void {
    const { node, rest } = this.deepest(change.path);
    if (change.op === 'set') return this.put(change.path, fromPlain(change.value));
    if (change.op === 'append')
      return this.draft(node, rest, (draft) => applyChanges(draft, [{ ...change, path: rest }]));
    if (rest.length > 0) throw new Untraceable();
    if (change.op === 'rename') this.renames.set(node, change.key);
    else this.removals.add(node);
    if (change.op === 'move') this.move(change.path, change.to);
  }

  /** Deeper edits come first, since lines added to a map and to its last member go to the same offset. */
  editsFor(node: Value): TextEdit[] {
    const replacement = this.replacements.get(node) ?? this.leftEmpty(node);
    if (replacement) return this.replace(node, replacement);
    if (node.kind !== 'map' && node.kind !== 'list') return [];
    const members = membersOf(node);
    const reached = members.filter(({ value }) => this.reached.has(value));
    const removed = reached.filter((member) => this.isRemoved(member));
    const edits = reached
      .filter((member) => !removed.includes(member))
      .flatMap(({ head, value }) => {
        const key = this.renames.get(value);
        return [...(key === undefined ? [] : [this.editorAt(head).rename(head, key)]), ...this.editsFor(value)];
      });
    const added = this.additions.get(node);
    const unwrapped = removed.length === 1 && removed[0] && this.unwrap(removed[0], added);
    if (unwrapped) return [...edits, ...unwrapped];
    for (const { head } of removed) {
      edits.push(
        ...this.editorAt(head).remove(
          this.writtenIn(head.file, members),
          removed.filter((member) => member.head.file === head.file),
        ),
      );
    }
    if (added?.kind !== 'map' && added?.kind !== 'list') return edits;
    const kept = members.filter((member) => !removed.includes(member));
    return [...edits, this.add(node, kept.length > 0 ? kept : members, added, kept.length === 0)];
  }

  /** The edits in place, if all that a map gains is the entries of the map that it loses. */
  private unwrap(wrapper: Member, added: Value | undefined): TextEdit[] | undefined {
    if (wrapper.value.kind !== 'map' || added?.kind !== 'map') return undefined;
    const inner = membersOf(wrapper.value);
    const isLifted = ({ key = '', head, value }: Member): boolean =>
      head.layout === 'block' && added.entries.get(key)?.value === value;
    return inner.length === added.entries.size && inner.every(isLifted)
      ? this.editorAt(wrapper.head).unwrap(wrapper, inner)
      : undefined;
  }

  private leftEmpty(node: Value): Value | undefined {
    if ((node.kind !== 'map' && node.kind !== 'list') || !this.isEmptied(node)) return undefined;
    const isItem = typeof this.reached.get(node)?.at(-1) === 'number';
    if (!this.isWrittenTogether(node, isItem)) return undefined;
    return node.kind === 'list' ? list([]) : mapping();
  }

  private deepest(path: Path): { node: Value; rest: Path } {
    let node: Value = this.root;
    for (const [index, step] of path.entries()) {
      const child: Value | undefined = typeof step === 'number' ? itemsAt(node)[step] : entryAt(node, step)?.value;
      if (!child) return { node, rest: path.slice(index) };
      this.reached.set(child, path.slice(0, index + 1));
      node = child;
    }
    return { node, rest: [] };
  }

  private put(path: Path, value: Value): void {
    const { node, rest } = this.deepest(path);
    if (rest.length === 0) this.replacements.set(node, value);
    else this.draft(node, rest, (draft) => withValueAt(draft, rest, value));
  }

  /** Something empty is replaced whole; anything else gets members added. */
  private draft(node: Value, rest: Path, change: (draft: Value | undefined) => Value | undefined): void {
    const fits = rest.length === 0 ? node.kind === 'list' : node.kind === 'map' && typeof rest[0] === 'string';
    if (!fits && !isNull(node)) throw new Untraceable();
    const isEmpty = node.kind === 'scalar' || membersOf(node as Collection).length === 0;
    const drafts = isEmpty ? this.replacements : this.additions;
    drafts.set(node, change(drafts.get(node)) ?? mapping());
  }

  private move(from: Path, to: Path): void {
    const moving = entryAt(this.root, ...from);
    if (!moving) throw new Untraceable();
    const { keyOrigin: head, value } = moving;
    const written = head.layout === 'block' ? this.editorAt(head).asWritten({ head, value }) : undefined;
    const { node: home } = this.deepest(to);
    const isIntoFlow = home.origin.layout === 'flow' || headOf(home)?.layout === 'flow';
    // Flow style is written afresh, which would lose comments.
    if ((!written && value.origin.via) || (isIntoFlow && commentsIn(written?.afterColon.join('\n') ?? '').length > 0))
      throw new Untraceable();
    if (written) this.moved.set(value, isIntoFlow ? { ...written, comments: [] } : written);
    this.put(to, value);
  }

  private replace(node: Value, replacement: Value): TextEdit[] {
    const editor = this.editorAt(node.origin);
    const members = (node.kind === 'list' || node.kind === 'map') && this.isEmptied(node) ? membersOf(node) : [];
    if (members[0]?.head.layout !== 'block') return editor.replace(node, replacement);
    const text = this.linesOf(node.origin.file);
    const isItem = node.kind === 'map' && text.slice(0, node.origin.start).trimEnd().endsWith('-');
    if (isItem) return editor.replace(node, replacement);
    const colon = colonBefore(text, node.origin.start);
    if (colon === undefined) throw new Untraceable();
    return [
      { file: node.origin.file, start: colon, end: colon, text: node.kind === 'list' ? ' []' : ' {}' },
      ...editor.remove(members, members),
    ];
  }

  private add(node: Collection, members: readonly Member[], added: Collection, replacesThem: boolean): TextEdit {
    const written = members.filter(({ head }) => head.layout !== 'derived' && this.textOf(head.file) !== undefined);
    const { file, start, end } = node.origin;
    const text = this.linesOf(file);
    const isBlockWithMerge = text[start] !== '{' && text.slice(start, end).includes('<<:');
    // Entries merged in with `<<` are written elsewhere in the same file, or further in.
    const isOwn = (head: Origin): boolean =>
      head.start >= start &&
      head.start <= end &&
      (!isBlockWithMerge || columnOf(text, head.start) === columnOf(text, start));
    const own = written.filter(({ head }) => head.file === file && (node.origin.via || isOwn(head)));
    const home =
      (node.kind === 'list' ? written.at(-1) : (own[0] ?? written.find(({ head }) => head.file !== file)))?.head ??
      node.origin;
    const siblings = this.writtenIn(
      home.file,
      node.kind === 'map' && own.length > 0
        ? own
        : written.filter(({ head }) => node.kind === 'list' || head.file !== file),
    );
    return this.editorAt(home).add(
      siblings.length > 0 ? siblings : [{ key: '<<', head: home, value: node }],
      membersOf(added),
      replacesThem,
    );
  }

  private writtenIn(file: string, members: readonly Member[]): Member[] {
    return members
      .filter(({ head }) => head.file === file && head.layout !== 'derived')
      .sort((a, b) => a.head.start - b.head.start);
  }

  private isRemoved({ key, value }: Member): boolean {
    if (this.replacements.has(value) && !this.removals.has(value)) return false;
    if (this.removals.has(value)) return true;
    const path = this.reached.get(value);
    if (key === undefined || !path || value.kind !== 'map') return false;
    return this.isEmptied(value) && this.isWrittenTogether(value) && this.mayGo(path);
  }

  private isEmptied(collection: Collection): boolean {
    if (this.removals.size === 0) return false;
    const members = membersOf(collection);
    return (
      members.length > 0 &&
      !collection.open &&
      !this.additions.has(collection) &&
      members.every((member) => this.isRemoved(member))
    );
  }

  /** No template could put more into it under other values. */
  private isWrittenTogether({ origin }: Collection, isItem = false): boolean {
    const text = this.linesOf(origin.file);
    const isFollowedByAction = /^[^\n]*\n(?:\s*#.*\n)*\s*\{\{/.test(text.slice(origin.end, origin.end + 400));
    return (
      origin.layout !== 'derived' && (isItem || colonBefore(text, origin.start) !== undefined) && !isFollowedByAction
    );
  }

  private linesOf(file: string): string {
    return withLineFeeds(this.textOf(file) ?? '');
  }

  private editorAt({ file, layout }: Origin): FileEditor {
    const text = layout === 'derived' ? undefined : this.textOf(file);
    if (text === undefined) throw new Untraceable();
    const editor = this.editors.get(file) ?? new FileEditor(file, text, this.moved);
    this.editors.set(file, editor);
    return editor;
  }
}
