import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { storageClass } from '../../server/src/rules/examples';
import { commitAll, git } from '../support/git';
import { inFolder, unprivileged, writeFiles } from '../support/program';
import {
  application,
  CLEAN,
  configMap,
  expectRefusal,
  FAULTY,
  findings,
  HOOKED_SECRET,
  RULE,
  SHOP,
  synclint,
  versions,
} from './support';

const filesOf = (found) => found.map(({ file }) => file);
const rulesOf = (found) => found.map(({ rule }) => rule);

describe('the exit code', () => {
  it('is 0 without findings and 1 with an error', () => {
    expect(synclint(inFolder(CLEAN), ['check'])).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^No findings\.\nChecked/),
      stderr: '',
    });
    expect(synclint(inFolder(FAULTY), ['check']).status).toBe(1);
  });

  it.each([
    ['warning', [], 1],
    ['info', [], 0],
    ['warning', ['--fail-on', 'error'], 0],
    ['info', ['--fail-on', 'info'], 1],
    ['error', ['--fail-on', 'never'], 0],
  ])('for a %s with %j is %i', (level, flags, status) => {
    const result = synclint(inFolder({ ...FAULTY, '.synclint.yaml': `rules: { ${RULE}: ${level} }` }), [
      'check',
      ...flags,
    ]);
    expect(result).toMatchObject({ status, stdout: expect.stringContaining(`${level} ${RULE}`) });
  });
});

describe('what is reported', () => {
  const two = { ...FAULTY, 'shop/keys.yaml': HOOKED_SECRET };

  it('lies in the paths, named from the working directory', () => {
    expect(filesOf(findings(join(inFolder(two), 'apps'), ['../shop/env.yaml']))).toEqual(['../shop/env.yaml']);
  });

  it('rests on the whole root, whichever folder is asked about', () => {
    const folder = inFolder({ ...FAULTY, 'shop/kustomization.yaml': 'resources: [env.yaml]' });
    expect(findings(folder, ['shop/env.yaml'])).toEqual([]);
    rmSync(join(folder, 'shop/kustomization.yaml'));
    expect(findings(folder, ['shop/env.yaml'])).toHaveLength(1);
  });

  it('may come from several roots, each with its own configuration', () => {
    const folder = inFolder({
      'a/.synclint.yaml': `rules: { ${RULE}: "off" }`,
      'a/env.yaml': configMap('env', 1),
      'b/env.yaml': configMap('env', 1),
    });
    expect(filesOf(findings(folder, ['a', 'b']))).toEqual(['b/env.yaml']);
  });

  it('names a path in which nothing was looked at', () => {
    const folder = inFolder({ ...CLEAN, '.gitignore': 'out\n', 'out/env.yaml': configMap('env', 1), 'notes.txt': '' });
    const { status, stderr } = synclint(folder, ['check', 'out', 'notes.txt', 'shop', 'apps/shop.yaml']);
    expect([status, stderr.match(/\S+(?= was not checked)/g)]).toEqual([0, ['out', 'notes.txt']]);
  });

  it('can be limited to rules or families', () => {
    const folder = inFolder(two);
    expect(rulesOf(findings(folder, ['--rule', RULE]))).toEqual([RULE]);
    expect(rulesOf(findings(folder, ['--rule', 'eso,kubernetes']))).toEqual([RULE]);
    expect(rulesOf(findings(folder, ['--rule', RULE, '--rule', 'argocd/lasting-hook']))).toHaveLength(2);
  });

  it('includes unused and misspelt suppressions, and with --quiet only the latter', () => {
    const comments = `# synclint-ignore ${RULE}\n# synclint-ignore argocd/lasting-hok\n`;
    const folder = inFolder({ ...SHOP, 'shop/env.yaml': comments + CLEAN['shop/env.yaml'] });
    expect(findings(folder)).toMatchObject([
      { rule: 'yaml/unused-suppression', severity: 'info', line: 1 },
      { severity: 'warning', message: expect.stringContaining('did you mean argocd/lasting-hook') },
    ]);
    expect(findings(folder, ['--quiet'])).toMatchObject([{ severity: 'warning' }]);
  });

  it('follows a version flag rather than the configuration', () => {
    const setting = 'apiVersion: longhorn.io/v1beta1\nkind: Setting\nmetadata: { name: auto-salvage }\nvalue: "true"\n';
    const folder = inFolder({ ...versions({ longhorn: '1.8' }), 'setting.yaml': setting });
    const only = ['--quiet', '--rule', 'schema/unserved-api-version'];
    const errors = (flags) => findings(folder, [...only, ...flags]).filter(({ severity }) => severity === 'error');
    expect(errors([])).toEqual([]);
    expect(errors(['--longhorn-version', 'v1.10.1'])).toHaveLength(1);
    expect(synclint(folder, ['check', '--argocd-version', '7.7.11']).stderr).toContain('7.7.11 is not among those');
  });
});

