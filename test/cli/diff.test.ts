import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { application, CLEAN, configMap, expectRefusal, FAULTY, findings, RULE, synclint, versions } from './support';

const BLOG = { 'apps/blog.yaml': application('blog'), 'blog/env.yaml': configMap('blog', '"1"') };

function edited(base, edits) {
  const folder = inFolder(base);
  commitAll(folder);
  writeFiles(folder, edits);
  return folder;
}

const diff = (folder: string, ...args: string[]) => synclint(folder, ['diff', '--base', 'HEAD', ...args]);

describe('diff', () => {
  it('exits 0 without a change, though there are findings', () => {
    expect(diff(edited(FAULTY, { 'README.md': 'Hello' }))).toEqual({
      status: 0,
      stdout: 'No changes since HEAD. Apps: 1 unchanged.\n\nNo new findings.\n',
      stderr: '',
    });
  });

  it('exits 1 with one, and ends with the findings that it brings', () => {
    const { status, stdout } = diff(edited({ ...FAULTY, ...BLOG }, { 'blog/env.yaml': configMap('blog', 2) }));
    expect(status).toBe(1);
    expect(stdout).toMatch(new RegExp(`Changed: blog\\n[^]*1 new finding:\\n\\nblog/env.yaml:6:\\d+: error ${RULE}`));
    expect(stdout).not.toContain('shop');
  });

  it('has a JSON form', () => {
    const { stdout } = diff(
      edited({ ...CLEAN, ...BLOG }, { 'blog/env.yaml': configMap('blog', '"2"') }),
      '--format',
      'json',
    );
    expect(JSON.parse(stdout)).toMatchObject({
      base: 'HEAD',
      unchanged: 1,
      undeployed: [],
      findings: [],
      apps: [
        {
          name: 'blog',
          file: 'apps/blog.yaml',
          status: 'changed',
          resources: [
            {
              kind: 'ConfigMap',
              name: 'blog',
              namespace: 'blog',
              fate: 'updated',
              manualSync: true,
              dataLoss: null,
              fields: [
                {
                  path: 'metadata.annotations.argocd.argoproj.io/sync-wave',
                  before: '"1"',
                  after: '"2"',
                  hidden: false,
                },
              ],
              causes: [{ file: 'blog/env.yaml', line: 6, removed: false }],
            },
          ],
        },
      ],
    });
  });

  it.each([['--app', 'shop'], ['shop']])('is narrowed by %s', (...args) => {
    const folder = edited({ ...CLEAN, ...BLOG }, { 'blog/env.yaml': configMap('blog', 2) });
    expect(diff(folder, ...args)).toMatchObject({ status: 0, stdout: expect.not.stringContaining('blog') });
    writeFiles(folder, FAULTY);
    expect(diff(folder, ...args)).toMatchObject({ status: 1, stdout: expect.stringContaining('1 new finding') });
  });

  it('refuses what it cannot do', () => {
    const folder = edited(CLEAN, {});
    expectRefusal(synclint(folder, ['diff']), '--base');
    expectRefusal(synclint(folder, ['diff', '--base', 'nowhere']), 'Git knows no commit "nowhere"');
    expectRefusal(diff(folder, '--app', 'shoq'), 'did you mean shop?');
    expectRefusal(diff(inFolder(CLEAN)), 'not in a Git repository');
  });
});

describe('check --only-new', () => {
  const NEW = ['--only-new', '--base', 'HEAD'];

  it('leaves out what the base revision had, even if it has moved', () => {
    const folder = edited(FAULTY, {
      'shop/env.yaml': `# Why.\n${FAULTY['shop/env.yaml']}---\n${configMap('more', 3)}`,
    });
    renameSync(join(folder, 'shop/env.yaml'), join(folder, 'shop/all.yaml'));
    expect(findings(folder)).toHaveLength(2);
    expect(findings(folder, NEW)).toMatchObject([{ rule: RULE, line: 14 }]);
  });

  it('reports a copy of an old finding', () => {
    const folder = edited({ ...FAULTY, ...BLOG }, { 'blog/copy.yaml': FAULTY['shop/env.yaml'] });
    expect(findings(folder, NEW)).toMatchObject([{ file: 'blog/copy.yaml' }]);
  });

  it('reports what an upgrade brings', () => {
    const store =
      'apiVersion: external-secrets.io/v1beta1\nkind: SecretStore\nmetadata:\n  name: a\nspec:\n  provider: { fake: { data: [] } }\n';
    const folder = inFolder({ ...FAULTY, ...versions({ eso: '0.16.2' }), 'shop/store.yaml': store });
    expect(findings(folder, ['--only-new', '--eso-version', '0.17']).map(({ rule }) => rule)).toEqual([
      'schema/unserved-api-version',
    ]);
  });

  it('needs something to be new against', () => {
    expectRefusal(synclint(inFolder(CLEAN), ['check', '--only-new']), '--only-new needs --base');
  });
});
