import { walk } from '../access';
import { columnOf, indentOf, lineAt, lineBreakOf, lineEndOf, lineStartOf, nextLineOf, withLineFeeds } from '../lines';
import type { Origin } from '../origin';
import { isNull, type Primitive, type Value } from '../value';
import {
  beforeConditions,
  blockEndOf,
  commentedEndOf,
  commentedStartOf,
  commentsIn,
  dashBefore,
  openBlocksIn,
} from './block-extent';
import { type TextEdit, Untraceable } from './text-edit';
import { BlockWriter, flowEntry, flowText, indented, type MovedEntry, scalarText, styleOf } from './writer';

/** An entry of a map, or with no key an item of a list. */
export interface Member {
  readonly key?: string;
  /** The key's origin, or the item's. */
  readonly head: Origin;
  readonly value: Value;
}

type NewMember = Omit<Member, 'head'>;

/** Takes one of `all` out for each of `some`. */
function without(all: readonly string[], some: readonly string[]): string[] {
  const left = [...all];
  for (const one of some) if (left.includes(one)) left.splice(left.indexOf(one), 1);
  return left;
}

/** Whether lines mean the same at another indentation. */
const isMovable = (text: string): boolean => openBlocksIn(text) === 0 && !/\bn?indent \d/.test(text);

/** Makes the smallest edits to one file, in its author's style. */
export class FileEditor {
  private readonly text: string;
  private readonly lineBreak: string;
  private readonly writer: BlockWriter;

  constructor(
    private readonly file: string,
    saved: string,
    private readonly moved: ReadonlyMap<Value, MovedEntry>,
  ) {
    this.text = withLineFeeds(saved);
    this.lineBreak = lineBreakOf(saved);
    this.writer = new BlockWriter(styleOf(this.text), moved);
  }

  rename({ start, end, layout }: Origin, key: string): TextEdit {
    return this.edit(start, end, scalarText(key, this.text[start], layout === 'flow'));
  }

  replace(old: Value, value: Value): TextEdit[] {
    const { start, end, layout } = old.origin;
    const written = this.text.slice(start, end);
    if (commentsIn(written).length > 0 || (written.includes('{{') && old.kind !== 'scalar')) throw new Untraceable();
    const isBlockText = layout === 'block' && value.kind === 'scalar' && String(value.value).includes('\n');
    if (value.kind === 'scalar' && start < end && !isBlockText)
      return [this.edit(start, end, scalarText(value.value, this.quoteFor(value.value, written), layout === 'flow'))];
    if (layout === 'flow') return [this.edit(start, end, `${start < end ? '' : ' '}${flowText(value, this.isJson())}`)];
    const colon = this.text.slice(0, start).trimEnd().length - 1;
    if (this.text[colon] !== ':') return [this.edit(start, end, flowText(value, false))];
    const [first = '', ...rest] = this.writer.afterColon(value);
    const last = isNull(old) && start === end ? colon + 1 : end;
    const column = lineAt(this.text, colon).search(/[^\s-]/);
    return [this.edit(colon + 1, last, first), this.insertLines(lineEndOf(this.text, last), rest, column)];
  }

  /** Adds members after the last of `siblings` that stands outside any template condition. */
  add(siblings: readonly Member[], added: readonly NewMember[], replacesThem = false): TextEdit {
    const [first] = siblings;
    const last = siblings.at(-1);
    if (!first || !last) throw new Untraceable();
    if (last.head.layout === 'flow') return this.addToFlow(last, added, replacesThem);
    const start = this.startOf(first);
    const column = columnOf(this.text, start);
    const lines = added.flatMap(({ key, value }) =>
      key === undefined ? this.writer.item(value) : this.writer.entry(key, value),
    );
    // The first line of a file is removed with the line break after it, so what takes its place goes before it.
    if (replacesThem && lineStartOf(this.text, start) === 0)
      return this.edit(
        0,
        0,
        indented(lines, column)
          .map((line) => line + this.lineBreak)
          .join(''),
      );
    const outside = beforeConditions(this.text, start);
    if (outside !== undefined) return this.insertLines(outside, lines, column);
    for (const sibling of siblings.toReversed()) {
      const from = this.startOf(sibling);
      const end = commentedEndOf(this.text, from);
      if (columnOf(this.text, from) === column && openBlocksIn(this.text.slice(start, end)) === 0)
        return this.insertLines(end, lines, column);
    }
    throw new Untraceable();
  }

