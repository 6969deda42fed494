import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { renderChart } from '../../server/src/deployment/helm/render';
import { readDocuments } from '../../server/src/document/read';
import { fileText } from '../../server/src/document/traced-text';
import { fromPlain, record, toPlain, unknown } from '../../server/src/document/value';
import { fuzzing } from '../support/fuzz';
import { mistypedYaml } from '../support/mistyped';
import { chart, workspaceOf } from '../support/repository';
import { expressions, HELPERS, templatedSpec, VALUES } from '../support/templates';
import { compareDocuments, differenceOf } from './rendering/compare';
import { compareFolder, ourChart } from './rendering/folder';
import { buildsOffline } from './rendering/offline';
import { RealTools, RELEASE } from './rendering/tools';

const tools = new RealTools();
const { helm } = tools;
afterAll(() => tools.dispose());

describe('the comparison', () => {
  const real = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { key: '1' } };
  const ours = (data) => ({ value: record({ ...fieldsOf(real), data }), file: 'a.yaml', maybe: false });
  const fieldsOf = (plain) => Object.fromEntries(Object.entries(plain).map(([key, one]) => [key, fromPlain(one)]));

  it.each([
    ['exact', [ours(fromPlain({ key: '1' }))], [real]],
    ['compatible', [ours(record({ key: unknown() }))], [real]],
    ['compatible', [ours(record({}, undefined, true))], [real]],
    ['different', [ours(fromPlain({ key: 1 }))], [real]],
    ['different', [ours(fromPlain({}))], [real]],
    ['different', [ours(record({ other: fromPlain('1') }, undefined, true))], [real]],
    ['missing', [], [real]],
    ['extra', [ours(fromPlain({}))], []],
  ])('gives the verdict %s (%#)', (verdict, manifests, documents) => {
    expect(compareDocuments(manifests, documents)).toMatchObject([{ verdict }]);
  });

  it.each([
    ['resources: [base]', true],
    ['resources: [https://example.com/install.yaml]', false],
    ['resources: [remote]', false],
    ['patches: [{ path: "https://example.com/patch.yaml" }]', false],
    ['helmCharts: [{ name: shop }]', false],
  ])('decides whether %s can be built offline', (kustomization, isOffline) => {
    const folder = tools.write('offline', {
      'kustomization.yaml': kustomization,
      'base/kustomization.yaml': 'resources: []',
      'remote/kustomization.yaml': 'resources: [example.com/acme/base?ref=v1]',
    });
    expect(buildsOffline(folder)).toBe(isOffline);
  });
});

describe('the fixtures', () => {
  const builds = [...compareFolder(fileURLToPath(new URL('rendering/fixtures', import.meta.url)), tools)];

  // A fixture says by its name that it has unknown parts. All others must be known in full.
  it.each(builds.filter(({ name }) => !name.includes('shop/charts/')))(
    'render as with $tool: $name',
    ({ name, comparisons = [] }) => {
      const allowed = name.includes('unknown') ? ['exact', 'compatible'] : ['exact'];
      expect(comparisons.length, 'the real tool renders it').toBeGreaterThan(0);
      expect(comparisons.filter(({ verdict }) => !allowed.includes(verdict))).toEqual([]);
    },
  );
});

const manifest = (index: number, body: string) =>
  `apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: sample-${index}\n${body}\n`;

function sampleChart(bodies: string[], values: object) {
  const templates = Object.fromEntries(bodies.map((body, index) => [`${index}.yaml`, manifest(index, body)]));
  return chart('sample', { ...templates, '_helpers.tpl': HELPERS }, JSON.stringify(values));
}

/** Helm's document for each template, or `undefined` where it fails. One failure stops Helm, so a batch is halved. */
function helmEach(bodies: string[], values: object) {
  const documents = tools.helmTemplate(`${tools.write('sample', sampleChart(bodies, values))}/sample`);
  if (documents)
    return bodies
      .map((_, index) => documents.find(({ metadata }) => metadata?.name === `sample-${index}`))
      .map(unnamed);
  const half = Math.ceil(bodies.length / 2);
  return half === bodies.length
    ? [undefined]
    : [bodies.slice(0, half), bodies.slice(half)].flatMap((part) => helmEach(part, values));
}

const unnamed = (document) => ({ ...document, metadata: { name: 'sample-0' } });

/** Expects each template that Helm renders to be rendered alike, and most of them with nothing unknown. */
function expectAsHelm(bodies: string[], values: object, leastExact: number) {
  const real = helmEach(bodies, values);
  const results = bodies.flatMap((body, index) => {
    if (!real[index]) return [];
    const { manifests, incomplete } = ourChart(workspaceOf(sampleChart([body], values)).snapshot(), 'sample', [], helm);
    return compareDocuments(manifests, [real[index]]).map((one) => ({ body, ...one, incomplete }));
  });
  expect(results.filter(({ verdict }) => verdict !== 'exact' && verdict !== 'compatible').slice(0, 20)).toEqual([]);
  expect(results.filter(({ verdict }) => verdict === 'exact').length / bodies.length).toBeGreaterThanOrEqual(
    leastExact,
  );
}

