import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { fuzzing } from '../support/fuzz';
import { chart, type Files, workspaceOf } from '../support/repository';
import { compareDocuments } from './rendering/compare';
import { ourChart } from './rendering/folder';
import { RealTools } from './rendering/tools';

// Everything here holds whether Helm 3 or Helm 4 is on PATH.

const tools = new RealTools();
const { helm } = tools;
afterAll(() => tools.dispose());

const sample = (body: string) =>
  `apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: {{ .Chart.Name }}\n${body}\n`;

/** The verdicts on our rendering when we are told Helm's version, and when we are not; `undefined` if Helm refuses. */
function compared(files: Files) {
  const folder = tools.write('versions', files);
  const given = 'given.yaml' in files ? ['given.yaml'] : [];
  const real = tools.helmTemplate(
    `${folder}/top`,
    given.map((file) => `${folder}/${file}`),
  );
  const snapshot = workspaceOf(files).snapshot();
  const [told, untold] = [helm, undefined].map((version) => ourChart(snapshot, 'top', given, version));
  return {
    told: real && compareDocuments(told.manifests, real),
    untold: real && compareDocuments(untold.manifests, real),
    problems: told.problems,
  };
}

describe('nulls in values', () => {
  const leaf = fc.constantFrom(null, null, 1, 2);
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const own = {
    a: leaf,
    map: fc.oneof(
      { weight: 4, arbitrary: some({ b: leaf, deep: some({ c: leaf }) }) },
      { weight: 1, arbitrary: fc.constant(null) },
    ),
  };
  const global = some({ g: leaf, gmap: some({ h: leaf }) });
  const ofLow = some({ ...own, global });
  const ofMid = some({ ...own, global, low: ofLow });
  const ofTop = some({ ...own, global, mid: ofMid });
  const repositories = fc
    .record({ low: ofLow, mid: ofMid, top: ofTop, given: ofTop, isDeclared: fc.tuple(fc.boolean(), fc.boolean()) })
    .map(({ low, mid, top, given, isDeclared }) => {
      const templates = {
        'a.yaml': sample(
          'values: {{ pick .Values "a" "map" | toJson }}\nglobal: {{ .Values.global | default dict | toJson }}',
        ),
      };
      const needs = (name: string, is: boolean) => (is ? `dependencies: [{ name: ${name}, version: "*" }]\n` : '');
      return {
        ...chart('top', templates, JSON.stringify(top), needs('mid', isDeclared[0])),
        ...chart('top/charts/mid', templates, JSON.stringify(mid), needs('low', isDeclared[1])),
        ...chart('top/charts/mid/charts/low', templates, JSON.stringify(low)),
        'given.yaml': JSON.stringify(given),
      };
    });

  it('are kept, dropped and passed to dependencies as Helm does', () => {
    const results = fc.sample(repositories, fuzzing(40)).map((files) => ({ files, ...compared(files) }));
    const wrong = results.flatMap(({ files, told, untold }) => {
      const crashes = [
        ...told.filter(({ verdict }) => verdict !== 'exact'),
        ...untold.filter(({ verdict }) => verdict !== 'exact' && verdict !== 'compatible'),
      ];
      const shown = Object.entries(files).filter(([file]) => !file.includes('templates/'));
      return crashes.length > 0 ? JSON.stringify({ crashes, files: Object.fromEntries(shown) }) : [];
    });
    expect(wrong.sort((a, b) => a.length - b.length).slice(0, 5)).toEqual([]);
  });
});

it.each([
  ['a values.yaml of several documents', 'value: {{ toJson .Values }}', 'a: 1\nb: { c: 1 }\n---\nb: { d: 2 }\n---\n'],
  ["Helm's own version", 'value: {{ semverCompare ">=4.0.0-0" .Capabilities.HelmVersion.Version }}', ''],
  ['a key that is there only as null', 'value: {{ hasKey .Values "a" }}', 'a: null'],
  ['a map of nulls in a condition', '{{ if .Values.a }}\nvalue: 1\n{{ end }}', 'a: { b: null }'],
  ['YAML in a string', 'text: |\n  {{- toYaml .Values | nindent 2 }}', 'a: { b: null }\nc: 1'],
])('follows Helm on %s, and with no version claims nothing false', (_, body, values) => {
  const { told, untold } = compared(chart('top', { 'a.yaml': sample(body) }, values));
  expect([told, untold]).toMatchObject([[{ verdict: 'exact' }], [{ verdict: 'compatible' }]]);
});

it('gives a chart nothing from the defaults of a dependency that is off', () => {
  const needs = (name: string) => `dependencies: [{ name: ${name}, version: "*", condition: ${name}.enabled }]\n`;
  const { told } = compared({
    ...chart('top', {}, '', needs('mid')),
    ...chart(
      'top/charts/mid',
      { 'a.yaml': sample('low: {{ toJson .Values.low }}') },
      'low: { enabled: false }',
      needs('low'),
    ),
    ...chart('top/charts/mid/charts/low', {}, 'a: 1'),
  });
  expect(told).toMatchObject([{ verdict: 'exact' }]);
});

it.each(['mustToYaml', 'mustToToml', 'mustToJson', 'toYamlPretty', 'fromToml'])(
  'refuses %s just where Helm does',
  (name) => {
    const { told, problems } = compared(chart('top', { 'a.yaml': sample(`{{ if false }}{{ ${name} "" }}{{ end }}`) }));
    expect(problems).toHaveLength(told ? 0 : 1);
  },
);
