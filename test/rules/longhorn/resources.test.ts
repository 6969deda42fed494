import { application, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  APP,
  deployedOn,
  FILE,
  installed,
  longhornApp,
  node,
  on,
  recurringJob,
  setting,
  withSpec,
  writes,
} from './support';

const disk = (lines: string, key = 'media') =>
  node(`disks:\n  ${key}:\n    path: /mnt/media\n    ${lines.replaceAll('\n', '\n    ')}`);
const twoDisks = node(
  'disks:\n  a: { path: /mnt/a, allowScheduling: true }\n  «b»: { path: /mnt//a/, allowScheduling: true }',
);

testRule('longhorn/invalid-node', {
  hits: [
    {
      name: 'a replacement without disks',
      files: {
        ...on('1.9', node('').replace('Node', '«Node»')),
        'apps/storage.yaml': application('storage', { syncOptions: ['Replace=true'] }),
      },
      severity: 'warning',
    },

    {
      name: 'an eviction with scheduling on',
      files: on('1.9', node('«evictionRequested»: true')),
      severity: 'error',
      fixes: writes('allowScheduling: false'),
    },
    {
      name: 'another spec.name',
      files: on('1.9', withSpec('Node', 'worker-a', 'name: «worker-b»')),
      severity: 'warning',
      fixes: writes('spec:\n  name: worker-a'),
    },
    { name: 'a label as a tag', files: on('1.9', node('tags: [«tier=fast»]')) },
    { name: 'a negative reserve', files: on('1.9', disk('allowScheduling: true\nstorageReserved: «-1»')) },
    { name: 'a driver for a filesystem', files: on('1.9', disk('allowScheduling: true\ndiskDriver: «auto»')) },
    {
      name: 'a block disk without v2',
      files: installed('', undefined, disk('allowScheduling: true\n«diskType»: block')),
      severity: 'warning',
    },
    {
      name: 'a disk that takes no replicas',
      files: on('1.9', disk('tags: [ssd]', '«media»')),
      severity: 'warning',
      fixes: writes('      allowScheduling: true'),
    },
    { name: 'one path twice', files: on('1.9', twoDisks), severity: 'warning' },
    { name: 'one path twice where it is refused', files: on('1.12', twoDisks), severity: 'error' },
  ],
  misses: [
    {
      name: 'an eviction with scheduling off',
      files: on('1.9', disk('allowScheduling: false\nevictionRequested: true')),
    },
    { name: 'a driver before disks had one', files: on('1.6', disk('allowScheduling: true\ndiskDriver: auto')) },
    { name: 'a tag with a prefix', files: on('1.9', node('tags: [example.com/fast_1]')) },
    { name: "tags for Longhorn's own disk", files: on('1.9', disk('tags: [ssd]', 'default-disk-fd0100000000')) },
    {
      name: 'a block disk with Longhorn installed elsewhere',
      files: on('1.9', disk('allowScheduling: true\ndiskType: block\ndiskDriver: auto')),
    },
  ],
});

const volume = (spec: string, name = 'media') =>
  on('1.10', withSpec('Volume', name, `frontend: blockdev\ndataEngine: v1\n${spec}`));
const atSpec = (version: string, spec: string) =>
  on(version, withSpec('Volume', 'media', spec).replace('spec', '«spec»'));

