import { describe, expect, it } from 'vitest';
import { application, externalSecret, workload, yaml } from '../../server/src/rules/examples';
import { chart } from '../support/repository';
import { editorOn } from './editor';
import { APP, DRIFT, DRIFTING, hooked, KEYS } from './repository';

const STORE = yaml`
  apiVersion: external-secrets.io/v1
  kind: ClusterSecretStore
  metadata:
    name: vault
  spec:
    provider:
      fake: { data: [] }
`;

describe('hover', () => {
  it('is Markdown over the range of the key', async () => {
    const editor = await editorOn({ [KEYS]: hooked() });
    await editor.open(KEYS);
    expect(await editor.ask('hover', KEYS, 'argocd.argoproj.io/hook')).toMatchObject({
      contents: { kind: 'markdown', value: expect.stringContaining('PreSync') },
      range: { start: { line: 5, character: 4 }, end: { line: 5, character: 27 } },
    });
  });

  it('gives the value of a template action as text, not as Markdown', async () => {
    const path = 'media/templates/keys.yaml';
    const template = externalSecret('keys', { remoteRef: 'property: {{ .Values.field | quote }}' });
    const editor = await editorOn({
      [APP]: application('media'),
      ...chart('media', { 'keys.yaml': template }, 'field: "[a](command:b)"'),
    });
    await editor.open(path, undefined, { languageId: 'helm' });
    expect((await editor.ask('hover', path, 'field')).contents.value).toContain('`"[a](command:b)"`');
    const [definition] = await editor.ask('definition', path, 'field');
    expect(editor.pathOf(definition.uri)).toBe('media/values.yaml');
  });
});

describe('completion', () => {
  async function completing(path, text, at, more = {}) {
    const editor = await editorOn(DRIFTING);
    await editor.open(path, text);
    const items = await editor.ask('completion', path, at, more);
    const accept = async (label) => {
      await editor.apply({ changes: { [editor.uriOf(path)]: [items.find((item) => item.label === label).textEdit] } });
      return editor.textOf(path);
    };
    return { labels: items.map(({ label }) => label), accept };
  }

  it('finishes a half-typed key, and indents what goes below it', async () => {
    const { accept } = await completing(KEYS, `${DRIFTING[KEYS]}  targ\n`, 'targ‸');
    expect(await accept('target')).toMatch(/\n {2}target:\n {4}\n$/);
  });

  it('offers the values of an annotation after a space', async () => {
    const context = { triggerKind: 2, triggerCharacter: ' ' };
    const { labels } = await completing(KEYS, hooked().replace('PreSync', ''), 'hook: ‸', { context });
    expect(labels).toContain('PostSync');
  });

  it('does not open while a line is being indented', async () => {
    const context = { triggerKind: 2, triggerCharacter: ' ' };
    expect((await completing(KEYS, `${DRIFTING[KEYS]}  \n`, 'keys\n  ‸\n', { context })).labels).toEqual([]);
  });

  it('offers whole manifests in an empty file', async () => {
    expect((await completing('media/new.yaml', 'Ext', 'Ext‸')).labels).toContain('ExternalSecret');
  });

  it('knows the configuration file, which is also checked', async () => {
    expect((await completing('.synclint.yaml', 'rules:\n  eso/\n', 'eso/‸')).labels).toContain(
      'eso/list-defaults-drift',
    );
    const editor = await editorOn({ '.synclint.yaml': 'version:\n  eso: "1.0"\n' });
    expect(editor.diagnostics('.synclint.yaml')[0].message).toContain('did you mean "versions"');
  });
});

describe('navigation', () => {
  it('goes from a reference to its store, and back', async () => {
    const editor = await editorOn({ ...DRIFTING, 'media/store.yaml': STORE });
    await editor.open(KEYS);
    await editor.open('media/store.yaml');
    const paths = (found) => found.map(({ uri }) => editor.pathOf(uri));
    expect(paths(await editor.ask('definition', KEYS, 'vault'))).toEqual(['media/store.yaml']);
    expect(paths(await editor.ask('references', 'media/store.yaml', 'vault', { context: {} }))).toEqual([KEYS]);
  });

  it('goes from a kustomization to its entries', async () => {
    const editor = await editorOn({ ...DRIFTING, 'media/kustomization.yaml': 'resources:\n  - keys.yaml\n' });
    await editor.open('media/kustomization.yaml');
    expect(await editor.ask('definition', 'media/kustomization.yaml', 'keys')).toMatchObject([
      { uri: editor.uriOf(KEYS) },
    ]);
  });
});

