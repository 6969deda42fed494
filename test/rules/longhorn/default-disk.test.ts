import { testRule } from '../../support/rule-harness';
import { APP, deployedOn, FILE, installed, longhornApp, node, on, setting, umbrella } from './support';

const withDisk = (key: string, path: string) =>
  node(`disks:\n  ${key}:\n    path: ${path}\n  media:\n    path: /var/mnt/media`);

const rootDisk = (key: string, name = 'worker-a') => node(`disks:\n  ${key}:\n    path: /var/lib/longhorn`, name);
const inWave = (wave: number, manifest: string) =>
  manifest.replace('metadata:', `metadata:\n  annotations: { argocd.argoproj.io/sync-wave: "${wave}" }`);
const withTheChart = (manifest: string) => umbrella('', { 'node.yaml': manifest });
const MANAGER =
  'apiVersion: apps/v1\nkind: DaemonSet\nmetadata:\n  name: longhorn-manager\nspec:\n  template:\n    spec:\n      containers: [{ name: manager, image: "longhornio/longhorn-manager:v1.9.2" }]\n';
const GENERATED = 'default-disk-fd0100000000';
const ADVICE = { severity: 'info', message: 'works only on a Node that Git made', fixes: [] };
const WARNING = { severity: 'warning', fixes: [{ title: 'Remove the disk' }] };

testRule('longhorn/default-disk', {
  hits: [
    {
      name: 'the default path under a key from Git',
      files: on('1.9', withDisk('«default-disk»', '/var/lib/longhorn')),
      message: 'never becomes ready',
      fixes: [
        { title: 'Remove the disk', safe: false, has: { [FILE]: '/var/mnt/media' }, lacks: { [FILE]: '/var/lib' } },
      ],
    },
    {
      name: 'a Node for a Longhorn that Argo CD does not install',
      files: deployedOn('1.9', rootDisk('«root»')),
      ...WARNING,
    },
    { name: 'a Node in a later wave than the chart', files: withTheChart(inWave(1, rootDisk('«root»'))), ...WARNING },
    {
      name: "Longhorn's key without its id, however it is synced",
      files: withTheChart(rootDisk('«default-disk»')),
      ...WARNING,
    },
    {
      name: "a key beside Longhorn's own for that path",
      files: withTheChart(`${rootDisk('«root»')}    ${GENERATED}: { path: /var/lib/longhorn/ }\n`),
      ...WARNING,
    },
    { name: 'as advice, a Node that is synced with the chart', files: withTheChart(rootDisk('«root»')), ...ADVICE },
    {
      name: "as advice, a Node in the manager's own wave",
      files: deployedOn(undefined, inWave(2, MANAGER), inWave(2, rootDisk('«root»'))),
      ...ADVICE,
    },
    {
      name: "as advice, a Node whose app races Longhorn's",
      files: installed('', undefined, inWave(1, rootDisk('«root»'))),
      ...ADVICE,
    },
    {
      name: 'as advice, a chosen key where another Node has a generated one',
      files: deployedOn('1.9', rootDisk('«default-disk»'), rootDisk(GENERATED, 'worker-b')),
      ...ADVICE,
    },
    {
      name: 'another spelling of the path',
      files: on('1.12', withDisk('«root»', '/var//lib/longhorn/')),
      message: 'refuses',
    },
    {
      name: 'the path that the chart sets',
      files: {
        ...deployedOn(undefined, withDisk('«data»', '/data')),
        [APP]: longhornApp('defaultSettings:\n  defaultDataPath: /data/'),
      },
    },
  ],
  misses: [
    { name: "Longhorn's own key", files: on('1.9', withDisk('default-disk-fd0100000000', '/var/lib/longhorn/')) },
    { name: 'another path', files: on('1.9', withDisk('default-disk', '/var/lib/longhorn-2')) },
    {
      name: 'a default path that is set elsewhere',
      files: on('1.9', withDisk('root', '/var/lib/longhorn'), setting('default-data-path', '/data')),
    },
    {
      name: 'disks on labelled nodes only, set in another tree',
      files: {
        ...on(undefined, withDisk('root', '/var/lib/longhorn')),
        [APP]: longhornApp('defaultSettings:\n  createDefaultDiskLabeledNodes: true'),
      },
    },
    { name: 'a templated key', files: on('1.9', withDisk('${DISK}', '/var/lib/longhorn')) },
  ],
});