testRule('longhorn/invalid-volume', {
  hits: [
    { name: 'a size with a unit', files: volume('size: «10Gi»'), severity: 'error', fixes: writes('"10737418240"') },
    {
      name: 'no frontend',
      files: on('1.9', withSpec('Volume', 'media', 'size: "2097152"').replace('spec', '«spec»')),
      fixes: writes('frontend: blockdev'),
    },
    {
      name: 'neither an engine nor a count',
      files: atSpec('1.10', 'frontend: blockdev'),
      severity: 'warning',
      fixes: writes('dataEngine: v1'),
    },
    {
      name: 'a standby without a backup',
      files: atSpec('1.10', 'dataEngine: v1\nStandby: true'),
      message: 'fromBackup',
    },
    {
      name: 'a clone mode without a source',
      files: atSpec('1.10', 'numberOfReplicas: 1\nfrontend: blockdev\ncloneMode: full-copy'),
      message: 'dataSource',
    },
    { name: "a backup's name for its URL", files: volume('fromBackup: «backup-1»') },
    { name: 'an empty size', files: volume('size: «""»') },
    { name: 'a long name', files: volume('', `«${'a'.repeat(41)}»`), message: 'does not keep' },
    { name: 'a name with a dot', files: volume('', '«media.a»') },
    { name: 'too many replicas', files: volume('numberOfReplicas: «21»') },
    { name: 'a small encrypted volume', files: volume('size: «"16777216"»\nencrypted: true') },
    { name: 'too little room for snapshots', files: volume('size: "2097152"\nsnapshotMaxSize: «"2097152"»') },
    { name: 'a limit that only v2 has', files: volume('replicaRebuildingBandwidthLimit: «100»') },
  ],
  misses: [
    {
      name: 'zeros for defaults',
      files: volume('size: "2097152"\nnumberOfReplicas: 0\nsnapshotMaxCount: 0\nsnapshotMaxSize: "0"'),
    },
    {
      name: 'a count without an engine',
      files: on('1.10', withSpec('Volume', 'media', 'frontend: blockdev\nnumberOfReplicas: 2')),
    },
    { name: 'neither, before 1.10', files: on('1.9', withSpec('Volume', 'media', 'frontend: blockdev')) },
    { name: 'a standby volume', files: on('1.9', withSpec('Volume', 'media', 'Standby: true')) },
  ],
});

const image = (spec: string, version = '1.9') => on(version, withSpec('BackingImage', 'base', spec));

testRule('longhorn/invalid-backing-image', {
  hits: [
    {
      name: 'a download without a URL',
      files: image('sourceType: download\n«sourceParameters»: { URL: x }'),
      message: 'sourceParameters.url',
    },
    { name: 'a short checksum', files: image(`sourceType: upload\nchecksum: «${'a'.repeat(64)}»`), fixes: [] },
    {
      name: 'a checksum with a prefix',
      files: image(`sourceType: upload\nchecksum: «sha512:${'a'.repeat(128)}»`),
      fixes: writes('checksum: aaa'),
    },
    {
      name: 'an unknown export type',
      files: image('sourceType: export-from-volume\nsourceParameters: { volume-name: a, export-type: «QCOW2» }'),
      fixes: writes('qcow2'),
    },
    {
      name: 'encryption without its namespace',
      files: image('sourceType: clone\n«sourceParameters»: { backing-image: a, encryption: encrypt, secret: key }'),
    },
    {
      name: 'a local download',
      files: image('sourceType: download\nsourceParameters: { url: «"http://localhost/a"» }', '1.12.1'),
    },
    { name: 'fewer than no copies', files: image('sourceType: upload\nminNumberOfCopies: «-1»') },
    { name: 'the v2 engine', files: image('sourceType: upload\ndataEngine: «v2»', '1.12') },
  ],
  misses: [
    {
      name: 'a download',
      files: image('sourceType: download\nsourceParameters: { url: "https://localhost.example.com/a" }', '1.12.1'),
    },
    { name: 'v2 while it lasted', files: image('sourceType: upload\ndataEngine: v2') },
  ],
});

const target = (spec: string, version = '1.11.3') => on(version, withSpec('BackupTarget', 'default', spec));
const unsorted = (options: Parameters<typeof application>[1]) => ({
  ...on('1.9', node('tags: [b, a]')),
  'apps/storage.yaml': application('storage', options),
});
const SERVER_SIDE = { metadata: 'annotations:\n  argocd.argoproj.io/compare-options: ServerSideDiff=true' };

