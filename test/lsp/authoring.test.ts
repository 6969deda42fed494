import { describe, expect, it } from 'vitest';
import { application, externalSecret, versions } from '../../server/src/rules/examples';
import { git } from '../support/git';
import { inFolder } from '../support/program';
import { Editor } from './editor';

const NEW = 'media/new.yaml';
const FILES = {
  '.synclint.yaml': `${versions({ eso: '0.19.2' })['.synclint.yaml']}repositories: [https://mirror.example.com/gitops.git]\n`,
  'apps/media.yaml': application('media').replace('server: https://kubernetes.default.svc', 'name: east'),
  'media/keys.yaml': externalSecret('keys'),
  'media/store.yaml': 'apiVersion: external-secrets.io/v1\nkind: ClusterSecretStore\nmetadata:\n  name: bao\n',
};

/** The completions at the ‸ of a new file. */
async function completions(text: string) {
  const folder = inFolder(FILES);
  git(folder, 'init', '--quiet');
  git(folder, 'remote', 'add', 'origin', 'https://me:hunter2hunter2@git.example.com/acme/gitops.git');
  const editor = await new Editor(folder).initialize();
  await editor.open(NEW, text.replace('‸', ''));
  return editor.ask('completion', NEW, text);
}

const inApp = (before: RegExp, after: string) => application('shop').replace(before, after);

describe('completion', () => {
  it("says what a StorageClass's fields and choices mean", async () => {
    const start = 'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: fast\n';
    const meaningOf = async (text: string, wanted: string) =>
      (await completions(start + text)).find(({ label }) => label === wanted).documentation.value;
    expect(await meaningOf('‸\n', 'allowedTopologies')).toMatch(/where volumes are made/);
    expect(await meaningOf('reclaimPolicy: ‸\n', 'Retain')).toMatch(/data stay/);
  });

  it.each([
    ['the keys of an empty document', '‸', ['apiVersion', 'kind'], []],
    ['the key that a manifest lacks', 'apiVersion: v1\nki‸\n', ['kind'], ['apiVersion']],
    [
      'API versions that are served',
      'apiVersion: ‸\n',
      ['argoproj.io/v1alpha1', 'external-secrets.io/v1'],
      ['external-secrets.io/v1beta1'],
    ],
    ["a kind's API version", 'apiVersion: ‸\nkind: RecurringJob\n', ['longhorn.io/v1beta2'], ['argoproj.io/v1alpha1']],
    [
      "an API version's kinds",
      'apiVersion: argoproj.io/v1alpha1\nkind: App‸\n',
      ['Application', 'AppProject'],
      ['Setting'],
    ],
    [
      'repositories, without a login',
      inApp(/repoURL: .*/, 'repoURL: ‸'),
      ['https://git.example.com/acme/gitops.git', 'https://mirror.example.com/gitops.git'],
      [],
    ],
    ['servers', inApp(/server: .*/, 'server: ‸'), ['https://kubernetes.default.svc'], []],
    ['clusters', inApp(/server: .*/, 'name: ‸'), ['in-cluster', 'east'], []],
    ['namespaces', inApp(/namespace: shop/, 'namespace: ‸'), ['media'], []],
    [
      "a StorageClass's own fields",
      'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: fast\nprovisioner: driver.longhorn.io\n‸\n',
      ['reclaimPolicy', 'volumeBindingMode', 'allowVolumeExpansion', 'parameters'],
      ['provisioner'],
    ],
    [
      'the same, and metadata, while it has none',
      'apiVersion: storage.k8s.io/v1\nkind: StorageClass\n‸\n---\napiVersion: v1\nkind: Secret\nmetadata: { name: a }\n',
      ['metadata', 'reclaimPolicy', 'provisioner'],
      ['kind', 'stringData'],
    ],
    ['values while it has none', 'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nreclaimPolicy: ‸', ['Retain'], []],
    [
      'their values',
      'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: fast\nreclaimPolicy: ‸\n',
      ['Retain', 'Delete'],
      [],
    ],
    [
      'its provisioner',
      'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: fast\nprovisioner: ‸\n',
      ['driver.longhorn.io'],
      [],
    ],
  ])('offers %s', async (_, text, wanted, unwanted) => {
    const items = await completions(text);
    const labels = items.map(({ label }) => label);
    expect(labels).toEqual(expect.arrayContaining(wanted));
    expect(labels.filter((label) => unwanted.includes(label))).toEqual([]);
    expect(JSON.stringify(items)).not.toContain('hunter2');
  });

  it("sorts the repository's own addresses first", async () => {
    const remote = inApp(/repoURL:[^]*path: .*/, 'repoURL: https://charts.example.com\n    chart: web');
    const items = await completions(`${remote}---\n${inApp(/repoURL: .*/, 'repoURL: ‸')}`);
    const labels = items.sort((a, b) => a.sortText.localeCompare(b.sortText)).map(({ label }) => label);
    expect([labels[0], labels.at(-1)]).toEqual([
      'https://git.example.com/acme/gitops.git',
      'https://charts.example.com',
    ]);
  });

  it('offers no header among the keys of a values file', async () => {
    expect(await completions('replicas: 1\n‸\n')).toEqual([]);
  });

  it("lists the repository's stores, folders and addresses in the snippets", async () => {
    const items = await completions('‸');
    const snippet = (wanted: string) => items.find(({ label }) => label === wanted).textEdit.newText;
    expect(snippet('ExternalSecret')).toContain('name: ${3|bao|}');
    expect(snippet('Application')).toContain('path: ${4|apps,media|}');
    expect(snippet('Application')).toContain('repoURL: ${3|https://git.example.com/acme/gitops.git,https://mirror');
  });
});
