import { createHash } from 'node:crypto';
import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { LEAK, PLANTED } from '../support/planted-secrets';
import { application, findings, read, SHOP, synclint } from './support';

describe('every command', () => {
  // Each repository is an app of its own, so that one run covers them all.
  const files = Object.assign({}, ...Object.values(PLANTED).map((planted, index) => planted(`app${index}`)));

  it.each([
    ['check'],
    ['check --format json'],
    ['check --format sarif'],
    ['check --format github'],
    ['check --diff --unsafe-fixes'],
    ['check --fix --unsafe-fixes'],
    ['apps'],
    ['apps --format json'],
    ['render app0'],
  ])('keeps planted secrets out of %s', (command) => {
    const { stdout, stderr, status } = synclint(inFolder(files), command.split(' '));
    expect(status, stderr).toBeLessThan(2);
    expect(stdout).toMatch(/app\d/);
    expect(`${stdout}${stderr}`.split('\n').filter((line) => LEAK.test(line))).toEqual([]);
  });

  it.each(['seed WORD', 'seed=WORD', 'seed: WORD: x'])('hides a random word without digits in "%s"', (line) => {
    const word = 'qZxTbKwRvNpLmHgJdYcFsXaQ';
    const text = `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: env\ndata:\n  a: b\n  ${line}\n  c: d\n`;
    const { stdout } = synclint(inFolder({ ...SHOP, 'shop/env.yaml': text.replace('WORD', word) }), ['check']);
    expect(stdout).toMatch(/7 \| +seed.*\(hidden\)/);
    expect(stdout).not.toContain(word);
  });

  it('keeps them out of a baseline', () => {
    const folder = inFolder(files);
    synclint(folder, ['check', '--write-baseline']);
    expect(read(folder, '.synclint-baseline.json')).toContain('fingerprint');
    expect(read(folder, '.synclint-baseline.json')).not.toMatch(LEAK);
  });

  it('keeps them out of fingerprints, and still reads a baseline that hashed one', () => {
    const folderWith = (password: string, others = {}) =>
      inFolder({
        ...SHOP,
        'shop/a.yaml': `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: ${password}\n`,
        ...others,
      });
    const printed = (password: string) => {
      const folder = folderWith(password);
      const [{ partialFingerprints }] = JSON.parse(synclint(folder, ['check', '--format', 'sarif']).stdout).runs[0]
        .results;
      synclint(folder, ['check', '--write-baseline']);
      expect(synclint(folder, ['check']).status).toBe(0);
      return [partialFingerprints, read(folder, '.synclint-baseline.json')];
    };
    expect(printed('1234')).toEqual(printed('5678'));
    expect(printed('\n    ab: { c: 1, c: 2 }')).toEqual(printed('\n    de: { f: 1, f: 2 }'));
    const hashed = createHash('sha256').update('schema/wrong-type\0Secret\0db\0stringData\0password\0' + '1234');
    const entry = {
      file: 'shop/a.yaml',
      rule: 'schema/wrong-type',
      fingerprint: hashed.digest('hex').slice(0, 16),
      count: 1,
    };
    const baseline = { '.synclint-baseline.json': JSON.stringify({ version: 1, findings: [entry] }) };
    expect(['1234', '5678'].map((one) => synclint(folderWith(one, baseline), ['check']).status)).toEqual([0, 1]);
  });
});

it('keeps a password that is read as a key out of a diff', () => {
  const withPassword = (password: string) => ({
    'shop/a.yaml': `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  a:\n    ${password}\n`,
  });
  const folder = inFolder({ ...SHOP, ...withPassword('hunter: 1') });
  commitAll(folder);
  writeFiles(folder, withPassword('hunters: 1'));
  const { stdout } = synclint(folder, ['diff', '--base=HEAD']);
  expect(stdout.match(/stringData.*/g)).toEqual(['stringData.a: changed (hidden)']);
  expect(stdout).not.toMatch(LEAK);
});