testRule('longhorn/rewritten-value', {
  hits: [
    {
      name: 'a plain value for each engine',
      files: deployedOn('1.10', setting('default-replica-count', '«"2"»')),
      fixes: [{ title: 'as Longhorn stores it', safe: true, has: { [FILE]: `'{"v1":"2","v2":"2"}'` } }],
    },
    {
      name: 'untidy JSON',
      files: on('1.10', setting('guaranteed-instance-manager-cpu', `«'{"v2": "12.0", "v1": "03"}'»`)),
      fixes: writes('{"v1":"3","v2":"12"}'),
    },
    {
      name: 'an engine that the Setting lacks',
      files: on('1.10', setting('disable-revision-counter', `«'{"v1":"T","v2":"true"}'»`)),
      fixes: writes(`'{"v1":"true"}'`),
    },
    {
      name: 'a list of CPUs',
      files: on('1.12', setting('data-engine-cpu-mask', `«'{"v2":"1-3,5"}'»`)),
      fixes: writes('0x2e'),
    },
    {
      name: 'unsorted tags',
      files: on(undefined, node('«tags»:\n  - ssd\n  - Fast\n  - ssd')),
      fixes: [{ title: 'tags', has: { [FILE]: 'Fast' } }],
    },
    {
      name: 'retain for a trim',
      files: on('1.9', recurringJob().replace('snapshot', 'filesystem-trim').replace(': 7', ': «7»')),
      fixes: writes('retain: 0'),
    },
    {
      name: 'no concurrency',
      files: on('1.12.1', recurringJob().replace('concurrency: 2', 'concurrency: «0»')),
      fixes: writes('concurrency: 10'),
    },
    {
      name: 'a hard mount',
      files: target('backupTargetURL: «nfs://nas:/b?nfsOptions=hard,timeo=330»'),
      fixes: writes('nfs://nas:/b?nfsOptions=timeo=330,soft,retry=2'),
    },
    {
      name: 'an interval, which ServerSideDiff does not help',
      files: { ...target('pollInterval: «300s»'), 'apps/storage.yaml': application('storage', SERVER_SIDE) },
      fixes: writes('5m0s'),
    },
    {
      name: 'an odd size',
      files: on('1.9', withSpec('Volume', 'media', 'size: «"1000000000"»')),
      fixes: writes('"1000341504"'),
    },
    {
      name: 'an empty value for an engine',
      files: on('1.10', setting('data-engine-log-flags', '«""»')),
      fixes: writes('{"v2":""}'),
    },
    {
      name: 'a null for an engine',
      files: on('1.10', setting('data-engine-log-flags', `«'{"v2":null}'»`)),
      fixes: writes('{"v2":""}'),
    },
    {
      name: 'a block disk with an empty driver',
      files: on('1.9', disk('diskType: block\ndiskDriver: «""»')),
      fixes: writes('auto'),
    },
    { name: 'an empty choice', files: volume('replicaAutoBalance: «""»'), fixes: writes('ignored') },
    { name: 'no replicas', files: volume('numberOfReplicas: «0»'), fixes: [] },
    {
      name: 'a choice that v2 lacks',
      files: on('1.9', withSpec('Volume', 'media', 'dataEngine: v2\nunmapMarkSnapChainRemoved: «ignored»')),
      fixes: writes('disabled'),
    },
  ],
  misses: [
    { name: 'the stored text', files: on('1.10', setting('default-replica-count', `'{"v1":"2","v2":"2"}'`)) },
    { name: 'a version before values for each engine', files: on('1.9', setting('default-replica-count', '"2"')) },
    { name: 'an unknown version', files: on(undefined, setting('default-replica-count', '"2"')) },
    {
      name: "the chart's values",
      isOutOfScope: true,
      files: installed('defaultSettings:\n  defaultReplicaCount: 2', undefined),
    },
    { name: 'v1beta1', files: on('1.8', node('tags: [b, a]').replace('v1beta2', 'v1beta1')) },
    { name: 'a filesystem with an empty driver', files: on('1.9', disk('diskType: filesystem\ndiskDriver: ""')) },
    { name: 'that choice for v1', files: volume('unmapMarkSnapChainRemoved: ignored') },
    { name: 'a query that Go drops', files: target('backupTargetURL: nfs://nas:/b?nfsOptions=soft;timeo=3') },
    { name: 'a number that is refused', files: on('1.12', setting('data-engine-memory-size', `"${'9'.repeat(20)}"`)) },
    { name: 'upper case first', files: on('1.9', node('tags: [SSD, fast]')) },
    {
      name: 'a soft mount',
      files: target('backupTargetURL: nfs://nas:/b?nfsOptions=soft,timeo=330,retry=3\npollInterval: 1h0m0s'),
    },
    { name: 'ServerSideDiff', files: unsorted(SERVER_SIDE) },
    {
      name: 'an ignored field',
      files: unsorted({
        spec: 'ignoreDifferences:\n  - { group: longhorn.io, kind: Node, jsonPointers: [/spec/tags] }',
      }),
    },
  ],
});

