import type { FieldMeaning } from '../../../catalog/field-descriptions';
import { textAt } from '../../../document/access';
import { listed } from '../../../semantic/wording';
import { code, type CursorContext, type Explanation, type Suggestion } from './provider';

const MOST_LISTED = 8;

/** Paragraphs to stand under the field's own meaning. */
export function remarks(...paragraphs: (string | false | undefined)[]): Explanation | undefined {
  const said = paragraphs.filter((paragraph): paragraph is string => Boolean(paragraph));
  return said.length > 0 ? { title: '', paragraphs: said } : undefined;
}

/** The user's words, each as code. */
export function codeList(items: readonly string[]): string {
  return listed(items.map(code), MOST_LISTED);
}

/** A Markdown list of values, each with what it does. */
export function choiceList(choices: Iterable<readonly [string, string]>): string {
  return [...choices].map(([value, effect]) => `- ${code(value)}: ${effect}`).join('\n');
}

/** On one of a field's choices, what that one does; elsewhere the field, with the choices on offer. */
export function explainField(
  field: string,
  { on, value }: CursorContext,
  { text, values, link }: FieldMeaning,
  offered: Iterable<readonly [string, string]> = values,
): Explanation {
  const written = textAt(value) ?? '';
  const chosen = on === 'value' ? values.get(written) : undefined;
  return chosen
    ? { title: code(`${field}: ${written}`), paragraphs: [chosen, text], link }
    : { title: code(field), paragraphs: [text, choiceList(offered)], link };
}

/** The values that a field may take, each with what it does. */
export function suggestValues(values: Iterable<readonly [string, string]> = []): Suggestion[] {
  return [...values].map(([label, detail]) => ({ label, detail }));
}

/** A paragraph of those sentences that apply. */
export function sentences(...all: (string | false | null | undefined)[]): string {
  return all.filter(Boolean).join(' ');
}
