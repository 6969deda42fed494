import { application } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { APP, claim, deployedOn, FILE, installed, node, on, setting, storageClass, withSpec, writes } from './support';

const classOn = (version: string | undefined, parameters: string) => on(version, storageClass(parameters));
const persistence = (lines: string) => installed(`persistence:\n  ${lines}`, undefined);

testRule('longhorn/unknown-parameter', {
  hits: [
    {
      name: 'a misspelt key',
      files: classOn(undefined, '«recurringJobsSelector»: "[]"'),
      severity: 'warning',
      fixes: writes('recurringJobSelector:'),
    },
    {
      name: 'a name from the documentation',
      files: classOn('1.9', '«backingImageName»: base'),
      fixes: writes('backingImage: base'),
    },
    {
      name: 'a key of a later version',
      files: classOn('1.7', '«backupTargetName»: offsite'),
      message: 'only from 1.8',
    },
    {
      name: 'a field of the class',
      files: classOn('1.9', '«reclaimPolicy»: Retain\nfsType: xfs'),
      fixes: writes('\nreclaimPolicy: Retain'),
    },
    { name: 'a removed key', files: classOn('1.9', '«recurringJobs»: "[]"'), message: 'recurringJobSelector' },
    { name: 'a field of a Volume', files: classOn('1.9', '«snapshotMaxCount»: "5"'), fixes: [] },
    {
      name: 'a typo beside the right key',
      files: classOn('1.9', '«Encrypted»: "true"\nencrypted: "false"'),
      fixes: [],
    },
  ],
  misses: [
    { name: "the sidecars' keys", files: classOn('1.9', 'csi.storage.k8s.io/fstype: xfs\nfstype: xfs') },
    { name: 'a new key with the version unknown', files: classOn(undefined, 'strictTopology: "true"') },
    { name: 'a strange key in a version newer than the data', files: classOn('1.30', 'compression: zstd') },
    {
      name: 'another provisioner',
      files: on('1.9', storageClass('type: gp3').replace('driver.longhorn.io', 'ebs.csi.aws.com'), node('')),
    },
  ],
});

testRule('longhorn/invalid-parameter', {
  hits: [
    {
      name: 'a job that no label can name',
      files: classOn('1.9', `recurringJobSelector: «'[{"name":"daily backup"}]'»`),
    },
    { name: "a backing image's checksum", files: classOn('1.9', 'backingImage: base\nbackingImageChecksum: «abc»') },
    {
      name: 'a bare number',
      files: classOn(undefined, 'numberOfReplicas: «3»'),
      severity: 'error',
      fixes: [{ title: 'string', safe: true, has: { [FILE]: '"3"' } }],
    },
    {
      name: 'a list of jobs as YAML',
      files: classOn('1.9', '«recurringJobSelector»:\n  - { name: nightly, isGroup: true }'),
      fixes: writes('[{"isGroup":true,"name":"nightly"}]'),
    },
    { name: 'too many replicas', files: classOn('1.9', 'numberOfReplicas: «"30"»'), message: 'Pending' },
    {
      name: 'a choice in the wrong case',
      files: classOn('1.9', 'dataLocality: «Best-Effort»'),
      fixes: writes('best-effort'),
    },
    { name: 'a space between tags', files: classOn('1.9', 'diskSelector: «ssd, fast»'), fixes: writes('ssd,fast') },
    {
      name: 'a label as a tag',
      files: classOn('1.9', 'nodeSelector: «storage=true»'),
      message: 'not Kubernetes labels',
      fixes: [],
    },
    { name: 'an empty selector', files: classOn('1.9', 'nodeSelector: «""»'), message: 'leave it out' },
    {
      name: 'one job without its list',
      files: classOn('1.9', `recurringJobSelector: «'{"name":"a","isGroup":"true",}'»`),
      fixes: writes('[{"name":"a","isGroup":true}]'),
    },
    {
      name: 'a selector that is only logged',
      files: classOn('1.9', 'shareManagerNodeSelector: «a=b»'),
      severity: 'warning',
      fixes: writes('a:b'),
    },
    { name: 'a flag that must be exact', files: classOn('1.12', 'strictTopology: «"True"»'), severity: 'warning' },
    { name: 'a block size in the wrong unit', files: classOn('1.10', 'backupBlockSize: «16M»'), fixes: writes('16Mi') },
    { name: 'a backup URL without its query', files: classOn('1.9', 'fromBackup: «s3://backups@eu-west-1/»') },
    {
      name: "the chart's job list as YAML",
      files: persistence(
        'recurringJobSelector:\n    enable: true\n    «jobList»:\n      - { name: nightly, isGroup: true }',
      ),
      fixes: writes('"name":"nightly"', APP),
    },
    {
      name: 'jobs that print with no comma between them',
      files: persistence(`recurringJobSelector: { enable: true, «jobList»: ['{"name":"a"}', '{"name":"b"}'] }`),
      message: 'must be one string',
    },
    {
      name: "the chart's locality",
      files: persistence('defaultDataLocality: «besteffort»'),
      fixes: writes('best-effort', APP),
    },
  ],
  misses: [
    { name: 'a checksum without a backing image', files: classOn('1.9', 'backingImageChecksum: abc') },
    {
      name: 'the usual parameters',
      files: classOn(
        '1.12',
        'numberOfReplicas: "0"\nstaleReplicaTimeout: "30"\nfromBackup: ""\nfsType: btrfs\nmigratable: "False"\nublkQueueDepth: "0"\nbackupBlockSize: ""',
      ),
    },
    {
      name: 'JSON in any letter case',
      files: classOn('1.9', `recurringJobSelector: '[{"Name":"a","isgroup":true,"x":1}]'`),
    },
    { name: 'a parameter that the version does not read', files: classOn('1.6', 'frontend: nonsense') },
    { name: 'placeholders', files: classOn('1.9', 'numberOfReplicas: ${COUNT}\nnodeSelector: <TAG>') },
    {
      name: "the chart's typed values",
      files: persistence(
        'defaultClassReplicaCount: 2\n  migratable: false\n  defaultFsType: ""\n  recurringJobSelector: { enable: true, jobList: [] }',
      ),
    },
    {
      name: 'a job list that prints as JSON',
      files: persistence(`recurringJobSelector: { enable: true, jobList: ['{"name":"nightly", "isGroup":true}'] }`),
    },
    {
      name: 'a selector that is switched off',
      files: persistence('defaultNodeSelector: { enable: false, selector: "a, b" }'),
    },
  ],
});

