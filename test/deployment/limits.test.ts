import { describe, expect, it } from 'vitest';
import { messagesOf } from '../../server/src/deployment/gaps';
import { analyse, application, chart, check, externalSecret } from '../support/repository';
import { appOf, archive, configMap, deploy, kindsAndNames } from './support';

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index));
const HOOKED = externalSecret('keys', { metadata: 'annotations:\n  argocd.argoproj.io/hook: PreSync' });

/** The refusals in a repository whose app `shop` is hostile. The mistake in another app must still be found. */
function refusals(files) {
  const others = {
    'apps/shop.yaml': application('shop'),
    'apps/web.yaml': application('web'),
    'web/keys.yaml': HOOKED,
  };
  const analysis = analyse(
    { ...others, ...files },
    { only: ['yaml/not-checked', 'yaml/syntax', 'argocd/lasting-hook'] },
  );
  const findings = analysis.findings();
  expect([...analysis.crashes.values()]).toEqual([]);
  expect(findings.filter(({ at }) => at.file === 'web/keys.yaml')).toHaveLength(1);
  return findings.filter(({ rule }) => rule.startsWith('yaml/')).map(({ at, message }) => `${at.file}: ${message}`);
}

const aliasBomb = ['a0: &a0 [x, x]', ...times(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)].join('\n');
const aliasTower = ['a0: &a0 []', ...times(300, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)].join('\n');

describe('a document', () => {
  it.each([
    ['flow nesting', () => configMap('a', '['.repeat(100_000)), 'more than 200 levels of nesting'],
    [
      'block nesting',
      () => configMap('a', `\n${times(1000, (n) => `${' '.repeat(n + 1)}a:`).join('\n')}`),
      'more than 200 levels of nesting',
    ],
    ['dashes', () => configMap('a', `\n  ${'- '.repeat(100_000)}`), 'more than 200 levels of nesting'],
    ['nesting through aliases', () => configMap('a') + aliasTower, 'more than 200 levels of nesting'],
    ['an alias blow-up', () => configMap('a') + aliasBomb, 'more than a million nodes through aliases'],
    ['millions of items', () => configMap('a', `[${'1,'.repeat(2_000_000)}]`), 'more than a million tokens'],
  ])('is refused for %s', (_, text, why) => {
    expect(refusals({ 'shop/a.yaml': text() })).toEqual([`shop/a.yaml: This document has ${why}. It is not checked.`]);
  });

  it.each([
    ['a million nodes', () => times(3, (n) => configMap(`a${n}`) + aliasBomb.split('\na17:')[0])],
    ['20,000 documents', () => times(20_001, () => configMap('a'))],
  ])('is refused with its file, if that has more than %s', (limit, documents) => {
    expect(refusals({ 'shop/a.yaml': documents().join('\n---\n') })).toEqual([
      `shop/a.yaml: This file comes to more than ${limit}. It is not checked.`,
    ]);
  });

  it('does not take the other documents of its file with it', () => {
    const files = {
      'apps/shop.yaml': application('shop'),
      'shop/a.yaml': `${configMap('a')}${aliasBomb}\n---\n${configMap('b')}`,
    };
    expect(kindsAndNames(deploy(files).app('shop'))).toEqual(['ConfigMap b']);
  });

  it.each([
    ['a manifest', 'shop/a.yaml', {}],
    ['a values file', 'shop/values.yaml', chart('shop', {})],
    ['a template', 'shop/templates/a.yaml', chart('shop', {})],
    ['a kustomization', 'shop/kustomization.yaml', {}],
  ])('with conflict markers gets one plain message: %s', (_, file, files) => {
    const conflict = '<<<<<<< HEAD\n  a: one\n=======\n  a: two\n>>>>>>> topic\n';
    const text = `${configMap('a', '')}${conflict}---\n${configMap('b', '')}${conflict}`;
    expect(refusals({ ...files, [file]: text })).toEqual([`${file}: This file has an unresolved merge conflict.`]);
  });

  it('may quote conflict markers in a string', () => {
    expect(
      refusals({ 'shop/a.yaml': configMap('a', '\n  help: |\n    <<<<<<< HEAD\n    =======\n    >>>>>>> topic') }),
    ).toEqual([]);
  });
});

