import { describe, expect, it } from 'vitest';
import { externalSecret } from '../../server/src/rules/examples';
import { lacking, opened } from './editor';
import { DRIFT, DRIFTING, hooked, KEYS } from './repository';

const TWICE = { ...DRIFTING, 'media/more.yaml': externalSecret('more') };
const titles = async (editor) => (await editor.actions(KEYS, 'remoteRef')).map(({ title }) => title);
const run = (editor, command, ...parameters) =>
  editor.request('workspace/executeCommand', { command: `synclint.server.${command}`, arguments: parameters });

describe('an editor that lacks', () => {
  it('applyEdit is offered no command that edits, and is sent no edit', async () => {
    const editor = await opened(TWICE, KEYS, lacking('applyEdit'));
    expect(await titles(editor)).toContain('Write the defaults out');
    expect((await titles(editor)).join()).not.toContain('Fix all');
    await expect(run(editor, 'setVersion', editor.uriOf(''), 'eso', '1.0')).rejects.toThrow(/does not take edits/);
    await expect(run(editor, 'fixRule', editor.uriOf(''), DRIFT)).rejects.toThrow(/does not take edits/);
    expect(editor.said('workspace/applyEdit')).toEqual([]);
  });

  it.each(['resourceOperations', 'documentChanges'])('%s is not asked to create a file', async (name) => {
    const editor = await opened({ [KEYS]: hooked() }, KEYS, lacking(name));
    await expect(run(editor, 'setVersion', editor.uriOf(''), 'eso', '1.0')).rejects.toThrow(/Create an empty/);
    expect(editor.said('workspace/applyEdit')).toEqual([]);
    await editor.open('.synclint.yaml', '');
    await run(editor, 'setVersion', editor.uriOf(''), 'eso', '1.0');
    expect(editor.textOf('.synclint.yaml')).toBe('versions:\n  eso: "1.0"\n');
  });

  it('documentChanges gets plain changes, without annotations', async () => {
    const editor = await opened(TWICE, KEYS, lacking('documentChanges'));
    await editor.act(KEYS, 'remoteRef', /^Fix all/);
    const [{ edit }] = editor.said('workspace/applyEdit');
    expect(Object.keys(edit)).toEqual(['changes']);
    expect(JSON.stringify(edit)).not.toContain('annotationId');
    expect(editor.shown).toEqual({});
  });

  it('showDocument gets lenses that are only labels, and no Explain', async () => {
    const editor = await opened(DRIFTING, KEYS, lacking('showDocument'));
    const [{ command }] = await editor.ask('codeLens', KEYS, 'apiVersion');
    expect(command).toEqual({ title: expect.stringMatching(/^Deployed by media/), command: '' });
    expect((await titles(editor)).join()).not.toContain('Explain');
    await expect(run(editor, 'show', { uri: editor.uriOf(KEYS) })).rejects.toThrow(/does not open documents/);
    expect(editor.said('window/showDocument')).toEqual([]);
  });

  it('code action literals gets commands, which make the fixes', async () => {
    const editor = await opened(TWICE, KEYS, lacking('codeActionLiteralSupport'));
    const actions = await editor.actions(KEYS, 'remoteRef');
    expect(new Set(actions.map((action) => Object.keys(action).join()))).toEqual(new Set(['title,command,arguments']));
    await editor.choose(actions[0]);
    expect(editor.rules(KEYS)).toEqual([]);
    await expect(editor.choose(actions[0])).rejects.toThrow(/files have changed/);
    await expect(run(editor, 'applyFix', 'nonsense')).rejects.toThrow(/needs the argument/);
  });

  it('everything is offered nothing that it could not do', async () => {
    expect(await titles(await opened(TWICE, KEYS, { capabilities: {} }))).toEqual([]);
  });
});

describe('hovers and completions', () => {
  const text = hooked().replace('name: keys', 'name: "**a**[b](https://c)"');
  const withFormats = (formats) => {
    const textDocument = {
      hover: { contentFormat: formats },
      completion: { completionItem: { documentationFormat: formats } },
    };
    return opened({ [KEYS]: text }, KEYS, { capabilities: { textDocument } });
  };

  it.each([
    [undefined, 'plaintext'],
    [['plaintext', 'markdown'], 'plaintext'],
    [['markdown'], 'markdown'],
  ])('for the formats %j are in %s', async (formats, kind) => {
    const editor = await withFormats(formats);
    const { contents } = await editor.ask('hover', KEYS, 'argocd.argoproj.io/hook');
    const items = await editor.ask('completion', KEYS, 'hook: ‸PreSync');
    const all = [contents, ...items.map(({ documentation }) => documentation)];
    expect(items.length).toBeGreaterThan(1);
    expect(new Set(all.map((markup) => markup.kind))).toEqual(new Set([kind]));
    expect(/`|\*\*|\]\(/.test(all.map(({ value }) => value).join())).toBe(kind === 'markdown');
    expect(contents.value).toContain('https://argo-cd.readthedocs.io');
  });

  it("keep the user's text as it is in plain text", async () => {
    const { contents } = await (await withFormats(['plaintext'])).ask('hover', KEYS, 'ExternalSecret');
    expect(contents.value).toContain(' **a**[b](https://c)');
  });
});
