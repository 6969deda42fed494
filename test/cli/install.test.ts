import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { commitAll, git } from '../support/git';
import { writeFiles } from '../support/program';
import { configMap, gitBackend } from '../support/servers';
import { application } from './support';

const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
const NOT_SOURCE = /^(?:\.git|node_modules|dist|\.vscode-test|.*\.(?:vsix|tgz))$/;

/** Only the CRD schemas beside the bundle can tell that this field is misspelt. */
const REPOSITORY = {
  '.synclint.yaml': 'versions: { longhorn: "1.9" }\n',
  'job.yaml':
    'apiVersion: longhorn.io/v1beta2\nkind: RecurringJob\nmetadata: { name: daily }\n' +
    'spec: { task: snapshot, cron: "0 3 * * *", retian: 7 }\n',
};

let scratch: string;
const at = (...path: string[]) => join(scratch, ...path);
const run = promisify(execFile);

function npm(folder: string, ...args: string[]) {
  // Through the environment, these also reach the npm that prepares a Git dependency.
  const quick = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_fund: 'false' };
  mkdirSync(folder, { recursive: true });
  return run('npm', args, { cwd: folder, env: { ...process.env, ...quick } });
}

async function expectItChecks(program: string) {
  const failure = await run(program, ['check', '--format', 'json'], { cwd: at('repository') }).catch((error) => error);
  expect(failure.code, failure.stderr).toBe(1);
  expect(JSON.parse(failure.stdout).findings).toContainEqual(
    expect.objectContaining({ rule: 'schema/unknown-field', file: 'job.yaml', line: 4 }),
  );
}

/** An app whose source is another repository moves to a tag that changes its ConfigMap. */
async function expectItFetchesAndDiffs(program: string, name: string) {
  const home = at(`${name}-server`);
  for (const tag of ['v1', 'v2']) {
    writeFiles(join(home, 'config'), { 'shop/a.yaml': configMap(`from-${tag}`) });
    commitAll(join(home, 'config'));
    git(join(home, 'config'), 'tag', tag);
  }
  const server = createServer(gitBackend(home));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/config.git`;
  const options = { cwd: at(`${name}-user`), env: { ...process.env, SYNCLINT_CACHE: at(`${name}-cache`) } };
  const pinTo = (tag: string) =>
    writeFiles(options.cwd, {
      'app.yaml': application('shop', { source: `repoURL: ${url}\npath: shop\ntargetRevision: ${tag}` }),
    });
  pinTo('v1');
  commitAll(options.cwd);
  pinTo('v2');
  await run(program, ['fetch', '--base', 'HEAD'], options).finally(() => server.close());
  const { code, stdout } = await run(program, ['diff', '--base', 'HEAD'], options).catch((error) => error);
  expect(code).toBe(1);
  expect(stdout).toMatch(/from-v1[^]*from-v2|from-v2[^]*from-v1/);
}

beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), 'synclint-install-'));
  cpSync(PROJECT, at('source'), { recursive: true, filter: (path) => !NOT_SOURCE.test(relative(PROJECT, path)) });
  commitAll(at('source'));
  writeFiles(at('repository'), REPOSITORY);
}, 120_000);

afterAll(() => rmSync(scratch, { recursive: true, force: true }), 120_000);

it.concurrent('installs globally from `npm pack`, with nothing but the program', async () => {
  symlinkSync(join(PROJECT, 'node_modules'), at('source', 'node_modules'));
  mkdirSync(at('packed'));
  await npm(at('source'), 'pack', '--pack-destination', at('packed'));
  const [tarball] = readdirSync(at('packed'));
  await npm(at('packed'), 'install', '--global', '--offline', '--prefix', at('global'), `./${tarball}`);
  await expectItChecks(at('global', 'bin', 'synclint'));
  await expectItFetchesAndDiffs(at('global', 'bin', 'synclint'), 'global');
  const installed = at('global', 'lib', 'node_modules', 'synclint');
  expect(readdirSync(installed).sort()).toEqual(['CHANGELOG.md', 'LICENSE', 'README.md', 'dist', 'package.json']);
  expect(existsSync(join(installed, 'dist', 'THIRD-PARTY-NOTICES.txt'))).toBe(true);
});

it.concurrent('installs globally from a Git URL, as pre-commit does it', async () => {
  const install = ['install', '--global', `git+${pathToFileURL(at('source'))}`];
  await expect(npm(at('hook'), ...install, '--prefix', at('dangling'))).rejects.toThrow('add --install-links');
  await npm(at('hook'), ...install, '--prefix', at('hook'), '--install-links');
  await expectItChecks(at('hook', 'bin', 'synclint'));
  await expectItFetchesAndDiffs(at('hook', 'bin', 'synclint'), 'hook');
});

it.concurrent("installs from a Git URL as a project's dependency", async () => {
  writeFiles(at('project'), { 'package.json': '{ "private": true }\n' });
  await npm(at('project'), 'install', '--save-dev', `git+${pathToFileURL(at('source'))}`);
  await expectItChecks(at('project', 'node_modules', '.bin', 'synclint'));
});

it.concurrent('packs the extension with the pages and pictures that VS Code shows for it', async () => {
  await run(process.execPath, [join(PROJECT, 'scripts/package.mjs'), at('synclint.vsix')]);
  const files = unzipSync(readFileSync(at('synclint.vsix')));
  for (const [page, heading] of [
    ['readme.md', /^# Synclint\n/],
    ['changelog.md', /^# Changelog\n/],
  ]) {
    const text = strFromU8(files[`extension/${page}`]);
    expect(text).toMatch(heading);
    expect(text).not.toContain('](docs/');
  }
  expect(strFromU8(files['extension/readme.md'])).not.toMatch(/npm (?:start|test)/);
  const { steps } = JSON.parse(strFromU8(files['extension/package.json'])).contributes.walkthroughs[0];
  expect(steps.map(({ id }) => id)).toEqual(['finding', 'fix', 'plan', 'versions']);
  for (const picture of steps.flatMap(({ media }) => Object.values(media.image)))
    expect(strFromU8(files[`extension/${picture}`].slice(1, 4))).toBe('PNG');
});