describe('generated templates', () => {
  it.each(['string', 'int', 'bool', 'list', 'dict', 'any'] as const)(
    'evaluate a %s expression as Helm does',
    (type) => {
      const bodies = [...new Set(fc.sample(expressions[type], fuzzing(500)))].map(
        (one) => `value: {{ toJson ${one} }}`,
      );
      expectAsHelm(bodies, VALUES, 0.9);
    },
  );

  it('lay out conditions, loops and includes as Helm does', () => {
    expectAsHelm(fc.sample(templatedSpec, fuzzing(500)), VALUES, 0.9);
  });

  it('claim nothing false when some of the values are unknown', () => {
    const hidden = fc.subarray(Object.keys(VALUES), { minLength: 1, maxLength: 6 });
    const samples = fc.sample(fc.tuple(templatedSpec, hidden), fuzzing(500));
    const real = helmEach(
      samples.map(([body]) => body),
      VALUES,
    );
    const results = samples.flatMap(([body, keys], index) => {
      const values = record(Object.fromEntries(keys.map((key) => [key, unknown()])));
      const request = {
        ...RELEASE,
        chart: 'sample',
        values: { read: () => values },
        skipsCrds: false,
        isLenient: false,
      };
      const [ours] = renderChart(workspaceOf(sampleChart([body], VALUES)).snapshot(), request).manifests;
      return ours && real[index] ? { body, keys, difference: differenceOf(ours.value, real[index]) } : [];
    });
    expect(results.filter(({ difference }) => difference).slice(0, 10)).toEqual([]);
    expect(results.length / samples.length).toBeGreaterThan(0.9);
  });

  it("write toYaml's text byte for byte as Helm does", () => {
    const words = [
      'a',
      'b10',
      'b9',
      'B',
      'yes',
      '1.10',
      '0x1F',
      '12:30',
      '2024-01-02',
      '~',
      '- ',
      ': ',
      ' #',
      '"',
      "'",
    ];
    const fragments = fc.constantFrom(...words, ' ', '\n', '\t', 'é', '😀', '*', '{', '_', 'several words in a row ');
    const string = fc.array(fragments, { maxLength: 8 }).map((parts) => parts.join(''));
    const key = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 2 }).map((parts) => parts.join(''));
    const { data } = fc.letrec((tie) => ({
      data: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(string, string, fc.constantFrom(0, -7, 0.5, 1e6, 1234567.5, 1e-7, true, false)),
        fc.array(tie('data'), { maxLength: 3 }),
        fc.dictionary(key, tie('data'), { maxKeys: 4 }),
      ),
    }));
    const samples = fc.sample(data, fuzzing(500));
    const bodies = samples.map((_, index) => `text: {{ index .Values.samples ${index} | toYaml | toJson }}`);
    const files = sampleChart(bodies, { samples });
    const real = tools.helmTemplate(`${tools.write('sample', files)}/sample`);
    const comparisons = compareDocuments(ourChart(workspaceOf(files).snapshot(), 'sample', [], helm).manifests, real);
    expect(comparisons.filter(({ verdict }) => verdict !== 'exact').slice(0, 20)).toEqual([]);
    expect(comparisons).toHaveLength(samples.length);
  });

  it('call no text a syntax error that Helm can read', () => {
    const texts = fc.sample(mistypedYaml, fuzzing(2000));
    const real = tools.read(texts.join('\n---\n'));
    const verdicts = texts.map((text, index) => {
      const [{ problem }] = readDocuments(fileText('sample.yaml', `${text}\n`));
      return {
        text,
        ours: problem?.cause === 'syntax' && !problem.isIgnored ? problem.message : undefined,
        real: real[index].Error,
      };
    });
    expect(verdicts.filter(({ ours, real }) => ours && !real).slice(0, 40)).toEqual([]);
    const refused = verdicts.filter(({ real }) => real);
    expect(refused.filter(({ ours }) => ours).length / refused.length).toBeGreaterThan(0.9);
  });

  it('read an unquoted scalar as Helm does', () => {
    const parts = ['0', '1', '7', '9', '_', '.', 'e', 'x', 'o', 'b', 'F', '-', '+', ':', 'y', 'es', 'No', 'null', '~'];
    const scalars = fc.sample(fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 5 }), fuzzing(500));
    const texts = scalars.map((scalar) => `value: ${scalar.join('')}\n`);
    const real = tools.read(texts.join('---\n')).map((document) => (document.Error ? 'refused' : document.value));
    const ours = texts.map((text) => {
      const [{ value }] = readDocuments(fileText('sample.yaml', text));
      return value ? JSON.parse(JSON.stringify(toPlain(value))).value : 'refused';
    });
    expect(texts.map((text, index) => [text, ours[index]])).toEqual(texts.map((text, index) => [text, real[index]]));
  });
});