const POD = 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n';

it.each([
  ['stringData:\n  b: c\n- a: hunter', '- a: (hidden)'],
  ['env:\n  - name: DB_PASSWORD    value: hunter', '- name: (hidden)'],
  ['# password: |\na: b\nhunter-1\nc: d', '| (hidden)'],
  ['secretName: db\n\timage: example/web', 'image: example/web'],
  ['colour: purple\n size: large', 'colour: purple'],
])('hides the value on a broken line only if it may be a secret: %j', (text, excerpt) => {
  const { stdout } = synclint(inFolder({ ...SHOP, 'shop/a.yaml': `${POD}${text}\n` }), ['check']);
  expect(stdout).toContain(excerpt);
  expect(stdout).not.toMatch(LEAK);
});

it.each([
  ['db:\n  loign: hunter', 'loign: (hidden)'],
  ['login: hunter', 'login: (hidden)'],
  ['stripe: Hunter2x', 'stripe: (hidden)'],
  ['colour: purple-2', 'colour: purple-2'],
])('hides the value of a key that the chart never reads only if it may be a secret: %j', (values, excerpt) => {
  const files = {
    ...PLANTED['an overridden value']('shop'),
    'apps/shop.yaml': application('shop').replace('path: shop', '$&\n    helm: { valueFiles: [live.yaml] }'),
    'shop/live.yaml': `${values}\nrefresh: 2d\n`,
  };
  const folder = inFolder({ ...SHOP, ...files });
  const [report, diff] = [['check'], ['check', '--diff']].map((args) => synclint(folder, args).stdout);
  expect(report).toContain(excerpt);
  expect(diff).toContain('+refresh: 48h');
  expect(report + diff).not.toMatch(LEAK);
});

describe('a fix on the line of a secret', () => {
  const secret = (value: string) =>
    `apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata:\n  name: a\nspec:\n  secretStoreRef: { kind: ClusterSecretStore, name: vault }\n  dataFrom: [{ extract: { key: a } }]\n  target:\n    template:\n      mergePolicy: Merge\n      data:\n        a: ${value}\n`;
  const files = { ...SHOP, 'shop/a.yaml': secret('99887766') };

  it('has edits around the secret', () => {
    const [{ fixes }] = findings(inFolder(files), ['--rule', 'schema']);
    expect(fixes[0].edits).toMatchObject([
      { line: 12, column: 12, endColumn: 12, text: '"' },
      { line: 12, column: 20, endColumn: 20, text: '"' },
    ]);
  });

  it('is a comment in the diff, while the rest of the diff applies', () => {
    const plain = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n  labels:\n    size: 1\n';
    const folder = inFolder({ ...files, 'shop/b.yaml': plain });
    const { stdout, stderr, status } = synclint(folder, ['check', '--diff', '--rule', 'schema,kubernetes']);
    expect(status).toBe(1);
    expect(stdout).toContain('# -        a: (hidden)\n# +        a: "(hidden)"\n');
    expect(stderr).toContain('the diff of shop/a.yaml is a comment');
    expect(spawnSync('git', ['apply'], { cwd: folder, input: stdout }).status).toBe(0);
    expect(read(folder, 'shop/a.yaml')).toBe(secret('99887766'));
    expect(read(folder, 'shop/b.yaml')).toContain('size: "1"');
  });

  it('is applied by --fix', () => {
    const folder = inFolder(files);
    synclint(folder, ['check', '--fix', '--rule', 'schema']);
    expect(read(folder, 'shop/a.yaml')).toBe(secret('"99887766"'));
  });

  it('has carets that do not tell its length', () => {
    const excerpt = (value: string) => synclint(inFolder({ ...SHOP, 'shop/a.yaml': secret(value) }), ['check']).stdout;
    expect(excerpt('998877')).toContain('a: (hidden)');
    expect(excerpt('998877')).toBe(excerpt('998877665544'));
  });
});