  /** Removes members. Their comments stay, unless they go along to another place. */
  remove(siblings: readonly Member[], removed: readonly Member[]): TextEdit[] {
    const heir = siblings.findIndex((sibling) => !removed.includes(sibling));
    const leading = siblings.slice(0, Math.max(heir, 0));
    const handover = this.handOverDash(leading, siblings[heir]);
    return removed.map((member) => {
      if (handover && leading.includes(member)) return handover;
      if (member.head.layout !== 'flow') return this.removeFromBlock(member);
      const index = siblings.indexOf(member);
      const isFollowed = siblings.slice(index + 1).some((sibling) => !removed.includes(sibling));
      return this.removeFromFlow(member, siblings[index - 1], isFollowed ? siblings[index + 1] : undefined);
    });
  }

  /** Puts the entries of a map in the place of its key, by their indentation alone; `undefined` if that takes more. */
  unwrap({ head }: Member, inner: readonly Member[]): TextEdit[] | undefined {
    const [from, end] = [nextLineOf(this.text, head.start), commentedEndOf(this.text, head.start)];
    const [, margin, comment] = /^( *)[\w.-]+:(?: +(#.*))?\s*$/.exec(lineAt(this.text, head.start)) ?? [];
    const body = this.text.slice(from, end);
    const isInside = ({ head: one }: Member): boolean => one.file === this.file && one.start >= from && one.end <= end;
    if (margin === undefined || !inner.every(isInside) || !isMovable(body)) return undefined;
    const step = Math.min(...inner.map((one) => columnOf(this.text, one.head.start))) - margin.length;
    return [
      this.edit(head.start - margin.length, from, comment ? margin + comment + this.lineBreak : ''),
      ...[...body.matchAll(/^ +/gm)].flatMap(({ 0: { length }, index }) =>
        length < margin.length + step ? [] : this.edit(from + index, from + index + step, ''),
      ),
    ];
  }

  asWritten({ head }: Member): MovedEntry {
    const written = this.text.slice(head.end, commentedEndOf(this.text, head.start));
    if (!isMovable(written)) throw new Untraceable();
    const column = columnOf(this.text, head.start);
    const lines = written.replace(/^\s*:/, '').split(/\r?\n/);
    const top = commentedStartOf(this.text, head.start);
    const comments = commentsIn(this.text.slice(top, head.start));
    return {
      comments: comments.length > 0 && lineAt(this.text, top - 1).trim() === '' ? ['', ...comments] : comments,
      afterColon: lines.map((line, index) => (index === 0 ? line : line.slice(Math.min(column, indentOf(line))))),
    };
  }

  private addToFlow(last: Member, added: readonly NewMember[], isAlone: boolean): TextEdit {
    const { start } = last.head;
    const margin = this.text.slice(lineStartOf(this.text, start), start);
    const separator = margin.trim() === '' ? `,${this.lineBreak}${margin}` : ', ';
    const isJson = this.isJson() || this.text[start] === '"';
    const texts = added.map(
      ({ key, value }) => separator + (key === undefined ? flowText(value, isJson) : flowEntry(key, value, isJson)),
    );
    return this.edit(this.flowEndOf(last), this.flowEndOf(last), texts.join('').slice(isAlone ? separator.length : 0));
  }

  private removeFromFlow(member: Member, previous: Member | undefined, next: Member | undefined): TextEdit {
    const start = next || !previous ? member.head.start : this.flowEndOf(previous);
    const end = next ? next.head.start : this.flowEndOf(member);
    if (commentsIn(this.text.slice(start, end)).length > 0) throw new Untraceable();
    return this.edit(start, end, '');
  }

  /** Removes the first entries of an item, so that the next one takes over its dash. Comments go above that. */
  private handOverDash(removed: readonly Member[], heir: Member | undefined): TextEdit | undefined {
    const [first] = removed;
    if (first?.key === undefined || first.head.layout === 'flow' || !heir) return undefined;
    const { start } = first.head;
    const margin = this.text.slice(lineStartOf(this.text, start), start);
    const isAdjacent = ({ head }: Member, index: number): boolean =>
      /^(?:\s*#.*\r?\n)*\s*$/.test(
        this.text.slice(blockEndOf(this.text, head.start), (removed[index + 1] ?? heir).head.start),
      );
    const written = ' '.repeat(margin.length) + this.text.slice(start, heir.head.start);
    if (!margin.includes('-') || !removed.every(isAdjacent) || openBlocksIn(written) !== 0) return undefined;
    const comments = without(commentsIn(written), this.movedCommentsOf(removed));
    if (comments.length === 0) return this.edit(start, heir.head.start, '');
    const lines = [...indented(comments, indentOf(margin)), margin];
    return this.edit(start - margin.length, heir.head.start, lines.join(this.lineBreak));
  }

  private removeFromBlock(member: Member): TextEdit {
    const start = this.startOf(member);
    const column = columnOf(this.text, start);
    const moving = this.movedCommentsOf([member]);
    const end = (moving.length > 0 ? commentedEndOf : blockEndOf)(this.text, start);
    const written = ' '.repeat(column) + this.text.slice(start, end);
    if (openBlocksIn(written) !== 0) throw new Untraceable();
    const above = this.moved.get(member.value)?.comments ?? [];
    const comments = indented(without([...above, ...commentsIn(written)], moving), column);
    const kept = comments.map((comment) => this.lineBreak + comment).join('');
    if (this.text.slice(start - column, start).trim() !== '')
      return this.edit(this.text.slice(0, start).trimEnd().length, end, kept);
    const lineStart = above.length > 0 ? commentedStartOf(this.text, start) : start - column;
    if (lineStart === 0)
      return this.edit(0, nextLineOf(this.text, end), comments.map((comment) => comment + this.lineBreak).join(''));
    let previous = lineStartOf(this.text, lineStart - 1);
    // One of the blank lines around it is enough.
    const isSetApart = [previous, nextLineOf(this.text, end)].every((at) => lineAt(this.text, at).trim() === '');
    if (isSetApart && kept === '' && previous > 0) previous = lineStartOf(this.text, previous - 1);
    return this.edit(lineEndOf(this.text, previous), end, kept);
  }

  private movedCommentsOf(members: readonly Member[]): string[] {
    return members
      .flatMap((member) => walk(member.value).flatMap(({ value }) => this.moved.get(value) ?? []))
      .flatMap(({ comments, afterColon }) => [...comments, ...commentsIn(afterColon.join('\n'))]);
  }

  private startOf({ key, head }: Member): number {
    return key === undefined ? dashBefore(this.text, head.start) : head.start;
  }

  private flowEndOf({ head, value }: Member): number {
    if (value.origin.file !== this.file || value.origin.end < head.end) throw new Untraceable();
    return value.origin.end;
  }

  /** The old quotes, unless single ones spare escapes that the author did not have. */
  private quoteFor(value: Primitive, written: string): string | undefined {
    const isSpared = String(value).includes('"') && !written.includes('\\') && !this.isJson();
    return isSpared && written.startsWith('"') ? "'" : written[0];
  }

  private isJson(): boolean {
    return this.file.endsWith('.json');
  }

  private insertLines(at: number, lines: readonly string[], column: number): TextEdit {
    return this.edit(
      at,
      at,
      indented(lines, column)
        .map((line) => this.lineBreak + line)
        .join(''),
    );
  }

  private edit(start: number, end: number, text: string): TextEdit {
    return { file: this.file, start, end, text };
  }
}
