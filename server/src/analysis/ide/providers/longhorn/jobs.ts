import { LONGHORN_DOCS } from '../../../../catalog/longhorn-settings';
import type { RenderUnit } from '../../../../deployment/model';
import { entryAt, fits, textAt, textsAt } from '../../../../document/access';
import type { Value } from '../../../../document/value';
import { CLAIM_TYPES } from '../../../../semantic/longhorn/claims';
import {
  choiceOfLabel,
  type Jobs,
  jobsAnywhere,
  jobsAround,
  labelOfChoice,
  placesServing,
  SOURCE_LABEL,
} from '../../../../semantic/longhorn/jobs';
import { type JobChoice, parseJobSelector } from '../../../../semantic/longhorn/parameter-value';
import { VOLUME } from '../../../../semantic/longhorn/volume-specs';
import { cronInWords } from '../cron-words';
import { code, type CursorContext, type Provider, unitOf } from '../provider';
import { parameterOf } from './parameters';

const LINK = `${LONGHORN_DOCS}/snapshots-and-backups/scheduling-backups-and-snapshots/`;
const MOST_LISTED = 10;

/** The labels and selectors that bind a volume to RecurringJobs. */
export const jobProvider: Provider = {
  hover(cursor) {
    const key = labelAt(cursor);
    if (key === SOURCE_LABEL)
      return {
        title: code(key),
        paragraphs: [
          "With `enabled`, the claim's job labels replace those of its volume. Without it, Longhorn ignores them.",
        ],
        link: LINK,
      };
    const [unit, choices] = [unitOf(cursor), choicesAt(cursor)];
    if (!unit || choices.length === 0) return undefined;
    const lines = choices.flatMap((choice) => jobsServing(choice, unit)).map(describeJob);
    const served =
      lines.length > 0
        ? ['Served by:', [...new Set(lines)].slice(0, MOST_LISTED).join('\n')]
        : ['No RecurringJob in this repository serves it.'];
    return { title: key === undefined ? '' : code(key), paragraphs: served, link: LINK };
  },

  definition(cursor) {
    const unit = unitOf(cursor);
    // A label is referred to by its key alone.
    if (!unit || (cursor.on === 'key') !== (labelAt(cursor) !== undefined)) return [];
    return choicesAt(cursor).flatMap((choice) => placesServing(jobsFor(unit), choice));
  },

  complete(cursor) {
    const [key, unit] = [labelAt(cursor), unitOf(cursor)];
    const isSelector = cursor.on === 'value' && parameterOf(cursor) === 'recurringJobSelector';
    if (!unit || (key === undefined && !isSelector)) return [];
    if (key !== undefined && cursor.on === 'value')
      return key === SOURCE_LABEL || choiceOfLabel(key) ? [{ label: 'enabled' }] : [];
    const { names, groups } = jobsFor(unit);
    const choices = [
      ...[...groups.keys()].map((name) => ({ name, isGroup: true })),
      ...[...names.keys()].map((name) => ({ name, isGroup: false })),
    ];
    if (isSelector) return choices.map((choice) => ({ label: JSON.stringify([choice]) }));
    const source = choices.length > 0 && cursor.resource?.type !== VOLUME ? [SOURCE_LABEL] : [];
    return [...source, ...choices.map(labelOfChoice)]
      .filter((label) => !entryAt(cursor.root, ...cursor.path.slice(0, -1), label))
      .map((label) => ({ label, holds: 'scalar' }));
  },
};

function jobsFor(unit: RenderUnit): Jobs {
  return jobsAround(unit).names.size > 0 ? jobsAround(unit) : jobsAnywhere(unit.tree.model);
}

/** The key of a label of a claim or Volume. */
function labelAt({ resource, path }: CursorContext): string | undefined {
  if (!resource || ![...CLAIM_TYPES, VOLUME].includes(resource.type)) return undefined;
  const pattern =
    resource.type === 'apps/StatefulSet' ? 'spec.volumeClaimTemplates.*.metadata.labels.*' : 'metadata.labels.*';
  return fits(path, pattern) ? String(path.at(-1)) : undefined;
}

function choicesAt(cursor: CursorContext): JobChoice[] {
  const key = labelAt(cursor);
  if (key !== undefined) return [choiceOfLabel(key) ?? []].flat();
  return parameterOf(cursor) === 'recurringJobSelector' ? (parseJobSelector(textAt(cursor.value) ?? '') ?? []) : [];
}

function jobsServing({ name, isGroup }: JobChoice, unit: RenderUnit): Value[] {
  return jobsFor(unit).manifests.filter((job) =>
    (isGroup ? textsAt(job, 'spec', 'groups') : [textAt(job, 'metadata', 'name')]).includes(name),
  );
}

function describeJob(job: Value): string {
  const [name = '?', task = '?'] = [textAt(job, 'metadata', 'name'), textAt(job, 'spec', 'task')];
  return `- ${code(name)}: ${code(task)}. ${cronInWords(textAt(job, 'spec', 'cron') ?? '') ?? ''}`.trim();
}
