import { ACTION } from './literals';
import type { Range } from './ranges';

// Secrets must be found in templates and in text that no parser accepts, so this reads by indentation and never fails.

/** An entry, an item or a line that is neither. Its range is that of its own scalar, and may be empty. */
export interface LooseNode {
  readonly key?: string;
  /** Where the key is written, with its quotes. */
  readonly keyAt?: Range;
  readonly isItem?: boolean;
  /** Its indentation is a mistake, so it may belong wherever the line before does. */
  isAstray?: boolean;
  form: 'plain' | 'block' | 'comment';
  start: number;
  end: number;
  readonly children: LooseNode[];
}

const MAX_DEPTH = 200;
const FILLER = '\x01';
const KEY = /(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'#[{](?:[^\s:="'@]|:(?=\S)| (?!#)){0,300}?))[ \t]*:(?=\s|$)/y;
const CONFLICT_MARKER = /^([<=>|])\1{6}(?: |$)/;
const BLOCK_HEADER = /^(?:[&!]\S+ +)*[|>][-+\d]{0,2}(?:\s+#.*)?$/;
const FLOW_TOKEN =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|#.*|[[\]{},:]|[^\s[\]{},:](?:[^\n[\]{},:]|:(?![\s[\]{},]|$))*/g;

const nodeAt = (start: number, end: number, more?: Partial<LooseNode>): LooseNode => ({
  form: 'plain',
  start,
  end,
  children: [],
  ...more,
});

/** One node for each document. */
export function readLoosely(source: string): LooseNode[] {
  const text = source
    .replace(ACTION, (action) => FILLER.repeat(action.length))
    .replace(/[^\S\n\t ]/g, (space) => (space === '\r' ? '\n' : ' '));
  const documents: LooseNode[] = [];
  let open: { node: LooseNode; indent: number }[] = [];
  let hadTab = false;
  // A line that was pasted from a diff may have kept its sign.
  const lines = /^((?:\+(?= ))?[ \t]*)(\S(?:.*\S)?)/gm;
  for (let match; (match = lines.exec(text));) {
    const [, margin = '', content = ''] = match;
    const end = lines.lastIndex;
    if (margin === '' && CONFLICT_MARKER.test(content)) continue;
    let at = end - content.length;
    const isSeparator = /^---(?:\s|$)/.test(content);
    if (isSeparator || open.length === 0) {
      open = [{ node: nodeAt(at, at), indent: -1 }];
      documents.push(...open.map(({ node }) => node));
      if (isSeparator) at = skipSpace(text, at + 3, end);
    }
    const add = (node: LooseNode, indent: number): LooseNode => {
      node.isAstray = margin.includes('\t') && !hadTab;
      while ((open.at(-1)?.indent ?? -1) >= indent || open.length > MAX_DEPTH) open.pop();
      open.at(-1)?.node.children.push(node);
      open.push({ node, indent });
      return node;
    };
    if (content.startsWith('#') || content.replaceAll(FILLER, '').trim() === '') {
      // Their indentation says nothing, so they go beside the last scalar.
      const parent = open.findLast(({ node }) => node.start === node.end)?.node;
      parent?.children.push(nodeAt(at, end, { form: content.startsWith('#') ? 'comment' : 'plain' }));
      continue;
    }
    const lineStart = match.index + (margin.startsWith('+') ? 1 : 0);
    let node: LooseNode | undefined;
    // A list may stand at the indentation of its key.
    for (; text[at] === '-' && (at + 1 === end || /\s/.test(text.charAt(at + 1))); at = skipSpace(text, at + 1, end))
      node = add(nodeAt(end, end, { isItem: true }), at - lineStart + 0.5);
    KEY.lastIndex = at;
    const [entry, ...spellings] = KEY.exec(text) ?? [];
    if (entry !== undefined) {
      const keyAt = { start: at, end: at + entry.length - 1 };
      node = add(nodeAt(end, end, { key: spellings.join('').trim(), keyAt }), at - lineStart);
      at = skipSpace(text, at + entry.length, end);
    }
    node ??= add(nodeAt(end, end), at - lineStart);
    hadTab = margin.includes('\t');
    const value = text.slice(at, end);
    const indent = Math.floor(open.at(-1)?.indent ?? 0);
    if (BLOCK_HEADER.test(value)) {
      if (value.includes('#')) node.children.push(nodeAt(at + value.indexOf('#'), end, { form: 'comment' }));
      lines.lastIndex = endOfBlock(text, end, indent);
      Object.assign(node, { form: 'block', start: end, end: lines.lastIndex });
    } else if (/^(?:&\S+ +)?[[{]/.test(value)) {
      const limit = node.key === undefined && !node.isItem ? -1 : indent;
      lines.lastIndex = readFlow(text, at + value.search(/[[{]/), limit, node);
    } else if (value.startsWith('#')) node.children.push(nodeAt(at, end, { form: 'comment' }));
    else node.start = at;
  }
  return documents;
}

function skipSpace(text: string, at: number, end: number): number {
  while (at < end && (text[at] === ' ' || text[at] === '\t')) at++;
  return at;
}

function endOfBlock(text: string, from: number, indent: number): number {
  const lines = /^([ \t]*)(\S).*/gm;
  let end = (lines.lastIndex = from);
  for (let match; (match = lines.exec(text)); end = lines.lastIndex)
    if ((match[1] ?? '').length <= indent && match[2] !== FILLER) break;
  return end;
}

/** Reads `{…}` or `[…]` into a node, up to the end of its last line or a line that cannot belong to it. */
function readFlow(text: string, from: number, indent: number, top: LooseNode): number {
  const open: { node: LooseNode; isList: boolean }[] = [];
  let awaiting: LooseNode | undefined = top;
  let end = from;
  const tokens = new RegExp(FLOW_TOKEN);
  tokens.lastIndex = from;
  for (let match; (match = tokens.exec(text)); end = tokens.lastIndex) {
    const { 0: token, index } = match;
    const gap = text.slice(end, index);
    const column = gap.includes('\n') ? gap.length - gap.lastIndexOf('\n') - 1 : Infinity;
    const isOutside = (column <= indent && !/^[\]}]/.test(token)) || (column === 0 && token.startsWith('---'));
    if (isOutside || (column < Infinity && open.length === 0)) break;
    const { node: parent, isList } = open.at(-1) ?? { node: top, isList: false };
    const add = (more: Partial<LooseNode>): LooseNode => {
      const node = nodeAt(index, index, more);
      parent.children.push(node);
      return node;
    };
    const tokenEnd = index + token.trimEnd().length;
    if (token === ':') continue;
    if (token.startsWith('#')) add({ form: 'comment', end: tokenEnd });
    else if (token === ',') awaiting = undefined;
    else if (token === ']' || token === '}') awaiting = void open.pop();
    else if (token === '[' || token === '{') {
      if (open.length < MAX_DEPTH) open.push({ node: awaiting ?? add({ isItem: isList }), isList: token === '[' });
      awaiting = undefined;
    } else if (!awaiting && text[skipSpace(text, tokenEnd, text.length)] === ':')
      awaiting = add({ key: token.replace(/^["']|["']$/g, '').trim(), keyAt: { start: index, end: tokenEnd } });
    else awaiting = void Object.assign(awaiting ?? add({ isItem: isList }), { start: index, end: tokenEnd });
  }
  return end;
}
