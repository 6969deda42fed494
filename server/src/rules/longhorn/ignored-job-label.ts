import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import { entriesAt, entryAt, isAbsent, spellingAt } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import type { Entry, Path } from '../../document/value';
import { CLAIM_TYPES, claimPathsIn } from '../../semantic/longhorn/claims';
import {
  choiceOfLabel,
  GROUP_PREFIX,
  JOB_PREFIX,
  jobsAnywhere,
  placesServing,
  SOURCE_LABEL,
} from '../../semantic/longhorn/jobs';
import { VOLUME } from '../../semantic/longhorn/volume-specs';
import { didYouMean } from '../../util/spelling';
import { claim } from '../examples';
import { type Fix, remove, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';

/** A label with such a value is a known way to keep a volume out of the group `default`. */
const OPTS_OUT = /^(?:disabled?|ignored?|false|no|off)$/i;
const MEANS_ENABLED = /^(?:enabled?|true|yes|on)$/i;

export const ignoredJobLabel: Rule = {
  id: 'longhorn/ignored-job-label',
  severity: 'warning',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [...CLAIM_TYPES, VOLUME],
  docs: {
    summary: 'A claim or Volume asks for recurring jobs in a way that Longhorn does not read.',
    why: `Only the labels \`${JOB_PREFIX}JOB: enabled\` and \`${GROUP_PREFIX}GROUP: enabled\` count: no annotation, no
other spelling and no other value. On a claim they are read only beside \`${SOURCE_LABEL}: enabled\`. Otherwise the
snapshots and backups that the manifest seems to promise are never made.`,
    fix: `Writes the labels as Longhorn reads them. The claim's labels then replace all jobs and groups that the volume has, \`default\` included.
There is no fix where no job in Git would answer to them, nor in a StatefulSet, whose claim templates cannot be changed.`,
    bad: {
      'storage/claim.yaml': claim('data', {
        className: 'replicated',
        metadata: `labels:\n  ${GROUP_PREFIX}nightly: enabled`,
      }),
    },
    good: {
      'storage/claim.yaml': claim('data', {
        className: 'replicated',
        metadata: `labels:\n  ${SOURCE_LABEL}: enabled\n  ${GROUP_PREFIX}nightly: enabled`,
      }),
    },
    references: [`${LONGHORN_DOCS}/snapshots-and-backups/scheduling-backups-and-snapshots/`],
  },

  *checkResource(resource) {
    for (const path of claimPathsIn(resource)) {
      for (const problem of problemsIn(resource, [...path, 'metadata']))
        yield path.length > 0 ? { ...problem, fixes: [] } : problem;
    }
  },
};

const isAboutJobs = ({ key }: Entry): boolean =>
  /longhorn\.io/.test(key) && /recurr?ing-?job/i.test(key) && !isPlaceholder(key);

function* problemsIn(resource: Resource, metadata: Path): Generator<Problem> {
  const labels = [...metadata, 'labels'];
  const unknownKeys = ['annotations', 'labels'].flatMap((map) =>
    entriesAt(resource.value, ...metadata, map)
      .filter((entry) => isAboutJobs(entry) && (map === 'annotations' || !isRead(entry)))
      .map((entry) => ({ ...entry, map, meant: meantLabel(entry) }))
      // An annotation that only repeats a label does no harm.
      .filter(({ meant }) => map === 'labels' || !meant || !entryAt(resource.value, ...labels, meant)),
  );
  const needsSource = resource.type !== VOLUME && !resource.maybe && isAbsent(resource.value, ...labels, SOURCE_LABEL);
  const enabling = (title: string, keys: readonly string[], intents: Fix['intents'] = []): Fix[] =>
    leavesNoJob(resource, labels, keys)
      ? []
      : [
          unsafeFix(
            `${title} (these labels then replace the volume's jobs)`,
            intents,
            [...new Set([...(needsSource ? [SOURCE_LABEL] : []), ...keys])].map((key) =>
              set(resource, [...labels, key], 'enabled'),
            ),
          ),
        ];

  const [first] = unknownKeys;
  if (first) {
    const meant = unknownKeys.flatMap((unexpected) => unexpected.meant ?? []);
    const removals = unknownKeys
      .filter(({ map, key, meant }) => map !== 'labels' || key !== meant)
      .map(({ map, key }) => remove(resource, [...metadata, map, key]));
    const mistake =
      first.map === 'annotations'
        ? 'Longhorn reads no annotation for recurring jobs'
        : 'Longhorn does not read this label as it is written';
    yield {
      at: first.keyOrigin,
      message: `${mistake}, so it binds the volume to no job. Write the label ${meant.find((key) => key !== SOURCE_LABEL) ?? meant[0] ?? `${GROUP_PREFIX}GROUP`}: enabled.`,
      related: unknownKeys.slice(1).map(({ keyOrigin }) => ({ at: keyOrigin, message: 'Nor is this read' })),
      fixes:
        meant.length === unknownKeys.length ? enabling('Write the labels that Longhorn reads', meant, removals) : [],
    };
    return;
  }
  // With no labels of its own, a volume is in the group default anyway.
  const asking = entriesAt(resource.value, ...labels).find(
    ({ key, value }) => choiceOfLabel(key) && (key !== `${GROUP_PREFIX}default` || spellingAt(value) !== 'enabled'),
  );
  if (asking && needsSource)
    yield {
      at: asking.keyOrigin,
      restsOnAbsence: true,
      message: `Longhorn ignores a claim's job labels unless it also has ${SOURCE_LABEL}: enabled. Add that label.`,
      fixes: enabling(`Add ${SOURCE_LABEL}: enabled`, []),
    };
}

/** Labels that work take the volume out of the group default, which is a loss if none of the jobs in Git answers to them. */
function leavesNoJob({ unit, value }: Resource, labels: Path, added: readonly string[]): boolean {
  const jobs = jobsAnywhere(unit.tree.model);
  const enabled = entriesAt(value, ...labels).filter((label) => spellingAt(label.value) === 'enabled');
  const choices = [...added, ...enabled.map(({ key }) => key)].flatMap((key) => choiceOfLabel(key) ?? []);
  return jobs.names.size > 0 && choices.every((choice) => placesServing(jobs, choice).length === 0);
}

function isRead({ key, value }: Entry): boolean {
  const text = spellingAt(value);
  const isKnownKey = key === SOURCE_LABEL || choiceOfLabel(key) !== undefined;
  return isKnownKey && (text === undefined || text === 'enabled' || OPTS_OUT.test(text));
}

/** The key of the label that was meant, whether the name stands in the key or in the value. */
function meantLabel({ key, value }: Entry): string | undefined {
  const text = spellingAt(value) ?? '';
  if (!MEANS_ENABLED.test(text)) {
    const isName = /^[a-z\d][\w.-]+$/i.test(text) && !OPTS_OUT.test(text);
    return isName && /group$/.test(key) ? `${GROUP_PREFIX}${text}` : undefined;
  }
  if (/[/-]source$/.test(key)) return SOURCE_LABEL;
  const [, prefix = '', name] = /^(.*\/)(.+)$/.exec(key) ?? [];
  const meant = [JOB_PREFIX, GROUP_PREFIX].includes(prefix) ? prefix : didYouMean(prefix, [JOB_PREFIX, GROUP_PREFIX]);
  return meant && `${meant}${name}`;
}
