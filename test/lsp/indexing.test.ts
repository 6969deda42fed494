import { describe, expect, it } from 'vitest';
import { LSPErrorCodes } from 'vscode-languageserver';
import { externalSecret } from '../../server/src/rules/examples';
import { inFolder } from '../support/program';
import { Editor, TICKING } from './editor';
import { APP, DRIFT, DRIFTING, KEYS } from './repository';

const filler = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`other/${index}.yaml`, 'a: 1\n']));

describe('while a large repository is being read', () => {
  it('an open file gets hovers and the errors that no context could retract, and the rest later', async () => {
    const editor = await new Editor(inFolder({ ...DRIFTING, ...filler })).initialize({ folders: [] });
    const opened = editor.open(KEYS, DRIFTING[KEYS].replace('secretStoreRef', 'refreshIntervl: 1h\n  secretStoreRef'));
    const hover = await editor.ask('hover', KEYS, 'remoteRef');
    expect(hover.contents.value).toContain('remoteRef');
    expect(editor.said('synclint/analysed')).toEqual([]);
    await opened;
    const sent = editor
      .said('textDocument/publishDiagnostics')
      .map(({ diagnostics }) => diagnostics.map(({ code }) => code));
    expect(sent).toEqual([['schema/unknown-field'], ['schema/unknown-field', DRIFT]]);
  });

  const opening = async () => {
    const editor = await new Editor(inFolder({ ...DRIFTING, ...filler })).initialize({ folders: [] });
    void editor.open(KEYS);
    return editor;
  };

  it('a request that needs all of it waits for its full answer, and holds up no hover', async () => {
    const editor = await opening();
    const order = [];
    const [actions] = await Promise.all([
      editor.actions(KEYS, 'remoteRef', ['quickfix']).finally(() => order.push('waited')),
      editor.ask('definition', KEYS, 'vault').finally(() => order.push('waited')),
      editor.ask('hover', KEYS, 'remoteRef').finally(() => order.push('hover')),
    ]);
    expect(order).toEqual(['hover', 'waited', 'waited']);
    expect(actions[0].diagnostics).toMatchObject([{ code: DRIFT }]);
  });

  it('such a request is dropped if its place is edited away meanwhile', async () => {
    const editor = await opening();
    const answer = editor.actions(KEYS, 'remoteRef', ['quickfix']).catch(({ code }) => code);
    await editor.replace(KEYS, 'spec:', '# A note\nspec:');
    expect(await answer).toBe(LSPErrorCodes.ContentModified);
  });
});

describe('beside one large file', () => {
  const large = Array.from({ length: 200 }, (_, index) => externalSecret(`keys${index}`)).join('---\n');
  const misspelt = (text: string) => text.replace('secretStoreRef', 'refreshIntervl: 1h\n  secretStoreRef');

  /** The rules in each notification about the file, when that is opened with a typo. */
  async function sentAbout(files: Record<string, string>) {
    const editor = await new Editor(inFolder(files)).initialize({ folders: [] });
    await editor.open(KEYS, misspelt(files[KEYS]));
    const sent = editor.said('textDocument/publishDiagnostics').filter(({ uri }) => uri === editor.uriOf(KEYS));
    return sent.map(({ diagnostics }) => [...new Set(diagnostics.map(({ code }) => code))]);
  }

  it('an open file gets its certain errors first', async () => {
    expect(await sentAbout({ ...DRIFTING, 'other/large.yaml': large })).toEqual([
      ['schema/unknown-field'],
      ['schema/unknown-field', DRIFT],
    ]);
  });

  it('the large file itself is checked once', async () => {
    expect(await sentAbout({ ...DRIFTING, [KEYS]: large })).toEqual([['schema/unknown-field', DRIFT]]);
  });
});

describe('progress', () => {
  const start = (files, options?) => new Editor(inFolder(files), TICKING).initialize(options);

  /** The server reports once the editor has answered its request for a token, so a round trip comes first. */
  async function progressIn(editor: Editor) {
    await editor.request('synclint/status');
    return editor.progress;
  }

  const ONCE = [{ kind: 'begin', title: 'Synclint', message: 'reading the repository' }, { kind: 'end' }];

  it('is shown once for the first reading of a large repository, and not for edits', async () => {
    const editor = await start({ ...DRIFTING, ...filler });
    await editor.open(APP);
    await editor.replace(APP, 'ServerSideApply=true', 'CreateNamespace=true');
    expect(await progressIn(editor)).toMatchObject(ONCE);
  });

  it('ends although typing interrupts the reading', async () => {
    const editor = await start({ ...DRIFTING, ...filler }, { folders: [] });
    void editor.open(APP);
    await editor.ask('hover', APP, 'syncOptions');
    await editor.replace(APP, 'ServerSideApply=true', 'CreateNamespace=true');
    expect(await progressIn(editor)).toMatchObject(ONCE);
  });

  it.each([
    ['in a small repository', DRIFTING, {}],
    ['with nothing of ours', filler, {}],
    ['to an editor that cannot show it', { ...DRIFTING, ...filler }, { capabilities: {} }],
  ])('is not sent %s', async (_, files, options) => {
    expect(await progressIn(await start(files, options))).toEqual([]);
  });
});
