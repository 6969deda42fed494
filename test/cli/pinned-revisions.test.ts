import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll, git } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { EXAMPLE_REPOSITORY } from '../support/repository';
import { claim, configMap, gitServer, userOf } from '../support/servers';
import { application, configMap as withWave, expectRefusal, findings, RULE, synclint } from './support';

const pinned = (revision: string, name = 'shop', url = EXAMPLE_REPOSITORY) => ({
  [`apps/${name}.yaml`]: application(name, {
    source: `repoURL: ${url}\npath: ${name === 'root' ? 'apps' : name}\ntargetRevision: "${revision}"`,
    spec: 'syncPolicy:\n  automated: { prune: true }',
  }),
});

function released(files: Record<string, string>, url = EXAMPLE_REPOSITORY) {
  const folder = inFolder(files);
  commitAll(folder);
  git(folder, 'remote', 'add', 'origin', url);
  git(folder, 'tag', 'v1');
  return folder;
}

const serious = (folder: string, ...args: string[]) =>
  findings(folder, ['--quiet', ...args]).map(({ rule, file, line }) => `${rule} ${file}:${line}`);
const resources = (folder: string, ...args: string[]) =>
  JSON.parse(synclint(folder, ['apps', '--format=json', ...args]).stdout).apps.map((app) =>
    app.resources.map(({ name }) => name),
  );

describe('a source pinned to a tag or commit of this repository', () => {
  it('is changed by moving the pin, and not by editing the branch', () => {
    const folder = released({ ...pinned('v1'), 'shop/claim.yaml': claim('10Gi') });
    writeFiles(folder, { 'shop/claim.yaml': claim('5Gi') });
    expect(serious(folder, '--base=HEAD')).toEqual([]);
    const commit = commitAll(folder);
    git(folder, 'tag', '--annotate', '--message=Two', 'v2');
    for (const revision of ['v2', commit, commit.slice(0, 9), '>=1']) {
      writeFiles(folder, pinned(revision));
      expect(serious(folder, '--base=HEAD'), revision).toEqual([
        'kubernetes/immutable-field-changed apps/shop.yaml:11',
      ]);
    }
  });

  it('loses a claim when it is promoted to a tag without it', () => {
    const folder = released({ ...pinned('v1'), 'shop/claim.yaml': claim('1Gi'), 'shop/a.yaml': configMap('a') });
    rmSync(join(folder, 'shop/claim.yaml'));
    expect(serious(folder, '--base=HEAD')).toEqual([]);
    commitAll(folder);
    git(folder, 'tag', 'v2');
    writeFiles(folder, pinned('v2'));
    expect(serious(folder, '--base=HEAD')).toEqual(['argocd/removal-deletes-data apps/shop.yaml:4']);
  });

  it('has its working tree checked as that app, and a mistake reported once', () => {
    const folder = released({ ...pinned('v1'), 'shop/a.yaml': withWave('a', 1) });
    writeFiles(folder, { 'shop/b.yaml': configMap('twice'), 'shop/c.yaml': `${configMap('twice')}data: { a: b }\n` });
    expect(serious(folder)).toEqual([
      `${RULE} shop/a.yaml:6`,
      expect.stringContaining('argocd/duplicate-resource shop/'),
    ]);
    expect(resources(folder)).toEqual([['a']]);
    writeFiles(folder, { 'shop/a.yaml': withWave('a', '"1"'), 'shop/c.yaml': configMap('once') });
    expect(serious(folder)).toEqual([`${RULE} apps/shop.yaml:11`]);
    expect(synclint(folder, ['check', '--diff', '--unsafe-fixes']).stderr).toContain('nothing to fix');
  });

  it('is one app with the copy of itself that it deploys', () => {
    const folder = released({ ...pinned('v1', 'root'), ...pinned('v1'), 'shop/a.yaml': configMap('a') });
    expect([serious(folder), resources(folder)]).toEqual([[], [['root', 'shop'], ['a']]]);
  });

  it('has a path that exists only in the working tree reported', () => {
    const folder = released(pinned('v1'));
    writeFiles(folder, { 'shop/a.yaml': configMap('a') });
    expect(serious(folder)).toEqual(['argocd/missing-path apps/shop.yaml:10']);
  });

  it('is read from the working tree if Git lacks it, until it is downloaded', async () => {
    const { repoURL } = await gitServer({ 'shop/a.yaml': configMap('released') });
    const user = userOf({ ...pinned('v1.0.0', 'shop', repoURL), 'shop/a.yaml': configMap('working') });
    commitAll(user.folder);
    git(user.folder, 'remote', 'add', 'origin', repoURL);
    expect(await user.apps()).toEqual({ shop: ['working', expect.stringContaining('stands in for v1.0.0')] });
    await user.synclint('fetch');
    expect(await user.apps()).toEqual({ shop: ['released'] });
  });
});

it('reads a submodule at the commit that the base revision names', () => {
  const inner = released({ 'claim.yaml': claim('10Gi') });
  const folder = released(pinned('HEAD'));
  git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner, 'shop');
  commitAll(folder);
  writeFiles(folder, { 'shop/claim.yaml': claim('5Gi') });
  commitAll(join(folder, 'shop'));
  expect(serious(folder, '--base=HEAD')).toEqual(['kubernetes/immutable-field-changed shop/claim.yaml:9']);
});

describe('a sibling checkout', () => {
  const URL = 'https://git.example.com/acme/other.git';

  it('stands for its remote, with its working tree for a branch and its history for a tag', () => {
    const sibling = released(
      { 'a/x.yaml': configMap('old'), 'b/x.yaml': configMap('old') },
      'git@git.example.com:acme/other',
    );
    writeFiles(sibling, { 'a/x.yaml': configMap('new'), 'b/x.yaml': configMap('new') });
    const folder = released({ ...pinned('main', 'a', URL), ...pinned('v1', 'b', URL) });
    expect(resources(folder)).toEqual([[], []]);
    expect(resources(folder, '--repository', sibling)).toEqual([['new'], ['old']]);
    expect(synclint(folder, ['fetch', '--dry-run', '--repository', sibling]).stdout).toBe('Nothing to download.\n');
  });

  it('needs a remote', () => {
    expectRefusal(
      synclint(released(pinned('v1')), ['check', '--repository', inFolder({})]),
      'not a Git checkout with a remote',
    );
  });
});
