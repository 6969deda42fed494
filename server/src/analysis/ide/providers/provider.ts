import type { ChartUse, RenderUnit, Resource } from '../../../deployment/model';
import type { Location } from '../../../document/origin';
import type { Mapping, Path, Value } from '../../../document/value';
import type { RuleContext } from '../../../rules/rule';

/** What the cursor is on: a field of a resource, or of the values given to a chart. */
export interface CursorContext {
  readonly resource?: Resource;
  readonly chart?: ChartUse;
  /** Or the kustomization or Chart.yaml whose own field it is. */
  readonly toolFile?: string;
  /** The value of that resource, chart or file. */
  readonly root: Mapping;
  /** To the field or item. While a key is being completed, its last step is a stand-in. */
  readonly path: Path;
  readonly on: 'key' | 'value';
  readonly value: Value;
  /** Within a string value: the part of it that comes before the cursor. */
  readonly before: string;
}

/** Our own words are Markdown; anything that the user wrote goes through `code`. */
export interface Explanation {
  readonly title: string;
  readonly paragraphs: readonly string[];
  /** The upstream page. */
  readonly link?: string;
}

export interface Suggestion {
  readonly label: string;
  /** Markdown. */
  readonly detail?: string;
  /** For a key: what follows it. */
  readonly holds?: 'scalar' | 'map' | 'list';
  /** It is listed before the others. */
  readonly isPreferred?: boolean;
  /** For a value that is not a string, and so must stay unquoted. */
  readonly unquoted?: boolean;
  /** How many characters before the cursor it replaces, where that is not the whole value: one item of a comma list. */
  readonly replaces?: number;
}

/** What the editor can say about one family of fields. Every provider is asked, and the answers are joined. */
export interface Provider {
  hover?(cursor: CursorContext, context: RuleContext): Explanation | undefined;
  complete?(cursor: CursorContext, context: RuleContext): readonly Suggestion[];
  /** What the value refers to. References are found by asking this of every field. */
  definition?(cursor: CursorContext, context: RuleContext): readonly Location[];
}

/** Text as a Markdown code span, so that nothing in it can become a link, image or command. */
export function code(text: string): string {
  const line = text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').replace(/^(.{300}).+/, '$1…');
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return line.includes('`') || line.trim() === '' ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export const unitOf = ({ resource, chart }: CursorContext): RenderUnit | undefined => (resource ?? chart)?.unit;

export interface Completion {
  readonly isPreferred?: boolean;
  readonly label: string;
  readonly detail?: string;
  readonly kind: 'key' | 'value' | 'snippet';
  readonly replaces: Location;
  /** For a snippet, in LSP's snippet syntax. Further lines are relative to the indentation of the first. */
  readonly text: string;
}