const STAGE =
  'csi.storage.k8s.io/node-stage-secret-name: key\ncsi.storage.k8s.io/node-stage-secret-namespace: ${pvc.namespace}';
const SHARDS = 'dataEngine: v2\ndataLayout.dataChunks: "4"\ndataLayout.parityChunks: "2"\ndataLayout.stripSizeKB:';

testRule('longhorn/impossible-volume', {
  hits: [
    {
      name: 'an image to upload',
      files: classOn('1.9', 'backingImage: base\nbackingImageDataSourceType: «upload»'),
      severity: 'warning',
    },
    { name: 'a v2 clone before 1.10', files: classOn('1.9', 'dataEngine: v2\ndataSource: «vol://media»') },
    {
      name: 'strict-local for v2 before 1.8, once',
      files: classOn('1.7', 'dataEngine: v2\ndataLocality: «strict-local»\nnumberOfReplicas: "3"'),
      severity: 'warning',
      message: 'turned off',
    },
    {
      name: 'a sharded Volume without its mode',
      files: on(
        '1.12.1',
        withSpec(
          'Volume',
          'media',
          'dataEngine: v2\ndataLayout: { type: «sharded», dataChunks: 2, parityChunks: 1, stripSizeKB: 64 }',
        ),
      ),
      message: 'erasureCoding',
    },
    {
      name: 'a misspelt backup target',
      files: on(
        '1.9',
        storageClass('backupTargetName: «ofsite»'),
        withSpec('BackupTarget', 'offsite', 'pollInterval: 0s'),
      ),
      fixes: writes('Name: offsite'),
    },

    {
      name: 'strict-local with three replicas',
      files: classOn(undefined, 'dataLocality: «strict-local»\nnumberOfReplicas: "3"'),
      severity: 'error',
      fixes: writes('numberOfReplicas: "1"'),
    },
    {
      name: 'strict-local with the default count',
      files: classOn('1.10', 'dataLocality: «strict-local»'),
      severity: 'warning',
      message: 'default count is 3',
      fixes: writes('numberOfReplicas: "1"'),
    },
    {
      name: "strict-local in the chart's class",
      files: persistence('defaultDataLocality: «strict-local»'),
      fixes: writes('defaultClassReplicaCount: 1', APP),
    },
    {
      name: 'v2 where the chart leaves it off',
      files: installed('', undefined, storageClass('dataEngine: «v2»')),
      severity: 'warning',
    },
    {
      name: 'v2 where a Setting turns it off',
      files: on('1.9', storageClass('dataEngine: «v2»'), setting('v2-data-engine', '"false"')),
      severity: 'error',
    },
    {
      name: 'encryption on an early v2',
      files: classOn('1.7', `dataEngine: v2\nencrypted: «"true"»\n${STAGE}`),
      message: 'from Longhorn 1.8',
    },
    { name: "another engine's frontend", files: classOn('1.9', 'frontend: «ublk»') },
    {
      name: 'encryption without a Secret',
      files: classOn('1.9', 'encrypted: «"true"»'),
      message: 'node-stage-secret-name',
    },
    { name: 'a shared and exclusive class', files: classOn('1.11', 'share: "true"\nexclusive: «"true"»') },
    {
      name: 'a download without a URL',
      files: classOn('1.9', 'backingImage: base\nbackingImageDataSourceType: «download»'),
      severity: 'warning',
    },
    {
      name: 'strictTopology with immediate binding',
      files: classOn('1.12', 'strictTopology: «"true"»'),
      message: 'WaitForFirstConsumer',
    },
    {
      name: 'a strip size that is no power of two',
      files: classOn('1.12', `dataLayout.type: «sharded»\n${SHARDS} "48"`),
      message: 'power of two',
    },
    { name: 'shards without the type', files: classOn('1.12', 'dataLayout.dataChunks: «"4"»') },
    {
      name: 'a migratable Volume for one node',
      files: on('1.9', withSpec('Volume', 'vm', 'migratable: «true»')),
      message: 'rwx',
    },
  ],
  misses: [
    { name: 'a v2 clone from 1.10', files: classOn('1.10', 'dataEngine: v2\ndataSource: vol://media') },
    { name: 'a backup target from elsewhere', files: classOn('1.9', 'backupTargetName: offsite') },

    {
      name: 'strict-local with a default count of one',
      files: on(
        '1.10',
        storageClass('dataLocality: strict-local'),
        setting('default-replica-count', `'{"v1":"1","v2":"3"}'`),
      ),
    },
    {
      name: 'strict-local with an unknown count',
      files: classOn('1.9', 'dataLocality: strict-local\nnumberOfReplicas: ${COUNT}'),
    },
    { name: 'v2 with Longhorn installed elsewhere', files: classOn('1.9', 'dataEngine: v2') },
    {
      name: 'v2 that the chart turns on',
      files: installed('defaultSettings:\n  v2DataEngine: true', undefined, storageClass('dataEngine: v2')),
    },
    { name: 'encryption with its Secret', files: classOn('1.9', `encrypted: "true"\n${STAGE}`) },
    { name: 'a migratable class', files: classOn('1.9', 'migratable: "true"') },
    { name: 'a sound sharded class', files: classOn('1.12', `dataLayout.type: sharded\n${SHARDS} "64"`) },
  ],
});

