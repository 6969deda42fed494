import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { externalSecret } from '../../server/src/rules/examples';
import { lacking, opened } from './editor';
import { APP, DRIFTING, hooked, KEYS, MISPLACED, misplacedWave } from './repository';

const WAVE = 'argocd.argoproj.io/sync-wave';
const [TWO, ONE] = ['media/two.yaml', 'media/one.yaml'];
const WAVES = {
  [APP]: DRIFTING[APP],
  [TWO]: [misplacedWave('a', 1), misplacedWave('b', 2)].join('---\n'),
  [ONE]: misplacedWave('c', 3),
};
const MOVE = 'Move it to metadata.annotations, where it takes effect';
const LABELS = [`${MOVE} · ${ONE}:5`, `${MOVE} · ${TWO}:5`, `${MOVE} · ${TWO}:15`];

/** Where each wave stands, in the order of `LABELS`. */
const waves = (editor) =>
  [ONE, TWO]
    .flatMap((path) => parseAllDocuments(editor.textOf(path)))
    .map((document) => document.toJS().metadata)
    .map((metadata) => ['labels', 'annotations'].filter((field) => metadata[field][WAVE]).join());

const questions = (editor) => editor.said('window/showMessageRequest').map(({ message }) => message);

describe('fixing all findings of a rule', () => {
  it('previews each fix as one edit, with a label of its own', async () => {
    const editor = await opened(WAVES, TWO);
    await editor.act(TWO, WAVE, /^Fix all 3 findings of argocd\/misplaced-annotation…$/);
    const [{ edit }] = editor.said('workspace/applyEdit');
    const edits = edit.documentChanges.flatMap((change) => change.edits);
    expect(edits.map(({ annotationId }) => edit.changeAnnotations[annotationId])).toEqual(
      LABELS.map((label) => ({ label, needsConfirmation: true })),
    );
    expect([editor.shown, questions(editor)]).toEqual([{}, []]);
    expect(editor.said('window/workDoneProgress/create')).not.toEqual([]);
  });

  it.each([0, 1, 2, 3, 4, 5, 6])('loses no value, whichever boxes are ticked (%i)', async (bits) => {
    const editor = await opened(WAVES, TWO);
    editor.ticks = (label) => Boolean(bits & (1 << LABELS.indexOf(label)));
    await editor.act(TWO, WAVE, /^Fix all/);
    expect(waves(editor)).toEqual(LABELS.map((label) => (editor.ticks(label) ? 'annotations' : 'labels')));
  });

  it('offers a fix that depends on another afterwards', async () => {
    const text = misplacedWave('a', 1).replace(
      'team: media',
      'team: media\n    argocd.argoproj.io/sync-options: Prune=false',
    );
    const editor = await opened({ ...WAVES, [TWO]: text }, TWO);
    editor.answer = (message) => (message.startsWith('More findings') ? 'Show the Rest' : 'Apply');
    await editor.act(TWO, WAVE, /^Fix all 3/);
    expect(questions(editor)).toEqual([expect.stringMatching(/^More findings/), expect.stringContaining(MOVE)]);
    expect(parseAllDocuments(editor.textOf(TWO))[0].toJS().metadata).toEqual({
      name: 'a',
      labels: { team: 'media' },
      annotations: { owner: 'media', [WAVE]: '1', 'argocd.argoproj.io/sync-options': 'Prune=false' },
    });
  });

  describe('in an editor with no preview', () => {
    const noPreview = lacking('changeAnnotationSupport');

    it('asks about each unsafe fix', async () => {
      const editor = await opened(WAVES, TWO, noPreview);
      editor.answer = (message) => (message === LABELS[1] ? 'Skip' : 'Apply');
      await editor.act(TWO, WAVE, /^Fix all/);
      expect([questions(editor), waves(editor)]).toEqual([LABELS, ['annotations', 'labels', 'annotations']]);
    });

    it('changes nothing if a question is closed', async () => {
      const editor = await opened(WAVES, TWO, noPreview);
      editor.answer = (message) => (message === LABELS[0] ? 'Apply' : undefined);
      await editor.act(TWO, WAVE, /^Fix all/);
      expect(editor.said('workspace/applyEdit')).toEqual([]);
    });

    it('changes nothing if a file was edited meanwhile, but lets the user look at one', async () => {
      const editor = await opened(WAVES, TWO, noPreview);
      editor.answer = (message) =>
        message === LABELS[2] ? editor.replace(TWO, 'team', 'squad').then(() => 'Apply') : 'Apply';
      await expect(editor.act(TWO, WAVE, /^Fix all/)).rejects.toThrow(/files have changed/);
      expect(editor.said('workspace/applyEdit')).toEqual([]);
      editor.answer = (message) => (message === LABELS[0] ? editor.open(ONE).then(() => 'Apply') : 'Apply');
      await editor.act(TWO, WAVE, /^Fix all/);
      expect(waves(editor)).toEqual(['annotations', 'annotations', 'annotations']);
    });
  });

  describe('in an editor that cannot ask', () => {
    const silent = lacking('changeAnnotationSupport', 'showMessage');

    it('neither offers nor makes unsafe fixes', async () => {
      const editor = await opened(WAVES, TWO, silent);
      await expect(editor.action(TWO, WAVE, /^Fix all/)).rejects.toThrow(/^No action/);
      const command = { command: 'synclint.server.fixRule', arguments: [editor.uriOf(''), MISPLACED] };
      await expect(editor.request('workspace/executeCommand', command)).rejects.toThrow(/has a safe fix/);
      expect(editor.said('workspace/applyEdit')).toEqual([]);
    });

    it('makes the safe ones', async () => {
      const editor = await opened({ ...DRIFTING, [ONE]: externalSecret('one'), [TWO]: hooked('two') }, KEYS, silent);
      await editor.act(KEYS, 'remoteRef', /^Fix all \d findings of eso\/list-defaults-drift$/);
      expect([editor.rules(KEYS), editor.rules(ONE)]).toEqual([[], []]);
      expect(editor.textOf(APP)).toBe(DRIFTING[APP]);
    });
  });
});
