import { describe, expect, it } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver';
import { application } from '../../server/src/rules/examples';
import { inFolder } from '../support/program';
import { Editor, TICKING } from './editor';
import { DRIFT, DRIFTING, KEYS } from './repository';

const MANY_APPS = Object.fromEntries(
  Array.from({ length: 600 }, (_, index) => [`other/${index}/app.yaml`, application(`app${index}`)]),
);

/** An editor just after an edit that has moved everything down two lines, and whether its analysis is still under way. */
async function justEdited(before = 'apiVersion', text = '# One\n# Two\napiVersion') {
  const editor = await new Editor(inFolder({ ...DRIFTING, ...MANY_APPS }), TICKING).initialize();
  await editor.open(KEYS);
  const analysed = editor.replace(KEYS, before, text);
  const isBusy = () => editor.said('textDocument/publishDiagnostics').every(({ version }) => version !== 2);
  const lineOf = (wanted: string) => editor.textOf(KEYS).split(wanted)[0].split('\n').length - 1;
  return { editor, analysed, isBusy, lineOf };
}

describe('while a slow analysis is under way', () => {
  it('hovers, lenses and actions come from the last one, at the places that they have now', async () => {
    const { editor, isBusy, lineOf } = await justEdited();
    const [hover, lenses, actions] = await Promise.all([
      editor.ask('hover', KEYS, 'remoteRef'),
      editor.ask('codeLens', KEYS, 'remoteRef'),
      editor.actions(KEYS, 'remoteRef'),
    ]);
    expect(isBusy()).toBe(true);
    expect(hover.contents.value).toContain('remoteRef');
    expect(hover.range.start.line).toBe(lineOf('remoteRef'));
    expect(lenses.map(({ range }) => range.start.line)).toEqual([2]);
    expect(actions[0].diagnostics).toMatchObject([{ code: DRIFT, range: { start: { line: lineOf('remoteRef') } } }]);
  });

  it('a fix that was listed from the last one is made from the new one', async () => {
    const { editor, analysed } = await justEdited();
    const [listed] = await editor.actions(KEYS, 'remoteRef');
    const resolved = await editor.request('codeAction/resolve', listed);
    await analysed;
    await editor.apply(resolved.edit);
    expect(editor.shown[KEYS]).toBeUndefined();
    expect(editor.textOf(KEYS)).toMatch(/^# One\n# Two\napiVersion/);
  });

  it('a hover on a line that has just changed waits for the new one', async () => {
    const { editor } = await justEdited('secretStoreRef', 'refreshInterval: 1h\n  secretStoreRef');
    expect((await editor.ask('hover', KEYS, 'refreshInterval')).contents.value).toContain('refreshInterval');
  });

  it('a completion holds up no hover', async () => {
    const { editor } = await justEdited();
    const order = [];
    await Promise.all([
      editor.ask('completion', KEYS, '‸remoteRef').then(({ length }) => order.push(length > 0 && 'completion')),
      editor.ask('hover', KEYS, 'remoteRef').then(() => order.push('hover')),
    ]);
    expect(order).toEqual(['hover', 'completion']);
  });

  it.each(['completion', 'prepareRename'])('a cancelled %s request ends at once', async (feature) => {
    const { editor, isBusy } = await justEdited();
    const source = new CancellationTokenSource();
    const answer = editor.ask(feature, KEYS, 'vault', {}, source.token).catch(({ code }) => code);
    await editor.ask('hover', KEYS, 'remoteRef');
    source.cancel();
    expect([await answer, isBusy()]).toEqual([LSPErrorCodes.RequestCancelled, true]);
  });
});
