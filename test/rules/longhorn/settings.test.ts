import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { chart, check } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { APP, defaultSettingsMap, deployedOn, FILE, longhornApp, on, setting, writes } from './support';

const inValues = (entry: string, version?: string) => ({ [APP]: longhornApp(`defaultSettings:\n  ${entry}`, version) });

testRule('longhorn/unknown-setting', {
  hits: [
    {
      name: 'a misspelt name',
      files: on('1.9', setting('«node-drain-polcy»', 'always-allow')),
      severity: 'error',
      fixes: writes('name: node-drain-policy'),
    },
    {
      name: "the chart's key as a name, in any release",
      files: on(undefined, setting('«defaultReplicaCount»', '"2"')),
      severity: 'error',
      fixes: writes('default-replica-count'),
    },
    {
      name: 'a moved name',
      files: on('1.8', setting('«backup-target»', 'nfs://nas:/b')),
      message: /removed in 1\.8.*BackupTarget default/,
      fixes: [],
    },
    {
      name: 'a moved name with the version unknown',
      files: on(undefined, setting('«backup-target»', 'nfs://nas:/b')),
      severity: 'warning',
      message: 'from 1.8',
    },
    {
      name: 'a replaced name',
      files: on('1.10', setting('«v2-data-engine-log-level»', 'Debug')),
      fixes: writes('name: data-engine-log-level'),
    },
    {
      name: 'a successor with another meaning',
      files: on('1.9', setting('«orphan-auto-deletion»', '"true"')),
      message: 'replica-data',
      fixes: [],
    },
    {
      name: 'a name from a later patch',
      files: on('1.9.1', setting('«instance-manager-pod-liveness-probe-timeout»', '"9"')),
      message: 'only from 1.9.2',
    },
    {
      name: 'a read-only Setting',
      files: on('1.9', setting('«current-longhorn-version»', 'v1.9.2')),
      message: 'read-only',
    },
    {
      name: 'an unknown name in a version newer than the data',
      files: on('1.30', setting('«brand-new»', 'x')),
      severity: 'warning',
    },
    {
      name: 'an entry of the ConfigMap',
      files: deployedOn('1.9', defaultSettingsMap('«auto-salvge»: true')),
      severity: 'warning',
      message: 'every default setting',
    },
  ],
  misses: [
    { name: 'a name in its version', files: on('1.7', setting('backup-target', 'nfs://nas:/b')) },
    { name: 'a new name with the version unknown', files: on(undefined, setting('manager-url', '""')) },
    { name: 'a version older than the data', files: on('1.4', setting('guaranteed-engine-manager-cpu', '"5"')) },
    { name: 'a templated name', files: on('1.9', setting('"{{ .Name }}"', 'x')) },
    {
      name: "another group's Setting",
      isOutOfScope: true,
      files: on('1.9', setting('theme', 'dark').replace('longhorn.io/v1beta2', 'management.cattle.io/v3')),
    },
  ],
});

