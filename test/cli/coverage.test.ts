import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { claim } from '../../server/src/rules/examples';
import { pruningApplication } from '../../server/src/rules/support/change-examples';
import { commitAll, git } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { chart } from '../support/repository';
import { application, CLEAN, configMap, expectRefusal, FAULTY, findings, RULE, synclint } from './support';

const remote = (name: string) =>
  application(name, { source: `repoURL: https://charts.example.com\nchart: ${name}\ntargetRevision: 1.0.0` });
const MIXED = {
  ...CLEAN,
  'apps/cache.yaml': remote('cache'),
  'apps/queue.yaml': remote('queue'),
  'apps/blog.yaml': application('blog', { source: 'repoURL: https://git.example.com/other/blog.git\npath: blog' }),
};
const report = (folder: string, ...args: string[]) => synclint(folder, ['check', ...args]).stdout;
const coverage = (folder: string, ...args: string[]) =>
  JSON.parse(report(folder, '--format', 'json', ...args)).coverage;

describe('a report', () => {
  it('ends with what was checked', () => {
    expect(report(inFolder(CLEAN))).toBe('No findings.\nChecked 2 files, and fully rendered 1 of 1 app.\n');
  });

  it('gives the commonest reason for the rest, with its remedy, in every format', () => {
    const folder = inFolder(MIXED);
    const ending =
      /Checked 5 files, and fully rendered 1 of 4 apps\.\s2 are incomplete because of a chart that is not downloaded\. \w.*synclint apps/;
    expect(report(folder)).toMatch(ending);
    expect(report(folder, '--format', 'github')).toMatch(new RegExp(`^::notice title=Synclint::${ending.source}`));
    const [run] = JSON.parse(report(folder, '--format', 'sarif')).runs;
    expect(run.invocations[0].toolExecutionNotifications[0].message.text).toMatch(ending);
    expect(coverage(folder)).toMatchObject({
      files: 5,
      apps: 4,
      fullyRendered: 1,
      reasons: [
        { kind: 'remote-chart', apps: 2, remedy: expect.any(String) },
        { kind: 'remote-repository', apps: 1 },
      ],
      incomplete: [{ name: 'blog', file: 'apps/blog.yaml', line: 4 }, { name: 'cache' }, { name: 'queue' }],
    });
  });

  it("counts apart the apps whose only doubt is a root chart's values", () => {
    const templates = { 'shop.yaml': application('shop'), 'cache.yaml': remote('cache') };
    const folder = inFolder({ ...chart('root', templates), 'shop/a.yaml': configMap('a', '"1"') });
    expect(report(folder)).toContain('fully rendered 0 of 2 apps, or 1 with guessed values.');
  });

  it('counts only what lies in the paths', () => {
    expect(coverage(inFolder(MIXED), 'shop')).toMatchObject({ files: 1, apps: 1, fullyRendered: 1 });
  });

  it('says so when nothing was checked', () => {
    const folder = inFolder({ 'compose.yaml': 'services: {}\n' });
    expect(synclint(folder, ['check'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Nothing was checked[^\n]*\n$/),
    });
    expect(synclint(folder, ['check', '--fail-on-incomplete']).status).toBe(1);
  });
});

describe('--fail-on-incomplete', () => {
  it('fails a run with an incomplete app, and names it', () => {
    const folder = inFolder(MIXED);
    expect(synclint(folder, ['check']).status).toBe(0);
    const { status, stderr } = synclint(folder, ['check', '--fail-on-incomplete']);
    expect(status).toBe(1);
    expect(stderr).toContain('apps/cache.yaml:4: cache is incomplete because of a chart that is not downloaded');
    expect(synclint(folder, ['check', '--fail-on-incomplete', 'shop']).status).toBe(0);
  });

  it('fails a run with a submodule that is not fetched, which could hold anything', () => {
    const folder = inFolder({ ...CLEAN, '.gitmodules': '[submodule "more"]\n\tpath = more\n' });
    mkdirSync(join(folder, 'more'));
    expect(synclint(folder, ['check', '--fail-on-incomplete'])).toMatchObject({
      status: 1,
      stderr: 'synclint: more was not checked: it is a submodule that is not fetched\n',
    });
  });
});

describe('a file that .gitignore matches', () => {
  it('is checked if Git tracks it', () => {
    const folder = inFolder({ 'live/env.yaml': configMap('env', 1) });
    commitAll(folder);
    writeFiles(folder, { '.gitignore': 'live/\n', 'live/scratch.yaml': configMap('scratch', 1) });
    expect(findings(folder)).toMatchObject([{ rule: RULE, file: 'live/env.yaml' }]);
    git(folder, 'rm', '--quiet', '--cached', 'live/env.yaml');
    expect(findings(folder)).toEqual([]);
  });

  it('is left out where Git is not installed', () => {
    const folder = inFolder({ ...FAULTY, '.gitignore': 'tmp\n', 'tmp/env.yaml': configMap('env', 1) });
    expect(findings(folder, [], { env: { PATH: '' } })).toMatchObject([{ file: 'shop/env.yaml' }]);
  });
});

describe('a removal', () => {
  const removed = () => {
    const folder = inFolder({
      'apps/media.yaml': pruningApplication('media'),
      'media/library.yaml': claim('library'),
      'media/env.yaml': configMap('env', '"1"'),
    });
    commitAll(folder);
    rmSync(join(folder, 'media/library.yaml'));
    return folder;
  };

  it.each(['media', 'media/library.yaml'])('is reported under %s, which held it', (path) => {
    const { status, stdout, stderr } = synclint(removed(), ['check', '--base', 'HEAD', path]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
    expect(stdout).toContain('argocd/removal-deletes-data');
  });

  it('is not reported under another path', () => {
    const folder = removed();
    expect(findings(folder, ['--base', 'HEAD', 'media/env.yaml'])).toEqual([]);
    expectRefusal(synclint(folder, ['check', '--base', 'HEAD', 'media/never.yaml']), 'no such file or folder');
  });

  it('cannot be asked for by its rule without a base', () => {
    const folder = removed();
    expectRefusal(synclint(folder, ['check', '--rule', 'eso,argocd/removal-deletes-data']), 'needs --base');
    expect(synclint(folder, ['check', '--rule', 'argocd']).status).toBe(0);
  });
});
