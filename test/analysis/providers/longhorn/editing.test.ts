import { describe, expect, it } from 'vitest';
import fields from '../../../../schemas/longhorn-fields.json';
import { chartHistoryOf } from '../../../../server/src/catalog/longhorn-chart';
import { PARAMETERS } from '../../../../server/src/catalog/longhorn-parameters';
import { schemaOf } from '../../../../server/src/catalog/schemas';
import {
  APP,
  claim,
  FILE,
  installed,
  node,
  on,
  recurringJob,
  secret,
  storageClass,
  umbrella,
  withSpec,
} from '../../../rules/longhorn/support';
import { complete, completionLabels, definitions, hover, references } from '../../../support/cursor';
import { catalog } from '../../../support/repository';

const values = (text: string, version?: string) => installed(text, version);
const labelled = (line: string) => claim({ metadata: `labels:\n  ${line}` });

describe("the fields of Longhorn's kinds", () => {
  it('are explained only under paths that exist', () => {
    const { chart, ...kinds } = fields;
    for (const [kind, glossary] of Object.entries(kinds)) {
      const schema = schemaOf(catalog, 'longhorn.io/v1beta2', kind, { major: 1, minor: 12 });
      expect(Object.keys(glossary.fields).filter((path) => !schema.at(path.split('.')))).toEqual([]);
    }
    const paths = [
      ...Object.keys(chart.fields),
      ...[...PARAMETERS.values()].flatMap(({ chartValue }) => chartValue ?? []),
    ];
    expect(paths.filter((path) => chartHistoryOf(path.replace('*', 'backingImage')).length === 0)).toEqual([]);
  });

  it('have a meaning, also below a key of your own', () => {
    expect(hover(on('1.9', node('disks:\n  media:\n    ‸storageReserved: 0')))).toContain('Bytes of the disk');
    expect(hover(on('1.9', withSpec('Volume', 'media', '‸dataLocality: disabled')))).toContain('node of the pod');
  });

  it('put a schedule in words, and offer the usual ones', () => {
    expect(hover(on('1.9', recurringJob().replace('15 3', '15 ‸3')))).toContain('Runs at 03:15, every day.');
    expect(completionLabels(on('1.9', withSpec('RecurringJob', 'job', 'cron: ‸')))).toContain('0 2 * * *');
  });

  it('offer the tasks of the version', () => {
    const tasks = (version) => completionLabels(on(version, withSpec('RecurringJob', 'job', 'task: ‸')));
    expect(tasks('1.9')).toContain('system-backup');
    expect(tasks('1.8')).toEqual(tasks('1.9').filter((task) => task !== 'system-backup'));
  });
});

describe('the parameters of a class', () => {
  it('are explained', () => {
    expect(hover(on('1.9', storageClass('‸staleReplicaTimeout: "30"')))).toContain('Default: `2880`');
  });

  it('are offered for the version, without those that are there', () => {
    const labels = completionLabels(on('1.7', storageClass('fsType: xfs\n‸')));
    expect(labels).toEqual(expect.arrayContaining(['numberOfReplicas', 'csi.storage.k8s.io/node-stage-secret-name']));
    expect(labels).not.toContain('fsType');
    expect(labels).not.toContain('backupTargetName');
  });

  it('get values as strings', () => {
    expect(complete(on('1.9', storageClass('encrypted: ‸')), 'true')).toMatch(/encrypted: ["']true["']/);
  });

  it("offer the repository's tags, item by item", () => {
    expect(complete(on('1.9', node('tags: [fast, nvme]'), storageClass('nodeSelector: fast,n‸')), 'nvme')).toContain(
      'nodeSelector: fast,nvme\n',
    );
  });

  it("are not offered for another provisioner's class", () => {
    expect(
      completionLabels(on('1.9', node(''), storageClass('type: gp3\n‸').replace('driver.longhorn.io', 'other'))),
    ).toEqual([]);
  });
});

describe("the chart's values", () => {
  it('are explained, with their default', () => {
    expect(hover(values('preUpgradeChecker:\n  ‸jobEnabled: false'))).toMatch(/Argo CD.*default: `true`/s);
    expect(hover(values('persistence:\n  ‸defaultClassReplicaCount: 2'))).toContain('How many copies');
    expect(hover(values('‸defaultBackupStore:\n  pollInterval: 1', '1.7.3'))).toContain('exists only from 1.8.0');
  });

  it('are offered for the version of the chart', () => {
    expect(completionLabels(values('defaultSettings:\n  back‸', '1.7.3'))).toContain('backupTarget');
    const labels = completionLabels(values('defaultSettings:\n  back‸'));
    expect(labels).toContain('backupCompressionMethod');
    expect(labels).not.toContain('backupTarget');
    expect(labels).not.toContain('rebuildConcurrentSyncLimit');
  });

  it('are offered below the name of a dependency', () => {
    expect(complete(umbrella('longhorn:\n  pers‸\n'), 'persistence')).toBe('longhorn:\n  persistence:\n  \n');
  });

  it('get their choices', () => {
    expect(complete(values('persistence:\n  defaultClass: ‸'), 'false')).toContain('defaultClass: false');
    expect(completionLabels(values('persistence:\n  reclaimPolicy: ‸'))).toEqual(['Delete', 'Retain']);
  });
});

describe('navigation', () => {
  it('goes from a claim to its class, or to the chart that makes it, and back', () => {
    expect(definitions(on('1.9', storageClass('fsType: xfs'), claim({ className: '‸replicated' })))).toEqual([
      `${FILE}:4`,
    ]);
    expect(definitions(installed('', undefined, claim({ className: '‸longhorn' })))).toEqual([`${APP}:10`]);
    expect(references(on('1.9', storageClass('fsType: xfs', { name: '‸replicated' }), claim()))).toEqual([
      `${FILE}:14`,
    ]);
  });

  it('goes from a group to the jobs that serve it', () => {
    const job = recurringJob('groups: [databases]');
    const label = labelled('recurring-job-group.longhorn.io/‸databases: enabled');
    expect(definitions(on('1.9', job, label))).toEqual([`${FILE}:11`]);
    expect(definitions(on('1.9', job, storageClass(`recurringJobSelector: '[{"name":"‸nightly"}]'`)))).toEqual([
      `${FILE}:4`,
    ]);
    expect(hover(on('1.9', job, label))).toContain('- `nightly`: `snapshot`. Runs at 03:15, every day.');
  });

  it('offers a class and a Volume the backup targets', () => {
    const target = withSpec('BackupTarget', 'nas', 'backupTargetURL: nfs://nas:/backups');
    for (const user of [storageClass('backupTargetName: ‸'), withSpec('Volume', 'data', 'backupTargetName: ‸')])
      expect(completionLabels(on('1.9', target, user))).toEqual(['nas']);
  });

  it('goes from a backup target to its Secret', () => {
    expect(
      definitions(
        on('1.9', secret('keys', 'type: Opaque'), withSpec('BackupTarget', 'default', 'credentialSecret: ‸keys')),
      ),
    ).toEqual([`${FILE}:4`]);
  });

  it("offers a claim the repository's classes and job labels", () => {
    expect(completionLabels(installed('', undefined, storageClass('fsType: xfs'), claim({ className: '‸' })))).toEqual([
      'longhorn',
      'replicated',
    ]);
    expect(completionLabels(on('1.9', recurringJob('groups: [databases]'), labelled('recurring‸')))).toEqual([
      'recurring-job.longhorn.io/source',
      'recurring-job-group.longhorn.io/databases',
      'recurring-job.longhorn.io/nightly',
    ]);
  });
});
