import { templateFunctionNames, versionsOfFunction } from '../../../../catalog/eso-templates';
import type { Resource } from '../../../../deployment/model';
import { covers, type Location } from '../../../../document/origin';
import type { RuleContext } from '../../../../rules/rule';
import { fetchedKeysOf } from '../../../../semantic/eso/keys';
import { stringLiteralAt } from '../../../../semantic/eso/quoting';
import {
  sourceOf,
  TEMPLATED_TYPES,
  type TemplateField,
  templateFieldsOf,
  templatesOf,
} from '../../../../semantic/eso/templates';
import { code, type CursorContext, type Provider } from '../provider';
import { sourceOfFetchedKey } from './describe-secret';

const IDENTIFIER = /^[A-Za-z_]\w*$/;

/** The keys and functions in the templates that the operator runs. */
export const templateProvider: Provider = {
  hover(cursor) {
    const key = keyAt(cursor);
    if (!cursor.resource || key === undefined) return undefined;
    const { known, isOpen } = fetchedKeysOf(cursor.resource);
    const unknown = isOpen
      ? 'Not under `data`, so it must come from `dataFrom`.'
      : 'This ExternalSecret does not fetch it.';
    return {
      title: `Key ${code(key)}`,
      paragraphs: [known.has(key) ? `Fetched: ${sourceOfFetchedKey(cursor.resource, key)}.` : unknown],
    };
  },

  complete(cursor, context) {
    const { resource, before } = cursor;
    const field = fieldAt(cursor);
    const action = before.slice(before.lastIndexOf('{{'));
    // In a chart's template the outer braces are Helm's, which has no keys.
    const isOperators =
      resource?.template !== cursor.value.origin.file || /\{\{[^}]*\{\{[^}]*$/.test(before.slice(-500));
    if (!resource || !field || !action.startsWith('{{') || action.includes('}}') || !isOperators) return [];
    const keys = inputOf(field, resource);

    const inIndex = /\bindex\s+[.$]\s+(?:\\?"|`)([\w.-]*)$/.exec(action)?.[1];
    if (inIndex !== undefined)
      return keys.map(({ key, detail }) => ({ label: key, detail, replaces: inIndex.length, unquoted: true }));
    const piped = /\|\s*(\w*)$/.exec(action)?.[1];
    if (piped !== undefined)
      return functions(context).map((label) => ({ label, replaces: piped.length, unquoted: true }));
    const [, lead, typed = ''] = /^(\{\{-?\s*|.*[\s(])(\.[\w-]*)?$/s.exec(action) ?? [];
    if (lead === undefined || (typed === '' && !/^\{\{-?\s*$/.test(lead))) return [];
    return keys.flatMap(({ key, detail }) => {
      const label = IDENTIFIER.test(key) ? `.${key}` : readWithIndex(key, cursor, resource, lead);
      return label === undefined ? [] : { label, detail, replaces: typed.length, unquoted: true };
    });
  },

  definition(cursor) {
    const key = keyAt(cursor);
    const origin = cursor.resource && key !== undefined ? fetchedKeysOf(cursor.resource).known.get(key) : undefined;
    return origin ? [origin] : [];
  },
};

function fieldAt({ resource, value, on }: CursorContext): TemplateField | undefined {
  const isTemplated = resource && on === 'value' && TEMPLATED_TYPES.includes(resource.type);
  return isTemplated ? templateFieldsOf(resource).find((field) => field.value === value) : undefined;
}

function inputOf({ input }: TemplateField, resource: Resource): { key: string; detail: string }[] {
  if (input === 'name') return [{ key: 'value', detail: 'The name of the key that is rewritten' }];
  const keys = input === 'fetched' ? [...fetchedKeysOf(resource).known.keys()] : [];
  return keys.map((key) => ({ key, detail: sourceOfFetchedKey(resource, key) }));
}

function functions({ versions }: RuleContext): string[] {
  return templateFunctionNames().filter((name) => versions.isWithin('eso', versionsOfFunction(name) ?? {}) !== false);
}

function cursorOf({ value, before }: CursorContext, { unit }: Resource): Location {
  const { file, start } = value.origin;
  const isQuoted = /["']/.test(unit.tree.model.snapshot.text(file)?.[start] ?? '');
  const offset = start + before.length + (isQuoted ? 1 : 0);
  return { file, start: offset, end: offset };
}

function readWithIndex(key: string, cursor: CursorContext, resource: Resource, lead: string): string | undefined {
  const literal = stringLiteralAt({ holder: resource, value: cursor.value }, cursorOf(cursor, resource), key);
  if (literal === undefined) return undefined;
  return /(?:\{\{-?|\(|\bif|\bwith)\s*$/.test(lead) ? `index . ${literal}` : `(index . ${literal})`;
}

/** The fetched key that the template reads at the cursor. */
function keyAt(cursor: CursorContext): string | undefined {
  const { resource, value, before, on } = cursor;
  if (!resource || on !== 'value' || before === '' || !TEMPLATED_TYPES.includes(resource.type)) return undefined;
  const template = templatesOf(resource).find((one) => one.value === value && one.input === 'fetched');
  const { file, start: offset } = cursorOf(cursor, resource);
  const read = template?.reads?.keys.find((one) => {
    const source = sourceOf(template, one);
    return source && covers(source, file, offset);
  });
  return read?.fields[0];
}
