import { describe, expect, it } from 'vitest';
import { versions } from '../../server/src/rules/examples';
import { editorOn } from './editor';
import { DRIFTING, KEYS, under } from './repository';

const repository = (folder: string, eso: string) =>
  under(folder, { ...DRIFTING, ...versions({ eso }), 'docs/README.md': '# Notes\n' });

async function windowOn(files: Record<string, string>, folders: string[]) {
  const editor = await editorOn(files, { folders });
  const shownFor = async (path?: string) => {
    const status = await editor.request('synclint/status', { uri: path && editor.uriOf(path) });
    return (
      status && [
        status.name,
        editor.pathOf(status.root),
        status.components.find(({ id }) => id === 'eso').found[0].version,
      ]
    );
  };
  return { editor, shownFor };
}

describe('the versions that are shown', () => {
  const TWO = { ...repository('first', '0.19.2'), ...repository('second', '0.20.1') };

  it.each([[['first', 'second']], [['']]])('follow any document of a repository (folders %j)', async (folders) => {
    const { editor, shownFor } = await windowOn(TWO, folders);
    await editor.open(`second/${KEYS}`);
    const [app] = await editor.request('synclint/plan', { parent: JSON.stringify([editor.uriOf('second')]) });
    for (const path of [`second/${KEYS}`, 'second/docs/README.md', 'second', app.rendered])
      expect(await shownFor(path)).toEqual(['second', 'second', '0.20.1']);
    expect(await shownFor('first/docs/README.md')).toEqual(['first', 'first', '0.19.2']);
  });

  it('are not guessed among several repositories, which are listed', async () => {
    const { editor, shownFor } = await windowOn(TWO, ['first', 'second']);
    for (const path of [undefined, 'untitled:Untitled-1', 'elsewhere/README.md'])
      expect(await shownFor(path)).toBeNull();
    expect(await editor.request('synclint/repositories')).toEqual(
      ['first', 'second'].map((name) => ({ name, root: editor.uriOf(name) })),
    );
  });

  it("are the only repository's, unless the document is in another", async () => {
    const files = { ...repository('first', '0.19.2'), 'site/README.md': '# Site\n' };
    const { shownFor } = await windowOn(files, ['first', 'site']);
    for (const path of [undefined, 'untitled:Untitled-1'])
      expect(await shownFor(path)).toEqual(['first', 'first', '0.19.2']);
    expect(await shownFor('site/README.md')).toBeNull();
  });

  it('tell apart repositories in folders of one name', async () => {
    const files = { ...repository('home/gitops', '0.19.2'), ...repository('work/gitops', '0.20.1') };
    const { shownFor } = await windowOn(files, ['home/gitops', 'work/gitops']);
    expect(await shownFor('work/gitops/docs/README.md')).toEqual(['work/gitops', 'work/gitops', '0.20.1']);
  });
});
