import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { application, externalSecret } from '../../server/src/rules/examples';
import { commitAll, git } from '../support/git';
import { inFolder, MEMORY_CAP, unprivileged, writeFiles } from '../support/program';
import { CHANGED, CREATED, DELETED, Editor, editorOn } from './editor';
import { APP, DRIFT, DRIFTING, HOOK, hooked, KEYS, under } from './repository';

const OTHER = 'other/keys.yaml';
const BOTH = { ...DRIFTING, [OTHER]: hooked('other') };
const CONFLICT = '<<<<<<< HEAD\n  a: one\n=======\n  a: two\n>>>>>>> topic\n';

describe('a branch switch of thousands of files', () => {
  const names = (prefix: string) => Array.from({ length: 1000 }, (_, n) => `${prefix}${n % 50}/file${n}.yaml`);
  const [removed, edited, added] = ['old', 'kept', 'new'].map(names);
  const filled = (paths: string[], isFaulty: (index: number) => boolean) =>
    Object.fromEntries(paths.map((path, n) => [path, isFaulty(n) ? hooked(`keys${n}`) : `a: ${isFaulty(0)}\n`]));
  const violationsOf = (files) => Object.keys(files).filter((path) => files[path].includes('hook'));
  const main = filled([...removed, ...edited], (n) => n % 200 === 0);
  const topic = filled([...edited, ...added], (n) => n % 200 === 1);

  it('leaves the findings of the new branch, also when it is undone half-way', async () => {
    const folder = inFolder({ ...DRIFTING, ...main });
    commitAll(folder);
    git(folder, 'switch', '--quiet', '--create', 'topic');
    for (const path of removed) rmSync(join(folder, path));
    writeFiles(folder, topic);
    commitAll(folder);
    const editor = await new Editor(folder, { env: { ...MEMORY_CAP.env, PATH: process.env.PATH } }).initialize();
    await editor.open(KEYS);
    const switchTo = async (branch: string, gone: string[], come: string[]) => {
      git(folder, 'switch', '--quiet', branch);
      await editor.tell(gone, DELETED);
      await editor.tell(come, CREATED);
      await editor.tell([...edited, '.git/HEAD'], CHANGED);
      expect((await editor.ask('hover', KEYS, 'remoteRef')).contents.value).toContain('remoteRef');
    };
    const expectFindingsOf = async (files) => {
      await editor.onDisk('.git/HEAD', CHANGED);
      const hooks = Object.fromEntries(violationsOf(files).map((path) => [path, [HOOK]]));
      expect(editor.shown).toEqual({ [KEYS]: [DRIFT], ...hooks });
    };

    await switchTo('main', added, removed);
    await expectFindingsOf(main);
    await switchTo('topic', removed, added);
    await switchTo('main', added, removed);
    await switchTo('topic', removed, added);
    await expectFindingsOf(topic);
    expect(editor.said('window/logMessage')).toEqual([]);
  });
});

describe('conflict markers', () => {
  it('get one message and no edit, and the findings come back once they are resolved', async () => {
    const editor = await editorOn(BOTH);
    await editor.open(KEYS, BOTH[KEYS] + CONFLICT);
    expect(editor.shown).toEqual({ [KEYS]: ['yaml/syntax'], [OTHER]: [HOOK] });
    expect(editor.diagnostics(KEYS)[0].message).toContain('merge conflict');
    expect(await editor.actions(KEYS, '<<<<<<<', ['source.fixAll'])).toEqual([]);
    await editor.replace(KEYS, CONFLICT, '');
    expect(editor.shown).toEqual({ [KEYS]: [DRIFT], [OTHER]: [HOOK] });
  });

  it('are named in the configuration, whether it is open or not', async () => {
    const CONFIG = '.synclint.yaml';
    const editor = await editorOn({ ...BOTH, [CONFIG]: BOTH[CONFIG] + CONFLICT });
    const named = [
      {
        code: 'yaml/invalid-config',
        message: expect.stringContaining('merge conflict'),
        range: { start: { line: 2 } },
      },
    ];
    expect(editor.diagnostics(CONFIG)).toMatchObject(named);
    await editor.open(CONFIG);
    expect(editor.diagnostics(CONFIG)).toMatchObject(named);
    await editor.replace(CONFIG, CONFLICT, '');
    expect(editor.shown).toEqual({ [KEYS]: [DRIFT], [OTHER]: [HOOK] });
  });
});

describe('a file that is beyond a limit', () => {
  it('is named while it is typed in, and the others are still checked', async () => {
    const editor = await new Editor(inFolder({ [OTHER]: hooked() }), MEMORY_CAP).initialize();
    await editor.open(KEYS, `${externalSecret('deep')}extra: ${'['.repeat(5000)}`);
    await editor.replace(KEYS, 'deep', 'deeper');
    expect(editor.shown).toEqual({ [KEYS]: ['yaml/not-checked'], [OTHER]: [HOOK] });
  });
});

describe('a file that cannot be read', () => {
  it('is named, and checked once it can be', async () => {
    const folder = inFolder(BOTH);
    const user = unprivileged(folder);
    chmodSync(join(folder, KEYS), 0);
    const editor = await new Editor(folder, user).initialize();
    expect(editor.shown).toEqual({ [KEYS]: ['yaml/not-checked'], [OTHER]: [HOOK] });
    chmodSync(join(folder, KEYS), 0o644);
    await editor.onDisk(KEYS, CHANGED);
    expect(editor.shown).toEqual({ [KEYS]: [DRIFT], [OTHER]: [HOOK] });
  });
});

describe('what vanishes', () => {
  it('may be gone before its event comes', async () => {
    const editor = await editorOn(BOTH);
    rmSync(join(editor.folder, OTHER));
    await editor.onDisk([OTHER, 'media/brief.yaml'], CREATED);
    expect([editor.shown, editor.said('window/logMessage').filter(({ type }) => type === 1)]).toEqual([
      { [KEYS]: [DRIFT] },
      [],
    ]);
  });

  it('is still checked while it is open', async () => {
    const editor = await editorOn(BOTH);
    await editor.open(KEYS);
    rmSync(join(editor.folder, 'media'), { recursive: true });
    await editor.onDisk('media', DELETED);
    expect(editor.shown).toEqual({ [KEYS]: [DRIFT], [OTHER]: [HOOK] });
    await editor.close(KEYS);
    expect(editor.rules(KEYS)).toEqual([]);
  });

  it('may be a whole checkout, which is then cloned again', async () => {
    const checkout = under('one', { [APP]: application('media'), [KEYS]: hooked() });
    const folder = inFolder({ ...checkout, ...under('two', DRIFTING) });
    commitAll(join(folder, 'one'));
    const editor = await new Editor(folder).initialize({ folders: ['one', 'two'] });
    await editor.open(`one/${KEYS}`);
    rmSync(join(folder, 'one'), { recursive: true });
    await editor.onDisk(['one/.git', 'one'], DELETED);
    expect(editor.shown).toEqual({ [`one/${KEYS}`]: [HOOK], [`two/${KEYS}`]: [DRIFT] });
    await editor.close(`one/${KEYS}`);
    writeFiles(folder, checkout);
    commitAll(join(folder, 'one'));
    await editor.onDisk(['one', 'one/.git'], CREATED);
    expect(editor.shown).toEqual({ [`one/${KEYS}`]: [HOOK], [`two/${KEYS}`]: [DRIFT] });
  });
});
