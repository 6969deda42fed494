import { testRule } from '../../support/rule-harness';
import { claim, FILE, installed, on, recurringJob, setting, storageClass, withSpec, writes } from './support';

const SOURCE = 'recurring-job.longhorn.io/source: enabled';
const GROUP = 'recurring-job-group.longhorn.io';
const withMetadata = (map: string, ...lines: string[]) => claim({ metadata: `${map}:\n  ${lines.join('\n  ')}` });
const labelled = (...lines: string[]) => withMetadata('labels', ...lines);
const job = (from: string, to: string, version = '1.9') => on(version, recurringJob().replace(from, to));
const backup = (parameters: string) =>
  on('1.9', recurringJob(`parameters:\n  ${parameters}`).replace('snapshot', 'backup'));

testRule('longhorn/invalid-job', {
  hits: [
    {
      name: 'no spec.name before 1.9',
      files: job('spec', '«spec»', '1.8'),
      severity: 'warning',
      fixes: writes('  name: nightly'),
    },
    { name: 'a long spec.name', files: on('1.9', recurringJob(`name: «${'a'.repeat(41)}»`)), message: 'refuses' },
    {
      name: 'a long name beside a short spec.name',
      files: on('1.9', recurringJob('name: short', `«${'a'.repeat(41)}»`)),
      message: 'does not keep',
    },
    {
      name: 'v1beta1, which the webhook does not see',
      files: on('1.8', recurringJob().replace('v1beta2', 'v1beta1').replace(': 7', ': «300»')),
      severity: 'warning',
    },
    {
      name: 'Sunday as 7',
      files: job('15 3 * * *', '«15 3 * * 5-7»'),
      severity: 'error',
      fixes: writes('15 3 * * 5-6,0'),
    },
    { name: 'a weekday in full', files: job('15 3 * * *', '«15 3 * * Monday»'), fixes: writes('15 3 * * Mon\n') },
    { name: 'a time zone', files: job('15 3 * * *', '«CRON_TZ=UTC 15 3 * * *»'), message: 'time zone', fixes: [] },
    { name: 'a field for seconds', files: job('15 3 * * *', '«0 15 3 * * *»'), message: 'has 6', fixes: [] },
    { name: 'a date that never comes', files: job('15 3 * * *', '«0 0 30 2 *»'), severity: 'warning' },
    {
      name: 'no schedule',
      files: on('1.9', recurringJob().replace('  cron: 15 3 * * *\n', '').replace('spec', '«spec»')),
      message: 'spec.cron',
    },
    { name: 'a long name', files: on('1.9', recurringJob('', `«${'a'.repeat(41)}»`)), message: '41 characters' },
    { name: 'a group with a space', files: on('1.9', recurringJob('groups: [«my group»]')) },
    { name: 'a reserved label', files: on('1.9', recurringJob('labels: { «KubernetesStatus»: x }')) },
    { name: 'retain above the default limit', files: job('retain: 7', 'retain: «120»'), severity: 'warning' },
    {
      name: 'retain above a declared limit',
      files: on('1.9', recurringJob().replace(': 7', ': «7»'), setting('recurring-job-max-retention', '"5"')),
      severity: 'error',
    },
    {
      name: 'a misspelt parameter',
      files: backup('«full-backup-intervall»: "7"'),
      fixes: writes('full-backup-interval:'),
    },
    { name: 'an interval with a unit', files: backup('full-backup-interval: «7d»') },
    {
      name: 'no concurrency in a version without a default',
      files: on('1.12.0', recurringJob().replace('  concurrency: 2\n', '').replace('spec', '«spec»')),
      severity: 'warning',
      fixes: writes('concurrency: 1'),
    },
    {
      name: "a SystemBackup's policy",
      files: on('1.9', withSpec('SystemBackup', 'now', 'volumeBackupPolicy: «Always»')),
      severity: 'warning',
      fixes: writes('always'),
    },
  ],
  misses: [
    { name: 'spec.name before 1.9', files: on('1.8', recurringJob('name: nightly')) },
    { name: 'v1beta1 without spec.name', files: job('v1beta2', 'v1beta1', '1.8') },
    { name: 'no spec.name with the version unknown', files: on(undefined, recurringJob()) },
    { name: 'names, steps and a question mark', files: job('15 3 * * *', '5/20 1-5 ? JAN-jun sun,wed') },
    { name: 'an interval', files: job('15 3 * * *', '"@every 1h30m"') },
    {
      name: 'a raised limit',
      files: installed(
        'defaultSettings:\n  recurringJobMaxRetention: 200',
        undefined,
        recurringJob().replace(': 7', ': 120'),
      ),
    },
    { name: 'parameters that nothing checks', files: on('1.9', recurringJob('parameters: { anything: goes }')) },
    { name: 'no concurrency in a version with a default', files: job('  concurrency: 2\n', '', '1.11.3') },
    {
      name: 'no concurrency with the version unknown',
      files: on(undefined, recurringJob().replace('  concurrency: 2\n', '')),
    },
  ],
});

