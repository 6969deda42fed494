import type { Resource } from '../../deployment/model';
import { indentOf, lineAt, lineStartOf, nextLineOf } from '../../document/lines';
import type { Location } from '../../document/origin';
import type { Value } from '../../document/value';
import { type ParsedTemplate, TemplateSyntaxError } from '../../template/ast';
import { tokenize } from '../../template/lexer';
import { memoize } from '../../util/memoize';
import { partitionPoint } from '../../util/partition-point';
import { templateOf } from '../../workspace/documents';

/** How YAML reads the text at a place. `bare`: the value starts there, with no quote. */
type Quoting = 'block' | 'single' | 'double' | 'plain' | 'bare';

const BLOCK_HEADER = /(?::|^\s*-)\s+[|>][-+\d]{0,2}\s*(?:#.*)?$/;

/** The starts of the lines that have the header of a block scalar among the less indented lines that lead to them. */
const linesInBlocks = memoize(({ source: { text } }: ParsedTemplate) => {
  const inBlocks = new Set<number>();
  const parents: { indent: number; isBlock: boolean }[] = [];
  for (let start = 0; start < text.length; start = nextLineOf(text, start)) {
    const line = lineAt(text, start);
    const indent = indentOf(line);
    const depth = parents.findLastIndex((parent) => parent.indent < indent);
    if (parents[depth]?.isBlock) inBlocks.add(start);
    if (/^\s*(?:\{\{|$)/.test(line)) continue;
    parents.splice(depth + 1, Infinity, { indent, isBlock: inBlocks.has(start) || BLOCK_HEADER.test(line) });
  }
  return inBlocks;
});

function isInBlockScalar(template: ParsedTemplate, offset: number): boolean {
  return linesInBlocks(template).has(lineStartOf(template.source.text, offset));
}

const OPENS_COMMENT = /^(?:[^"'#]|(?<=\S)#|"[^"]*"|'[^']*')*(?<!\S)#/;

export function isInComment(template: ParsedTemplate, offset: number): boolean {
  const { text } = template.source;
  return OPENS_COMMENT.test(text.slice(lineStartOf(text, offset), offset)) && !isInBlockScalar(template, offset);
}

/** Judged from the lines alone, so that it works in a chart's template too; `undefined` where they do not tell. */
export function quotingAt(template: ParsedTemplate, offset: number): Quoting | undefined {
  const { text } = template.source;
  if (isInBlockScalar(template, offset)) return 'block';
  const value = /^\s*(?:- +)*(?:"[^"]*"|'[^']*'|[\w./-]+): +(.*)$/.exec(
    text.slice(lineStartOf(text, offset), offset),
  )?.[1];
  if (value === undefined || /^(?:[[&!*]|\{(?!\{))/.test(value)) return undefined;
  return value === '' ? 'bare' : value.startsWith('"') ? 'double' : value.startsWith("'") ? 'single' : 'plain';
}

const stringsIn = memoize(({ source }: ParsedTemplate) =>
  tokenize(source.text).filter(({ type }) => type === 'string'),
);

/** A Go string literal that survives whatever lies between a place in the file and the operator. */
export function stringLiteralAt(
  { holder: resource, value }: { holder: Resource; value: Value },
  at: Location,
  content: string,
): string | undefined {
  const { snapshot } = resource.unit.tree.model;
  const text = snapshot.text(at.file) ?? '';
  const [raw, quoted] = [`\`${content}\``, `"${content}"`];
  if (resource.template === undefined) return text[value.origin.start] === '"' ? raw : quoted;
  // In a values file, a backtick may be an escape that `tpl` removes.
  if (at.file !== resource.template)
    return text.slice(value.origin.start, value.origin.end).includes('`') ? undefined : raw;
  const template = templateOf(snapshot, at.file);
  if (!template || template instanceof TemplateSyntaxError) return undefined;
  const strings = stringsIn(template);
  const escape = strings[partitionPoint(strings, ({ start }) => start < at.start) - 1];
  if (!escape?.text.startsWith('`') || escape.end <= at.end) return raw;
  const quoting = quotingAt(template, escape.start);
  return quoting && (quoting === 'double' ? `\\"${content}\\"` : quoted);
}
