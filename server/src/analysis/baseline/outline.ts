import { lineAt, lineStartOf, nextLineOf, withLineFeeds } from '../../document/lines';
import { memoize } from '../../util/memoize';
import type { TextFile } from '../../workspace/files';

// This goes by indentation alone, so that it also works in templates and in files that do not parse.

const KEY = /^([ \t-]*)["']?([^\s"'#{:][^\s"':]*)["']?:(?:\s+(\S+)|\s*$)/;

/** A document, with its `kind` and `metadata.name` as they are written. */
interface OutlinedDocument {
  readonly kind?: string;
  readonly name?: string;
}

interface OutlinedLine {
  /** The keys under which it stands, outermost first, with its own. */
  readonly keys: readonly string[];
  readonly document: OutlinedDocument;
}

interface Heading {
  readonly key: string;
  readonly depth: number;
  readonly parent: Heading | undefined;
}

interface Outline {
  readonly document: OutlinedDocument;
  /** The innermost key of each line, by where the line starts in its file. */
  readonly headings: ReadonlyMap<number, Heading | undefined>;
}

/** One document may have thousands of findings. */
const outlinesOf = memoize(({ text }: TextFile) => ({
  text: withLineFeeds(text),
  byStart: new Map<number, Outline>(),
}));

export function outlineAt(file: TextFile, offset: number): OutlinedLine {
  const { text, byStart } = outlinesOf(file);
  const start = lineStartOf(text, offset);
  const top = start === 0 ? 0 : text.lastIndexOf('\n---', start - 1) + 1;
  const outline = byStart.get(top) ?? outlineFrom(text, top);
  byStart.set(top, outline);
  const { document, headings } = outline;
  const keys: string[] = [];
  for (let heading = headings.get(start); heading; heading = heading.parent) keys.unshift(heading.key);
  return { keys, document };
}

/** Whether a file has a document of this kind and name. */
export function hasDocument({ text }: TextFile, { kind, name }: OutlinedDocument): boolean {
  const documents = withLineFeeds(text).split('\n---').map(documentOf);
  return documents.some((one) => one.kind === kind && one.name === name);
}

function outlineFrom(text: string, start: number): Outline {
  const next = text.indexOf('\n---', start);
  const end = next < 0 ? text.length : next;
  const headings = new Map<number, Heading | undefined>();
  let open: Heading | undefined;
  for (let at = start; at <= end && !headings.has(at); at = nextLineOf(text, at)) {
    const line = lineAt(text, at);
    const [, indent = /^[ \t-]*/.exec(line)?.[0] ?? '', key] = KEY.exec(line) ?? [];
    let parent = open;
    while (parent && parent.depth >= indent.length) parent = parent.parent;
    if (key !== undefined) open = { key, depth: indent.length, parent };
    headings.set(at, key === undefined ? parent : open);
  }
  return { document: documentOf(text.slice(start, end)), headings };
}

function documentOf(text: string): OutlinedDocument {
  const found: { kind?: string; name?: string } = {};
  let [section, depth] = ['', 0];
  for (const line of text.split('\n')) {
    const [, indent, key = '', value] = KEY.exec(line) ?? [];
    if (indent === '') [section, depth] = [key, 0];
    else if (indent) depth ||= indent.length;
    if (indent === '' && key === 'kind') found.kind = value;
    if (section === 'metadata' && indent?.length === depth && key === 'name') found.name = value;
    if (found.kind && found.name) break;
  }
  return found;
}
