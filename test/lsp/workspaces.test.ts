import { describe, expect, it } from 'vitest';
import { canonical, pathUnder, uriUnder } from '../../server/src/lsp/uris';
import { application, externalSecret, workload } from '../../server/src/rules/examples';
import { inFolder, writeFiles } from '../support/program';
import { chart } from '../support/repository';
import { CREATED, editorOn } from './editor';
import { APP, DRIFT, DRIFTING, HOOK, hooked, KEYS, under } from './repository';

describe('roots', () => {
  const two = { ...under('one', DRIFTING), ...under('two', { ...DRIFTING, [APP]: application('media') }) };

  it('are analysed apart in a multi-root window, and come and go with their folders', async () => {
    const editor = await editorOn(two, { folders: ['two'] });
    const folder = [{ uri: editor.uriOf('one'), name: 'one' }];
    const change = (event) => editor.settled(() => editor.notify('workspace/didChangeWorkspaceFolders', { event }));
    await change({ added: folder, removed: [] });
    expect([editor.rules(`one/${KEYS}`), editor.rules(`two/${KEYS}`)]).toEqual([[DRIFT], []]);
    await change({ added: [], removed: folder });
    expect(editor.rules(`one/${KEYS}`)).toEqual([]);
  });

  it('are found inside a plain folder of checkouts', async () => {
    const editor = await editorOn(two);
    expect([editor.rules(`one/${KEYS}`), editor.rules(`two/${KEYS}`)]).toEqual([[DRIFT], []]);
  });

  it('are read whole from a window on one part, which shows only that part', async () => {
    const editor = await editorOn({ ...DRIFTING, 'other/keys.yaml': hooked('other') }, { folders: ['media'] });
    expect([editor.rules(KEYS), editor.rules('other/keys.yaml')]).toEqual([[DRIFT], []]);
  });

  it('move when a configuration file is made', async () => {
    const { '.synclint.yaml': configuration, ...rest } = DRIFTING;
    const editor = await editorOn({ '.synclint.yaml': '', ...under('inner', rest) });
    await editor.open(`inner/${KEYS}`);
    expect(editor.rules(`inner/${KEYS}`)).toEqual([]);
    writeFiles(editor.folder, { 'inner/.synclint.yaml': configuration });
    await editor.onDisk('inner/.synclint.yaml', CREATED);
    expect(editor.rules(`inner/${KEYS}`)).toEqual([DRIFT]);
  });

  it('give context to a single file in a window with no folder', async () => {
    const editor = await editorOn(DRIFTING, { folders: [] });
    await editor.open(KEYS);
    expect(editor.rules(KEYS)).toEqual([DRIFT]);
    await editor.close(KEYS);
    expect(editor.rules(KEYS)).toEqual([]);
  });

  it('are not needed by a lone file or an untitled buffer', async () => {
    const editor = await editorOn({ 'keys.yaml': hooked() }, { folders: [] });
    await editor.open('keys.yaml');
    await editor.open('untitled:Untitled-1', hooked());
    await editor.act('untitled:Untitled-1', 'argocd.argoproj.io/hook', /^Remove the hook/);
    expect([editor.rules('keys.yaml'), editor.rules('untitled:Untitled-1')]).toEqual([[HOOK], []]);
  });
});

