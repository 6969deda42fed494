import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { git } from '../support/git';
import { inFolder } from '../support/program';
import { chart, EXAMPLE_REPOSITORY } from '../support/repository';
import { configMap, gitServer, userOf } from '../support/servers';
import { application } from './support';

const app = (name: string, url: string, path = 'shop') => ({
  [`apps/${name}.yaml`]: application(name, { source: `repoURL: ${url}\npath: ${path}\ntargetRevision: v1.0.0` }),
});

/** Has the user's Git run a script in place of ssh, which notes its arguments. */
function withSsh(user: ReturnType<typeof userOf>, script: string) {
  const ssh = join(inFolder({ ssh: `#!/bin/sh\necho "$@" >> "$0.log"\n${script}\n` }), 'ssh');
  chmodSync(ssh, 0o755);
  Object.assign(user.env, { GIT_SSH_COMMAND: ssh, GIT_SSH_VARIANT: 'ssh' });
  return () => readFileSync(`${ssh}.log`, 'utf8');
}

it("reaches both forms of an SSH address through the user's own ssh", async () => {
  const { folder } = await gitServer({ 'shop/a.yaml': configMap('first') });
  const user = userOf({
    ...app('short', 'git@127.0.0.1:acme/config'),
    ...app('long', `ssh://deploy@127.0.0.1:2222${folder}`),
  });
  const calls = withSsh(user, `for last; do :; done\ncd "${dirname(dirname(folder))}" && exec sh -c "$last"`);
  expect(await user.synclint('fetch')).toMatchObject({ status: 0, stderr: '' });
  expect(await user.apps()).toEqual({ short: ['first'], long: ['first'] });
  expect(calls()).toContain("git@127.0.0.1 git-upload-pack 'acme/config'");
  expect(calls()).toContain('-p 2222 deploy@127.0.0.1');
});

it.each([
  ['refuses', 'echo "git@127.0.0.1: Permission denied (publickey)." >&2; exit 255', 'Permission denied (publickey)'],
  ['does not know the host', 'echo "Host key verification failed." >&2; exit 255', 'Host key verification failed'],
  ['hangs', 'exec sleep 600', 'it takes longer than 2 s'],
])('gives the reason when ssh %s', async (name, script, reason) => {
  const user = userOf(app('shop', 'git@127.0.0.1:acme/config'));
  withSsh(user, script);
  const { status, stderr } = await user.synclint('fetch', `--timeout=${name === 'hangs' ? 2 : 60}`);
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
  expect(user.cached('entries')).toEqual([]);
});

it('counts a submodule of a download as not checked, with a remedy that works', async () => {
  const inner = await gitServer({ 'shop/a.yaml': configMap('inner') });
  const outer = await gitServer();
  git(outer.folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner.folder, 'vendor');
  git(outer.folder, 'tag', '--delete', 'v1.0.0');
  outer.push({}, 'v1.0.0');
  const user = userOf(app('shop', outer.repoURL, 'vendor/shop'));
  expect((await user.synclint('fetch')).stderr).toMatch(/vendor is not fetched, .* --recurse-submodules/);
  expect(await user.apps()).toEqual({ shop: ['the submodule <config@v1.0.0>/vendor is not fetched'] });
  expect(await user.findings()).toEqual([]);
  expect((await user.synclint('check')).stdout).toContain('--recurse-submodules');
  git(outer.folder, 'remote', 'add', 'origin', outer.repoURL);
  expect(await user.apps('--repository', outer.folder)).toEqual({ shop: ['inner'] });
});

it('says why it leaves out a dependency that has only an alias for its repository', async () => {
  const user = userOf({
    '.synclint.yaml': `repositories: [${EXAMPLE_REPOSITORY}]`,
    'apps/shop.yaml': application('shop'),
    ...chart('shop', {}, '', 'dependencies:\n  - { name: redis, version: 1.0.0, repository: "@acme" }\n'),
  });
  expect(await user.synclint('fetch')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/redis 1.0.0 is not downloaded, .* only an alias. Commit the chart's Chart.lock/),
  });
});
