import { type FieldMeaning, longhornFieldMeaning } from '../../../../catalog/longhorn-fields';
import { PARAMETERS, PARAMETERS_REFERENCE } from '../../../../catalog/longhorn-parameters';
import { schemaOf } from '../../../../catalog/schemas';
import { textAt } from '../../../../document/access';
import { RECURRING_JOB } from '../../../../semantic/longhorn/jobs';
import { VOLUME } from '../../../../semantic/longhorn/volume-specs';
import { newestRelease } from '../../../../semantic/longhorn/versions';
import type { RuleContext } from '../../../../rules/rule';
import { cronInWords } from '../cron-words';
import { code, fits, type Guide, type Spot } from '../provider';
import { choiceList } from '../phrases';

const USUAL_SCHEDULES = ['0 * * * *', '0 */6 * * *', '0 2 * * *', '0 3 * * 0', '0 4 1 * *'];

/** What the fields of Longhorn's kinds mean. */
export const fieldGuide: Guide = {
  explain(spot, context) {
    const meaning = meaningAt(spot);
    if (!meaning) return undefined;
    const written = textAt(spot.value) ?? '';
    const effect = isSchedule(spot)
      ? cronInWords(written)
      : spot.on === 'value'
        ? meaning.choices.get(written)
        : undefined;
    return {
      title: code(String(spot.path.at(-1))),
      paragraphs: [effect ?? '', meaning.text, effect ? '' : choiceList(choicesOf(meaning, spot, context))],
      link: meaning.link,
    };
  },

  suggest(spot, context) {
    const meaning = spot.on === 'value' ? meaningAt(spot) : undefined;
    if (!meaning) return [];
    if (isSchedule(spot)) return USUAL_SCHEDULES.map((label) => ({ label, detail: cronInWords(label) }));
    return choicesOf(meaning, spot, context).map(([label, detail]) => ({ label, detail }));
  },
};

const isSchedule = ({ resource, path }: Spot): boolean => resource?.type === RECURRING_JOB && fits(path, 'spec.cron');

function meaningAt({ resource, path }: Spot): FieldMeaning | undefined {
  if (resource?.group !== 'longhorn.io') return undefined;
  // Most fields of a Volume are the parameters of its class.
  const parameter =
    resource.type === VOLUME && path[0] === 'spec' ? PARAMETERS.get(path.slice(1).join('.')) : undefined;
  return (
    longhornFieldMeaning(resource.kind, path) ??
    (parameter && { text: parameter.meaning, choices: new Map(), link: PARAMETERS_REFERENCE })
  );
}

/** Those that the release has. */
function choicesOf(
  { choices }: FieldMeaning,
  { resource, path }: Spot,
  { catalog, versions }: RuleContext,
): [string, string][] {
  const schema =
    resource && choices.size > 0
      ? schemaOf(catalog, resource.apiVersion, resource.kind, newestRelease(versions))
      : undefined;
  return [...choices].filter(([choice]) => schema?.at(path)?.facts.enum?.includes(choice) ?? true);
}
