import { expect, it } from 'vitest';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { entriesAt, textAt } from '../../../server/src/document/access';
import { rename, rewrite, set } from '../../../server/src/rules/fix';
import { analyse, application } from '../../support/repository';

const manifest = (data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata:\n  ${data}\n`;
const FILES = ['a/one.yaml', 'a/two.yaml'];

/** Fixes with a made-up rule that replaces the first match of a pattern in each key and value, in the first file or in both. */
function fix(
  data: string,
  replacements: [RegExp, string][],
  { files = FILES.slice(0, 1), others = {}, traits = {}, ...options } = {},
) {
  const findingsOf = (analysis) => {
    const all = analysis.units().flatMap(({ resources }) => resources);
    const resources = files.map((file) => all.find((one) => one.file === file));
    return replacements.flatMap(([pattern, text]) =>
      entriesAt(resources[0].value, 'data').flatMap(({ key, value }) => {
        const [path, old] = [['data', key], textAt(value) ?? ''];
        const intents = resources.map((one) => {
          if (key.match(pattern)) return rename(one, path, text);
          return text.startsWith('[') ? rewrite(value.origin, text) : set(one, path, old.replace(pattern, text));
        });
        const fixes = [{ title: text, safe: true, ...traits, intents }];
        const finding = { rule: 'test', severity: 'error' as const, message: '', at: value.origin, related: [], fixes };
        return key.match(pattern) || old.match(pattern) ? [finding] : [];
      }),
    );
  };
  const repository = {
    'app.yaml': application('a'),
    ...others,
    ...Object.fromEntries(
      FILES.map((file) => [file, manifest(data).replace('name: a', file === FILES[0] ? 'name: a' : 'name: b')]),
    ),
  };
  return [...fixAll(analyse(repository), { findingsOf, allowsUnsafe: false, ...options }).texts.values()];
}

it('follows one fix with the next', () => {
  expect(
    fix('k: X', [
      [/X/g, 'W'],
      [/W/g, 'Z'],
    ]),
  ).toEqual([manifest('k: Z')]);
});

it('takes as many rounds as it needs', () => {
  const keys = (key: (n: number) => string) => Array.from({ length: 20 }, (_, n) => `k${n}: ${key(n)}`).join('\n  ');
  expect(
    fix(
      keys((n) => 'X'.repeat(n + 1)),
      [[/X/, 'a']],
    ),
  ).toEqual([manifest(keys((n) => 'a'.repeat(n + 1)))]);
});

it('changes nothing where fixes undo one another', () => {
  expect(
    fix('k: X', [
      [/X/g, 'W'],
      [/W/g, 'X'],
    ]),
  ).toEqual([]);
});

it('changes nothing where a fix never ends its finding', () => {
  expect(fix('k: X', [[/X/g, 'yX']])).toEqual([]);
});

it('leaves out a fix that breaks the file, and keeps the others', () => {
  expect(
    fix('k: X\n  l: W', [
      [/X/g, '[open'],
      [/W/g, 'fine'],
    ]),
  ).toEqual([manifest('k: X\n  l: fine')]);
});

it('takes only one of two fixes that would write the same key', () => {
  expect(fix('X: a\n  W: b', [[/[XW]/g, 'k']])).toEqual([manifest('k: a\n  W: b')]);
});

it("leaves out a fix that another overlay's patch would fail on", () => {
  const others = {
    'a/kustomization.yaml': 'resources: [one.yaml]',
    'dev.yaml': application('dev'),
    'dev/kustomization.yaml':
      'resources: [../a]\npatches: [{ target: { name: a }, patch: "- { op: remove, path: /data/X }" }]',
  };
  expect(
    fix(
      'X: k\n  l: W',
      [
        [/X/g, 'Z'],
        [/W/g, 'fine'],
      ],
      { others },
    ),
  ).toEqual([manifest('X: k\n  l: fine')]);
});

it('applies an unsafe fix on request, but never one that needs judgement', () => {
  const unsafely = (traits) => fix('k: X', [[/X/g, 'W']], { traits, allowsUnsafe: true });
  expect(fix('k: X', [[/X/g, 'W']], { traits: { safe: false } })).toEqual([]);
  expect(unsafely({ safe: false })).toEqual([manifest('k: W')]);
  expect(unsafely({ safe: false, needsJudgement: true })).toEqual([]);
});

it('applies a fix that spans files whole or not at all', () => {
  expect(fix('k: X', [[/X/g, 'W']], { files: FILES })).toHaveLength(2);
  expect(fix('k: X', [[/X/g, 'W']], { files: FILES, lockedFiles: new Set([FILES[1]]) })).toEqual([]);
});

it.each([
  [
    'a finalizer on a misspelt kind',
    application('web', { metadata: 'finalizers: [resources-finalizer.argocd.argoproj.io]' }),
    ['kind: Application', 'kind: Aplication'],
  ],
  [
    'the TTL of a hook whose annotations are misspelt',
    'apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\n  annotations: { argocd.argoproj.io/hook: PreSync }\nspec:\n  ttlSecondsAfterFinished: 600\n  template:\n    spec: { restartPolicy: Never, containers: [{ name: a, image: "a:1" }] }\n',
    ['annotations', 'anotations'],
  ],
])('keeps %s, by correcting the name first', (_, text, [right, wrong]) => {
  const analysis = analyse({
    'app.yaml': application('a'),
    'a/a.yaml': text.replace(right, wrong),
    'web/a.yaml': manifest('k: v'),
  });
  expect(analysis.findings().filter(({ fixes }) => fixes.length > 0)).toHaveLength(2);
  const { texts } = fixAll(analysis, { findingsOf: (one) => one.findings(), allowsUnsafe: true });
  expect(texts.get('a/a.yaml')).toBe(text);
});
