import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { commitAll } from '../support/git';
import { inFolder } from '../support/program';
import { application, EXAMPLE_REPOSITORY } from '../support/repository';
import { CLEAN, findings } from './support';

function messages(link: string, target: string, { files = {}, isCommitted = true, options = [] } = {}) {
  const folder = inFolder({ ...CLEAN, ...files });
  if (!isCommitted) commitAll(folder);
  mkdirSync(dirname(join(folder, link)), { recursive: true });
  symlinkSync(target, join(folder, link));
  if (isCommitted) commitAll(folder);
  return findings(folder, ['--rule', 'argocd/invalid-source', ...options]).map(({ message }) => message);
}

it.each([
  ['result', '/nix/store/none'],
  ['tools/lint/common', '../../../common'],
  ['.venv/bin/python', '/usr/bin/none'],
])('warns of the link %s, which stops every app', (link, target) => {
  expect(messages(link, target)).toEqual([expect.stringContaining(`Remove ${link} from Git`)]);
});

it('is quiet on a link that stays inside, is not in Git, or is allowed', () => {
  expect(messages('tools/lint/common', '../../shop')).toEqual([]);
  expect(messages('result', '/nix/store/none', { isCommitted: false })).toEqual([]);
  const files = { 'argo/values.yaml': 'configs:\n  params:\n    reposerver.allow.oob.symlinks: true\n' };
  expect(messages('result', '/nix/store/none', { files })).toEqual([]);
});

it('is quiet for an app that is pinned to a revision that may lack the link', () => {
  const source = `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\ntargetRevision: v1.0.0`;
  const files = { 'apps/shop.yaml': application('shop', { source }) };
  expect(messages('result', '/nix/store/none', { files })).toEqual([]);
});

it('does not take a link that the base has for new', () => {
  expect(messages('result', '/nix/store/none', { options: ['--base', 'HEAD', '--only-new'] })).toEqual([]);
});
