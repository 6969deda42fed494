import { LONGHORN_DOCS } from '../../../../catalog/longhorn-settings';
import type { Unit } from '../../../../deployment/model';
import { entryAt, textAt, textsAt } from '../../../../document/access';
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
import { code, fits, type Guide, type Spot, unitOf } from '../provider';
import { parameterOf } from './parameters';

const LINK = `${LONGHORN_DOCS}/snapshots-and-backups/scheduling-backups-and-snapshots/`;
const MOST_LISTED = 10;

/** The labels and selectors that bind a volume to RecurringJobs. */
export const jobGuide: Guide = {
  explain(spot) {
    const key = labelAt(spot);
    if (key === SOURCE_LABEL)
      return {
        title: code(key),
        paragraphs: [
          "With `enabled`, the claim's job labels replace those of its volume. Without it, Longhorn ignores them.",
        ],
        link: LINK,
      };
    const [unit, choices] = [unitOf(spot), choicesAt(spot)];
    if (!unit || choices.length === 0) return undefined;
    const lines = choices.flatMap((choice) => jobsServing(choice, unit)).map(describeJob);
    const served =
      lines.length > 0
        ? ['Served by:', [...new Set(lines)].slice(0, MOST_LISTED).join('\n')]
        : ['No RecurringJob in this repository serves it.'];
    return { title: key === undefined ? '' : code(key), paragraphs: served, link: LINK };
  },

  define(spot) {
    const unit = unitOf(spot);
    // A label is referred to by its key alone.
    if (!unit || (spot.on === 'key') !== (labelAt(spot) !== undefined)) return [];
    return choicesAt(spot).flatMap((choice) => placesServing(jobsFor(unit), choice));
  },

  suggest(spot) {
    const [key, unit] = [labelAt(spot), unitOf(spot)];
    const isSelector = spot.on === 'value' && parameterOf(spot) === 'recurringJobSelector';
    if (!unit || (key === undefined && !isSelector)) return [];
    if (key !== undefined && spot.on === 'value')
      return key === SOURCE_LABEL || choiceOfLabel(key) ? [{ label: 'enabled' }] : [];
    const { names, groups } = jobsFor(unit);
    const choices = [
      ...[...groups.keys()].map((name) => ({ name, isGroup: true })),
      ...[...names.keys()].map((name) => ({ name, isGroup: false })),
    ];
    if (isSelector) return choices.map((choice) => ({ label: JSON.stringify([choice]) }));
    const source = choices.length > 0 && spot.resource?.type !== VOLUME ? [SOURCE_LABEL] : [];
    return [...source, ...choices.map(labelOfChoice)]
      .filter((label) => !entryAt(spot.root, ...spot.path.slice(0, -1), label))
      .map((label) => ({ label, holds: 'scalar' }));
  },
};

function jobsFor(unit: Unit): Jobs {
  return jobsAround(unit).names.size > 0 ? jobsAround(unit) : jobsAnywhere(unit.tree.deployment);
}

/** The key of a label of a claim or Volume. */
function labelAt({ resource, path }: Spot): string | undefined {
  if (!resource || ![...CLAIM_TYPES, VOLUME].includes(resource.type)) return undefined;
  const pattern =
    resource.type === 'apps/StatefulSet' ? 'spec.volumeClaimTemplates.*.metadata.labels.*' : 'metadata.labels.*';
  return fits(path, pattern) ? String(path.at(-1)) : undefined;
}

function choicesAt(spot: Spot): JobChoice[] {
  const key = labelAt(spot);
  if (key !== undefined) return [choiceOfLabel(key) ?? []].flat();
  return parameterOf(spot) === 'recurringJobSelector' ? (parseJobSelector(textAt(spot.value) ?? '') ?? []) : [];
}

function jobsServing({ name, isGroup }: JobChoice, unit: Unit): Value[] {
  return jobsFor(unit).manifests.filter((job) =>
    (isGroup ? textsAt(job, 'spec', 'groups') : [textAt(job, 'metadata', 'name')]).includes(name),
  );
}

function describeJob(job: Value): string {
  const [name = '?', task = '?'] = [textAt(job, 'metadata', 'name'), textAt(job, 'spec', 'task')];
  return `- ${code(name)}: ${code(task)}. ${cronInWords(textAt(job, 'spec', 'cron') ?? '') ?? ''}`.trim();
}