const beside = (manifest: string) => on('1.9', recurringJob('groups: [databases]'), manifest);

testRule('longhorn/ignored-job-label', {
  hits: [
    {
      name: 'a group without jobs, where a fix would only lose the default',
      files: beside(labelled(`«${GROUP}/weekly»: enabled`)),
      fixes: [],
    },

    { name: 'no source label', files: beside(labelled(`«${GROUP}/databases»: enabled`)), fixes: writes(SOURCE) },
    {
      name: 'annotations',
      files: beside(withMetadata('annotations', `«${GROUP}/databases»: enabled`)),
      fixes: [{ title: 'labels', has: { [FILE]: ['labels:', SOURCE] }, lacks: { [FILE]: 'annotations' } }],
    },
    {
      name: 'a group as a value',
      files: beside(
        labelled('«recurring-job.longhorn.io/group»: databases', 'longhorn.io/recurring-job-source: enabled'),
      ),
      fixes: [{ title: 'labels', has: { [FILE]: [SOURCE, `${GROUP}/databases: enabled`] } }],
    },
    {
      name: 'another word for enabled',
      files: beside(labelled(SOURCE, `«${GROUP}/databases»: "true"`)),
      fixes: writes('databases: "enabled"'),
    },
    {
      name: 'a misspelt prefix',
      files: beside(labelled(SOURCE, '«recurring-job-groups.longhorn.io/databases»: enabled')),
      fixes: writes(`${GROUP}/databases`),
    },
    {
      name: 'a claim template, which cannot be changed',
      files: beside(
        `apiVersion: apps/v1\nkind: StatefulSet\nmetadata:\n  name: db\nspec:\n  volumeClaimTemplates:\n    - metadata:\n        labels:\n          «${GROUP}/databases»: enabled\n`,
      ),
      fixes: [],
    },
  ],
  misses: [
    { name: 'both labels', files: beside(labelled(SOURCE, `${GROUP}/databases: enabled`)) },
    { name: 'opting out of the default group', files: beside(labelled(SOURCE, `${GROUP}/default: disabled`)) },
    { name: 'the group that it is in anyway', files: beside(labelled(`${GROUP}/default: enabled`)) },
    {
      name: 'a Volume, which needs no source',
      files: beside(withSpec('Volume', 'media', 'frontend: blockdev', `labels:\n  ${GROUP}/databases: enabled`)),
    },
  ],
});

testRule('longhorn/unserved-job-group', {
  hits: [
    {
      name: 'a group that no job serves',
      files: beside(labelled(`«${GROUP}/weekly»: enabled`)),
      message: 'group default',
      fixes: [],
    },
    { name: 'a typo', files: beside(labelled(`«${GROUP}/database»: enabled`)), fixes: writes(`${GROUP}/databases:`) },
    {
      name: 'a job named as a group',
      files: beside(labelled(`«${GROUP}/nightly»: enabled`)),
      fixes: writes('recurring-job.longhorn.io/nightly'),
    },
    {
      name: 'a selector without isGroup',
      files: beside(storageClass(`recurringJobSelector: «'[{"name":"databases"}]'»`)),
      fixes: writes('"isGroup":true'),
    },
  ],
  misses: [
    { name: 'no jobs in Git', files: on('1.9', storageClass('fsType: ext4'), labelled(`${GROUP}/weekly: enabled`)) },
    { name: 'a group that is meant to have none', files: beside(labelled(`${GROUP}/no-backup: enabled`)) },
    {
      name: 'a job with unknown groups',
      files: on('1.9', recurringJob('groups: ["${GROUP}"]'), labelled(`${GROUP}/weekly: enabled`)),
    },
    {
      name: 'a job in another tree',
      files: {
        ...beside(labelled(`${GROUP}/weekly: enabled`)),
        'other/job.yaml': recurringJob('groups: [weekly]', 'sunday'),
      },
    },
    {
      name: "a job among the chart's extra objects",
      files: installed(
        'extraObjects:\n  - { kind: RecurringJob, metadata: { name: sunday }, spec: { groups: [weekly] } }',
        undefined,
        recurringJob(),
        labelled(`${GROUP}/weekly: enabled`),
      ),
    },
  ],
});
