import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { application, externalSecret, workload } from '../../server/src/rules/examples';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { CHANGED, CREATED, DELETED, Editor, editorOn } from './editor';
import { APP, DRIFT, DRIFTING, HOOK, hooked, KEYS } from './repository';

describe('diagnostics', () => {
  it('cover files that are not open, with the related places and a page for the rule', async () => {
    const editor = await editorOn(DRIFTING);
    const [diagnostic] = editor.diagnostics(KEYS);
    expect(diagnostic).toMatchObject({ code: DRIFT, severity: 2, source: 'synclint', range: { start: { line: 10 } } });
    expect(editor.pathOf(diagnostic.relatedInformation[0].location.uri)).toBe(APP);
    expect(existsSync(fileURLToPath(diagnostic.codeDescription.href))).toBe(true);
  });

  it('follow unsaved text, and go back to the disk when the file is closed', async () => {
    const editor = await editorOn(DRIFTING);
    await editor.open(APP);
    await editor.replace(APP, 'ServerSideApply=true', 'CreateNamespace=true');
    expect(editor.rules(KEYS)).toEqual([]);
    await editor.close(APP);
    expect(editor.rules(KEYS)).toEqual([DRIFT]);
  });

  it('are sent for each version of an open file, and not again for files that did not change', async () => {
    const editor = await editorOn(DRIFTING);
    await editor.open(APP);
    editor.heard.length = 0;
    await editor.replace(APP, 'project', '# A note\n  project');
    const sent = editor.said('textDocument/publishDiagnostics');
    expect(sent[0]).toMatchObject({ uri: editor.uriOf(APP), version: 2 });
    editor.heard.length = 0;
    await editor.replace(APP, 'A note', 'B note');
    expect(editor.said('textDocument/publishDiagnostics')).toHaveLength(1);
  });

  it('follow files that are created, changed and deleted on disk', async () => {
    const editor = await editorOn(DRIFTING);
    writeFiles(editor.folder, { 'media/more.yaml': externalSecret('more') });
    await editor.onDisk('media/more.yaml', CREATED);
    expect(editor.rules('media/more.yaml')).toEqual([DRIFT]);
    writeFiles(editor.folder, { 'media/more.yaml': hooked('more') });
    await editor.onDisk('media/more.yaml', CHANGED);
    expect(editor.rules('media/more.yaml')).toEqual([HOOK]);
    rmSync(join(editor.folder, 'media/more.yaml'));
    await editor.onDisk('media/more.yaml', DELETED);
    expect(editor.rules('media/more.yaml')).toEqual([]);
  });

  it('follow a folder that is renamed, of which the editor tells nothing but the folder', async () => {
    const editor = await editorOn({ 'old/deep/keys.yaml': hooked() });
    renameSync(join(editor.folder, 'old'), join(editor.folder, 'new'));
    await editor.onDisk('old', DELETED);
    await editor.onDisk('new', CREATED);
    expect([editor.rules('old/deep/keys.yaml'), editor.rules('new/deep/keys.yaml')]).toEqual([[], [HOOK]]);
  });

  it('are refreshed by a save in an editor that watches no files', async () => {
    const editor = await editorOn(DRIFTING, { capabilities: {} });
    await editor.open(KEYS);
    writeFiles(editor.folder, { [APP]: application('media') });
    await editor.settled(() => editor.notify('textDocument/didSave', { textDocument: { uri: editor.uriOf(KEYS) } }));
    expect(editor.rules(KEYS)).toEqual([]);
  });

  it('count columns in UTF-16 units, in files with CRLF, a byte-order mark or UTF-16', async () => {
    const text = externalSecret('keys', { metadata: 'annotations: { note: "😀é", argocd.argoproj.io/hook: PreSync }' });
    const crlf = text.replaceAll('\n', '\r\n');
    const editor = await editorOn({
      'plain/ключи.yaml': text,
      'windows/a b#1.yaml': `\uFEFF${crlf}`,
      'wide/keys.yaml': Buffer.from(`\uFEFF${crlf}`, 'utf16le'),
    });
    for (const path of ['plain/ключи.yaml', 'windows/a b#1.yaml', 'wide/keys.yaml'])
      expect(editor.diagnostics(path).map(({ range }) => range.start)).toEqual([{ line: 4, character: 30 }]);
  });
});

describe('changes', () => {
  const WEB = 'media/web.yaml';
  const files = { [APP]: application('media'), [WEB]: workload('Deployment', 'web') };
  const relabelled = files[WEB].replaceAll('app: web', 'app: site');

  async function editorWithChange(settings = {}) {
    const folder = inFolder(files);
    commitAll(folder);
    const editor = await new Editor(folder).initialize({ settings });
    await editor.open(WEB, relabelled);
    return editor;
  }

  it('are judged against HEAD until it moves', async () => {
    const editor = await editorWithChange();
    expect(editor.diagnostics(WEB)).toMatchObject([{ message: expect.stringMatching(/selector/) }]);
    writeFiles(editor.folder, { [WEB]: relabelled });
    commitAll(editor.folder);
    await editor.onDisk('.git/refs/heads/main', CHANGED);
    expect(editor.rules(WEB)).toEqual([]);
    await editor.configure({ baseRevision: 'HEAD~1' });
    expect(editor.rules(WEB)).toHaveLength(1);
    await editor.configure({ baseRevision: '' });
    expect(editor.rules(WEB)).toEqual([]);
  });

  it('are not judged in an untrusted workspace, until trust is granted', async () => {
    const editor = await editorWithChange({ trusted: false });
    expect(editor.rules(WEB)).toEqual([]);
    await editor.configure({ trusted: true });
    expect(editor.rules(WEB)).toHaveLength(1);
  });

  it('go unjudged, with a line in the log, if the revision is not there', async () => {
    const editor = await editorWithChange({ baseRevision: 'origin/main' });
    expect(editor.rules(WEB)).toEqual([]);
    expect(editor.said('window/logMessage')).toMatchObject([
      { message: expect.stringMatching(/no commit "origin\/main"/) },
    ]);
  });
});
