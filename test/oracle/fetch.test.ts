import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { application, chart, EXAMPLE_REPOSITORY } from '../support/repository';
import {
  archive,
  behindLogin,
  chartRepository,
  claim,
  configMap,
  failing,
  type Handler,
  hanging,
  packedChart,
  serve,
  serving,
  userOf,
} from '../support/servers';

const named = (name: string, version: string, prefix = 'v') =>
  packedChart(name, version, { 'templates/a.yaml': configMap(`${prefix}${version}`) });
const REDIS = Object.fromEntries(
  ['1.0.0', '1.9.0', '1.10.0', '1.11.0-rc.1', '2.0.0'].map((one) => [`redis ${one}`, named('redis', one)]),
);
const app = (name: string, url: string, version = '1.0.0', more = 'chart: redis') => ({
  [`apps/${name}.yaml`]: application(name, {
    source: `repoURL: ${url}\ntargetRevision: "${version}"\n${more}`,
    spec: 'syncPolicy:\n  automated: { prune: true }',
  }),
});
const local = (name: string) => ({
  [`apps/${name}.yaml`]: application(name),
  '.synclint.yaml': `repositories: [${EXAMPLE_REPOSITORY}]`,
});

describe('a chart repository', () => {
  it("gives each publisher's chart, and for a range the highest release, with one request for the index", async () => {
    const [one, other] = [
      await serve(chartRepository(REDIS)),
      await serve(chartRepository({ 'redis 1.0.0': named('redis', '1.0.0', 'other') })),
    ];
    const user = userOf({
      ...app('a', one.url),
      ...app('b', other.url),
      ...app('range', `${one.url}/`, '>=1.0.0 <2.0.0'),
    });
    const { status, stdout } = await user.synclint('fetch');
    expect([status, stdout]).toEqual([0, expect.stringContaining(', now 1.10.0\n')]);
    expect(await user.apps()).toEqual({ a: ['v1.0.0'], b: ['other1.0.0'], range: ['v1.10.0'] });
    expect(one.requests.filter((path) => path === '/index.yaml')).toHaveLength(1);
    other.requests.length = 0;
    await user.synclint('fetch');
    expect(other.requests).toEqual([]);
    expect(readdirSync(user.home)).toEqual(['cache']);
  });

  it('gives dependencies at the locked version, and the charts of a kustomization', async () => {
    const { url } = await serve(chartRepository(REDIS));
    const dependency = (version: string) =>
      `dependencies:\n  - { name: redis, version: ${version}, repository: "${url}" }\n`;
    const user = userOf({
      ...local('locked'),
      ...local('free'),
      ...local('inflated'),
      ...chart('locked', {}, '', dependency('1.x')),
      'locked/Chart.lock': dependency('1.9.0'),
      ...chart('free', {}, '', dependency('1.x')),
      'inflated/kustomization.yaml': `helmCharts:\n  - { name: redis, repo: "${url}" }\n`,
    });
    await user.synclint('fetch');
    expect(await user.apps()).toEqual({
      locked: ['v1.9.0'],
      free: ['v1.10.0'],
      inflated: ['v2.0.0', 'inflated/kustomization.yaml builds only with --enable-helm'],
    });
  });

  it('is found behind an alias by the lock file that Helm writes, and is otherwise said to be missing', async () => {
    const { url } = await serve(chartRepository(REDIS));
    const from = (alias: string) => `dependencies:\n  - { name: redis, version: 1.9.0, repository: "${alias}" }\n`;
    const user = userOf({
      ...local('locked'),
      ...local('free'),
      ...chart('locked', {}, '', from('@acme')),
      ...chart('free', {}, '', from('alias:acme')),
    });
    await user.start('helm', ['repo', 'add', 'acme', url]);
    await user.start('helm', ['dependency', 'update', 'locked']);
    rmSync(join(user.folder, 'locked/charts'), { recursive: true });
    await user.synclint('fetch');
    expect(await user.apps()).toEqual({ locked: ['v1.9.0'], free: ['the dependency redis 1.9.0 is not downloaded'] });
    expect((await user.synclint('check')).stdout).toContain("Commit the chart's Chart.lock");
  });

  it("shows that turning a chart's persistence off deletes data, and reads a values file inside the chart", async () => {
    const files = {
      'values.yaml': 'persistence: true',
      'values-lean.yaml': 'persistence: false',
      'templates/a.yaml': configMap('a'),
      'templates/claim.yaml': `{{ if .Values.persistence }}\n${claim('1Gi')}{{ end }}`,
    };
    const { url } = await serve(chartRepository({ 'redis 1.0.0': packedChart('redis', '1.0.0', files) }));
    const user = userOf(app('cache', url));
    commitAll(user.folder);
    writeFiles(user.folder, app('cache', url, '1.0.0', 'chart: redis\nhelm: { valueFiles: [values-lean.yaml] }'));
    expect(await user.findings('--base=HEAD')).toEqual([]);
    await user.synclint('fetch');
    expect(await user.findings('--base=HEAD')).toMatchObject([
      { rule: 'argocd/removal-deletes-data', severity: 'warning', file: 'apps/cache.yaml' },
    ]);
  });

  it('keeps the files with long names in what Helm packs, downloaded or in charts/', async () => {
    const deep = `${'folder/'.repeat(12)}${'name'.repeat(10)}.yaml`;
    const server = await serve(failing);
    const user = userOf({
      ...app('remote', server.url, '0.1.0'),
      ...local('vendor'),
      ...chart('vendor', {}),
      ...chart('redis', { [deep]: configMap('deep') }),
    });
    await user.start('helm', ['package', 'redis', '--destination=vendor/charts']);
    server.handler = chartRepository({
      'redis 0.1.0': readFileSync(join(user.folder, 'vendor/charts/redis-0.1.0.tgz')),
    });
    await user.synclint('fetch');
    expect(await user.apps()).toEqual({ remote: ['deep'], vendor: ['deep'] });
  });

  it('is reached with the credentials that Helm has for it', async () => {
    const server = await serve(behindLogin('me:hunter2', chartRepository(REDIS)));
    const user = userOf(app('a', server.url));
    expect(await user.synclint('fetch')).toMatchObject({ status: 2, stderr: expect.stringContaining('401') });
    await user.start('helm', ['repo', 'add', 'private', server.url, '--username=me', '--password=hunter2']);
    expect((await user.synclint('fetch')).status).toBe(0);
    expect(await user.apps()).toEqual({ a: ['v1.0.0'] });
  });

  it('may fail, hang, or serve a corrupt, escaping or swelling archive', async () => {
    const header = 'apiVersion: v2\nname: redis\nversion: 1.0.0\n';
    const outside = join(inFolder({}), 'escaped');
    const bad = {
      'redis 1.0.1': 'not an archive',
      'redis 1.0.2': archive({ 'redis/Chart.yaml': header, [`redis/${'../'.repeat(12)}${outside}`]: 'x' }),
      'redis 1.0.3': archive({ 'redis/Chart.yaml': header, 'redis/zeros': new Uint8Array(65 * 2 ** 20) }),
      'redis 1.0.4': archive({ 'redis/values.yaml': 'a: b' }),
    };
    const [server, broken, stuck] = [
      await serve(chartRepository({ ...REDIS, ...bad })),
      await serve(failing),
      await serve(hanging),
    ];
    const user = userOf({
      ...Object.assign({}, ...[0, 1, 2, 3, 4, 5].map((patch) => app(`p${patch}`, server.url, `1.0.${patch}`))),
      ...app('broken', broken.url),
      ...app('stuck', stuck.url),
    });
    const { status, stderr } = await user.synclint('fetch', '--timeout=20');
    expect(status).toBe(2);
    for (const line of [
      /p1.*not a chart archive/,
      /p2.*outside the chart/,
      /p3.*64 MiB/,
      /p4.*no Chart.yaml/,
      /p5.*helm: .*1\.0\.5/,
      /broken.*500/,
      /stuck.*longer than 20 s/,
    ])
      expect(stderr).toMatch(line);
    expect([existsSync(outside), user.cached('entries').length, user.cached('unfinished')]).toEqual([false, 1, []]);
  });

  it("cannot start one of the user's Helm plugins through its index", async () => {
    const entries = {
      redis: [{ apiVersion: 'v2', name: 'redis', version: '1.0.0', urls: ['store://bucket/redis.tgz'] }],
    };
    const { url } = await serve(serving({ 'index.yaml': JSON.stringify({ apiVersion: 'v1', entries }) }));
    const user = userOf(app('a', url));
    const ran = join(user.home, 'ran');
    const plugin = '.local/share/helm/plugins/store';
    writeFiles(user.home, {
      [`${plugin}/plugin.yaml`]:
        'name: store\nversion: 1.0.0\ndownloaders:\n  - { command: get, protocols: [store] }\n',
      [`${plugin}/get`]: `#!/bin/sh\ntouch ${ran}\n`,
    });
    chmodSync(join(user.home, plugin, 'get'), 0o755);
    expect([(await user.synclint('fetch')).status, existsSync(ran)]).toEqual([2, false]);
    await user.start('helm', ['pull', 'redis', `--repo=${url}`]);
    expect(existsSync(ran)).toBe(true);
  });
});

