import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { applicationSet } from '../../server/src/rules/argocd/support/examples/apps';
import { EXAMPLE_REPOSITORY } from '../../server/src/rules/examples';
import { archive } from '../deployment/support';
import { inFolder, MEMORY_CAP } from '../support/program';
import { chart } from '../support/repository';
import { application, configMap, expectRefusal, findings, read, RULE, SHOP, synclint } from './support';

// test/deployment/limits.test.ts has every limit. Here one of each kind meets the built program, the disk and a small heap.

const MIB = 2 ** 20;
const OTHER = { 'apps/web.yaml': application('web'), 'web/env.yaml': configMap('env', -1) };
const SOUND = configMap('a', '"1"');
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const template = (text: string) => chart('shop', { 'a.yaml': text });

/** What is said about anything but the other app, whose mistake must still be found. */
function messagesIn(folder: string) {
  const found = findings(folder, [], MEMORY_CAP);
  expect(found.filter(({ file }) => file === 'web/env.yaml')).toMatchObject([{ rule: RULE }]);
  return found.filter(({ file }) => file !== 'web/env.yaml').map(({ message }) => message);
}

describe('under a memory cap, while another app is still checked', () => {
  it.each([
    ['200 levels of nesting', () => ({ 'shop/a.yaml': `${SOUND}data: ${'['.repeat(MIB)}` })],
    [
      'a million nodes through aliases',
      () => ({ 'shop/a.yaml': `${SOUND}a0: &a0 x\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}` }),
    ],
    ['a million tokens', () => ({ 'shop/a.yaml': `${SOUND}data: [${'1,'.repeat(MIB)}]` })],
    ['larger than 32 MiB', () => ({ 'shop/a.yaml': `${SOUND}data: ${'x'.repeat(32 * MIB)}` })],
    ['more than 100 deep', () => template('{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}')],
    ['two million steps', () => template('{{ $x := "a" }}{{ range until 60 }}{{ $x = print $x $x }}{{ end }}')],
    ['20,000 documents', () => template(`{{ range until 70000 }}---\n${SOUND}{{ end }}`)],
    ['template has more than a million tokens', () => template('#{{1}}\n'.repeat(MIB / 2))],
    ['more than 16 MiB', () => template(`{{ range until 100000 }}${'# a comment\n'.repeat(100)}{{ end }}`)],
    [
      'more than 64 MiB',
      () => ({ ...chart('shop', {}), 'shop/charts/big-1.0.0.tgz': archive({ 'big/zeros': '0'.repeat(65 * MIB) }) }),
    ],
  ])('a refusal says "%s"', (limit, files) => {
    expect(messagesIn(inFolder({ ...SHOP, ...OTHER, ...files() }))).toEqual([expect.stringContaining(limit)]);
  });

  it('kustomizations that include each other fail to build', () => {
    const cycle = {
      'shop/kustomization.yaml': 'resources: [../base]',
      'base/kustomization.yaml': 'resources: [../shop]',
    };
    const failures = findings(inFolder({ ...SHOP, ...cycle }));
    expect(failures.map(({ rule, file }) => `${rule} ${file}`)).toContain(
      'kustomize/build-fails shop/kustomization.yaml',
    );
    for (const { message } of failures) expect(message).toContain('cycle detected');
  });

  it('links that lead a recursive app round in circles end', () => {
    const source = 'repoURL: https://git.example.com/acme/gitops.git\npath: shop\ndirectory: { recurse: true }';
    const folder = inFolder({
      ...SHOP,
      ...OTHER,
      'apps/shop.yaml': application('shop', { source }),
      'shop/a.yaml': SOUND,
    });
    for (const name of ['here', 'again']) symlinkSync('.', join(folder, 'shop', name));
    symlinkSync('self.yaml', join(folder, 'shop/self.yaml'));
    expect(messagesIn(folder)).toEqual([expect.stringContaining('cannot be read')]);
  });

  it('a link among the files of a git generator makes an app', () => {
    const generators = `- git: { repoURL: ${EXAMPLE_REPOSITORY}, revision: HEAD, files: [{ path: enabled/*.yaml }] }`;
    const folder = inFolder({ ...applicationSet({ generators }), 'all/a.yaml': 'site: blog\n', 'enabled/README': '' });
    symlinkSync('../all/a.yaml', join(folder, 'enabled/a.yaml'));
    expect(synclint(folder, ['apps']).stdout).toMatch(/^blog /m);
  });

  it('a folder without files makes no app, as Git does not have it', () => {
    const generators = `- git: { repoURL: ${EXAMPLE_REPOSITORY}, revision: HEAD, directories: [{ path: sites/* }] }`;
    const folder = inFolder({
      ...applicationSet({ generators, name: '"{{ .path.basename }}"' }),
      'sites/blog/a/README': '',
    });
    mkdirSync(join(folder, 'sites/gone/templates'), { recursive: true });
    expect(synclint(folder, ['apps']).stdout.match(/^(?:blog|gone)\b/gm)).toEqual(['blog']);
  });

  it('apps that deploy each other are all listed', () => {
    const folder = inFolder({
      ...SHOP,
      ...OTHER,
      'shop/till.yaml': application('till'),
      'till/shop.yaml': application('shop'),
    });
    expect(messagesIn(folder)).toEqual([]);
    const { apps } = JSON.parse(synclint(folder, ['apps', '--format', 'json'], MEMORY_CAP).stdout);
    expect(new Set(apps.map(({ name }) => name))).toEqual(new Set(['shop', 'till', 'web']));
  });
});

describe('conflict markers', () => {
  const CONFLICT = '<<<<<<< HEAD\n  a: one\n=======\n  a: two\n>>>>>>> topic\n';

  it('are named, and --fix leaves them as they are', () => {
    const text = `${configMap('a', 1)}data:\n${CONFLICT}`;
    const folder = inFolder({ ...SHOP, ...OTHER, 'shop/a.yaml': text });
    expect(messagesIn(folder)).toEqual(['This file has an unresolved merge conflict.']);
    expect(synclint(folder, ['check', '--fix', '--unsafe-fixes']).status).toBe(1);
    expect([read(folder, 'shop/a.yaml'), read(folder, 'web/env.yaml')]).toEqual([text, configMap('env', '"-1"')]);
  });

  it('are named in the configuration too', () => {
    const folder = inFolder({ ...OTHER, '.synclint.yaml': `versions:\n${CONFLICT}` });
    expectRefusal(synclint(folder, ['check']), 'This file has an unresolved merge conflict');
  });
});