describe('a template', () => {
  const STEPS = /budget of two million steps/;
  const doubling = (step: string) => `{{ $x := list "a" }}{{ range until 60 }}{{ $x = ${step} }}{{ end }}`;
  const FORK =
    times(40, (n) => `{{ define "f${n}" }}{{ include "f${n + 1}" . }}{{ include "f${n + 1}" . }}{{ end }}`).join('') +
    '{{ define "f40" }}{{ end }}';

  it.each([
    [
      'includes itself',
      '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}',
      /includes are nested more than 100 deep/,
    ],
    ['renders itself', '{{ $t := "{{ tpl . . }}" }}{{ tpl $t $t }}', /includes are nested more than 100 deep/],
    ['forks its includes', `${FORK}{{ include "f0" . }}`, STEPS],
    ['nests its loops', `${'{{ range until 1000 }}'.repeat(4)}${'{{ end }}'.repeat(4)}`, STEPS],
    ['counts very far', '{{ range 100000000000 }}{{ end }}', STEPS],
    ['repeats a text', '{{ repeat 100000000000 "ab" }}', STEPS],
    ['indents very far', '{{ indent 100000000000 "a" }}', STEPS],
    ['doubles a text', doubling('printf "%v%v" $x $x'), STEPS],
    ['doubles a list', doubling('concat $x $x'), STEPS],
    ['prints data that shares its parts', `${doubling('list $x $x')}{{ toYaml $x }}`, STEPS],
    ['prints data that holds itself', '{{ $d := dict }}{{ set $d "d" $d | toJson }}', /nested more than 200 levels/],
    [
      'scans a long text again and again',
      '{{ $t := repeat 1000000 " " }}{{ range until 100000 }}{{ $_ := trim $t }}{{ end }}',
      STEPS,
    ],
    [
      'writes without end',
      `{{ range until 100000 }}${'# a comment\n'.repeat(100)}{{ end }}`,
      /writes more than 16 MiB/,
    ],
    [
      'nests its blocks',
      `${'{{ if true }}'.repeat(5000)}${'{{ end }}'.repeat(5000)}`,
      /more than 200 levels of nesting/,
    ],
    ['nests its parentheses', `{{ ${'('.repeat(50_000)}1${')'.repeat(50_000)} }}`, /more than 200 levels of nesting/],
  ])('is refused if it %s', (_, template, why) => {
    const files = chart('shop', { 'a.yaml': template, 'z.yaml': configMap('kept'), '0.yaml': configMap('also') });
    expect(refusals(files)).toEqual([expect.stringMatching(why)]);
    expect(deploy({ 'apps/shop.yaml': application('shop'), ...files }).app('shop').resources).toHaveLength(2);
  });

  it('is refused once for a runaway helper that hundreds include', () => {
    const users = Object.fromEntries(times(200, (n) => `${n}.yaml`).map((name) => [name, '{{ include "f0" . }}']));
    expect(refusals(chart('shop', { ...users, '_f.tpl': FORK }))).toEqual([expect.stringMatching(STEPS)]);
  });

  it('may recurse on something unknown', () => {
    const template = '{{ define "a" }}{{ if urlParse "a" }}{{ include "a" . }}{{ end }}{{ end }}{{ include "a" . }}';
    expect(refusals(chart('shop', { 'a.yaml': template }))).toEqual([]);
  });

  it('may use a pattern that would make another engine backtrack', () => {
    const template = configMap('a', `{ found: "{{ regexMatch "^(a+)+$" "${'a'.repeat(5000)}b" }}" }`);
    expect(refusals(chart('shop', { 'a.yaml': template }))).toEqual([]);
  });
});

describe('a chart', () => {
  it.each([
    [
      'unpacks to more than 64 MiB',
      () => archive({ 'big/Chart.yaml': 'name: big', 'big/zeros': '0'.repeat(65 * 2 ** 20) }),
    ],
    ['is not a chart archive', () => '<html>Not found</html>'],
    ['is a Git LFS pointer, and git lfs pull brings the file', () => 'version https://git-lfs.github.com/spec/v1'],
  ])('names a dependency that %s', (why, bytes) => {
    expect(refusals({ ...chart('shop', {}), 'shop/charts/big-1.0.0.tgz': bytes() })).toEqual([
      `shop/Chart.yaml: The dependency shop/charts/big-1.0.0.tgz cannot be read: it ${why}. It is not checked.`,
    ]);
  });

  it('may depend on itself', () => {
    const files = chart(
      'shop',
      { 'a.yaml': configMap('a') },
      '',
      'dependencies: [{ name: shop, alias: again, repository: "file://." }]',
    );
    expect(kindsAndNames(deploy({ 'apps/shop.yaml': application('shop'), ...files }).app('shop'))).toEqual([
      'ConfigMap a',
    ]);
  });

  it('takes no file from an archive that climbs out of it', () => {
    const packed = archive({ ...chart('cache', {}), 'cache/../../../templates/a.yaml': configMap('escaped') });
    const files = {
      'apps/shop.yaml': application('shop'),
      ...chart('shop', {}),
      'shop/charts/cache-0.1.0.tgz': packed,
    };
    expect(deploy(files).app('shop').resources).toEqual([]);
  });
});

