import { describe, expect, it } from 'vitest';
import { application, externalSecret } from '../../server/src/rules/examples';
import { chart } from '../support/repository';
import { opened } from './editor';
import { DRIFT, DRIFTING, HOOK, hooked, KEYS } from './repository';

const TYPO = 'schema/unknown-field';
const SYNTAX = 'yaml/syntax';
const MISSPELT = {
  ...DRIFTING,
  [KEYS]: `${hooked()}  refreshIntervl: 1h\n`,
  'media/other.yaml': externalSecret('other'),
};

/** Each diagnostic with the text under it. */
const marked = (editor, path: string) =>
  editor.diagnostics(path).map(({ code, message, range: { start, end } }) => ({
    code,
    message,
    text: editor.textOf(path).split('\n')[start.line].slice(start.character, end.character),
  }));

describe('typing a manifest key by key', () => {
  it('never changes the unrelated diagnostics, and keeps them on their text', async () => {
    const editor = await opened(MISSPELT, KEYS);
    const unrelated = () =>
      [KEYS, 'media/other.yaml'].map((path) =>
        marked(editor, path).filter(({ code, text }) => [HOOK, DRIFT].includes(code) || text === 'refreshIntervl'),
      );
    const before = unrelated();
    expect(before.map((found) => found.map(({ code }) => code))).toEqual([
      expect.arrayContaining([HOOK, TYPO]),
      [DRIFT],
    ]);
    const lenses = await editor.lenses(KEYS);
    const keys =
      '\n  target:\n    name: nginx\n    template:\n      type: "Opaque"\n      metadata:\n        labels: { team: a }';
    await editor.type(KEYS, 'name: vault', keys, async (typed) => {
      expect(unrelated(), typed).toEqual(before);
      expect(await editor.lenses(KEYS), typed).toEqual(lenses);
    });
    expect(marked(editor, KEYS)).toEqual(before[0]);
  });

  it('shows nothing for half a key or half a word', async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.type(KEYS, 'name: vault', '\n  target:\n    name: nginx', (typed) =>
      expect(editor.rules(KEYS), typed).toEqual([DRIFT]),
    );
  });

  it('takes a key for blank only once it is saved or left so', async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.type(KEYS, 'name: vault', '\n  target:\n    template:\n      type:', (typed) =>
      expect(editor.rules(KEYS), typed).not.toContain('schema/wrong-type'),
    );
    await editor.settled(() => editor.notify('textDocument/didSave', { textDocument: { uri: editor.uriOf(KEYS) } }));
    expect(editor.rules(KEYS)).toContain('schema/wrong-type');
  });

  it.each(['web', 'nginx', 'main', 'x'])('waits with the type of a key typed over the selected %s', async (old) => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.replace(KEYS, 'name: vault', `name: vault\n  target:\n    name: ${old}`);
    await editor.replace(KEYS, `    name: ${old}\n`, '    name: n\n');
    expect(editor.rules(KEYS)).toEqual([DRIFT]);
    await editor.settled(() => editor.notify('textDocument/didSave', { textDocument: { uri: editor.uriOf(KEYS) } }));
    expect(editor.rules(KEYS).sort()).toEqual([DRIFT, 'schema/wrong-type']);
  });

  it('judges a pasted word at once', async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.replace(KEYS, 'name: vault', 'name: vault\n  target:\n    name: web');
    await editor.replace(KEYS, '    name: web', '    name: no');
    expect(editor.rules(KEYS).sort()).toEqual([DRIFT, 'schema/wrong-type']);
  });

  it.each([
    ['\n  target:\n    name: n', 'schema/wrong-type'],
    ['\n  target', SYNTAX],
  ])('takes %j as finished once it is saved, or the line is left', async (keys, rule) => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.type(KEYS, 'name: vault', keys);
    await editor.settled(() => editor.notify('textDocument/didSave', { textDocument: { uri: editor.uriOf(KEYS) } }));
    expect(editor.rules(KEYS).sort()).toEqual([DRIFT, rule]);
    await editor.type(KEYS, keys, '\n');
    expect(editor.rules(KEYS).sort()).toEqual([DRIFT, rule]);
  });
});