describe('code lenses', () => {
  const titles = async (editor, path) =>
    (await editor.ask('codeLens', path, 'kind')).map(({ command }) => command.title);

  it('name the app, phase and wave of a resource, and lead to the Application', async () => {
    const editor = await editorOn({ ...DRIFTING, [KEYS]: `${hooked()}---\n${externalSecret('more')}` });
    await editor.open(KEYS);
    expect(await titles(editor, KEYS)).toEqual([
      'Deployed by media · PreSync hook, wave 0',
      'Deployed by media · Sync, wave 0',
    ]);
    await editor.request('workspace/executeCommand', (await editor.ask('codeLens', KEYS, 'kind'))[0].command);
    expect(editor.said('window/showDocument')).toMatchObject([
      { uri: editor.uriOf(APP), selection: { start: { line: 3 } } },
    ]);
  });

  it('stay while a line is half typed', async () => {
    const editor = await editorOn(DRIFTING);
    await editor.open(KEYS);
    const before = await titles(editor, KEYS);
    await editor.replace(KEYS, '  data:', '  refresh\n  data:');
    expect([editor.rules(KEYS), before.length, await titles(editor, KEYS)]).toEqual([
      [DRIFT, 'yaml/syntax'],
      1,
      before,
    ]);
  });

  it('stay few where many apps deploy one file', async () => {
    const apps = [...'abcde'].map((name) => [
      `apps/${name}.yaml`,
      application('media').replace('name: media', `name: ${name}`),
    ]);
    const editor = await editorOn({ ...Object.fromEntries(apps), [KEYS]: externalSecret('keys') });
    await editor.open(KEYS);
    expect(await titles(editor, KEYS)).toEqual(['Deployed by a and 4 more · Sync, wave 0']);
  });

  it('offer a preview of an Application only to an editor that can show it', async () => {
    const editor = await editorOn(DRIFTING);
    await editor.open(APP);
    expect(await titles(editor, APP)).toEqual([]);
    await editor.configure({ showsRendered: true });
    const [{ command }] = await editor.ask('codeLens', APP, 'kind');
    expect(command.title).toBe('Preview 1 resource');
    expect(await editor.request('synclint/render', command.arguments[0])).toContain('kind: ExternalSecret');
  });
});

describe('the sync plan', () => {
  it("has apps, then phases and waves, then resources in Argo CD's order, with their problems", async () => {
    const account = 'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n';
    const early = workload('Deployment', 'db', { metadata: 'annotations:\n  argocd.argoproj.io/sync-wave: "-2"' });
    const editor = await editorOn({
      ...DRIFTING,
      'media/all.yaml': [workload('Deployment', 'web'), account, early, hooked('hook')].join('---\n'),
    });
    const outline = async (parent = undefined) => {
      const nodes = await editor.request('synclint/plan', { parent });
      return Promise.all(
        nodes.map(async ({ id, label, warnings, hasChildren }) => [
          `${label} ${warnings}`,
          ...(hasChildren ? await outline(id) : []),
        ]),
      );
    };
    expect(await outline()).toEqual([
      [
        'media 2',
        ['PreSync, wave 0 1', ['ExternalSecret hook 1']],
        ['Sync, wave -2 0', ['Deployment db 0']],
        ['Sync, wave 0 1', ['ServiceAccount web 0'], ['Deployment web 0'], ['ExternalSecret keys 1']],
      ],
    ]);
  });

  it('has a branch for each values file of a chart that makes the apps', async () => {
    const template = `{{- range .Values.apps }}\n---\n${application('media').replace('name: media', 'name: {{ . }}')}{{- end }}\n`;
    const editor = await editorOn({
      ...chart('root', { 'apps.yaml': template }, 'apps: []'),
      'root/values-large.yaml': 'apps: [east, west]',
      'root/values-small.yaml': 'apps: [east]',
      [KEYS]: hooked(),
    });
    const branches = await editor.request('synclint/plan');
    expect(branches.map(({ label, description, warnings }) => [label, description, warnings])).toEqual([
      ['With values-large.yaml', '2 apps', expect.any(Number)],
      ['With values-small.yaml', '1 app', 1],
    ]);
    expect(await editor.request('synclint/plan', { parent: branches[1].id })).toMatchObject([{ label: 'east' }]);
  });

  it('has a preview that follows edits, and says when its app is gone', async () => {
    const editor = await editorOn(DRIFTING);
    const [{ rendered: uri }] = await editor.request('synclint/plan');
    await editor.open(KEYS, externalSecret('renamed'));
    expect(await editor.request('synclint/render', { uri })).toContain('name: renamed');
    await editor.open(APP, '');
    expect(await editor.request('synclint/render', { uri })).toContain('no longer');
  });
});

describe('versions', () => {
  const source = 'repoURL: https://charts.longhorn.io\nchart: longhorn\ntargetRevision: 1.9.1';
  const files = { 'apps/longhorn.yaml': application('longhorn', { source }) };
  const longhorn = async (editor) =>
    (await editor.request('synclint/status')).components.find(({ id }) => id === 'longhorn');
  const set = (editor, ...rest) =>
    editor.request('workspace/executeCommand', {
      command: 'synclint.server.setVersion',
      arguments: [editor.uriOf(''), ...rest],
    });

  it('are reported with their source, and can be set in a new configuration file', async () => {
    const editor = await editorOn(files);
    expect((await longhorn(editor)).found).toMatchObject([{ version: '1.9.1', place: 'apps/longhorn.yaml:11' }]);
    await set(editor, 'longhorn', '1.10');
    expect(editor.textOf('.synclint.yaml')).toBe('versions:\n  longhorn: "1.10"\n');
    expect((await longhorn(editor)).found).toMatchObject([{ version: '1.10', place: '.synclint.yaml:2' }]);
  });

  it('are set in an existing file without loss, and not in a broken one', async () => {
    const editor = await editorOn({ ...files, '.synclint.yaml': '# Ours\nexclude: [old]\n' });
    await set(editor, 'longhorn', '1.10');
    expect(editor.textOf('.synclint.yaml')).toBe('# Ours\nexclude: [old]\nversions:\n  longhorn: "1.10"\n');
    await expect(set(editor, 'longhorn', 'latest')).rejects.toThrow(/must look like/);
    await editor.replace('.synclint.yaml', '[old]', '[old');
    await expect(set(editor, 'eso', '1.0')).rejects.toThrow(/fix its errors/);
  });
});
