import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { isInRange, type Version } from '../../catalog/version';
import type { KubernetesObject, Resource } from '../../deployment/model';
import { at, entriesAt, isAbsent, itemsAt, keyOriginAt, numberAt, textAt, textOr } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isPlaceholder } from '../../document/placeholder';
import { cronError } from '../../semantic/longhorn/cron';
import { fieldAt } from '../../semantic/longhorn/fields';
import { choiceError, type Grammar, numberError } from '../../semantic/longhorn/invalid-value';
import { fillsInConcurrency, RECURRING_JOB } from '../../semantic/longhorn/jobs';
import { isQualifiedName, lengthError, nameError } from '../../semantic/longhorn/names';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import { listed } from '../../semantic/wording';
import { didYouMean } from '../../util/spelling';
import { rename, safeFix, set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { acrossVersions } from './support/across-versions';
import { recurringJob } from './support/examples';
import { judged, REFUSED, RENAMED, required } from './support/field-problems';
import { ofWebhook, skipsWebhooks } from './support/old-api';

const SYSTEM_BACKUP = 'longhorn.io/SystemBackup';
const RESERVED_LABELS = ['KubernetesStatus', 'ranchervm-base-image'];
const MOST_RETAINED = 250;

const policyError: Grammar = (text) => choiceError(text, ['always', 'if-not-present', 'disabled']);

/** Where nothing checks the policy, an unknown one backs up no volume. */
const uncheckedPolicyError: Grammar = (text) => {
  const invalid = text === '' ? undefined : policyError(text);
  return (
    invalid && { ...invalid, reason: `${invalid.reason}; with any other, no volume is backed up`, isAccepted: true }
  );
};

export const invalidJob: Rule = ofWebhook({
  id: 'longhorn/invalid-job',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [RECURRING_JOB, SYSTEM_BACKUP],
  docs: {
    summary: 'A RecurringJob has a schedule, name, group, label, parameter or `retain` that Longhorn refuses.',
    why: `The schema takes any text, but the webhook does not. Longhorn's cron has five fields, weekdays 0 to 6, names of three letters and no
time zone, \`L\`, \`W\` or \`#\`. A name has at most 40 characters, and \`retain\` is limited by the Setting \`recurring-job-max-retention\`.
A date that never comes, and an unknown policy for a system backup's volumes, are accepted and do nothing. So is a job without
\`concurrency\`, until Longhorn 1.11.3 and 1.12.1 began to fill it in. Before 1.9, a new job needs \`spec.name\`.`,
    fix: "Writes the same schedule in Longhorn's dialect, corrects a misspelling, or sets a concurrency or name.",
    bad: { 'storage/job.yaml': recurringJob().replace('* * *', '* * 7') },
    good: { 'storage/job.yaml': recurringJob().replace('* * *', '* * 0') },
    references: [`${LONGHORN_DOCS}/snapshots-and-backups/scheduling-backups-and-snapshots/`],
  },

  *checkManifest(job, { versions }) {
    if (job.type === SYSTEM_BACKUP)
      return yield* judged(fieldAt(job, 'spec', 'volumeBackupPolicy'), uncheckedPolicyError);
    // The length is checked on spec.name, which is filled in from the other.
    const hasOwnName = textOr('', job.value, 'spec', 'name') !== '';
    const isRenamed = hasOwnName && !nameError(job.name ?? '', Infinity);
    yield* judged(fieldAt(job, 'metadata', 'name'), nameError, isRenamed ? RENAMED : REFUSED);
    if (hasOwnName && textAt(job.value, 'spec', 'name') !== job.name)
      yield* judged(fieldAt(job, 'spec', 'name'), lengthError);
    yield* ['task', 'cron'].flatMap((field) => required(job, ['spec', field], 'A RecurringJob'));
    if (textAt(job.value, 'spec', 'cron')) yield* judged(fieldAt(job, 'spec', 'cron'), cronError);
    for (const index of itemsAt(job.value, 'spec', 'groups').keys())
      yield* judged(fieldAt(job, 'spec', 'groups', index), (group) => nameError(group, Infinity));
    yield* labelProblems(job);
    const retain = retainOf(job);
    if (retain && retain.count > MOST_RETAINED)
      yield { at: retain.origin, message: `retain can never be above ${MOST_RETAINED}. ${REFUSED}` };
    yield* acrossVersions(versions, (version) => [...missingName(job, version), ...concurrencyProblems(job, version)]);
    if (!isAbsent(job.value, 'spec', 'parameters'))
      yield* acrossVersions(versions, (version) => parameterProblems(job, version));
  },

  checkResource: aboveTheSetting,
});

function* labelProblems(job: KubernetesObject): Generator<Problem> {
  for (const { key, keyOrigin, value } of entriesAt(job.value, 'spec', 'labels')) {
    const mistake = RESERVED_LABELS.includes(key)
      ? "is reserved for Longhorn's own use"
      : !isQualifiedName(key) && !isPlaceholder(key)
        ? 'is no valid label name'
        : textAt(value) === '' && 'cannot be empty';
    if (mistake) yield { at: keyOrigin, message: `The label ${key} ${mistake}. ${REFUSED}` };
  }
}

function retainOf({ type, value }: KubernetesObject): { count: number; origin: Origin } | undefined {
  const written = type === RECURRING_JOB ? at(value, 'spec', 'retain') : undefined;
  const count = numberAt(written);
  const isIgnored = ['snapshot-cleanup', 'filesystem-trim'].includes(textAt(value, 'spec', 'task') ?? '');
  return written && count !== undefined && !isIgnored ? { count, origin: written.origin } : undefined;
}

function* aboveTheSetting(job: Resource): Generator<Problem> {
  const retain = retainOf(job);
  if (!retain || retain.count > MOST_RETAINED) return;
  const limit = settingInEffect(job.unit, 'recurring-job-max-retention');
  if (!limit || !(retain.count > Number(limit.text))) return;
  yield {
    at: retain.origin,
    severity: limit.declared ? 'error' : 'warning',
    message: `retain is above the Setting recurring-job-max-retention, which is ${limit.text}${limit.declared ? '' : ' by default'}, so the webhook refuses the job. Lower it, or raise the Setting.`,
    related: limit.declared && [{ at: limit.declared.nameOrigin, message: 'The limit is set here' }],
  };
}

/** Before 1.9 it is filled in only on an update. */
function* missingName(job: KubernetesObject, version: Version): Generator<Problem> {
  const path = ['spec', 'name'];
  if (!isInRange(version, { before: '1.9' }) || skipsWebhooks(job) || job.maybe || !isAbsent(job.value, ...path))
    return;
  yield {
    at: keyOriginAt(job.value, ...path),
    severity: 'warning',
    restsOnAbsence: true,
    message:
      'Before Longhorn 1.9, the webhook refuses to create a job without spec.name: "invalid job". Repeat its name there.',
    fixes: job.name === undefined ? [] : [unsafeFix(`Set spec.name to ${job.name}`, set(job, path, job.name))],
  };
}

/** The job takes a slot for each volume, so with no slots it waits for ever. */
function* concurrencyProblems(job: KubernetesObject, version: Version): Generator<Problem> {
  const path = ['spec', 'concurrency'];
  const isZero = numberAt(job.value, ...path) === 0 || (isAbsent(job.value, ...path) && !job.maybe);
  const task = textAt(job.value, 'spec', 'task') ?? 'system-backup';
  if (!isZero || task === 'system-backup' || fillsInConcurrency(version)) return;
  yield {
    at: keyOriginAt(job.value, ...path),
    severity: 'warning',
    restsOnAbsence: true,
    message:
      'This version of Longhorn has no default for concurrency, and at 0 the job never starts on any volume. Set it to 1 or more.',
    fixes: [unsafeFix('Set concurrency to 1', set(job, path, 1))],
  };
}

function* parameterProblems(job: KubernetesObject, version: Version): Generator<Problem> {
  const task = textAt(job.value, 'spec', 'task');
  const parameterAt = (key: string): ReturnType<typeof fieldAt> => fieldAt(job, 'spec', 'parameters', key);
  if (task === 'system-backup') yield* judged(parameterAt('volume-backup-policy'), uncheckedPolicyError);
  if ((task !== 'backup' && task !== 'backup-force-create') || isInRange(version, { before: '1.7' })) return;
  const grammars = new Map<string, Grammar>([['full-backup-interval', numberError]]);
  if (isInRange(version, { since: '1.9' })) grammars.set('volume-backup-policy', policyError);
  for (const { key, keyOrigin } of entriesAt(job.value, 'spec', 'parameters')) {
    const grammar = grammars.get(key);
    if (grammar) yield* judged(parameterAt(key), grammar);
    if (grammar || isPlaceholder(key)) continue;
    const meant = didYouMean(key, grammars.keys());
    yield {
      at: keyOrigin,
      message: `A backup job has no parameter ${key}, only ${listed(grammars.keys())}. ${REFUSED}`,
      fixes:
        meant && !parameterAt(meant)
          ? [safeFix(`Rename it to ${meant}`, rename(job, ['spec', 'parameters', key], meant))]
          : [],
    };
  }
}