describe('a broken line', () => {
  it('adds its error, with a fix, and edits elsewhere in the file are still checked', async () => {
    const editor = await opened(MISSPELT, KEYS);
    await editor.replace(KEYS, 'name: vault', 'name: "vault');
    expect(marked(editor, KEYS)).toContainEqual(expect.objectContaining({ code: SYNTAX, text: '"vault' }));
    expect(editor.rules(KEYS)).toContain(TYPO);
    await editor.replace(KEYS, 'refreshIntervl', 'refreshInterval');
    expect(editor.rules(KEYS)).not.toContain(TYPO);
    await editor.act(KEYS, '"vault', /^Close the quote/);
    expect(editor.textOf(KEYS)).toContain('name: "vault"\n');
    expect(editor.rules(KEYS)).not.toContain(SYNTAX);
  });

  it('lets no other fix edit its file', async () => {
    const editor = await opened(DRIFTING, KEYS);
    const edits = async (only?: string[]) =>
      (await editor.actions(KEYS, 'remoteRef', only)).map(({ title }) => title).join();
    expect(await edits(['source.fixAll'])).toMatch(/all safe/);
    expect(await edits()).toMatch(/Silence/);
    await editor.replace(KEYS, 'name: vault', 'name: "vault');
    expect(await edits(['source.fixAll'])).toBe('');
    expect(await edits()).not.toMatch(/Silence/);
    const command = { command: 'synclint.server.fixRule', arguments: [editor.uriOf(''), DRIFT] };
    editor.answer = () => 'Apply';
    await expect(editor.request('workspace/executeCommand', command)).rejects.toThrow(/media\/keys.yaml has an error/);
  });

  it('stops a rename, which could miss the name there', async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.replace(KEYS, 'kind: Cluster', 'kind: "Cluster');
    await expect(editor.ask('rename', KEYS, 'vault', { newName: 'bao' })).rejects.toThrow(/Correct the error in media/);
  });

  it('is forgotten when the file is closed unsaved', async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.replace(KEYS, 'name: vault', 'name: "vault');
    await editor.close(KEYS);
    expect(editor.rules(KEYS)).toEqual([DRIFT]);
  });
});

describe('in the chart that makes the apps', () => {
  const VALUES = 'root/values.yaml';
  const TEMPLATE = 'root/templates/apps.yaml';
  const app = application('{{ $name }}', { syncOptions: ['ServerSideApply=true'] });
  const FILES = {
    'root.yaml': application('root'),
    ...chart(
      'root',
      {
        'apps.yaml': `{{- range $name, $app := .Values.apps }}\n---\n${app}{{- end }}\n`,
        'eso.yaml': application('eso', {
          syncOptions: ['ServerSideApply=true'],
          source:
            'repoURL: https://charts.external-secrets.io\nchart: external-secrets\ntargetRevision: {{ .Values.eso }}',
        }),
      },
      'eso: 0.19.2\napps:\n  media:\n    team: a\n',
    ),
    [KEYS]: externalSecret('keys'),
  };

  async function viewsOf(editor, rendered: string) {
    const { components } = await editor.request('synclint/status');
    return {
      apps: (await editor.plan()).map(({ label }) => label),
      eso: components.find(({ id }) => id === 'eso').found.map(({ version }) => version),
      preview: (await editor.request('synclint/render', { uri: rendered })).replace(/ # As it was before.*/, ''),
      elsewhere: editor.rules(KEYS),
    };
  }

  it.each([
    [VALUES, 'team: a', '\n    notes: ["one", two]'],
    [TEMPLATE, 'namespace: argocd', '\n  {{- if $app.team }}{{ end }}'],
  ])('typing in %s leaves the plan, the preview, the versions and other files', async (path, after, keys) => {
    const editor = await opened(FILES, path);
    const { rendered } = (await editor.plan()).find(({ label }) => label === 'media');
    const before = await viewsOf(editor, rendered);
    expect(before).toMatchObject({ apps: ['eso', 'media', 'root'], eso: ['0.19.2'], elsewhere: [DRIFT] });
    await editor.type(path, after, keys, async (typed) =>
      expect(await viewsOf(editor, rendered), typed).toEqual(before),
    );
  });

  it('the preview and the plan say that they are from before an error, until it is corrected', async () => {
    const editor = await opened(FILES, VALUES);
    const { rendered: uri } = (await editor.plan()).find(({ label }) => label === 'media');
    await editor.replace(VALUES, 'team: a', 'team: [a');
    expect(editor.rules(VALUES)).toEqual([SYNTAX]);
    expect(editor.said('synclint/analysed').at(-1).broken).toEqual([VALUES]);
    expect(await editor.request('synclint/render', { uri })).toContain(`# As it was before the error in ${VALUES}`);
    await editor.replace(VALUES, 'media:\n    team: [a', 'music:\n    team: a');
    expect(editor.said('synclint/analysed').at(-1).broken).toEqual([]);
    expect(await editor.request('synclint/render', { uri })).toContain('no longer in the repository');
  });

  it('a value that breaks what a template prints gets its error, and the apps stay', async () => {
    const editor = await opened(FILES, VALUES);
    await editor.replace(VALUES, 'eso: 0.19.2', 'eso: "a: b"');
    expect(editor.rules(VALUES)).toEqual([SYNTAX]);
    expect((await editor.plan()).map(({ label }) => label)).toEqual(['eso', 'media', 'root']);
  });
});
