import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { commitAll } from '../support/git';
import { writeFiles } from '../support/program';
import { chart, EXAMPLE_REPOSITORY } from '../support/repository';
import { behindLogin, configMap, failing, gitServer, hanging, serve, serving, userOf } from '../support/servers';
import { application, configMap as withWave, RULE, yaml } from './support';

const app = (name: string, url: string, revision = 'v1.0.0', path = 'shop') => ({
  [`apps/${name}.yaml`]: application(name, { source: `repoURL: ${url}\npath: ${path}\ntargetRevision: "${revision}"` }),
});
const overlay = (...resources: string[]) => ({
  ...app('shop', EXAMPLE_REPOSITORY, 'HEAD'),
  '.synclint.yaml': `repositories: [${EXAMPLE_REPOSITORY}]`,
  'shop/kustomization.yaml': `namePrefix: my-\nresources: ${JSON.stringify(resources)}\n`,
});
const SHOP = { 'shop/a.yaml': configMap('first') };

describe('another Git repository', () => {
  it('is read at a tag, a range, a branch, a commit or the start of one', async () => {
    const server = await gitServer(SHOP);
    const second = server.push({ 'shop/a.yaml': configMap('second') }, 'v1.10.0');
    server.push({ 'shop/a.yaml': configMap('lower') }, 'v1.9.0');
    server.push({ 'shop/a.yaml': configMap('last') }, 'v2.0.0');
    const revisions = { tag: 'v1.0.0', range: '1.*', head: 'HEAD', commit: second, short: server.first.slice(0, 8) };
    const user = userOf(
      Object.assign({}, ...Object.entries(revisions).map(([name, one]) => app(name, server.repoURL, one))),
    );
    expect((await user.apps()).tag).toEqual([`shop is in ${server.repoURL}`]);
    expect(server.requests).toEqual([]);

    const { status, stdout, stderr } = await user.synclint('fetch');
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(stdout).toContain('at 1.*, now v1.10.0\n');
    const asked = server.requests.length;
    expect(await user.apps()).toEqual({
      tag: ['first'],
      range: ['second'],
      head: ['last'],
      commit: ['second'],
      short: ['first'],
    });
    expect(server.requests).toHaveLength(asked);
  });

  it('is asked for again only if it can move', async () => {
    const [pinned, moving] = [await gitServer(SHOP), await gitServer(SHOP)];
    const user = userOf({ ...app('pinned', pinned.repoURL), ...app('moving', moving.repoURL, 'main') });
    await user.synclint('fetch');
    pinned.requests.length = 0;
    expect((await user.synclint('fetch')).stdout).toContain('0 downloaded, 2 unchanged');
    moving.push({ 'shop/a.yaml': configMap('new') });
    await user.synclint('fetch');
    expect(pinned.requests).toEqual([]);
    expect(await user.apps()).toEqual({ pinned: ['first'], moving: ['new'] });
  });

  it('leads on to what it names, and gives values files and generators their files', async () => {
    const inner = await gitServer({
      ...chart('web', { 'a.yaml': configMap('{{ .Values.name }}') }),
      'envs/prod/values.yaml': 'name: from-ref',
    });
    const set = yaml`
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: { name: envs, namespace: argocd }
      spec:
        generators:
          - git: { repoURL: "${inner.repoURL}", revision: v1.0.0, directories: [{ path: envs/* }] }
        template:
          metadata: { name: '{{path.basename}}' }
          spec:
            project: default
            destination: { name: in-cluster, namespace: web }
            sources:
              - { repoURL: "${inner.repoURL}", targetRevision: v1.0.0, path: web, helm: { valueFiles: ['$values/{{path}}/values.yaml'] } }
              - { repoURL: "${inner.repoURL}", targetRevision: main, ref: values }
    `;
    const outer = await gitServer({ 'shop/set.yaml': set });
    const user = userOf(app('root', outer.repoURL));
    expect((await user.synclint('fetch')).stdout).toContain('3 downloaded');
    expect(await user.apps()).toEqual({ root: ['envs'], prod: ['from-ref'] });
  });

  it("has its errors shown at the Application's revision, and its advice not at all", async () => {
    const files = { 'shop/a.yaml': withWave('a', 1), 'shop/b.yaml': `${configMap('b')}data:\n  k: a\n  k: b\n` };
    const local = await userOf({ ...app('shop', EXAMPLE_REPOSITORY, 'HEAD'), ...files }).findings();
    expect(local.map(({ severity }) => severity)).toEqual(['error', 'warning']);
    const user = userOf(app('shop', (await gitServer(files)).repoURL));
    await user.synclint('fetch');
    expect(await user.findings()).toMatchObject([
      {
        rule: RULE,
        file: 'apps/shop.yaml',
        line: 11,
        message: expect.stringMatching(/^In <config@v1.0.0>\/shop\/a.yaml: /),
      },
    ]);
  });

  it('lacks a path for certain at a tag, and not on a branch, whose copy may be behind', async () => {
    const { repoURL } = await gitServer(SHOP);
    const user = userOf({ ...app('tag', repoURL, 'v1.0.0', 'new'), ...app('branch', repoURL, 'main', 'new') });
    await user.synclint('fetch');
    expect(await user.findings()).toMatchObject([{ rule: 'argocd/missing-path', file: 'apps/tag.yaml' }]);
  });

  it('cannot reach the disk or the checkout through a link or a path', async () => {
    const server = await gitServer({ 'up/kustomization.yaml': 'resources: [../../own.yaml]' });
    const user = userOf({
      ...app('link', server.repoURL, 'main'),
      ...app('up', server.repoURL, 'main', 'up'),
      'own.yaml': configMap('private'),
    });
    writeFiles(server.folder, SHOP);
    symlinkSync(join(user.folder, 'own.yaml'), join(server.folder, 'shop/link.yaml'));
    server.push({});
    await user.synclint('fetch');
    const apps = await user.apps();
    expect(apps.link).toContain('first');
    expect([...apps.link, ...apps.up]).not.toContain('private');
  });

  it("is reached with the user's own credentials", async () => {
    const server = await gitServer(SHOP);
    server.handler = behindLogin('me:hunter2', server.handler);
    const user = userOf(app('shop', server.repoURL));
    expect(await user.synclint('fetch')).toMatchObject({ status: 2, stderr: expect.stringContaining('Username') });
    writeFiles(user.home, {
      '.gitconfig': '[credential]\nhelper = store\n',
      '.git-credentials': `http://me:hunter2@${server.host}\n`,
    });
    expect((await user.synclint('fetch')).status).toBe(0);
  });
});

