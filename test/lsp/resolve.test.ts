import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { application, chart } from '../support/repository';
import { lacking, opened } from './editor';
import { APP, DRIFTING, KEYS, misplacedWave } from './repository';

const told = (editor) => editor.said('window/showMessage').map(({ message }) => message);

describe('a quick fix', () => {
  it('has no edit until it is chosen', async () => {
    const editor = await opened(DRIFTING, KEYS);
    const actions = await editor.actions(KEYS, 'remoteRef');
    expect(actions.filter(({ edit }) => edit)).toEqual([]);
    expect(await editor.choose(actions[0])).toMatchObject({ title: actions[0].title, isPreferred: true });
    expect([editor.rules(KEYS), editor.said('window/showMessageRequest')]).toEqual([[], []]);
  });

  it.each([undefined, 'resolveSupport'])(
    'is one edit in a file, which a preview cannot split (without %s)',
    async (name) => {
      const editor = await opened({ ...DRIFTING, [KEYS]: misplacedWave('a', 1) }, KEYS, lacking(name));
      const { edit } = await editor.act(KEYS, 'sync-wave', /^Move it/);
      expect(edit.documentChanges).toMatchObject([{ textDocument: { version: 1 }, edits: [{}] }]);
      expect(editor.textOf(KEYS)).toMatch(
        /labels:\n {4}team: media\n[^]*owner: media\n {4}argocd.argoproj.io\/sync-wave: "1"/,
      );
    },
  );
});

describe('a quick fix that was listed earlier', () => {
  const listed = async () => {
    const editor = await opened(DRIFTING, KEYS);
    await editor.open(APP);
    return { editor, action: await editor.action(KEYS, 'remoteRef', /ignoreDifferences/) };
  };

  it.each([
    ['its document has changed', (editor) => editor.replace(KEYS, 'apiVersion', '# Keys\napiVersion')],
    ['its document is closed', (editor) => editor.close(KEYS)],
    ['its finding has gone', (editor) => editor.replace('.synclint.yaml', 'versions:', 'exclude: [media]\nversions:')],
  ])('is refused if %s', async (_, change) => {
    const { editor, action } = await listed();
    await editor.open('.synclint.yaml');
    await change(editor);
    const resolved = await editor.choose(action);
    expect(resolved.edit).toBeUndefined();
    expect(told(editor)).toEqual([resolved.disabled.reason]);
    expect(resolved.disabled.reason).toMatch(/files have changed/);
  });

  it('edits another file as that is now', async () => {
    const { editor, action } = await listed();
    await editor.replace(APP, 'apiVersion', '# One\n# Two\napiVersion');
    await editor.choose(action);
    expect(editor.shown).toEqual({});
    expect(editor.textOf(APP)).toMatch(/^# One\n# Two\n[^]*ignoreDifferences/);
  });

  it('is refused if a file changed on disk unreported, and works at the next try', async () => {
    const editor = await opened(DRIFTING, KEYS);
    const action = await editor.action(KEYS, 'remoteRef', /ignoreDifferences/);
    writeFileSync(join(editor.folder, APP), `# One\n# Two\n${DRIFTING[APP]}`);
    expect((await editor.choose(action)).edit).toBeUndefined();
    expect(told(editor)).toEqual([expect.stringContaining(`${APP} has changed on disk`)]);
    await editor.choose(action);
    expect(editor.shown).toEqual({});
  });
});

describe('a quick fix that does more than its title said', () => {
  const VALUES = 'web/values.yaml';
  const head = (kind) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: web\n`;
  const files = {
    'web.yaml': application('web'),
    ...chart(
      'web',
      {
        'a.yaml': `${head('ConfigMap')}  labels:\n    {{- toYaml .Values.labels | nindent 4 }}\n`,
        'b.yaml': `${head('Service')}spec:\n  type: {{ if .Values.labels.public }}LoadBalancer{{ else }}ClusterIP{{ end }}\n`,
      },
      'labels: { public: false }\n',
    ),
  };

  it.each([
    ['Apply', '"false"'],
    ['Cancel', 'false'],
  ])('asks first, and follows the answer %s', async (answer, value) => {
    const editor = await opened(files, VALUES);
    editor.answer = () => answer;
    await editor.choose(await editor.action(VALUES, 'false', /^Quote/));
    expect(editor.said('window/showMessageRequest')).toMatchObject([
      { message: expect.stringContaining('also changes spec.type of Service web') },
    ]);
    expect(editor.textOf(VALUES)).toBe(`labels: { public: ${value} }\n`);
  });
});