describe('URIs', () => {
  it('of an open document are answered as the editor spells them', async () => {
    const editor = await editorOn({ 'a+b/keys.yaml': hooked() });
    const uri = editor.uriOf('a+b/keys.yaml').replace('keys', '%6Beys');
    await editor.open('a+b/keys.yaml', undefined, { uri });
    const [before, ...after] = editor.said('textDocument/publishDiagnostics');
    expect(after.map((sent) => [sent.uri, sent.diagnostics.length])).toEqual([
      [before.uri, 0],
      [uri, 1],
    ]);
  });

  it.each([
    ['file:///c%3A/Repos/GitOps', 'file:///C:/Repos/GitOps/my%20app/keys.yaml', 'my app/keys.yaml'],
    ['file:///C:/', 'file:///c%3A/keys.yaml', 'keys.yaml'],
    ['file://server/share/gitops/', 'file://SERVER/share/gitops/100%25.yaml', '100%.yaml'],
    ['file:///c%3A/gitops', 'file:///c%3A/gitops', ''],
    ['file:///c%3A/gitops', 'file:///c%3A/gitops-old/keys.yaml', undefined],
    ['file:///c%3A/gitops', 'file:///d%3A/gitops/keys.yaml', undefined],
  ])('from Windows: under %s, %s is %s', (folder, uri, path) => {
    expect(pathUnder(folder, uri)).toBe(path);
    if (path) expect(uriUnder(folder, path)).toBe(canonical(uri));
  });
});

describe('settings', () => {
  it('can keep diagnostics to open files', async () => {
    const editor = await editorOn(DRIFTING);
    await editor.configure({ diagnostics: 'openFiles' });
    expect(editor.rules(KEYS)).toEqual([]);
    await editor.open(KEYS);
    expect(editor.rules(KEYS)).toEqual([DRIFT]);
  });

  it('name folders of pulled charts, which an untrusted workspace does not read', async () => {
    const pulled = inFolder(chart('web', { 'web.yaml': workload('Deployment', 'web') }));
    const source = 'repoURL: https://charts.example.com\nchart: web\ntargetRevision: 0.1.0';
    const editor = await editorOn({ [APP]: application('media', { source }) });
    const rendered = async () =>
      editor.request('synclint/render', { uri: (await editor.request('synclint/plan'))[0].rendered });
    await editor.configure({ chartFolders: [pulled] });
    expect(await rendered()).toContain('kind: Deployment');
    await editor.configure({ chartFolders: [pulled], trusted: false });
    expect(await rendered()).not.toContain('kind: Deployment');
  });

  it('of the wrong type are named in the log and ignored', async () => {
    const editor = await editorOn(DRIFTING, { settings: { chartFolders: 'charts' } });
    expect(editor.said('window/logMessage')[0].message).toMatch(/synclint.chartFolders must be a list/);
    expect(editor.rules(KEYS)).toEqual([DRIFT]);
  });

  it('leave syntax errors to another YAML server only where it reports them', async () => {
    const broken = externalSecret('keys').replace('  name: keys', '\tname: keys');
    const editor = await editorOn({ [KEYS]: broken }, { settings: { besideYamlServer: true } });
    expect(editor.rules(KEYS)).toEqual(['yaml/syntax']);
    await editor.open(KEYS);
    expect(editor.rules(KEYS)).toEqual([]);
    await editor.close(KEYS);
    await editor.open(KEYS, broken, { languageId: 'helm' });
    expect(editor.rules(KEYS)).toEqual(['yaml/syntax']);
  });
});

describe('a workspace with nothing of ours', () => {
  it('shows nothing, and a build in it starts no analysis', async () => {
    const editor = await editorOn({
      'compose.yaml': 'services:\n\tweb: {}\n',
      'node_modules/a/b.yaml': hooked(),
      'main.c': '',
    });
    await editor.open('compose.yaml');
    expect(editor.said('synclint/analysed').at(-1)).toEqual({ isRelevant: false, broken: [] });
    editor.heard.length = 0;
    const changes = [
      { uri: editor.uriOf('node_modules/a/c.yaml'), type: CREATED },
      { uri: editor.uriOf('main.c'), type: 2 },
    ];
    await editor.notify('workspace/didChangeWatchedFiles', { changes });
    expect(await editor.request('synclint/status')).toBeNull();
    expect(await editor.ask('hover', 'compose.yaml', 'services')).toBeNull();
    expect(await editor.ask('completion', 'compose.yaml', 'services')).toEqual([]);
    expect([editor.rules('compose.yaml'), editor.heard]).toEqual([[], []]);
  });
});
