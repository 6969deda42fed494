import { describe, expect, it } from 'vitest';
import { claim, configMap, loading, mounting } from '../rules/references/support';
import { application } from '../support/repository';
import { opened } from './editor';

const FILES = {
  'apps/shop.yaml': application('shop'),
  'shop/objects.yaml': `${configMap('settings')}---\n${claim('media')}`,
  'shop/shop.yaml': loading('configMap', 'settings'),
  'shop/player.yaml': mounting('media').replaceAll('shop', 'player'),
};
const filesOf = (editor, edit) =>
  (edit.documentChanges ?? []).map(({ textDocument }) => editor.pathOf(textDocument.uri)).sort();

describe('rename', () => {
  it('edits the object and its references in other files', async () => {
    const editor = await opened(FILES, 'shop/shop.yaml');
    const { start, end } = await editor.ask('prepareRename', 'shop/shop.yaml', 'settings');
    expect(end.character - start.character).toBe('settings'.length);
    const edit = await editor.ask('rename', 'shop/shop.yaml', 'settings', { newName: 'options' });
    expect(filesOf(editor, edit)).toEqual(['shop/objects.yaml', 'shop/shop.yaml']);
  });

  it('refuses with the reason', async () => {
    const editor = await opened(FILES, 'shop/shop.yaml');
    await expect(editor.ask('rename', 'shop/shop.yaml', 'settings', { newName: 'No Good' })).rejects.toThrow(
      'not a valid name',
    );
  });

  it.each([
    ['Cancel', []],
    ['Rename', ['shop/objects.yaml', 'shop/player.yaml']],
  ])('asks before data is lost, and follows %s', async (button, files) => {
    const editor = await opened(FILES, 'shop/player.yaml');
    editor.answer = (message) => (message.includes('deletes the data') ? button : undefined);
    expect(filesOf(editor, await editor.ask('rename', 'shop/player.yaml', 'media', { newName: 'films' }))).toEqual(
      files,
    );
  });
});

it('lists objects as workspace symbols', async () => {
  const editor = await opened(FILES, 'shop/shop.yaml');
  expect(await editor.request('workspace/symbol', { query: 'settings' })).toMatchObject([
    { name: 'settings', containerName: 'ConfigMap in shop', location: { uri: editor.uriOf('shop/objects.yaml') } },
  ]);
});
