import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll, git } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { EXAMPLE_REPOSITORY } from '../support/repository';
import { claim, configMap } from '../support/servers';
import { application, synclint } from './support';

const following = (revision: string) => ({
  'apps/shop.yaml': application('shop', {
    source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\ntargetRevision: "${revision}"`,
    spec: 'syncPolicy:\n  automated: { prune: true }',
  }),
});
const SHOP = { 'shop/claim.yaml': claim('1Gi'), 'shop/a.yaml': configMap('a') };

function cloneOf(origin: string, ...options: string[]) {
  const folder = inFolder({});
  git(folder, 'clone', '--quiet', ...options, `file://${origin}`, '.');
  git(folder, 'remote', 'set-url', 'origin', EXAMPLE_REPOSITORY);
  return folder;
}

/** `prod` has a commit that removes the claim, and `main` one that `prod` lacks. */
function originFollowing(revision: string) {
  const folder = inFolder({ ...following(revision), ...SHOP });
  commitAll(folder);
  git(folder, 'tag', 'v1.0.0');
  git(folder, 'switch', '--quiet', '--create', 'prod');
  rmSync(join(folder, 'shop/claim.yaml'));
  commitAll(folder);
  git(folder, 'switch', '--quiet', 'main');
  commitAll(folder, 'Later');
  return folder;
}

function report(folder: string, ...args: string[]) {
  const { findings, coverage } = JSON.parse(synclint(folder, ['check', '--quiet', '--format=json', ...args]).stdout);
  return [...findings.map(({ rule }) => rule), ...coverage.incomplete.map(({ reasons }) => reasons[0])];
}

describe('a branch that the working tree is not meant for', () => {
  it('loses a claim when the app is switched to it, on the trunk and on a topic branch', () => {
    const folder = cloneOf(originFollowing('main'));
    writeFiles(folder, following('prod'));
    expect(report(folder, '--base=HEAD')).toEqual(['argocd/removal-deletes-data']);
    git(folder, 'switch', '--quiet', '--create', 'topic');
    commitAll(folder);
    expect(report(folder, '--base=origin/main')).toEqual(['argocd/removal-deletes-data']);
  });

  it('is read as the remote has it, and is not changed by an edit here', () => {
    const folder = cloneOf(originFollowing('prod'));
    git(folder, 'branch', 'prod', 'main');
    rmSync(join(folder, 'shop'), { recursive: true });
    expect(report(folder, '--base=HEAD')).toEqual([]);
    const { apps } = JSON.parse(synclint(folder, ['apps', '--format=json']).stdout);
    expect(apps[0].resources.map(({ name }) => name)).toEqual(['a']);
  });

  it('has its failing build reported, but no missing path, as the clone may be behind', () => {
    const origin = originFollowing('prod');
    git(origin, 'switch', '--quiet', 'prod');
    writeFiles(origin, {
      'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'shop/templates/a.yaml': '{{ fail "no" }}\n',
    });
    commitAll(origin);
    git(origin, 'switch', '--quiet', 'main');
    const folder = cloneOf(origin);
    expect(report(folder)).toEqual(['helm/template-fails', 'helm']);
    writeFiles(folder, { 'apps/shop.yaml': following('prod')['apps/shop.yaml'].replace('path: shop', 'path: new') });
    expect(report(folder)).toEqual(['missing-path']);
  });
});

describe('a branch that the working tree may be merged into', () => {
  const REMOVAL = 'argocd/removal-deletes-data';

  /** The app follows `develop`, and a topic branch of that removes the claim. */
  function topicOfDevelop(isDefault = false) {
    const origin = originFollowing('develop');
    git(origin, 'switch', '--quiet', '--create', 'develop');
    const start = commitAll(origin, 'Develop');
    if (!isDefault) git(origin, 'switch', '--quiet', 'main');
    const folder = cloneOf(origin);
    git(folder, 'switch', '--quiet', '--create', 'topic', 'origin/develop');
    rmSync(join(folder, 'shop/claim.yaml'));
    return { folder, start, end: commitAll(folder) };
  }

  it('is the working tree, and leaves the app incomplete unless the base tells', () => {
    const { folder, start } = topicOfDevelop();
    expect(report(folder)).toEqual(['other-branch']);
    expect(report(folder, '--base=origin/develop')).toEqual([REMOVAL]);
    expect(report(folder, `--base=${start}`)).toEqual([REMOVAL]);
  });

  it("is certain if it is the remote's default", () => {
    expect(report(topicOfDevelop(true).folder, '--base=HEAD~')).toEqual([REMOVAL]);
  });

  it('is certain on a detached head that is its tip, or a merge into it', () => {
    const { folder, end } = topicOfDevelop();
    git(folder, 'switch', '--quiet', '--detach', 'origin/develop');
    expect(report(folder)).toEqual([]);
    git(folder, 'merge', '--quiet', '--no-ff', '--no-edit', end);
    expect(report(folder)).toEqual([]);
  });
});

describe('a revision that Git lacks', () => {
  const WARNING = 'argocd/invalid-source';

  it.each([
    ['mian', [WARNING, 'other-branch']],
    ['master', [WARNING, 'other-branch']],
    ['1.0.0', [WARNING, 'missing-revision']],
    ['v1.0.1', ['missing-revision']],
    ['prod-2', ['other-branch']],
  ])('is warned of only beside a near miss: %s', (revision, expected) => {
    expect(report(cloneOf(originFollowing(revision)))).toEqual(expected);
  });

  it.each(['--single-branch', '--depth=1 --no-single-branch'])('is not warned of in a clone with %s', (options) => {
    const folder = cloneOf(originFollowing('master'), ...options.split(' '));
    expect(report(folder)).toEqual([]);
    writeFiles(folder, following('mian'));
    expect(report(folder)).toEqual(['other-branch']);
  });

  it('is no warning for the other trunk where the remote was never fetched', () => {
    const folder = originFollowing('master');
    git(folder, 'remote', 'add', 'origin', EXAMPLE_REPOSITORY);
    expect(report(folder)).toEqual([]);
  });
});
