import type { FieldMeaning } from '../../../../catalog/field-descriptions';
import { longhornFieldMeaning } from '../../../../catalog/longhorn-fields';
import { PARAMETERS, PARAMETERS_REFERENCE } from '../../../../catalog/longhorn-parameters';
import { schemaOf } from '../../../../catalog/schemas';
import { fits, textAt } from '../../../../document/access';
import type { RuleContext } from '../../../../rules/rule';
import { newestVersion } from '../../../../semantic/longhorn/installation';
import { RECURRING_JOB } from '../../../../semantic/longhorn/jobs';
import { VOLUME } from '../../../../semantic/longhorn/volume-specs';
import { cronInWords } from '../cron-words';
import { choiceList, suggestValues } from '../phrases';
import { code, type CursorContext, type Provider } from '../provider';

const USUAL_SCHEDULES = ['0 * * * *', '0 */6 * * *', '0 2 * * *', '0 3 * * 0', '0 4 1 * *'];

/** What the fields of Longhorn's kinds mean. */
export const fieldProvider: Provider = {
  hover(cursor, context) {
    const meaning = meaningAt(cursor);
    if (!meaning) return undefined;
    const written = textAt(cursor.value) ?? '';
    const effect = isSchedule(cursor)
      ? cronInWords(written)
      : cursor.on === 'value'
        ? meaning.values.get(written)
        : undefined;
    return {
      title: code(String(cursor.path.at(-1))),
      paragraphs: [effect ?? '', meaning.text, effect ? '' : choiceList(choicesOf(meaning, cursor, context))],
      link: meaning.link,
    };
  },

  complete(cursor, context) {
    const meaning = cursor.on === 'value' ? meaningAt(cursor) : undefined;
    if (!meaning) return [];
    if (isSchedule(cursor)) return USUAL_SCHEDULES.map((label) => ({ label, detail: cronInWords(label) }));
    return suggestValues(choicesOf(meaning, cursor, context));
  },
};

const isSchedule = ({ resource, path }: CursorContext): boolean =>
  resource?.type === RECURRING_JOB && fits(path, 'spec.cron');

function meaningAt({ resource, path }: CursorContext): FieldMeaning | undefined {
  if (resource?.group !== 'longhorn.io') return undefined;
  // Most fields of a Volume are the parameters of its class.
  const parameter =
    resource.type === VOLUME && path[0] === 'spec' ? PARAMETERS.get(path.slice(1).join('.')) : undefined;
  return (
    longhornFieldMeaning(resource.kind, path) ??
    (parameter && { text: parameter.meaning, values: new Map(), link: PARAMETERS_REFERENCE })
  );
}

/** Those that the version has. */
function choicesOf(
  { values }: FieldMeaning,
  { resource, path }: CursorContext,
  { catalog, versions }: RuleContext,
): [string, string][] {
  const schema =
    resource && values.size > 0
      ? schemaOf(catalog, resource.apiVersion, resource.kind, newestVersion(versions))
      : undefined;
  return [...values].filter(([choice]) => schema?.at(path)?.facts.enum?.includes(choice) ?? true);
}