testRule('longhorn/set-twice', {
  hits: [
    {
      name: 'two values',
      files: installed(
        'defaultSettings:\n  logLevel: Info\n  autoSalvage: true',
        undefined,
        setting('log-level', '«Debug»'),
      ),
      fixes: [{ title: 'Remove', lacks: { [APP]: 'logLevel' } }],
    },
    {
      name: "the chart's own default",
      files: installed('', undefined, setting('priority-class', '«storage»')),
      message: 'by default',
      fixes: writes('priorityClass: storage', APP),
    },
    {
      name: 'two backup targets',
      files: installed(
        'defaultBackupStore:\n  backupTarget: nfs://a:/b\n  pollInterval: 300',
        undefined,
        withSpec('BackupTarget', 'default', 'backupTargetURL: «nfs://c:/d»\npollInterval: 5m0s'),
      ),
    },
  ],
  misses: [
    {
      name: 'one value in two spellings',
      files: installed(
        'defaultSettings:\n  defaultReplicaCount: 2',
        undefined,
        setting('default-replica-count', `'{"v1":"2","v2":"2"}'`),
      ),
    },
    {
      name: 'a default that a null takes away',
      files: installed('defaultSettings:\n  priorityClass: ~', undefined, setting('priority-class', 'storage')),
    },
    {
      name: 'another target',
      files: installed(
        'defaultBackupStore:\n  backupTarget: nfs://a:/b',
        undefined,
        withSpec('BackupTarget', 'offsite', 'backupTargetURL: nfs://c:/d'),
      ),
    },
  ],
});

testRule('longhorn/conflicting-settings', {
  hits: [
    {
      name: 'the default of the other',
      files: installed('defaultSettings:\n  disableSnapshotPurge: «true»', undefined),
      severity: 'warning',
    },
    {
      name: 'both on',
      files: on(
        '1.9',
        setting('disable-snapshot-purge', '«"true"»'),
        setting('auto-cleanup-system-generated-snapshot', '"true"'),
      ),
      severity: 'error',
    },
  ],
  misses: [
    { name: 'a spelling that the webhook overlooks', files: on('1.10', setting('disable-snapshot-purge', '"True"')) },
    {
      name: 'the other turned off in the chart',
      files: installed(
        'defaultSettings:\n  autoCleanupSystemGeneratedSnapshot: false',
        undefined,
        setting('disable-snapshot-purge', '"true"'),
      ),
    },
  ],
});

const flagOn = (argocd: string, value: string) => ({
  ...versions({ argocd }),
  ...installed(`defaultSettings:\n  deletingConfirmationFlag: ${value}`, undefined),
});

testRule('longhorn/deletion-allowed', {
  hits: [
    {
      name: 'an Argo CD that runs the uninstall Job',
      files: flagOn('3.3', '«true»'),
      severity: 'warning',
      fixes: writes('Flag: false', APP),
    },
    { name: 'one that does not', files: flagOn('3.2', '«true»'), severity: 'info' },
  ],
  misses: [{ name: 'the flag off', files: flagOn('3.3', 'false') }],
});

const placed = (namespace: string) => setting('log-level', 'Info', `namespace: ${namespace}`);

testRule('longhorn/wrong-namespace', {
  hits: [
    {
      name: "the app's destination",
      files: installed('', undefined, setting('log-level', 'Info', '').replace('Setting', '«Setting»')),
      message: 'namespace storage',
      fixes: writes('namespace: longhorn-system'),
    },
    {
      name: 'the usual one where Longhorn is elsewhere',
      files: installed('namespaceOverride: disks', undefined, placed('«longhorn-system»')),
      fixes: writes('namespace: disks'),
    },
    { name: 'a typo', files: on('1.9', placed('«longhorn-sytem»')) },
    { name: 'one apart from the others', files: on('1.9', recurringJob(), placed('«media»')) },
  ],
  misses: [
    { name: 'no sign of where Longhorn runs', files: on('1.9', placed('longhorn')) },
    {
      name: 'an unknown namespace of the chart',
      files: installed('namespaceOverride: ${NS}', undefined, placed('disks')),
    },
    {
      name: 'a kustomization that moves both',
      files: {
        ...on(undefined, placed('longhorn-system')),
        'storage/kustomization.yaml':
          'namespace: disks\nresources: [manifest.yaml]\nhelmCharts:\n  - { name: longhorn, repo: "https://charts.longhorn.io", version: 1.9.2, namespace: longhorn-system }\n',
      },
    },
  ],
});

const namespace = (name: string, level: string) =>
  `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n  labels:\n    pod-security.kubernetes.io/enforce: ${level}\n`;