testRule('longhorn/invalid-setting', {
  hits: [
    {
      name: 'an empty number',
      files: on('1.12', setting('recurring-failed-jobs-history-limit', '«""»')),
      severity: 'error',
    },
    { name: 'a number beyond 64 bits', files: on('1.12', setting('failed-backup-ttl', `«"${'9'.repeat(20)}"»`)) },
    { name: 'a null for an engine', files: on('1.12', setting('default-replica-count', `«'{"v1":"2","v2":null}'»`)) },
    {
      name: 'a mistake for each engine',
      files: on('1.12', setting('guaranteed-instance-manager-cpu', `«'{"v1":"5%","v2":"6%"}'»`)),
      fixes: writes('{"v1":"5","v2":"6"}'),
    },
    {
      name: 'a default that the webhook of 1.6 would take',
      files: on('1.6', defaultSettingsMap('auto-salvage: «enabled»')),
      message: 'every default setting',
    },
    { name: 'a gap in a list of CPUs', files: on('1.12', setting('data-engine-cpu-mask', '«"1,,2"»')) },
    { name: 'a log flag with _ before 1.8', files: on('1.7', setting('v2-data-engine-log-flags', '«bdev_nvme»')) },
    {
      name: 'a mask that fails alone',
      files: on('1.9', defaultSettingsMap('v2-data-engine-cpu-mask: «1-3»')),
      message: 'does not apply it',
    },
    {
      name: 'a count that is no whole number',
      files: on('1.9', defaultSettingsMap('snapshot-max-count: «"20.0"»')),
      message: 'every default setting',
    },
    {
      name: 'a bound that is checked on its own',
      files: inValues('snapshotMaxCount: «300»', '1.9.2'),
      message: 'does not apply it',
    },

    {
      name: 'a choice that the documentation misspells',
      files: on('1.9', setting('node-drain-policy', '«allow-if-last-replica-is-stopped»')),
      severity: 'error',
      fixes: writes('value: allow-if-replica-is-stopped'),
    },
    {
      name: 'a value out of range',
      files: on(undefined, setting('default-replica-count', '«"21"»')),
      severity: 'error',
      message: 'from 1 to 20',
      fixes: [],
    },
    {
      name: 'a bad value that discards all defaults',
      files: inValues('storageOverProvisioningPercentage: «200%»', '1.9.2'),
      severity: 'warning',
      message: 'every default setting',
      fixes: writes('"200"', APP),
    },
    {
      name: 'a bad value that is skipped',
      files: inValues('defaultDataLocality: «best_effort»'),
      message: 'does not apply it',
      fixes: writes('best-effort', APP),
    },
    {
      name: 'numbers in a map for each engine',
      files: inValues('«defaultReplicaCount»: { v1: 2, v2: 2 }'),
      fixes: writes('{"v1":"2","v2":"2"}', APP),
    },
    {
      name: 'tolerations as a list',
      files: inValues(
        '«taintToleration»:\n    - { key: a, operator: Exists, effect: NoSchedule }\n    - { key: b, value: c }\nglobal:\n  tolerations: [{ operator: Exists }]',
      ),
      fixes: writes('a:NoSchedule;b=c:', APP),
    },
    {
      name: 'a node selector as a map',
      files: inValues('«systemManagedComponentsNodeSelector»:\n    storage: true'),
      fixes: writes('storage:true', APP),
    },
    {
      name: 'a text that an old chart prints without quotes',
      files: inValues('snapshotDataIntegrityCronjob: «"*/30 * * * *"»', '1.9.2'),
      message: 'without quotes',
      fixes: [{ title: '"*/30 * * * *"' }],
    },
    {
      name: 'values under an umbrella chart',
      files: chart(
        'longhorn',
        {},
        'longhorn:\n  defaultSettings:\n    logLevel: «debug»\n',
        'dependencies:\n  - { name: longhorn, version: 1.9.2, repository: "https://charts.longhorn.io" }\n',
      ),
      fixes: writes('logLevel: Debug', 'longhorn/values.yaml'),
    },
    {
      name: "a values file of a kustomization's chart",
      files: {
        'storage/kustomization.yaml':
          'helmCharts:\n  - { name: longhorn, repo: "https://charts.longhorn.io", version: 1.10.1, valuesFile: values.yaml }\n',
        'storage/values.yaml': 'defaultSettings:\n  autoSalvage: «"yes"»\n',
      },
      fixes: writes('"true"', 'storage/values.yaml'),
    },
    {
      name: 'an entry of the ConfigMap',
      files: deployedOn('1.11', defaultSettingsMap('default-replica-count: «0»')),
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'an empty mask before 1.12', files: on('1.10', setting('data-engine-cpu-mask', '""')) },
    { name: 'a log flag with _ from 1.8', files: on('1.8', setting('v2-data-engine-log-flags', 'bdev_nvme')) },
    { name: 'a mask with a space', files: on('1.12', setting('data-engine-cpu-mask', `'{"v2":" 0x3"}'`)) },
    { name: 'a number and a boolean among values', files: inValues('defaultReplicaCount: 2\n  autoSalvage: yes') },
    { name: 'quoted members for each engine', files: inValues('defaultReplicaCount: { v1: "2", v2: "1" }') },
    { name: 'empty values', files: inValues('defaultReplicaCount: ""\n  taintToleration: []\n  logLevel: ~') },
    {
      name: 'placeholders',
      files: inValues('defaultReplicaCount: ${REPLICAS}\n  engineReplicaTimeout: { v1: "${T}", v2: "8" }'),
    },
    {
      name: 'a value for each engine with the version unknown',
      files: on(undefined, setting('default-replica-count', `'{"v1":"2","v2":"2"}'`)),
    },
    { name: 'a number, which the schema rule reports', files: on('1.9', setting('default-replica-count', '0')) },
    {
      name: 'the values of a wrapper called longhorn',
      files: chart(
        'longhorn',
        { 'replicas.yaml': setting('default-replica-count', '"2"') },
        'defaultSettings:\n  logLevel: loud\n',
      ),
    },
  ],
});

