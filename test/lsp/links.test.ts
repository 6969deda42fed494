import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { application } from '../../server/src/rules/examples';
import { inFolder, writeFiles } from '../support/program';
import { CHANGED, CREATED, DELETED, Editor } from './editor';
import { APP, HOOK, hooked } from './repository';

const REAL = 'library/keys.txt';

it.each([
  ['a file', 'media/keys.yaml', '../library/keys.txt', 'media/keys.yaml'],
  ['a folder', 'media/common', '../library', 'media/common/keys.txt'],
])('follows changes on disk behind a link to %s', async (_, link, target, seenAs) => {
  const folder = inFolder({
    [APP]: application('media'),
    'media/kustomization.yaml': `resources: [${seenAs.replace('media/', '')}]\n`,
    [REAL]: hooked(),
  });
  symlinkSync(target, join(folder, link));
  const editor = await new Editor(folder).initialize();
  // The Application's event starts an analysis even if the other is passed over.
  const after = async (type: number) => {
    await editor.onDisk([REAL, APP], type);
    return editor.rules(seenAs).includes(HOOK);
  };
  expect(editor.rules(seenAs)).toContain(HOOK);
  writeFiles(folder, { [REAL]: hooked().replace('hook: PreSync', 'sync-wave: "1"') });
  expect(await after(CHANGED)).toBe(false);
  writeFiles(folder, { [REAL]: hooked() });
  expect(await after(CHANGED)).toBe(true);
  rmSync(join(folder, REAL));
  expect(await after(DELETED)).toBe(false);
  writeFiles(folder, { [REAL]: hooked() });
  expect(await after(CREATED)).toBe(true);
});