testRule('longhorn/restricted-namespace', {
  hits: [
    {
      name: 'a Namespace',
      files: installed('', undefined, namespace('longhorn-system', '«restricted»')),
      fixes: writes('enforce: privileged'),
    },
    {
      name: 'managed metadata',
      files: {
        [APP]: longhornApp('', undefined, {
          spec: 'syncPolicy:\n  managedNamespaceMetadata:\n    labels:\n      pod-security.kubernetes.io/enforce: «baseline»',
        }),
      },
    },
  ],
  misses: [
    { name: 'another namespace', files: installed('', undefined, namespace('media', 'restricted')) },
    { name: 'privileged', files: installed('', undefined, namespace('longhorn-system', 'privileged')) },
  ],
});

const pruned = (...manifests: string[]) => ({
  ...on('1.9', ...manifests),
  'apps/storage.yaml': application('storage', { spec: 'syncPolicy:\n  automated: { prune: true }' }),
});
const withOptions = (options: string) =>
  setting('log-level', 'Info', `annotations:\n  argocd.argoproj.io/sync-options: ${options}`);

testRule('longhorn/unprunable', {
  hits: [
    {
      name: 'a Setting with other options',
      files: pruned(withOptions('ServerSideApply=true').replace('Setting', '«Setting»')),
      severity: 'info',
      fixes: writes('ServerSideApply=true,Prune=false,Delete=false'),
    },
    {
      name: 'a Node that would really go',
      files: pruned(node('').replace('Node', '«Node»')),
      message: 'records of its disks',
    },
  ],
  misses: [
    { name: 'a guarded Setting', files: pruned(withOptions('Prune=false')) },
    { name: 'an app that does not prune', files: deployedOn('1.9', setting('log-level', 'Info')) },
    { name: 'a target that may go', files: pruned(withSpec('BackupTarget', 'offsite', 'pollInterval: 0s')) },
  ],
});

const ERROR = 'longhorn.io/volume-scheduling-error';
const annotatedVolume = (annotation: string, driver = 'driver.longhorn.io') =>
  `apiVersion: v1\nkind: PersistentVolume\nmetadata:\n  name: media\n  annotations:\n    ${annotation}: ""\nspec:\n  csi: { driver: ${driver} }\n`;

testRule('longhorn/runtime-resource', {
  hits: [
    {
      name: "a PersistentVolume's scheduling error, even empty",
      files: deployedOn('1.9', annotatedVolume(`«${ERROR}»`)),
      severity: 'warning',
      fixes: [{ title: 'Leave', safe: false }],
    },
    { name: 'a Replica', files: on('1.9', withSpec('«Replica»', 'a-r-1', 'volumeName: a')), severity: 'warning' },
    {
      name: 'a deployed restore',
      files: deployedOn('1.9', withSpec('«SystemRestore»', 'now', 'systemBackup: a')),
      severity: 'info',
    },
    {
      name: "a Volume's node",
      files: on('1.9', withSpec('Volume', 'media', '«nodeID»: worker-a\nfrontend: blockdev')),
      severity: 'warning',
      fixes: [],
    },
    {
      name: "a Volume's node in a file that no app deploys",
      files: { ...on('1.9', withSpec('Volume', 'media', '«nodeID»: worker-a')), 'apps/web.yaml': application('web') },
      severity: 'info',
    },
    {
      name: "a deployed Volume's node",
      files: deployedOn('1.9', withSpec('Volume', 'media', '«nodeID»: worker-a')),
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'another annotation', files: deployedOn('1.9', annotatedVolume('example.com/note')) },
    { name: 'another driver', files: deployedOn('1.9', annotatedVolume(ERROR, 'nfs.csi.k8s.io')) },
    {
      name: 'an annotation that is ignored',
      files: {
        ...on('1.9', annotatedVolume(ERROR)),
        'apps/storage.yaml': application('storage', {
          spec: `ignoreDifferences:\n  - { kind: PersistentVolume, jsonPointers: [/metadata/annotations/${ERROR.replace('/', '~1')}] }`,
        }),
      },
    },
    { name: 'a restore kept for use by hand', files: on('1.9', withSpec('SystemRestore', 'now', 'systemBackup: a')) },
    {
      name: 'empty fields',
      files: on('1.9', withSpec('Volume', 'media', 'nodeID: ""'), withSpec('BackingImage', 'base', 'disks: {}')),
    },
  ],
});
