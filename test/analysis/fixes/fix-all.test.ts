import { expect, it } from 'vitest';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { rewrite } from '../../../server/src/rules/fix';
import { analyse, application } from '../../support/repository';

const manifest = (data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata:\n  ${data}\n`;
const FILES = ['a/one.yaml', 'a/two.yaml'];

/** Mends with a made-up rule whose fixes replace each match of a pattern in the first file, or in both. */
function mend(
  data: string,
  replacements: [RegExp, string][],
  { files = FILES.slice(0, 1), others = {}, traits = {}, ...options } = {},
) {
  const findingsOf = ({ snapshot }) =>
    replacements.flatMap(([pattern, text]) =>
      [...snapshot.text(FILES[0]).matchAll(pattern)].map(({ 0: match, index: start }) => {
        const places = files.map((file) => ({ file, start, end: start + match.length }));
        const fix = { title: text, safe: true, ...traits, intents: places.map((at) => rewrite(at, text)) };
        return { rule: 'test', severity: 'error' as const, message: '', at: places[0], related: [], fixes: [fix] };
      }),
    );
  const repository = {
    'app.yaml': application('a'),
    ...others,
    ...Object.fromEntries(FILES.map((file) => [file, manifest(data)])),
  };
  return [...fixAll(analyse(repository), { findingsOf, allowsUnsafe: false, ...options }).texts.values()];
}

it('follows one fix with the next', () => {
  expect(
    mend('k: X', [
      [/X/g, 'Y'],
      [/Y/g, 'Z'],
    ]),
  ).toEqual([manifest('k: Z')]);
});

it('takes as many rounds as it needs', () => {
  expect(
    mend(`k: a${'X'.repeat(40)}`, [
      [/(?<=a)X/g, 'a'],
      [/(?<=X)X/g, 'X'],
    ]),
  ).toEqual([manifest(`k: ${'a'.repeat(41)}`)]);
});

it('changes nothing where fixes undo one another', () => {
  expect(
    mend('k: X', [
      [/X/g, 'Y'],
      [/Y/g, 'X'],
    ]),
  ).toEqual([]);
});

it('changes nothing where a fix never ends its finding', () => {
  expect(mend('k: X', [[/X/g, 'yX']])).toEqual([]);
});

it('leaves out a fix that breaks the file, and keeps the others', () => {
  expect(
    mend('k: X\n  l: Y', [
      [/X/g, '[open'],
      [/Y/g, 'fine'],
    ]),
  ).toEqual([manifest('k: X\n  l: fine')]);
});

it('takes only one of two fixes that would write the same key', () => {
  expect(mend('X: a\n  Y: b', [[/[XY]/g, 'k']])).toEqual([manifest('k: a\n  Y: b')]);
});

it("leaves out a fix that another overlay's patch would fail on", () => {
  const others = {
    'a/kustomization.yaml': 'resources: [one.yaml]',
    'dev.yaml': application('dev'),
    'dev/kustomization.yaml':
      'resources: [../a]\npatches: [{ target: { name: a }, patch: "[{ op: remove, path: /data/X }]" }]',
  };
  expect(
    mend(
      'X: k\n  l: Y',
      [
        [/X/g, 'Z'],
        [/Y/g, 'fine'],
      ],
      { others },
    ),
  ).toEqual([manifest('X: k\n  l: fine')]);
});

it('applies an unsafe fix on request, but never one that needs judgement', () => {
  const unsafely = (traits) => mend('k: X', [[/X/g, 'Y']], { traits, allowsUnsafe: true });
  expect(mend('k: X', [[/X/g, 'Y']], { traits: { safe: false } })).toEqual([]);
  expect(unsafely({ safe: false })).toEqual([manifest('k: Y')]);
  expect(unsafely({ safe: false, needsJudgement: true })).toEqual([]);
});

it('applies a fix that spans files whole or not at all', () => {
  expect(mend('k: X', [[/X/g, 'Y']], { files: FILES })).toHaveLength(2);
  expect(mend('k: X', [[/X/g, 'Y']], { files: FILES, lockedFiles: new Set([FILES[1]]) })).toEqual([]);
});
