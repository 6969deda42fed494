import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { Resource } from '../../deployment/model';
import { at, isAbsent, isClosed, numberAt, textAt, textOr, textsAt } from '../../document/access';
import type { Value } from '../../document/value';
import { isRendered } from '../../semantic/certainty';
import { classesAround } from '../../semantic/longhorn/claims';
import { jobsAround, jobsChosenBy, SOURCE_LABEL } from '../../semantic/longhorn/jobs';
import type { JobChoice } from '../../semantic/longhorn/parameter-value';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import { isLonghornClass } from '../../semantic/longhorn/volume-specs';
import { placeOf } from '../../semantic/places';
import { CLAIM } from '../../semantic/references/fields';
import { everyMention, isOpaque } from '../../semantic/references/mentions';
import { isResource, referencesTo, type Referrer, referrersIn } from '../../semantic/references/references';
import { kindAndName, listed } from '../../semantic/wording';
import { parseCron } from '../../util/cron';
import { application, claim, yaml } from '../examples';
import type { Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB, recurringJob } from './support/examples';

const SETTING = 'allow-recurring-job-while-volume-detached';
const DAY = 24 * 60;
/** How long a run is taken to last if it has no deadline. */
const USUAL_MINUTES = 120;

export const detachedVolumeSkipped: Rule = {
  id: 'longhorn/detached-volume-skipped',
  severity: 'warning',
  types: [CLAIM],
  docs: {
    summary: 'Only CronJobs mount a claim, so its volume is detached when its recurring backup or snapshot is due.',
    why: `Longhorn skips a detached volume unless \`${SETTING}\` is on, and reports no failure, so the volume is never backed up. The rule speaks only where
Git installs Longhorn or sets that setting, and is quiet if the job is due while a CronJob may run: within its deadline, or two hours without one.`,
    bad: {
      'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB),
      'apps/reports.yaml': application('reports'),
      'reports/job.yaml': recurringJob('groups: [default]'),
      'reports/claim.yaml': claim('data', { className: 'longhorn' }),
      'reports/reports.yaml': yaml`
        apiVersion: batch/v1
        kind: CronJob
        metadata:
          name: reports
        spec:
          schedule: 0 14 * * *
          jobTemplate:
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers:
                    - name: reports
                      image: registry.example.com/acme/reports:1.0.0
                  volumes:
                    - name: files
                      persistentVolumeClaim: { claimName: data }
      `,
    },
    good: {
      'apps/longhorn.yaml': longhornApp(
        `${NO_PRE_UPGRADE_JOB}\ndefaultSettings:\n  allowRecurringJobWhileVolumeDetached: true`,
      ),
    },
    references: [`${LONGHORN_DOCS}/snapshots-and-backups/scheduling-backups-and-snapshots/`],
  },

  *checkResource(resource) {
    const { name, unit } = resource;
    const { manifests, isOpen } = jobsAround(unit);
    if (!name || manifests.length === 0 || isOpen || !isRendered(resource)) return;
    const users = [name, undefined]
      .flatMap((one) => referencesTo({ type: CLAIM, name: one, namespace: resource.namespace }, referrersIn(unit.tree)))
      .map(({ from }) => from);
    const [first] = users;
    if (!first || !isCronJob(first) || !users.every(isCronJob)) return;
    const choices = choicesOf(resource);
    const jobs = manifests.filter(
      (job) =>
        /^(?:backup|snapshot)(?:-force-create)?$/.test(textAt(job, 'spec', 'task') ?? '') &&
        choices.some((choice) => serves(job, choice)),
    );
    const setting = settingInEffect(unit, SETTING);
    const skipped = jobs.filter((job) => !users.some((user) => mayOverlap(job, user.value)));
    if (skipped.length === 0 || setting?.text !== 'false' || !setting.isEvident) return;
    if (!everyMention(name, placeOf(resource), (mention) => !isOpaque(mention) || mention.isFreeText)) return;
    yield {
      at: (at(resource.value, 'metadata', 'name') ?? resource).origin,
      message: `Only ${kindAndName(first)} mounts this claim, so the volume is detached when ${listed(skipped.map((job) => textAt(job, 'metadata', 'name') ?? ''))} is due, and Longhorn skips it. Turn on ${SETTING}.`,
      related: skipped.map((job) => ({ at: (at(job, 'spec', 'cron') ?? job).origin, message: 'The job is due then' })),
      restsOnAbsence: true,
    };
  },
};

const isCronJob = (user: Referrer): user is Resource => isResource(user) && user.type === 'batch/CronJob';

/** The jobs and groups of a claim's volume; none unless it is certainly Longhorn's and they are known. */
function choicesOf(claim: Resource): JobChoice[] {
  const { byName, defaults } = classesAround(claim.unit);
  const spec = at(claim.value, 'spec');
  const [known, rival] = isAbsent(spec, 'storageClassName')
    ? defaults
    : (byName.get(textAt(spec, 'storageClassName') ?? '') ?? []);
  if (!known || rival || !isAbsent(spec, 'volumeName') || (known.resource && !isLonghornClass(known.resource)))
    return [];
  const isSource = textAt(claim.value, 'metadata', 'labels', SOURCE_LABEL) === 'enabled';
  if (
    !isClosed(claim.value, 'metadata', 'labels') ||
    (!isSource && known.chart && !isAbsent(known.chart.value, 'persistence', 'recurringJobSelector', 'jobList'))
  )
    return [];
  const chooser = isSource ? claim : known.resource;
  const chosen = chooser ? jobsChosenBy(chooser) : [];
  return chosen.length > 0 ? chosen : [{ name: 'default', isGroup: true }];
}

function serves(job: Value, { name, isGroup }: JobChoice): boolean {
  return isGroup ? textsAt(job, 'spec', 'groups').includes(name) : textAt(job, 'metadata', 'name') === name;
}

/** The minutes of the day at which a schedule may start. */
function startsOf(schedule: string | undefined): number[] | undefined {
  const cron = parseCron(schedule ?? '');
  return 'calendar' in cron
    ? cron.calendar.hours.flatMap((hour) => cron.calendar.minutes.map((minute) => hour * 60 + minute))
    : undefined;
}

function mayOverlap(job: Value, cronJob: Value): boolean {
  const [due, runs] = [startsOf(textAt(job, 'spec', 'cron')), startsOf(textAt(cronJob, 'spec', 'schedule'))];
  if (!due || !runs || !/^(?:Etc\/)?UTC$/.test(textOr('UTC', cronJob, 'spec', 'timeZone') ?? '')) return true;
  const minutes =
    (numberAt(cronJob, 'spec', 'jobTemplate', 'spec', 'activeDeadlineSeconds') ?? USUAL_MINUTES * 60) / 60;
  return due.some((time) => runs.some((start) => (time - start + DAY) % DAY <= minutes));
}