describe('the values of Settings', () => {
  const judged = (version, name, value) =>
    check(on(version, setting(name, JSON.stringify(value))), { only: ['longhorn/invalid-setting'] });

  it.each([
    ['1.9', 'replica-replenishment-wait-interval', '0'],
    ['1.10', 'auto-salvage', 'True'],
    ['1.6', 'log-level', 'debug'],
    ['1.6', 'offline-replica-rebuilding', 'enabled'],
    ['1.10', 'guaranteed-instance-manager-cpu', '7.5'],
    ['1.10', 'disable-revision-counter', '{"v1":"true","v2":"true"}'],
    ['1.9', 'taint-toleration', 'a=b:NoSchedule; c:NoExecute;:'],
    ['1.10', 'taint-toleration', 'a:NoSchedule\n'],
    ['1.9', 'system-managed-components-node-selector', 'a: b; c:d'],
    ['1.9', 'orphan-resource-auto-deletion', 'replica-data; instance'],
    ['1.9', 'storage-network', 'kube-system/storage'],
    ['1.11', 'manager-url', 'https://longhorn.example.com/'],
    [
      '1.11',
      'system-managed-csi-components-resource-limits',
      '{"csi-attacher":{"limits":{"cpu":"100m","memory":1000}}}',
    ],
    ['1.11', 'data-engine-log-flags', 'nvmf_tcp,bdev,'],
    ['1.11', 'data-engine-cpu-mask', 'anything'],
    ['1.12', 'data-engine-cpu-mask', '(1-3),5'],
    ['1.7', 'backup-target', 'cifs://nas/share$'],
  ])('%s takes %s: %j', (version, name, value) => expect(judged(version, name, value)).toEqual([]));

  it.each([
    ['1.9', 'auto-salvage', 'True', 'error', 'true'],
    ['1.9', 'auto-salvage', '', 'error', undefined],
    ['1.10', 'auto-salvage', 'true\n', 'warning', 'true'],
    ['1.9', 'replica-replenishment-wait-interval', '10m', 'error', undefined],
    ['1.9', 'guaranteed-instance-manager-cpu', '7.5', 'error', undefined],
    ['1.10', 'default-backup-block-size', '4', 'error', undefined],
    ['1.9', 'default-replica-count', '{"v1":"2","v2":"2"}', 'error', '2'],
    ['1.10', 'default-replica-count', '{"v1":"2"}', 'error', '{"v1":"2","v2":"3"}'],
    ['1.10', 'default-replica-count', '{"V1":"2"}', 'error', undefined],
    ['1.10', 'default-replica-count', '{"v1":"2","v2":"0"}', 'error', undefined],
    ['1.9', 'taint-toleration', 'a:NoSchedule,b:noexecute;', 'error', 'a:NoSchedule;b:NoExecute'],
    ['1.9', 'taint-toleration', 'a=b', 'error', undefined],
    ['1.9', 'taint-toleration', 'a=Exists:NoSchedule', 'warning', 'a:NoSchedule'],
    ['1.9', 'taint-toleration', 'a=b=c:NoSchedule', 'warning', undefined],
    ['1.9', 'system-managed-components-node-selector', 'a=b,c=d', 'error', 'a:b;c:d'],
    ['1.9', 'orphan-resource-auto-deletion', 'replica-data,instance', 'error', 'replica-data;instance'],
    ['1.9', 'storage-network', 'storage', 'error', undefined],
    ['1.9', 'snapshot-data-integrity-cronjob', '0 0 * * 7', 'error', '0 0 * * 0'],
    ['1.11', 'manager-url', 'https://example.com/longhorn', 'error', undefined],
    ['1.11', 'system-managed-csi-components-resource-limits', '{"csi-atacher":{}}', 'warning', '{"csi-attacher":{}}'],
    [
      '1.11',
      'system-managed-csi-components-resource-limits',
      '{"csi-attacher":{"limits":{"memory":"1GB"}}}',
      'error',
      undefined,
    ],
    ['1.11', 'data-engine-log-flags', 'bdev, nvmf', 'error', '{"v2":"bdev,nvmf"}'],
    ['1.9', 'v2-data-engine-cpu-mask', '0x01', 'error', undefined],
    ['1.12', 'data-engine-cpu-mask', '3-1', 'error', undefined],
    ['1.7', 'backup-target', 'smb://nas/share', 'warning', 'cifs://nas/share'],
  ])('%s refuses %s: %j', (version, name, value, severity, corrected) => {
    const [finding, ...others] = judged(version, name, value);
    expect([finding.severity, others]).toEqual([severity, []]);
    expect(finding.fixes.map(({ files }) => files[FILE])).toEqual(corrected === undefined ? [] : [expect.anything()]);
    if (corrected !== undefined) expect(parse(finding.fixes[0].files[FILE]).value).toBe(corrected);
  });
});

testRule('longhorn/maintenance-drain-policy', {
  hits: [
    {
      name: 'a Setting',
      files: on('1.9', setting('node-drain-policy', '«block-for-eviction» # until Friday')),
      message: 'all its replicas',
      fixes: writes('value: block-if-contains-last-replica # until Friday'),
    },
    {
      name: "the chart's value",
      files: inValues('nodeDrainPolicy: «block-for-eviction-if-contains-last-replica»'),
      fixes: writes('block-if-contains-last-replica', APP),
    },
  ],
  misses: [
    { name: 'the default', files: on('1.9', setting('node-drain-policy', 'block-if-contains-last-replica')) },
    { name: 'a policy that moves nothing', files: inValues('nodeDrainPolicy: allow-if-replica-is-stopped') },
  ],
});
