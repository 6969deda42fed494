import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { inFolder, writeFiles } from '../support/program';
import { CLEAN, configMap, expectRefusal, FAULTY, findings, read, RULE, synclint } from './support';

const FILE = '.synclint-baseline.json';

function accepted(files = FAULTY) {
  const folder = inFolder(files);
  expect(synclint(folder, ['check', '--write-baseline'])).toMatchObject({ status: 0, stdout: '' });
  return folder;
}

it('accepts the findings of today, from any working directory', () => {
  const folder = accepted();
  expect(JSON.parse(read(folder, FILE))).toEqual({
    version: 1,
    // A fingerprint is part of the format: if this one changes, so must the version.
    findings: [{ file: 'shop/env.yaml', rule: RULE, fingerprint: 'aee53a8029b00f4c', count: 1 }],
  });
  expect(synclint(join(folder, 'shop'), ['check'])).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^No findings\.\nChecked/),
    stderr: 'synclint: the baseline hides 1 finding\n',
  });
  expect(findings(folder, ['--no-baseline'])).toHaveLength(1);
});

it('holds when lines move, and when indentation, comments and line ends change', () => {
  const folder = accepted();
  const moved = `${configMap('first', '"1"')}---\n# new\n${FAULTY['shop/env.yaml']}`;
  writeFiles(folder, {
    'shop/env.yaml': moved.replace(/^ +/gm, '$&$&').replaceAll('early', 'soon').replaceAll('\n', '\r\n'),
  });
  expect(findings(folder)).toEqual([]);
});

it('holds for a file whose lines end in a carriage return alone', () => {
  const folder = accepted();
  writeFiles(folder, { 'shop/env.yaml': FAULTY['shop/env.yaml'].replaceAll('\n', '\r') });
  expect(findings(folder)).toEqual([]);
  expect(synclint(folder, ['check', '--no-baseline']).stdout).toContain('6 |     argocd.argoproj.io/sync-wave: -1');
});

it('reports the new one of two like findings, even above the old', () => {
  const folder = accepted();
  writeFiles(folder, { 'shop/env.yaml': `${configMap('new', -1)}---\n${FAULTY['shop/env.yaml']}` });
  expect(findings(folder)).toMatchObject([{ line: 6 }]);
});

it('accepts a finding only as often as it was there', () => {
  const folder = accepted();
  writeFiles(folder, { 'shop/env.yaml': `${FAULTY['shop/env.yaml']}---\n${FAULTY['shop/env.yaml']}` });
  expect(findings(folder, ['--rule', RULE])).toHaveLength(1);
});

it('keeps --fix away from what is accepted', () => {
  const folder = accepted();
  synclint(folder, ['check', '--fix']);
  expect(read(folder, 'shop/env.yaml')).toBe(FAULTY['shop/env.yaml']);
});

it('says when entries can go, and renews only those that it has looked at', () => {
  const folder = accepted({ ...FAULTY, 'shop/b.yaml': configMap('b', 1) });
  writeFiles(folder, CLEAN);
  expect(synclint(folder, ['check']).stderr).toContain('1 entry of the baseline can go');
  const filesAfter = (...args) => {
    synclint(folder, ['check', '--write-baseline', ...args]);
    return JSON.parse(read(folder, FILE)).findings.map(({ file }) => file);
  };
  expect(filesAfter('--rule', 'eso')).toEqual(['shop/b.yaml', 'shop/env.yaml']);
  expect(filesAfter('shop/env.yaml')).toEqual(['shop/b.yaml']);
});

it('may have another name, and be saved by Windows', () => {
  const folder = inFolder(FAULTY);
  expectRefusal(synclint(folder, ['check', '--baseline', 'old.json']), 'old.json cannot be read: no such file');
  expectRefusal(synclint(folder, ['check', '--baseline', 'no/old.json', '--write-baseline']), 'cannot be written');
  synclint(folder, ['check', '--baseline', 'old.json', '--write-baseline']);
  writeFiles(folder, {
    'old.json': Buffer.from(`\uFEFF${read(folder, 'old.json').replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  expect(findings(folder, ['--baseline', 'old.json'])).toEqual([]);
  expect(findings(folder)).toHaveLength(1);
});

it.each([
  ['', 'is empty'],
  ['{"version": 1, "findings": [', 'is not valid JSON'],
  ['{\n"version": 1,\n}', 'is not valid JSON at line 3'],
  ['<<<<<<< HEAD\n{}', 'has a merge conflict'],
  ['null', 'is not a baseline'],
  ['{"version": 2}', 'needs a newer Synclint'],
  ['{"version": 1, "findings": [{"file": "a"}]}', 'in entry 1'],
])('%j is refused, and not overwritten', (text, message) => {
  const folder = inFolder({ ...FAULTY, [FILE]: text });
  expectRefusal(synclint(folder, ['check', '--write-baseline']), message);
  expect(read(folder, FILE)).toBe(text);
});

it('is not written through a link that leaves the root', () => {
  const text = '{"version": 1, "findings": []}';
  const [outside, folder] = [inFolder({ 'far.json': text }), inFolder(FAULTY)];
  symlinkSync(join(outside, 'far.json'), join(folder, FILE));
  expectRefusal(synclint(folder, ['check', '--write-baseline']), 'outside the repository');
  expect(read(outside, 'far.json')).toBe(text);
});
