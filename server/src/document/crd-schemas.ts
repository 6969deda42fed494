import { lineStartOf } from './lines';
import { TextBuilder, type TracedText } from './traced-text';
import { UNKNOWN_MARK } from './value';

const LARGE_CRD = 4096;
const KEY = 'openAPIV3Schema:';
const KEY_LINE = / +openAPIV3Schema:(?=[ \t]*\r?$)/my;
const MEMBER = /(?:[\w"']+:(?:\s|$)|- )/y;

/** The text of a large CRD with its schemas unknown. They are most of the bytes that a repository deploys, and almost no rule needs them. */
export function withoutCrdSchemas(source: TracedText): TracedText {
  const { text } = source;
  if (text.length < LARGE_CRD || !text.includes(KEY) || !/^kind: ["']?CustomResourceDefinition\b/m.test(text))
    return source;
  const output = new TextBuilder();
  let copied = 0;
  for (
    let key = text.indexOf(KEY);
    key >= 0;
    key = text.indexOf(KEY, Math.max(copied, text.indexOf('\n', key) + 1 || text.length))
  ) {
    const line = (KEY_LINE.lastIndex = lineStartOf(text, key));
    if (!KEY_LINE.test(text)) continue;
    output.copy(source, copied, key + KEY.length).write(` ${UNKNOWN_MARK}`);
    copied = endOfBlock(text, key, key - line);
  }
  return copied === 0 ? source : output.copy(source, copied).build();
}

/** The line break before the next member that stands at this column or left of it. */
function endOfBlock(text: string, from: number, column: number): number {
  for (let end = text.indexOf('\n', from); end >= 0; end = text.indexOf('\n', end + 1)) {
    let indent = 0;
    while (indent <= column && text.charCodeAt(end + 1 + indent) === 32) indent++;
    MEMBER.lastIndex = end + 1 + indent;
    if (indent <= column && MEMBER.test(text)) return end;
  }
  return text.length;
}