describe('--base', () => {
  const before = { ...SHOP, 'shop/class.yaml': storageClass('staleReplicaTimeout: "30"') };
  const after = { 'shop/class.yaml': storageClass('staleReplicaTimeout: "60"') };
  const IMMUTABLE = 'kubernetes/immutable-field-changed';

  it('compares the working tree with a revision', () => {
    const folder = inFolder(before);
    commitAll(folder);
    writeFiles(folder, after);
    expect(rulesOf(findings(folder))).not.toContain(IMMUTABLE);
    expect(rulesOf(findings(folder, ['--base', 'HEAD']))).toContain(IMMUTABLE);
    commitAll(folder);
    expect(rulesOf(findings(folder, ['--base', 'HEAD']))).not.toContain(IMMUTABLE);
    expect(rulesOf(findings(folder, ['--base', 'HEAD~1']))).toContain(IMMUTABLE);
  });

  it('works for a root below the top of the checkout', () => {
    const folder = inFolder({});
    writeFiles(join(folder, 'deploy'), before);
    commitAll(folder);
    writeFiles(join(folder, 'deploy'), after);
    expect(rulesOf(findings(folder, ['deploy', '--base', 'main']))).toContain(IMMUTABLE);
  });

  it('says why a revision cannot be read', () => {
    const folder = inFolder(before);
    const refusal = (cwd, revision) => synclint(cwd, ['check', '--base', revision]);
    expectRefusal(refusal(folder, 'HEAD'), 'is not in a Git repository');
    git(folder, 'init', '--quiet');
    expectRefusal(refusal(folder, 'HEAD'), 'no commits yet');
    commitAll(folder);
    commitAll(folder);
    expectRefusal(refusal(folder, 'mian'), 'no commit "mian"');
    const clone = inFolder({});
    git(clone, 'clone', '--quiet', '--depth=1', `file://${folder}`, '.');
    expectRefusal(refusal(clone, 'HEAD~1'), 'shallow clone');
    expectRefusal(synclint(folder, ['check', '--base', 'HEAD'], { env: { PATH: folder } }), 'Git is not installed');
  });
});

