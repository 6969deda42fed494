import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fixFiles } from '../../server/src/cli/fixing';
import { scopeOf } from '../../server/src/cli/scope';
import { openSession } from '../../server/src/cli/session';
import { inFolder, unprivileged, writeFiles } from '../support/program';
import { chart, externalSecret, versions } from '../support/repository';
import { application, CLEAN, configMap, FAULTY, findings, HOOKED_SECRET, read, RULE, SHOP, synclint } from './support';

const [BAD, GOOD] = [FAULTY['shop/env.yaml'], CLEAN['shop/env.yaml']];

describe('--fix', () => {
  it('applies safe fixes, reports what is left, and changes nothing the second time', () => {
    const folder = inFolder({ ...FAULTY, 'shop/keys.yaml': HOOKED_SECRET });
    const first = synclint(folder, ['check', '--fix']);
    expect(first).toMatchObject({ status: 1, stderr: 'synclint: applied 1 fix to 1 file\n' });
    expect(first.stdout).toContain('argocd/lasting-hook');
    expect(first.stdout).not.toContain(RULE);
    expect([read(folder, 'shop/env.yaml'), read(folder, 'shop/keys.yaml')]).toEqual([GOOD, HOOKED_SECRET]);
    const { ino } = statSync(join(folder, 'shop/env.yaml'));
    expect(synclint(folder, ['check', '--fix'])).toEqual({ ...first, stderr: '' });
    expect(statSync(join(folder, 'shop/env.yaml')).ino).toBe(ino);
    expect(readdirSync(join(folder, 'shop'))).toEqual(['env.yaml', 'keys.yaml']);
  });

  it('applies unsafe fixes on request', () => {
    const folder = inFolder({ ...SHOP, 'shop/keys.yaml': HOOKED_SECRET });
    expect(synclint(folder, ['check', '--fix', '--unsafe-fixes'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('unsafe fix in shop/keys.yaml: Remove the hook, then sync once by hand'),
    });
    expect(read(folder, 'shop/keys.yaml')).not.toContain('hook');
  });

  it('follows mere advice with an unsafe fix only for a rule that is named', () => {
    const config = 'rules: { argocd/lasting-hook: info }';
    const folder = inFolder({ ...SHOP, '.synclint.yaml': config, 'shop/keys.yaml': HOOKED_SECRET });
    expect(synclint(folder, ['check', '--fix', '--unsafe-fixes']).stdout).toMatch(/\n1 info\.\nChecked /);
    expect(read(folder, 'shop/keys.yaml')).toBe(HOOKED_SECRET);
    synclint(folder, ['check', '--fix', '--unsafe-fixes', '--rule', 'argocd/lasting-hook']);
    expect(read(folder, 'shop/keys.yaml')).not.toContain('hook');
  });

  it('goes on to what a fix brings to light', () => {
    const folder = inFolder({
      ...versions({ eso: '0.19.2', argocd: '2.14' }),
      'apps/shop.yaml': application('shop', { syncOptions: ['ServerSideApply=true'] }),
      'shop/keys.yaml': externalSecret('keys').replace('ExternalSecret', 'Externalsecret'),
    });
    expect(findings(folder).map(({ rule }) => rule)).toEqual(['schema/unknown-kind']);
    expect(synclint(folder, ['check', '--fix'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^No findings\.\nChecked/),
    });
    expect(read(folder, 'shop/keys.yaml')).toMatch(/kind: ExternalSecret\n[^]*conversionStrategy: Default\n/);
  });

  it('leaves a misspelt suppression comment alone, since it would then hide a finding', () => {
    const misspelt = `# synclint-ignore lasting-hook\n${HOOKED_SECRET}`;
    const folder = inFolder({ ...SHOP, 'shop/keys.yaml': misspelt });
    expect(synclint(folder, ['check', '--fix'])).toMatchObject({ status: 1, stderr: '' });
    expect(read(folder, 'shop/keys.yaml')).toBe(misspelt);
  });

  it("leaves out a fix that another overlay's patch would fail on", () => {
    const patch = '- { op: remove, path: /spec/retian }';
    const folder = inFolder({
      ...SHOP,
      'shop/job.yaml':
        'apiVersion: longhorn.io/v1beta2\nkind: RecurringJob\nmetadata: { name: daily }\n' +
        'spec: { task: snapshot, cron: "0 3 * * *", retian: 7 }\n',
      'shop/kustomization.yaml': 'resources: [job.yaml]',
      'apps/dev.yaml': application('dev'),
      'dev/kustomization.yaml': `resources: [../shop]\npatches: [{ target: { name: daily }, patch: "${patch}" }]`,
    });
    const { stdout } = synclint(folder, ['check', '--fix', '--unsafe-fixes', '--rule', 'schema']);
    expect(stdout).toMatch(/schema\/unknown-field[^]*\n1 \w+\.\nChecked /);
    expect(read(folder, 'shop/job.yaml')).toContain('retian');
  });

  it('says so when it leaves out a fix that it has tried, and makes the others', () => {
    // Quotes around the action suit the number that one app gives, and not the quoted text that another does.
    const giving = (wave: string) =>
      `repoURL: https://git.example.com/acme/gitops.git\npath: waves\nhelm: { valuesObject: { wave: ${wave} } }`;
    const template = configMap('a', '{{ .Values.wave }}');
    const folder = inFolder({
      ...SHOP,
      ...chart('waves', { 'a.yaml': template }),
      // The proof has to reach the odd one, however many come before it.
      'apps/east.yaml': Array.from({ length: 25 }, (_, n) => application(`east${n}`, { source: giving('1') })).join(
        '---\n',
      ),
      'apps/west.yaml': application('west', { source: giving(`'"2"'`) }),
      'shop/plain.yaml': configMap('plain', 1),
    });
    const { status, stderr } = synclint(folder, ['check', '--fix', '--rule', RULE]);
    expect([status, ...stderr.trimEnd().split('\n')]).toEqual([
      1,
      expect.stringMatching(/^synclint: left out, as it would do more than it says, in .*metadata-not-a-string]$/),
      'synclint: applied 1 fix to 1 file',
    ]);
    expect(read(folder, 'waves/templates/a.yaml')).toBe(template);
    expect(read(folder, 'shop/plain.yaml')).toBe(configMap('plain', '"1"'));
  });

  it('keeps to the paths and rules that are named', () => {
    const folder = inFolder({ ...FAULTY, 'shop/b.yaml': configMap('b', 1) });
    synclint(folder, ['check', '--fix', '--rule', 'eso']);
    expect(read(folder, 'shop/b.yaml')).toBe(configMap('b', 1));
    synclint(folder, ['check', '--fix', 'shop/b.yaml']);
    expect([read(folder, 'shop/env.yaml'), read(folder, 'shop/b.yaml')]).toEqual([BAD, configMap('b', '"1"')]);
  });

  it.each([
    ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
    ['a byte-order mark', (text) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['no final line end', (text) => Buffer.from(text.trimEnd())],
  ])('keeps the mode and %s', (_, save) => {
    const folder = inFolder({ ...SHOP, 'shop/env.yaml': save(`# café\n${BAD}`) });
    const path = join(folder, 'shop/env.yaml');
    chmodSync(path, 0o750);
    synclint(folder, ['check', '--fix']);
    expect(readFileSync(path)).toEqual(save(`# café\n${GOOD}`));
    expect(statSync(path).mode & 0o777).toBe(0o750);
  });

  it('leaves a file alone if saving it would lose characters', () => {
    const latin = Buffer.from(`# café\n${BAD}`, 'latin1');
    const folder = inFolder({ ...SHOP, 'shop/env.yaml': latin, 'shop/b.yaml': configMap('b', 1) });
    const { status, stderr } = synclint(folder, ['check', '--fix']);
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('shop/env.yaml was not fixed: it is not valid UTF-8'),
    ]);
    expect(readFileSync(join(folder, 'shop/env.yaml'))).toEqual(latin);
    expect(read(folder, 'shop/b.yaml')).toBe(configMap('b', '"1"'));
  });

  it('leaves a read-only file alone, and still reports its findings', () => {
    const folder = inFolder(FAULTY);
    const user = unprivileged(folder);
    chmodSync(join(folder, 'shop/env.yaml'), 0o444);
    expect(synclint(folder, ['check', '--fix'], user)).toEqual({
      status: 2,
      stdout: expect.stringContaining(RULE),
      stderr: 'synclint: shop/env.yaml was not fixed: permission denied\n',
    });
    expect(read(folder, 'shop/env.yaml')).toBe(BAD);
  });

  it('writes through a link inside the root, and never through one that leaves it', () => {
    const outside = inFolder({ 'env.yaml': configMap('far', 1) });
    const folder = inFolder({ ...SHOP, 'common/env.yaml': BAD, 'shop/b.yaml': configMap('b', '"1"') });
    symlinkSync('../common/env.yaml', join(folder, 'shop/env.yaml'));
    symlinkSync(join(outside, 'env.yaml'), join(folder, 'shop/far.yaml'));
    expect(synclint(folder, ['check', '--fix']).stderr).not.toContain('not fixed');
    expect(lstatSync(join(folder, 'shop/env.yaml')).isSymbolicLink()).toBe(true);
    expect([read(folder, 'common/env.yaml'), read(outside, 'env.yaml')]).toEqual([GOOD, configMap('far', 1)]);
  });

  // The program is too quick to be raced, so these step in between its reading and its writing.
  it.each([
    ['changes', (folder) => writeFiles(folder, { 'shop/env.yaml': `${BAD}data: {}\n` }), 'it changed meanwhile'],
    ['vanishes', (folder) => rmSync(join(folder, 'shop/env.yaml')), 'no such file or directory'],
  ])('skips a file that %s meanwhile', (_, interfere, why) => {
    const folder = inFolder({ ...FAULTY, 'shop/b.yaml': configMap('b', 1) });
    const session = openSession(scopeOf(folder), { rule: [RULE] });
    session.analysis.findings();
    interfere(folder);
    const { skipped, texts } = fixFiles(session, {
      findingsOf: (analysis) => analysis.findings(),
      allowsUnsafe: false,
    });
    expect([...skipped]).toEqual([['shop/env.yaml', why]]);
    expect([...texts.keys()]).toEqual(['shop/b.yaml']);
    expect(readdirSync(join(folder, 'shop')).map((name) => read(folder, `shop/${name}`))).not.toContain(GOOD);
  });
});

