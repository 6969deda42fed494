import type { ContentCache } from '../util/content-cache';
import { partitionPoint } from '../util/partition-point';
import type { Reader } from './syntax';
import type { Entry, Value } from './value';

// What charts render repeats itself from app to app, and an edit leaves most of a document as it was. So the blocks that
// have been parsed before are cut out of a text, `yaml` parses the rest, and their values are put back in. Indentation only
// suggests where a block ends: `yaml` confirms it when the block is first parsed, and again wherever it was cut out.

/** Whole lines that seem to be one entry of a map, or one item of a list. */
interface Block {
  readonly start: number;
  readonly indent: number;
  readonly isItem: boolean;
  end: number;
  /** The index of the block that follows it. */
  next: number;
}

/** A block that has been parsed, with offsets into the text that it was found in then. */
export interface ParsedBlock {
  readonly member: Entry | Value;
  readonly start: number;
  /** That of its last value. */
  readonly end: number;
  readonly nodes: number;
  readonly height: number;
}

/** A run of parsed blocks, and the line that stands in for them. */
interface Cut {
  readonly first: Block;
  readonly blocks: { readonly parsed: ParsedBlock; readonly shift: number }[];
  /** Where the stand-in's line starts in the rest, and where its line break is. */
  readonly at: number;
  readonly lineEnd: number;
  /** In the whole text. */
  end: number;
}

const [SPACE, DASH] = [32, 45];
const INDENT_BEFORE_CONTENT = /(?:^|\n) *(?=[ \t]*[^ \t\r\n#])/g;
/** What such a line means depends on those around it. */
const UNUSUAL_STARTS = '?:&!%\t';
/** What may follow the last value of a block. A tab there is a mistake or not, depending on the next line. */
const BLANKS_AND_COMMENTS = /(?:[ \r\n]+|#[^\n]*)*/y;
const OPENS_BLOCK_SCALAR = /[^\n]*[|>][-+\d]*[ \t\r]*\n/y;

function blocksIn(text: string): Block[] {
  const blocks: Block[] = [];
  const open: Block[] = [];
  for (INDENT_BEFORE_CONTENT.lastIndex = 0; INDENT_BEFORE_CONTENT.test(text); INDENT_BEFORE_CONTENT.lastIndex++) {
    const content = INDENT_BEFORE_CONTENT.lastIndex;
    let start = content;
    while (text.charCodeAt(start - 1) === SPACE) start--;
    const indent = content - start;
    const isItem = text.charCodeAt(content) === DASH && !(text.charCodeAt(content + 1) > SPACE);
    for (let last = open.at(-1); last && last.indent >= indent; last = open.at(-1)) {
      // A list may stand in its key's column.
      if (last.indent === indent && isItem && !last.isItem) break;
      last.end = start;
      last.next = blocks.length;
      open.pop();
    }
    const block = { start, indent, isItem, end: text.length, next: Number.MAX_SAFE_INTEGER };
    blocks.push(block);
    open.push(block);
  }
  return blocks;
}

/** A text without the blocks that have been parsed before. */
export class Abridged {
  readonly rest: string;
  private readonly cuts: Cut[] = [];
  private restored = 0;
  /** The blocks that are left, by the offset of their key or item. */
  private readonly unparsed = new Map<number, Block>();
  private readonly found: [Block, ParsedBlock][] = [];
  private readonly kind: string;

  constructor(
    private readonly text: string,
    dialect: Reader,
    private readonly cache: ContentCache,
  ) {
    this.kind = `${dialect} block`;
    this.rest = this.withoutParsed(blocksIn(text));
  }

  /** Where an offset of the rest is in the whole text. */
  offsetOf(offset: number): number {
    const cut = this.cutFrom(offset);
    if (!cut) return offset;
    if (offset < cut.lineEnd) return cut.first.start + offset - cut.at;
    const last = offset === cut.lineEnd ? cut.blocks.at(-1) : undefined;
    return last ? last.parsed.end + last.shift : cut.end + offset - cut.lineEnd - 1;
  }

  /** The blocks that a member of a collection stands in for, given its range in the rest. They are met in order. */
  restore(start: number, end: number): Cut['blocks'] | undefined {
    const cut = this.cuts[this.restored];
    if (cut?.lineEnd !== end || start !== cut.at + cut.first.indent + (cut.first.isItem ? 2 : 0)) return undefined;
    this.restored++;
    return cut.blocks;
  }

  /** Notes a member that `yaml` found in this range of the whole text, if it has a block to itself. */
  note(member: Entry | Value, from: number, to: number, nodes: number, height: number): void {
    const block = this.unparsed.get(from);
    const isItem = 'kind' in member;
    if (block?.isItem !== isItem || to > block.end) return;
    // An empty value stands after the space that follows its key.
    let end = to;
    while (this.text.charCodeAt(end - 1) <= SPACE) end--;
    BLANKS_AND_COMMENTS.lastIndex = end;
    if (BLANKS_AND_COMMENTS.test(this.text) && BLANKS_AND_COMMENTS.lastIndex >= block.end)
      this.found.push([block, { member, start: block.start, end, nodes, height }]);
  }

  /** Whether every stand-in was read as a member, and not as part of a string. If so, the new blocks are kept. */
  confirm(): boolean {
    if (this.restored < this.cuts.length) return false;
    for (const [{ start, end }, parsed] of this.found) this.cache.keep(this.kind, this.text.slice(start, end), parsed);
    return true;
  }

  private cutFrom(offset: number): Cut | undefined {
    const { cuts, restored } = this;
    const isLatest = (cuts[restored - 1]?.at ?? 0) <= offset && offset < (cuts[restored]?.at ?? Infinity);
    return cuts[(isLatest ? restored : partitionPoint(cuts, ({ at }) => at <= offset)) - 1];
  }

  private withoutParsed(blocks: readonly Block[]): string {
    const { text, cuts } = this;
    let rest = '';
    for (let index = 0, block = blocks[0]; block; block = blocks[index]) {
      const { start, end, indent, isItem } = block;
      if (UNUSUAL_STARTS.includes(text.charAt(start + indent))) {
        cuts.length = 0;
        this.unparsed.clear();
        return text;
      }
      const parsed = this.cache.find(this.kind, text.slice(start, end)) as ParsedBlock | undefined;
      if (!parsed) {
        this.unparsed.set(start + indent + (isItem ? 2 : 0), block);
        OPENS_BLOCK_SCALAR.lastIndex = start;
        index = OPENS_BLOCK_SCALAR.test(text) ? block.next : index + 1;
        continue;
      }
      let cut = cuts.at(-1);
      if (cut?.end !== start || cut.first.indent !== indent || cut.first.isItem !== isItem) {
        rest += text.slice(cut?.end ?? 0, start);
        const at = rest.length;
        rest += `${' '.repeat(indent)}${isItem ? '-' : '_:'} _\n`;
        cuts.push((cut = { first: block, blocks: [], at, lineEnd: rest.length - 1, end }));
      }
      cut.blocks.push({ parsed, shift: start - parsed.start });
      cut.end = end;
      index = block.next;
    }
    return rest + text.slice(cuts.at(-1)?.end ?? 0);
  }
}
