import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DiagnosticSeverity, DiagnosticTag } from 'vscode-languageserver';
import { application, externalSecret, versions } from '../../server/src/rules/examples';
import { commitAll } from '../support/git';
import { inFolder, PROGRAM } from '../support/program';
import { DELETED, Editor, editorOn, opened } from './editor';
import { APP, DRIFTING, KEYS, misplacedWave } from './repository';

const BASELINE = '.synclint-baseline.json';
const CONFIG = '.synclint.yaml';
const messagesOf = (editor: Editor) => editor.said('window/showMessage').map(({ message }) => message);

describe('the baseline', () => {
  async function withAccepted() {
    const folder = inFolder(DRIFTING);
    execFileSync(process.execPath, [PROGRAM, 'check', '--write-baseline'], { cwd: folder, stdio: 'ignore' });
    const editor = await new Editor(folder).initialize();
    await editor.open(KEYS);
    return editor;
  }

  it('makes a finding a faded hint that is not counted, and not fixed on save', async () => {
    const editor = await withAccepted();
    expect(editor.diagnostics(KEYS)).toMatchObject([
      {
        severity: DiagnosticSeverity.Hint,
        tags: [DiagnosticTag.Unnecessary],
        message: expect.stringMatching(/^Accepted in the baseline/),
      },
    ]);
    expect(await editor.plan()).toMatchObject([{ label: 'media', warnings: 0 }]);
    expect(await editor.actions(KEYS, 'remoteRef', ['source.fixAll'])).toEqual([]);
    rmSync(join(editor.folder, BASELINE));
    await editor.onDisk(BASELINE, DELETED);
    expect(editor.diagnostics(KEYS)).toMatchObject([{ severity: DiagnosticSeverity.Warning }]);
    expect(await editor.plan()).toMatchObject([{ warnings: 1 }]);
    expect(await editor.actions(KEYS, 'remoteRef', ['source.fixAll'])).toHaveLength(1);
  });

  it('leaves a new finding of the same rule a problem, and only that is fixed on save', async () => {
    const editor = await withAccepted();
    await editor.replace(KEYS, 'apiVersion', `${externalSecret('more')}---\napiVersion`);
    expect(editor.diagnostics(KEYS).map(({ severity }) => severity)).toEqual([
      DiagnosticSeverity.Warning,
      DiagnosticSeverity.Hint,
    ]);
    await editor.act(KEYS, 'remoteRef', /all safe/, ['source.fixAll']);
    expect(
      editor
        .textOf(KEYS)
        .split('---\n')
        .map((text) => text.includes('decodingStrategy')),
    ).toEqual([true, false]);
  });

  it('accepts nothing if it is broken, which is said once', async () => {
    const editor = await opened({ ...DRIFTING, [BASELINE]: '{ "version": 1,' }, KEYS);
    expect(editor.diagnostics(KEYS)).toMatchObject([{ severity: DiagnosticSeverity.Warning }]);
    expect(messagesOf(editor)).toEqual([expect.stringContaining(`${BASELINE} is not valid JSON`)]);
  });
});

describe('a fix', () => {
  it('that edits another file names it, and shows the change', async () => {
    const editor = await opened(DRIFTING, KEYS);
    const { title } = await editor.act(KEYS, 'remoteRef', /ignoreDifferences/);
    expect(title).toMatch(/ · edits apps\/media\.yaml$/);
    const [{ uri, selection, takeFocus }] = editor.said('window/showDocument');
    expect([editor.pathOf(uri), takeFocus]).toEqual([APP, false]);
    const shown = editor
      .textOf(APP)
      .split('\n')
      .slice(selection.start.line, selection.end.line + 1);
    expect(shown[0]).toContain('ignoreDifferences:');
    expect(shown.join()).toContain('decodingStrategy');
  });

  it('in its own file does neither', async () => {
    const editor = await opened(DRIFTING, KEYS);
    const { title } = await editor.choose(
      (await editor.actions(KEYS, 'remoteRef')).find(({ isPreferred }) => isPreferred),
    );
    expect(title).not.toContain('.yaml');
    expect(editor.said('window/showDocument')).toEqual([]);
  });

  it('preview with nothing ticked says that nothing was applied, and can be shown again', async () => {
    const text = `${misplacedWave('a', 1)}---\n${misplacedWave('b', 2)}`;
    const editor = await opened({ [APP]: application('media'), [KEYS]: text }, KEYS);
    editor.ticks = () => false;
    editor.answer = (message) => {
      expect([message, editor.textOf(KEYS)]).toEqual([expect.stringMatching(/^No fix was applied/), text]);
      editor.ticks = () => true;
      return 'Show Them Again';
    };
    await editor.act(KEYS, 'argocd.argoproj.io/sync-wave', /^Fix all 2/);
    expect(editor.said('window/showMessageRequest')).toHaveLength(1);
    expect(editor.rules(KEYS)).toEqual([]);
  });
});

