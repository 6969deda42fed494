import { expect, it } from 'vitest';
import { analyse, application, externalSecret } from '../support/repository';

const TEXT = `# café\n${externalSecret('keys').replace('spec:', 'spec:\n  refreshIntervall: 1h')}`;
const findingsOf = (content: string | Buffer) =>
  analyse({ 'keys.yaml': content })
    .findings()
    .map(({ rule, at, message }) => `${rule} ${at.start} ${message}`);
const wide = (text: string) => Buffer.from(text, 'utf16le');

it.each([
  ['UTF-8', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE', wide(`\uFEFF${TEXT}`)],
  ['UTF-16BE', wide(`\uFEFF${TEXT}`).swap16()],
])('%s with a byte-order mark gives the same findings', (_, bytes) => {
  expect(findingsOf(TEXT).join()).toContain('refreshIntervall');
  expect(findingsOf(bytes)).toEqual(findingsOf(TEXT));
});

it.each([
  ['UTF-16LE', wide(TEXT)],
  ['UTF-16BE', wide(TEXT).swap16()],
])('%s without one is named as the cause', (_, bytes) => {
  expect(findingsOf(bytes)).toEqual([expect.stringMatching(/^yaml\/syntax .*UTF-16 without a byte-order mark/)]);
});

it.each(['', 'resources: [keys.yaml]\n'])(
  'names git-crypt as the cause, with the kustomization "%s"',
  (kustomization) => {
    const analysis = analyse({
      'apps/shop.yaml': application('shop'),
      'shop/keys.yaml': Buffer.from('\0GITCRYPT\0\x15\xff{{a: \n', 'latin1'),
      ...(kustomization && { 'shop/kustomization.yaml': kustomization }),
    });
    expect(analysis.findings().map(({ severity, message }) => `${severity} ${message}`)).toEqual([
      'warning This file cannot be read: it is encrypted with git-crypt. It is not checked.',
    ]);
  },
);
