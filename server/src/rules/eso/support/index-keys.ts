import { tracedFrom } from '../../../document/traced-text';
import { HELM_OBJECTS } from '../../../semantic/eso/helm-actions';
import { readsOf } from '../../../semantic/eso/key-reads';
import type { OperatorTemplate } from '../../../semantic/eso/templates';
import { type Extent, TemplateSyntaxError } from '../../../template/ast';
import { parseTemplate } from '../../../template/parser';

/** A key written after a dot although Go's syntax cannot reach it that way. */
export interface DottedKey extends Extent {
  readonly key: string;
  /** `.` or `$`. */
  readonly input: string;
  /** Go refuses to parse it, as opposed to reading it as nested fields. */
  readonly isUnparsable: boolean;
  /** It starts its command, so that `index` needs no parentheses. */
  readonly standsFirst: boolean;
  /** The dot is certainly the template's input there. */
  readonly isOfInput: boolean;
}

const MAX_KEYS = 100;
const DOTTED = /(?<=[\s({|]|:?=)\$?\.\w[\w.-]*\w(?=[\s)|}])/g;

function dottedKeyAt(text: string, { start, end }: Extent, isUnparsable: boolean, isOfInput: boolean): DottedKey {
  const written = text.slice(start, end);
  const standsFirst = /(?:\{\{-?|\(|:?=|\bif|\bwith)\s*$/.test(text.slice(Math.max(0, start - 40), start));
  const input = written.startsWith('$') ? '$' : '.';
  return { start, end, key: written.replace(/^\$?\./, ''), input, isUnparsable, standsFirst, isOfInput };
}

/** Fixes one unparsable key after another in a copy, so that all are found at once, and with them any error that is left. */
export function dottedKeysOf(template: OperatorTemplate): { keys: DottedKey[]; error?: TemplateSyntaxError } {
  const unparsable: Extent[] = [];
  let { text, parsed } = template;
  while (parsed instanceof TemplateSyntaxError && unparsable.length < MAX_KEYS) {
    const { start } = parsed;
    const match = /^bad (?:character U\+002D|number)/.test(parsed.message)
      ? [...text.matchAll(DOTTED)].find(({ index, 0: word }) => index <= start && start < index + word.length)
      : undefined;
    if (!match) break;
    const end = match.index + match[0].length;
    unparsable.push({ start: match.index, end });
    text = text.slice(0, match.index) + match[0].replace(/(?<=\..*)./g, 'x') + text.slice(end);
    parsed = parseTemplate(tracedFrom(text));
  }
  const reads =
    parsed instanceof TemplateSyntaxError
      ? []
      : (text === template.text && template.reads ? template.reads : readsOf(parsed.body)).keys;
  const nested = reads.filter(({ fields }) => fields.length > 1 && !HELM_OBJECTS.has(fields[0] ?? ''));
  const starts = new Set(reads.map(({ start }) => start));
  const keys = [
    ...unparsable.map((extent) => dottedKeyAt(template.text, extent, true, starts.has(extent.start))),
    ...nested.map((read) => dottedKeyAt(template.text, read, false, true)),
  ];
  return { keys, error: parsed instanceof TemplateSyntaxError ? parsed : undefined };
}