describe('a kustomization', () => {
  const ladder = (count: number, rung: (next: string) => string, last: string) => ({
    'shop/kustomization.yaml': rung('../k0'),
    ...Object.fromEntries(
      times(count, (n) => `k${n}/kustomization.yaml`).map((file, n) => [file, rung(`../k${n + 1}`)]),
    ),
    [`k${count}/kustomization.yaml`]: last,
    [`k${count}/a.yaml`]: configMap('a'),
  });

  it.each([
    ['includes itself', { 'shop/kustomization.yaml': 'resources: [.]' }],
    ['is in a cycle', ladder(2, (next) => `resources: [${next}]`, 'resources: [../k0]')],
    ['is in a cycle of components', ladder(2, (next) => `components: [${next}]`, 'components: [../shop]')],
  ])('fails to build if it %s', (_, files) => {
    const found = check({ 'apps/shop.yaml': application('shop'), ...files }, { only: ['kustomize/build-fails'] });
    expect(found.map(({ message }) => message)).toContainEqual(expect.stringContaining('cycle detected'));
  });

  it.each([
    [
      'doubles its resources',
      ladder(40, (next) => `resources: [${next}, ${next}]`, 'resources: [a.yaml, lost.yaml]'),
      /more than 50,000 resources/,
    ],
    [
      'doubles its components',
      ladder(40, (next) => `components: [${next}, ${next}]`, 'resources: []'),
      /more than 500 folders/,
    ],
    [
      'has a very long chain of bases',
      ladder(600, (next) => `resources: [${next}]`, 'resources: []'),
      /more than 500 folders/,
    ],
  ])('is refused if it %s', (_, files, why) => {
    const found = refusals(files);
    expect(found.length).toBeGreaterThan(0);
    for (const refusal of found) expect(refusal).toMatch(why);
  });
});

describe('apps', () => {
  const spawning = (...suffixes: string[]) => ({
    'apps/shop.yaml': application('shop'),
    ...chart('shop', {
      'apps.yaml': suffixes.map((suffix) => appOf(`{{ .Release.Name }}${suffix}`, 'shop')).join('---\n'),
    }),
  });

  it('that make new ones without end are followed 20 deep', () => {
    const { apps } = deploy(spawning('a'));
    expect([apps.length, messagesOf(apps.at(-1).incomplete)]).toEqual([21, ['it is more than 20 apps deep']]);
  });

  it('that double without end are followed to 5,000', () => {
    const { apps } = deploy(spawning('a', 'b'));
    expect(messagesOf(apps.at(-1).incomplete)).toEqual(['its tree has more than 5000 apps']);
  });

  it('of nested matrices are cut off at 2,000', () => {
    const list = `{ list: { elements: [${times(100, (n) => `{ id: "${n}" }`).join(', ')}] } }`;
    const square = (generator: string) => `{ matrix: { generators: [${generator}, ${generator}] } }`;
    const set = `apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: { name: all }\nspec:\n  goTemplate: true\n  generators: [${square(square(square(list)))}]\n  template: { metadata: { name: "{{ .id }}" } }`;
    const [found] = deploy({ 'apps/all.yaml': set }).model.ofType('argoproj.io/ApplicationSet');
    expect([found.generated.length, messagesOf(found.generatedIncomplete)]).toEqual([
      2000,
      ['it makes more than 2000 Applications'],
    ]);
  });
});

describe('a path that leaves the root', () => {
  it.each([
    ['a source', { 'apps/shop.yaml': appOf('shop', '../outside') }],
    [
      'a values file',
      { 'apps/shop.yaml': appOf('shop', 'shop', 'helm: { valueFiles: [../../outside/a.yaml] }'), ...chart('shop', {}) },
    ],
    ['a dependency', chart('shop', {}, '', 'dependencies: [{ name: outside, repository: "file://../../outside" }]')],
    ['a resource', { 'shop/kustomization.yaml': 'resources: [../../outside/a.yaml]' }],
    [
      "a generator's file",
      { 'shop/kustomization.yaml': 'configMapGenerator: [{ name: a, files: [../../outside/a.yaml] }]' },
    ],
  ])('is not followed for %s, and the app says so', (_, files) => {
    const outside = {
      ...chart('../outside', { 'a.yaml': configMap('leaked') }),
      '../outside/a.yaml': configMap('leaked'),
    };
    const shop = deploy({ 'apps/shop.yaml': application('shop'), ...outside, ...files }).app('shop');
    expect([...shop.files].filter((file) => file.includes('outside'))).toEqual([]);
    expect([...messagesOf(shop.incomplete), ...shop.assumptions].join()).toContain('outside');
  });
});