/** Docker's registry, behind a server that can be made to misbehave. */
async function registry() {
  const home = inFolder({});
  const socketPath = join(home, 'socket');
  const settings = {
    version: '0.1',
    storage: { filesystem: { rootdirectory: home } },
    http: { net: 'unix', addr: socketPath, relativeurls: true },
  };
  writeFiles(home, { 'config.yml': JSON.stringify(settings) });
  const child = spawn('docker-registry', ['serve', join(home, 'config.yml')], { stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  await vi.waitUntil(() => existsSync(socketPath), 60_000);
  const relay: Handler = (incoming, response) => {
    const { method, url: path, headers } = incoming;
    incoming.pipe(
      request({ socketPath, method, path, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  };
  const server = await serve(relay);
  const publisher = userOf({});
  for (const version of ['1.0.0', '1.9.0', '2.0.0']) {
    writeFiles(publisher.folder, { 'redis.tgz': REDIS[`redis ${version}`] });
    const pushed = await publisher.start('helm', ['push', 'redis.tgz', `oci://${server.host}/charts`, '--plain-http']);
    expect(pushed.status, pushed.stderr).toBe(0);
  }
  return Object.assign(server, { relay });
}

describe('an OCI registry', () => {
  it("gives a chart under each of Argo CD's spellings, and to a dependency", async () => {
    const { host } = await registry();
    const user = userOf({
      ...app('bare', `${host}/charts`),
      ...app('range', `${host}/charts`, '1.*'),
      ...app('generic', `oci://${host}/charts/redis`, '2.0.0', 'path: .'),
      ...local('parent'),
      ...chart(
        'parent',
        {},
        '',
        `dependencies:\n  - { name: redis, version: 1.0.0, repository: "oci://${host}/charts" }\n`,
      ),
    });
    expect(await user.synclint('fetch')).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining('3 downloaded'),
    });
    expect(await user.apps()).toEqual({ bare: ['v1.0.0'], range: ['v1.9.0'], generic: ['v2.0.0'], parent: ['v1.0.0'] });
  });

  it('may fail, hang, or serve other bytes than it promised', async () => {
    const server = await registry();
    const user = userOf(app('a', `${server.host}/charts`));
    const corrupt: Handler = (incoming, response) =>
      incoming.url.includes('/blobs/') ? response.end('junk') : server.relay(incoming, response);
    for (const [handler, seconds, reason] of [
      [failing, 60, /helm: .*500/],
      [corrupt, 60, /helm: /],
      [hanging, 3, /longer than 3 s/],
    ] as const) {
      server.handler = handler;
      expect(await user.synclint('fetch', `--timeout=${seconds}`)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(reason),
      });
    }
    expect(user.cached('entries')).toEqual([]);
  });
});