describe('a URL in a kustomization', () => {
  it('is built as a base or read as a file, and a cycle ends', async () => {
    const files = await serve(serving({ 'v1.2.3/install.yaml': configMap('file') }));
    const server = await gitServer({
      ...SHOP,
      'shop/kustomization.yaml': `resources: [a.yaml, "${files.url}/v1.2.3/install.yaml"]`,
    });
    const user = userOf(overlay(`${server.repoURL}//shop?ref=v1.0.0`));
    expect((await user.synclint('fetch')).stdout).toContain('2 downloaded');
    expect(await user.apps()).toEqual({ shop: ['my-first', 'my-file'] });
    await user.synclint('fetch');
    expect(files.requests).toHaveLength(1);

    server.push({ 'shop/kustomization.yaml': `resources: ["${server.repoURL}//shop?ref=main"]` });
    writeFiles(user.folder, overlay(`${server.repoURL}//shop?ref=main`));
    await user.synclint('fetch');
    expect((await user.apps()).shop).toEqual([expect.stringContaining('cycle')]);
  });
});

describe('trouble', () => {
  it('names each download that fails, hangs, is corrupt or is too large, and goes on with the rest', async () => {
    const good = await gitServer(SHOP);
    const large = await gitServer({ noise: randomBytes(2 ** 21) });
    const corrupt = await gitServer(SHOP);
    const intact = corrupt.handler;
    corrupt.handler = (request, response) =>
      request.method === 'POST' ? response.end('0009junk') : intact(request, response);
    const [broken, stuck] = [await serve(failing), await serve(hanging)];
    const pages = await serve(serving({ 'login.yaml': '<!DOCTYPE html>', 'large.yaml': 'a'.repeat(2 ** 21) }));
    const user = userOf({
      ...overlay(
        ...[`${stuck.url}/a.yaml`, `${pages.url}/login.yaml`, `${pages.url}/large.yaml`, `${pages.url}/gone.yaml`],
      ),
      ...app('good', good.repoURL, 'v1.0.0', '.'),
      ...app('large', large.repoURL, 'v1.0.0', 'x'),
      ...app('corrupt', corrupt.repoURL, 'v1.0.0', 'x'),
      ...app('broken', `${broken.url}/a.git`, 'v1.0.0', 'x'),
      ...app('stuck', `${stuck.url}/a.git`, 'v1.0.0', 'x'),
      ...app('untagged', good.repoURL, 'v9.9.9', 'x'),
    });
    const { status, stdout, stderr } = await user.synclint('fetch', '--timeout=15', '--max-size=1');
    expect(status).toBe(2);
    expect(stdout).toContain('1 downloaded, 0 unchanged, 9 failed.');
    for (const line of [
      /apps\/broken.yaml:11: .*500/,
      /apps\/corrupt.yaml:11: .*: git: /,
      /apps\/large.yaml:11: .*larger than 1 MiB/,
      /apps\/stuck.yaml:11: .*longer than 15 s/,
      /apps\/untagged.yaml:11: .*no such branch or tag/,
      /a.yaml is not downloaded: .*longer than 15 s/,
      /login.yaml .*web page/,
      /large.yaml .*larger than 1 MiB/,
      /gone.yaml .*404/,
    ])
      expect(stderr).toMatch(line);
    expect([user.cached('entries').length, user.cached('unfinished')]).toEqual([1, []]);
  });

  it('leaves nothing half done when interrupted, and closes the connection', async () => {
    let isClosed = false;
    const stuck = await serve((request) => request.socket.on('close', () => (isClosed = true)));
    const user = userOf(app('shop', `${stuck.url}/a.git`));
    const run = user.synclint('fetch');
    await vi.waitUntil(() => stuck.requests.length > 0, 60_000);
    run.child.kill('SIGINT');
    expect((await run).status).toBe(130);
    expect(['entries', 'index', 'unfinished'].flatMap(user.cached)).toEqual([]);
    await vi.waitUntil(() => isClosed, 60_000);
  });

  it('lets several runs share the cache at once', async () => {
    const user = userOf(app('shop', (await gitServer(SHOP)).repoURL));
    const runs = await Promise.all([1, 2, 3].map(() => user.synclint('fetch')));
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect([user.cached('entries').length, await user.apps()]).toEqual([1, { shop: ['first'] }]);
  });

  it('says once that a program is missing', async () => {
    const { url } = await serve(failing);
    const charted = (name: string) =>
      application(name, { source: `repoURL: ${url}\nchart: ${name}\ntargetRevision: 1.0.0` });
    const user = userOf({ 'a.yaml': charted('a'), 'b.yaml': charted('b') });
    user.env.PATH = user.home;
    expect(await user.synclint('fetch')).toMatchObject({
      status: 2,
      stderr: 'synclint: helm is not installed, or is not on the PATH, and is needed for 2 downloads\n',
    });
  });

  it('says so if the cache cannot be written', async () => {
    const user = userOf(app('shop', (await gitServer(SHOP)).repoURL));
    writeFiles(user.home, { cache: '' });
    expect(await user.synclint('fetch')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^synclint: .*cache cannot be written: .*\n$/),
    });
  });

  it('lets no address become a local path, an option or a command', async () => {
    const server = await gitServer(SHOP);
    const urls = [
      server.folder,
      `file://${server.folder}`,
      '--upload-pack=touch ran',
      'ext::touch ran',
      'ssh://-oProxyCommand=touch/a',
      `git://${server.host}/a`,
    ];
    const user = userOf({
      ...Object.assign({}, ...urls.map((url, index) => app(`app${index}`, JSON.stringify(url)))),
      ...app('revision', server.repoURL, '--upload-pack=touch ran'),
      'chart.yaml': application('chart', { source: `repoURL: ${server.url}\nchart: ../../etc\ntargetRevision: 1.0.0` }),
      'version.yaml': application('version', { source: `repoURL: ${server.url}\nchart: a\ntargetRevision: --untar` }),
    });
    const { status, stderr } = await user.synclint('fetch');
    expect(status).toBe(2);
    expect(stderr.match(/only https, http, ssh addresses|that is not /g)).toHaveLength(9);
    expect([server.requests, existsSync(user.cache)]).toEqual([[], false]);
  });

  it('neither prints nor stores the credentials in an address', async () => {
    const server = await gitServer(SHOP);
    server.handler = behindLogin('me:hunter2', server.handler);
    const files = await serve(serving({ 'a.yaml': configMap('a') }));
    const user = userOf({
      ...overlay(`${files.url}/a.yaml?sig=hunter2`, `${files.url}/gone.yaml?sig=hunter2`),
      ...app('good', `http://me:hunter2@${server.host}/acme/config`, 'v1.0.0', '.'),
      ...app('gone', `http://me:hunter2@${server.host}/acme/gone`, 'v1.0.0', '.'),
      ...app('odd', `http://me:a/hunter2@${server.host}/acme/odd`, 'v1.0.0', '.'),
    });
    const runs = [await user.synclint('fetch', '--dry-run'), await user.synclint('fetch')];
    expect(runs[1].stdout).toContain('2 downloaded, 0 unchanged, 3 failed');
    const stored = readdirSync(user.cache, { recursive: true, withFileTypes: true })
      .filter((one) => one.isFile())
      .map((one) => readFileSync(join(one.parentPath, one.name), 'latin1'));
    expect(JSON.stringify([runs, stored])).not.toContain('hunter2');
  });
});

it('lists without downloading, for a path, and also for a base revision', async () => {
  const server = await gitServer(SHOP);
  const user = userOf({ ...app('a', server.repoURL), ...app('b', server.repoURL, 'main') });
  commitAll(user.folder);
  writeFiles(user.folder, app('a', server.repoURL, 'v2.0.0'));
  expect(await user.synclint('fetch', 'apps/a.yaml', '--dry-run', '--base=HEAD')).toEqual({
    status: 0,
    stderr: '',
    stdout:
      `download    repository ${server.repoURL} at v2.0.0  apps/a.yaml:11\n` +
      `download    repository ${server.repoURL} at v1.0.0  apps/a.yaml at HEAD\n`,
  });
  expect([server.requests, existsSync(user.cache)]).toEqual([[], false]);
});
