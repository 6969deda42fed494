import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { application, configMap as withWave, RULE } from '../cli/support';
import { commitAll, git } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { configMap, gitServer, userOf } from '../support/servers';
import { CHANGED, CREATED, Editor } from './editor';

const app = (name: string, url: string) =>
  application(name, { source: `repoURL: ${url}\npath: shop\ntargetRevision: main` });
const FAULTY = { 'shop/a.yaml': withWave('a', 1) };

async function editing(files: Record<string, string>, settings = {}) {
  const user = userOf(files);
  const editor = await new Editor(user.folder, { env: user.env }).initialize({ settings });
  await editor.open('a.yaml');
  const fetch = () =>
    editor.request('workspace/executeCommand', { command: 'synclint.server.fetch', arguments: [editor.uriOf('')] });
  const questions = () => editor.said('window/showMessageRequest').map(({ message }) => message);
  return { user, editor, fetch, questions };
}

it('downloads the source under the cursor once its host is accepted, and shows what is then found', async () => {
  const [server, other] = [await gitServer(FAULTY), await gitServer(FAULTY)];
  const { editor, questions } = await editing({
    'a.yaml': app('a', server.repoURL),
    'b.yaml': app('b', other.repoURL),
  });
  expect(await editor.actions('a.yaml', 'project')).toEqual([]);
  await editor.act('a.yaml', 'repoURL', /^Download the repository/);
  expect([questions(), server.requests]).toEqual([[expect.stringContaining(server.host)], []]);

  editor.answer = () => 'Download';
  await editor.act('a.yaml', 'repoURL', /^Download the repository/);
  await vi.waitFor(() => expect(editor.shown).toEqual({ 'a.yaml': [RULE] }), 60_000);
  expect([other.requests, await editor.actions('a.yaml', 'repoURL')]).toEqual([[], []]);
});

it('asks again before it goes on to a host that a download names', async () => {
  const inner = await gitServer(FAULTY);
  const outer = await gitServer({ 'shop/inner.yaml': app('inner', inner.repoURL) });
  const { editor, fetch, questions } = await editing({ 'a.yaml': app('a', outer.repoURL) });
  editor.answer = (message) => (message.includes(outer.host) ? 'Download' : undefined);
  await fetch();
  expect(questions()).toEqual([expect.stringContaining(outer.host), expect.stringContaining(inner.host)]);
  expect(inner.requests).toEqual([]);
});

it('downloads nothing in Restricted Mode', async () => {
  const server = await gitServer(FAULTY);
  const { editor, fetch } = await editing({ 'a.yaml': app('a', server.repoURL) }, { trusted: false });
  editor.answer = () => 'Download';
  await expect(fetch()).rejects.toThrow('Restricted Mode');
  expect([server.requests, await editor.actions('a.yaml', 'repoURL')]).toEqual([[], []]);
});

it('takes up what the command line has downloaded', async () => {
  const { user, editor } = await editing({ 'a.yaml': app('a', (await gitServer(FAULTY)).repoURL) });
  await user.synclint('fetch');
  await editor.onDisk(editor.pathOf(`file://${join(user.cache, 'index', user.cached('index')[0])}`), CREATED);
  expect(editor.shown).toEqual({ 'a.yaml': [RULE] });
});

it.each([
  ['another folder of the window', { folders: ['apps', 'config'] }],
  ['the setting', { folders: ['apps'], settings: { repositories: ['../config'] } }],
])('follows a sibling checkout that is named by %s', async (_, options) => {
  const url = 'https://git.example.com/acme/config.git';
  const folder = inFolder({
    'apps/.synclint.yaml': '',
    'apps/a.yaml': app('a', url),
    'config/shop/a.yaml': configMap('a'),
  });
  commitAll(join(folder, 'config'));
  git(join(folder, 'config'), 'remote', 'add', 'origin', url);
  const editor = await new Editor(folder).initialize(options);
  expect(editor.shown).toEqual({});
  writeFiles(join(folder, 'config'), FAULTY);
  await editor.onDisk('config/shop/a.yaml', CHANGED);
  expect(editor.rules('apps/a.yaml')).toEqual([RULE]);
});

it.each([
  ['lens', async (editor) => (await editor.lenses('a.yaml')).at(-1).arguments],
  ['row in the Sync Plan', async (editor) => (await editor.plan('a', 'Not fully rendered'))[0].download],
])("downloads only what an app lacks through that app's %s", async (_, argumentsOf) => {
  const [server, other] = [await gitServer(FAULTY), await gitServer(FAULTY)];
  const { editor } = await editing({ 'a.yaml': app('a', server.repoURL), 'b.yaml': app('b', other.repoURL) });
  editor.answer = () => 'Download';
  const command = { command: 'synclint.server.fetch', arguments: await argumentsOf(editor) };
  await editor.request('workspace/executeCommand', command);
  await vi.waitFor(() => expect(editor.shown).toEqual({ 'a.yaml': [RULE] }), 60_000);
  expect(other.requests).toEqual([]);
});