describe('one clear message', () => {
  it('names a mistyped base revision, and none is shown for a folder without Git', async () => {
    const folder = inFolder(DRIFTING);
    const editor = await new Editor(folder).initialize();
    expect(messagesOf(editor)).toEqual([]);
    commitAll(folder);
    await editor.configure({ baseRevision: 'mian' });
    await editor.configure({ baseRevision: 'mian', codeLens: false });
    expect(messagesOf(editor)).toEqual([expect.stringMatching(/^synclint\.baseRevision: Git knows no commit "mian"/)]);
  });

  it.each([
    ['versions:\n  eso: "0.19\n  argocd: "3.1"\n', /^The configuration is not valid YAML: this quote is not closed/],
    ['versions:\n  kubernetes: "13.5"\n', /^There is no Kubernetes 13\.5; did you mean 1\.35\?/],
  ])('tells of the configuration %j', async (text, message) => {
    const editor = await editorOn({ ...DRIFTING, [CONFIG]: text });
    await editor.open(KEYS);
    expect(editor.diagnostics(CONFIG)).toMatchObject([
      { message: expect.stringMatching(message), range: { start: { line: 1 } } },
    ]);
    expect(messagesOf(editor)).toEqual([`${CONFIG}:2: ${editor.diagnostics(CONFIG)[0].message}`]);
  });

  it('is all that changes while the configuration is being edited', async () => {
    const editor = await opened(DRIFTING, CONFIG);
    const before = editor.diagnostics(KEYS);
    await editor.replace(CONFIG, '"0.19.2"', '"0.19.2');
    expect([editor.rules(CONFIG), editor.diagnostics(KEYS), messagesOf(editor)]).toEqual([
      ['yaml/invalid-config'],
      before,
      [],
    ]);
  });
});

describe('setting a version', () => {
  const set = (editor: Editor, ...rest: string[]) =>
    editor.request('workspace/executeCommand', {
      command: 'synclint.server.setVersion',
      arguments: [editor.uriOf(''), ...rest],
    });

  it('refuses one that cannot exist', async () => {
    await expect(set(await editorOn(DRIFTING), 'argocd', '13.5')).rejects.toThrow(/no Argo CD 13\.5; the newest/);
  });

  it('back to detected takes it out of the configuration, which stays valid', async () => {
    const source = 'repoURL: https://charts.external-secrets.io\nchart: external-secrets\ntargetRevision: 0.20.1';
    const editor = await editorOn({
      ...DRIFTING,
      ...versions({ eso: '0.19.2', argocd: '3.1' }),
      'apps/eso.yaml': application('eso', { source }),
    });
    const eso = async () => (await editor.request('synclint/status')).components.find(({ id }) => id === 'eso');
    expect(await eso()).toMatchObject({ isStated: true, found: [{ version: '0.19.2' }] });
    await set(editor, 'eso', 'detected');
    expect(editor.textOf(CONFIG)).toBe('versions:\n  argocd: "3.1"\n');
    expect(await eso()).toMatchObject({ isStated: false, found: [{ version: '0.20.1' }] });
    expect(await set(editor, 'eso', 'detected')).toBeNull();
    await set(editor, 'argocd', 'detected');
    expect(editor.rules(CONFIG)).toEqual([]);
    await set(editor, 'argocd', '3.2');
    expect(editor.textOf(CONFIG)).toMatch(/argocd: "3\.2"/);
  });
});

it('an app that is not fully rendered says so, with the remedy, in the plan, the lens and the preview', async () => {
  const source = 'repoURL: https://charts.example.com\nchart: cache\ntargetRevision: 1.0.0';
  const editor = await opened({ ...DRIFTING, 'apps/cache.yaml': application('cache', { source }) }, 'apps/cache.yaml');
  const [cache, media] = await editor.plan();
  expect([cache.description, media.description]).toEqual(['not fully rendered', '']);
  const [{ kind, label: remedy }] = await editor.plan('cache', 'Not fully rendered');
  expect([kind, remedy]).toEqual(['download', 'Run synclint fetch']);
  const NOTICE = 'Not fully rendered: a chart that is not downloaded.';
  expect(await editor.lenses('apps/cache.yaml')).toMatchObject([
    { title: `${NOTICE} Download…`, command: 'synclint.server.fetch' },
  ]);
  await editor.configure({ trusted: false });
  expect(await editor.lenses('apps/cache.yaml')).toMatchObject([{ title: `${NOTICE} ${remedy}` }]);
  expect(await editor.request('synclint/render', { uri: cache.rendered })).toContain(`# Remedy: ${remedy}`);
});