describe('--diff', () => {
  it.each([
    ['LF', (text) => text],
    ['CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ])('prints a patch for a file with %s, and writes nothing', (_, save) => {
    const short = (text) => text.replace('apiVersion: v1\nkind: ConfigMap\n', '') + 'apiVersion: v1\nkind: ConfigMap\n';
    const folder = inFolder({ ...SHOP, 'shop/env.yaml': save(short(BAD)) });
    const { status, stdout } = synclint(folder, ['check', '--diff']);
    expect([status, read(folder, 'shop/env.yaml')]).toEqual([1, save(short(BAD))]);
    execFileSync('git', ['apply', '--whitespace=nowarn'], {
      cwd: folder,
      input: stdout,
      env: { PATH: process.env.PATH },
    });
    expect(read(folder, 'shop/env.yaml')).toBe(save(short(GOOD)));
  });

  it('exits 0 if there is nothing to fix', () => {
    expect(synclint(inFolder({ ...SHOP, 'shop/keys.yaml': HOOKED_SECRET }), ['check', '--diff'])).toMatchObject({
      status: 0,
      stdout: '',
    });
  });

  it("leaves out context that holds a Secret's data", () => {
    const { stdout } = synclint(inFolder({ ...SHOP, 'shop/keys.yaml': HOOKED_SECRET }), [
      'check',
      '--diff',
      '--unsafe-fixes',
    ]);
    expect(stdout).toContain('-    argocd.argoproj.io/hook: Sync');
    expect(stdout).not.toContain('hunter2');
  });
});