const taggedDisk = node('disks:\n  media:\n    path: /mnt\n    tags: [ssd]');

testRule('longhorn/unmatched-tag', {
  hits: [
    {
      name: 'a typo',
      files: on('1.9', node('tags: [fast, nvme]'), storageClass('nodeSelector: «fast,nvem»')),
      fixes: writes('fast,nvme'),
    },
    {
      name: "a disk's tag as a node's",
      files: on('1.9', taggedDisk, storageClass('nodeSelector: «ssd»')),
      message: 'It is a disk tag',
    },
    {
      name: 'a tag beside others',
      files: on('1.9', node('tags: [tier1]'), storageClass('nodeSelector: «tier2»')),
      message: 'They have tier1',
      fixes: [],
    },
    {
      name: "an item of a Volume's selector",
      files: on('1.9', node('tags: [nvme]'), withSpec('Volume', 'media', 'nodeSelector: [«nvem»]')),
      fixes: writes('nodeSelector: [nvme]'),
    },
  ],
  misses: [
    { name: 'no tags in Git', files: on('1.9', node(''), storageClass('nodeSelector: nvme')) },
    { name: 'an unknown tag', files: on('1.9', node('tags: [nvme, "${MORE}"]'), storageClass('nodeSelector: nvem')) },
    {
      name: 'disks that come from annotations',
      files: on(
        '1.9',
        taggedDisk,
        setting('create-default-disk-labeled-nodes', '"true"'),
        storageClass('diskSelector: archive'),
      ),
    },
    {
      name: "a tag from a Kubernetes Node's annotation",
      files: on(
        '1.9',
        node('tags: [nvme]'),
        storageClass('nodeSelector: slow'),
        `apiVersion: v1\nkind: Node\nmetadata:\n  name: b\n  annotations:\n    node.longhorn.io/default-node-tags: '["slow"]'\n`,
      ),
    },
  ],
});