describe('standard input', () => {
  const input = `${configMap('a', '"1"')}---\n${configMap('b', 1)}`;

  it('is checked apart from the repository', () => {
    expect(findings(inFolder(FAULTY), ['-'], { input })).toMatchObject([{ rule: RULE, file: '<stdin>', line: 13 }]);
  });

  it('is not blamed for what only a repository has', () => {
    const rendered = `# synclint-ignore argocd/lasting-hook\n${application('shop')}`;
    expect(findings(inFolder({}), ['-'], { input: rendered })).toEqual([]);
  });

  it('takes a name, and the levels of the configuration', () => {
    const folder = inFolder({ ...SHOP, '.synclint.yaml': `rules: { ${RULE}: info }\nroots: [apps]\nexclude: ["**"]` });
    expect(findings(folder, ['-', '--stdin-filename', 'out/shop.yaml'], { input })).toMatchObject([
      { file: 'out/shop.yaml', severity: 'info' },
    ]);
  });

  it('may be UTF-16 with CRLF, as PowerShell pipes it', () => {
    const wide = Buffer.from(`\uFEFF${input.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(findings(inFolder({}), ['-'], { input: wide })).toMatchObject([{ rule: RULE, line: 13, column: 35 }]);
  });

  it.each([
    ['nothing', ''],
    ["a renderer's complaint", 'Error: chart not found\n'],
  ])('is refused if it holds %s', (_, text) => {
    expectRefusal(synclint(inFolder({}), ['check', '-'], { input: text }), 'holds no Kubernetes manifest');
  });

  it('is refused if it is too large', () => {
    expectRefusal(synclint(inFolder({}), ['check', '-'], { input: Buffer.alloc(2 ** 25 + 1, '#') }), '32 MiB');
  });
});

describe('bad input', () => {
  it.each([
    [['chek'], 'Did you mean check?'],
    [['check', '--fxi'], 'Did you mean --fix?'],
    [['check', '--format', 'xml'], 'text, json, sarif, github'],
    [['check', '--fail-on', 'fatal'], 'error, warning, info, hint, never'],
    [['check', '--base'], 'argument missing'],
    [['check', '--rule', 'lasting-hook'], 'did you mean argocd/lasting-hook?'],
    [['check', '--rule', ''], 'There is no rule ""'],
    [['check', '--eso-version', 'latest'], 'Give a version such as'],
    [['check', '--charts', 'nowhere'], 'nowhere is not a folder'],
    [['check', 'nowhere'], 'nowhere: no such file or folder'],
    [['check', 'new\nline\x1b[2J'], 'new\uFFFDline\uFFFD[2J'],
    [['check', '-', 'shop'], 'together with paths'],
    [['check', '-', '--fix'], '--fix works on a repository'],
    [['check', '--stdin-filename', 'a'], 'needs -'],
    [['check', '--diff', '--format', 'json'], 'cannot be used with'],
    [['lsp', '--socket'], "unknown option '--socket'"],
  ])('%j gets one line', (args, message) => expectRefusal(synclint(inFolder(CLEAN), args), message));

  it.each([
    ['verions: {}', '.synclint.yaml:1: Unknown key "verions"; did you mean "versions"?'],
    ['rules:\n  eso/nothing: "off"', '.synclint.yaml:2: There is no rule'],
    ['versions:\n  eso:\u00a0"0.19"', 'no-break space'],
    ['versions: [', '.synclint.yaml:1: '],
  ])('the configuration %j gets one line', (config, message) => {
    expectRefusal(synclint(inFolder({ ...CLEAN, '.synclint.yaml': config }), ['check']), message);
  });
});

describe('a troubled file system', () => {
  it('has loops and dangling links passed over', () => {
    const folder = inFolder(FAULTY);
    symlinkSync('..', join(folder, 'shop/up'));
    symlinkSync('loop', join(folder, 'loop'));
    symlinkSync('gone.yaml', join(folder, 'shop/dangling.yaml'));
    expect(filesOf(findings(folder))).toEqual(['shop/env.yaml']);
    expectRefusal(synclint(folder, ['check', 'loop']), 'too many symbolic links');
  });

  it('has nothing outside the root read', () => {
    const outside = inFolder({ 'env.yaml': configMap('outside', 1), '.synclint.yaml': 'leaked: 1' });
    const folder = inFolder({ ...CLEAN, 'apps/far.yaml': application('far') });
    symlinkSync(outside, join(folder, 'far'));
    symlinkSync(join(outside, 'env.yaml'), join(folder, 'shop/linked.yaml'));
    expect(findings(folder, ['--rule', `yaml,${RULE}`])).toMatchObject([
      { rule: 'yaml/not-checked', file: 'shop/linked.yaml', message: expect.stringContaining('outside') },
    ]);
    expectRefusal(synclint(folder, ['check', 'shop/linked.yaml']), 'outside the repository');
    rmSync(join(folder, '.synclint.yaml'));
    symlinkSync(join(outside, '.synclint.yaml'), join(folder, '.synclint.yaml'));
    expectRefusal(synclint(folder, ['check']), '.synclint.yaml cannot be read: it is a link');
  });

  it('may be reached through a link', () => {
    const folder = inFolder({});
    symlinkSync(join(inFolder(FAULTY), 'shop'), join(folder, 'link'));
    expect(rulesOf(findings(folder, ['link']))).toEqual([RULE]);
  });

  it('has unreadable files and folders named, and the rest checked', () => {
    const folder = inFolder({ ...FAULTY, 'loose.yaml': configMap('a', 1), 'private/b.yaml': configMap('b', 1) });
    const user = unprivileged(folder);
    for (const path of ['loose.yaml', 'private']) chmodSync(join(folder, path), 0);
    const { status, stdout, stderr } = synclint(folder, ['check'], user);
    const asked = synclint(folder, ['check', 'loose.yaml'], user);
    chmodSync(join(folder, 'private'), 0o700);
    expect([status, stdout]).toEqual([1, expect.stringContaining('shop/env.yaml:6')]);
    expect(stderr).toContain('loose.yaml was not checked');
    expect(stderr).toContain('private was not checked');
    expectRefusal(asked, 'loose.yaml: permission denied');
  });
});
