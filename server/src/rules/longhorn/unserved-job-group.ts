import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { RenderUnit } from '../../deployment/model';
import { entriesAt, entryAt, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isPlaceholder } from '../../document/placeholder';
import { CLAIM_TYPES, claimPathsIn } from '../../semantic/longhorn/claims';
import { STORAGE_CLASS } from '../../semantic/longhorn/classes';
import {
  choiceOfLabel,
  jobsAnywhere,
  jobsAround,
  labelOfChoice,
  placesChoosing,
  placesServing,
} from '../../semantic/longhorn/jobs';
import { meantByTypo } from '../../semantic/longhorn/names';
import { type JobChoice, parseJobSelector } from '../../semantic/longhorn/parameter-value';
import { VOLUME } from '../../semantic/longhorn/volume-specs';
import { listedKeys, MAX_RELATED } from '../../semantic/many-names';
import { storageClass } from '../examples';
import { type Fix, rename, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { unlessOutvoted } from '../support/misspellings';
import { forEachVolumeSpec } from './support/across-versions';
import { recurringJob } from './support/examples';

/** A group that nothing serves is the usual way to keep a volume out of the group `default`. */
const OPTS_OUT =
  /^(?:no(?:ne|op)?(?:[-_.]|$)|no(?:backup|snap|job))|skip|exclu|exempt|disable|ignore|never|unprotected|dummy/i;

const inClasses = forEachVolumeSpec(function* (volume) {
  const field = volume.source === 'volume' ? undefined : volume.field('recurringJobSelector');
  const choices = parseJobSelector(field?.text ?? '') ?? [];
  if (!field) return;
  for (const choice of choices)
    yield* unserved(choice, field.origin, volume.unit, (meant) => [
      set(field.subject, field.path, JSON.stringify(choices.map((one) => (one === choice ? meant : one)))),
    ]);
});

const selecting = (group: string): string =>
  storageClass(`recurringJobSelector: '[{"name":"${group}","isGroup":true}]'`);

export const unservedJobGroup: Rule = {
  id: 'longhorn/unserved-job-group',
  severity: 'warning',
  docs: {
    summary:
      'A claim, Volume or StorageClass names a recurring job or group that none of the RecurringJobs in the repository is or serves.',
    why: `Longhorn does not check the name, and the label also takes the volume out of the group \`default\`, so nothing protects it. The rule
speaks only where Git declares other RecurringJobs for that cluster, and not for a group whose name says that it is meant to have no
jobs, such as \`no-backup\`.`,
    fix: 'Corrects a misspelt name, or a job that is named as a group, or the reverse.',
    bad: { 'storage/all.yaml': `${recurringJob('groups: [databases]')}---\n${selecting('database')}` },
    good: { 'storage/all.yaml': `${recurringJob('groups: [databases]')}---\n${selecting('databases')}` },
    references: [`${LONGHORN_DOCS}/snapshots-and-backups/scheduling-backups-and-snapshots/`],
  },

  ...inClasses,
  types: [...CLAIM_TYPES, VOLUME, STORAGE_CLASS],
  *checkResource(resource, context) {
    if (resource.type === STORAGE_CLASS) yield* inClasses.checkResource?.(resource, context) ?? [];
    for (const path of claimPathsIn(resource)) {
      const labels = [...path, 'metadata', 'labels'];
      for (const { key, keyOrigin, value } of entriesAt(resource.value, ...labels)) {
        const choice = textAt(value) === 'enabled' && !isPlaceholder(key) ? choiceOfLabel(key) : undefined;
        // The claim templates of a StatefulSet cannot be changed.
        const correct = (meant: JobChoice): Fix['intents'] =>
          path.length > 0 || entryAt(resource.value, ...labels, labelOfChoice(meant))
            ? []
            : [rename(resource, [...labels, key], labelOfChoice(meant))];
        if (choice) yield* unserved(choice, keyOrigin, resource.unit, correct);
      }
    }
  },
};

function* unserved(
  choice: JobChoice,
  at: Origin,
  unit: RenderUnit,
  correct: (meant: JobChoice) => Fix['intents'],
): Generator<Problem> {
  const { name, isGroup } = choice;
  const [near, anywhere] = [jobsAround(unit), jobsAnywhere(unit.tree.model)];
  const isDeliberate = name === '' || (isGroup && name === 'default') || OPTS_OUT.test(name);
  if (isDeliberate || near.names.size === 0 || anywhere.isOpen || placesServing(anywhere, choice).length > 0) return;
  const known = isGroup ? near.groups : near.names;
  const meant = [
    { name, isGroup: !isGroup },
    { name: meantByTypo(name, known) ?? '', isGroup },
  ].find((one) => placesServing(near, one).length > 0);
  const kindOf = (one: JobChoice): string => `the ${one.isGroup ? 'group' : 'job'} ${one.name}`;
  const advice = meant
    ? `Did you mean ${kindOf(meant)}?`
    : isGroup
      ? "Add it to a job's groups."
      : `The jobs are ${listedKeys(known)}.`;
  const intents = meant ? correct(meant) : [];
  // A job that is named as a group, or the reverse, is no matter of spelling.
  const votes = (one: JobChoice): number => (meant?.name === name ? 0 : placesChoosing(unit.tree.model, one));
  yield {
    at,
    cause: labelOfChoice(choice),
    restsOnAbsence: true,
    message: `No RecurringJob in this repository ${isGroup ? 'serves the group' : 'is called'} ${name}, so this gives the volume no job, and keeps it out of the group default. ${advice}`,
    related:
      meant &&
      placesServing(near, meant)
        .slice(0, MAX_RELATED)
        .map((place) => ({ at: place, message: `This is ${kindOf(meant)}` })),
    fixes:
      meant && intents.length > 0
        ? unlessOutvoted([unsafeFix(`Name ${kindOf(meant)} instead`, intents)], votes(choice), votes(meant))
        : [],
  };
}