const defaultClass = (name: string, mark = '"true"') =>
  storageClass('fsType: ext4', {
    name,
    metadata: `annotations:\n  storageclass.kubernetes.io/is-default-class: ${mark}`,
  });

testRule('longhorn/two-default-classes', {
  hits: [
    {
      name: "a default beside the chart's",
      files: installed('', undefined, defaultClass('fast', '«"true"»')),
      fixes: [...writes('defaultClass: false', APP), ...writes('"false"')],
    },
    { name: 'two in Git, once', files: deployedOn('1.9', defaultClass('fast', '«"true"»'), defaultClass('slow')) },
  ],
  misses: [
    {
      name: 'a chart that gives way',
      files: installed('persistence:\n  defaultClass: false', undefined, defaultClass('fast')),
    },
    { name: 'one that is no default', files: deployedOn('1.9', defaultClass('fast'), defaultClass('slow', '"false"')) },
    {
      name: 'two clusters',
      files: {
        ...installed('', undefined, defaultClass('fast')),
        'apps/storage.yaml': application('storage').replace('kubernetes.default.svc', 'edge.example.com'),
      },
    },
  ],
});

const statefulSet = (mode: string) =>
  `apiVersion: apps/v1\nkind: StatefulSet\nmetadata:\n  name: db\nspec:\n  volumeClaimTemplates:\n    - spec:\n        storageClassName: replicated\n        accessModes: [${mode}]\n`;
const against = (parameters: string, options: Parameters<typeof claim>[0]) =>
  on('1.10', storageClass(parameters), claim(options));

testRule('longhorn/unsuitable-class', {
  hits: [
    {
      name: 'a clone on an early v2',
      files: on(
        '1.9',
        storageClass('dataEngine: v2'),
        claim({ spec: 'dataSource: { kind: «PersistentVolumeClaim», name: old }' }),
      ),
    },

    {
      name: 'a shared filesystem on a migratable class',
      files: against('migratable: "true"', { mode: '«ReadWriteMany»' }),
      severity: 'warning',
    },
    {
      name: 'a shared claim template on a strict-local class',
      files: on('1.9', storageClass('dataLocality: strict-local'), statefulSet('«ReadWriteMany»')),
      severity: 'error',
    },
    {
      name: "the chart's class as the default",
      files: installed(
        'persistence:\n  migratable: true',
        undefined,
        claim({ className: 'null', mode: '«ReadWriteMany»' }),
      ),
      message: 'class longhorn',
    },
    { name: 'ReadOnlyMany', files: against('fsType: ext4', { mode: '«ReadOnlyMany»' }) },
    { name: 'a small XFS volume', files: against('fsType: xfs', { size: '«256Mi»' }), message: '300Mi' },
    {
      name: 'a size that the block size does not divide',
      files: against('backupBlockSize: 16Mi', { size: '«100Mi»' }),
    },
    {
      name: 'a misspelt class',
      files: installed('', undefined, claim({ className: '«longhron»' })),
      severity: 'warning',
      fixes: writes('storageClassName: longhorn'),
    },
  ],
  misses: [
    {
      name: 'a block volume of a virtual machine',
      files: against('migratable: "true"', { mode: 'ReadWriteMany', spec: 'volumeMode: Block' }),
    },
    { name: 'one node on a migratable class', files: against('migratable: "true"', {}) },
    {
      name: 'a claim for a given volume',
      files: against('fsType: xfs', { mode: 'ReadOnlyMany', spec: 'volumeName: media' }),
    },
    { name: 'sizes that fit', files: against('fsType: xfs\nbackupBlockSize: 16Mi', { size: '1Gi' }) },
    {
      name: 'a sibling class from elsewhere',
      files: on('1.9', storageClass('fsType: ext4', { name: 'longhorn-ssd' }), claim({ className: 'longhorn-hdd' })),
    },
    {
      name: 'a numbered sibling',
      files: on('1.9', storageClass('fsType: ext4', { name: 'replicas-2' }), claim({ className: 'replicas-3' })),
    },
  ],
});
