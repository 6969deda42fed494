import { describe, expect, it } from 'vitest';
import { app, chart, claim, configMap } from '../analysis/diff/support';
import { commitAll } from '../support/git';
import { inFolder } from '../support/program';
import { EXAMPLE_REPOSITORY } from '../support/repository';
import { Editor } from './editor';

const VALUES = 'web/values.yaml';
const sharing = (name: string) => app(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web` });
const TEMPLATES = {
  'a.yaml': configMap('look', 'theme: {{ .Values.theme }}'),
  'b.yaml': `{{- if .Values.data }}\n${claim('data')}{{- end }}\n`,
  'c.yaml': configMap('login', 'word: {{ .Values.word }}')
    .replace('ConfigMap', 'Secret')
    .replace('\ndata', '\nstringData'),
};
const FILES = {
  ...sharing('shop'),
  ...sharing('blog'),
  ...app('wiki'),
  'wiki/a.yaml': configMap('a'),
  ...chart('web', TEMPLATES, 'theme: light\ndata: true\nword: hunter-1\n'),
};

async function editorWith(before: string, after: string, settings = {}) {
  const folder = inFolder(FILES);
  commitAll(folder);
  const editor = await new Editor(folder).initialize({ settings: { showsRendered: true, ...settings } });
  await editor.open(VALUES);
  await editor.replace(VALUES, before, after);
  return editor;
}

const marks = (rows) => rows.map(({ label, change }) => `${label} ${change}`);
const sidesOf = (editor, { before, after }) =>
  Promise.all([before, after].map((uri) => editor.request('synclint/render', { uri })));

describe('changes since the base revision', () => {
  it('are marked in the Sync Plan, which can show them alone', async () => {
    const editor = await editorWith('light\ndata: true', 'dark\ndata: false');
    expect(marks(await editor.plan())).toEqual(['blog harmed', 'shop harmed', 'wiki undefined']);
    expect(marks(await editor.plan('shop', 'Sync, wave 0'))).toEqual([
      'Secret login undefined',
      'ConfigMap look changed',
    ]);
    expect(await editor.plan('shop', 'No longer rendered')).toMatchObject([
      {
        label: 'PersistentVolumeClaim data',
        change: 'harmed',
        description: expect.stringMatching(/^pruned; loses its volume/),
      },
    ]);
    const below = (parent?: { id: string }) =>
      editor.request('synclint/plan', { parent: parent?.id, onlyChanges: true });
    const apps = await below();
    expect(marks(apps)).toEqual(['blog harmed', 'shop harmed']);
    expect(marks(await below((await below(apps[0]))[1]))).toEqual(['ConfigMap look changed']);
  });

  it('have a diff that follows unsaved edits, and hides secrets', async () => {
    const editor = await editorWith('light', 'dark');
    const [{ diff }] = await editor.plan();
    const [before, after] = await sidesOf(editor, diff);
    expect(before).toContain('theme: light');
    expect(after).toBe(before.replace('light', 'dark'));
    await editor.replace(VALUES, 'hunter-1', 'hunter-2');
    const sides = await sidesOf(editor, diff);
    expect(sides.map((text) => /word: .*/.exec(text)[0])).toEqual(['word: <hidden>', 'word: <hidden, changed>']);
    expect(sides.join()).not.toContain('hunter');
  });

  it('include an app that is gone', async () => {
    const editor = await editorWith('light', 'light');
    await editor.open('apps/wiki.yaml', '');
    expect(marks(await editor.plan())).toEqual(['wiki removed', 'blog undefined', 'shop undefined']);
  });

  it('are counted in the lens of the file that makes them', async () => {
    const editor = await editorWith('theme', '# Why.\ntheme');
    await editor.open('wiki/a.yaml', configMap('a', 'a: c'));
    expect((await editor.lenses(VALUES))[0].title).toBe('Changes no app');
    await editor.replace(VALUES, 'light', 'dark');
    const [{ title, arguments: given }] = await editor.lenses(VALUES);
    expect(title).toBe('Changes 2 apps: blog and shop');
    expect(given[0].map(({ label }) => label)).toEqual(['blog', 'shop']);
  });

  it('are not shown without a base revision', async () => {
    const editor = await editorWith('light', 'dark', { baseRevision: '' });
    expect((await editor.plan()).filter(({ change }) => change)).toEqual([]);
    expect((await editor.lenses(VALUES)).map(({ title }) => title)).toEqual(['Read by blog and shop']);
  });
});
