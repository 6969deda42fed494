import { expect, it } from 'vitest';
import { jsonMistakesIn } from '../../../server/src/document/json-syntax';
import { application, chart, check } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const block = (key: string, text: string, indent = '  ') =>
  `${indent}${key}: |\n${text.replace(/^/gm, `${indent}  `)}\n`;
const object = (kind: string, rest: string) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: settings\n${rest}`;
const configMap = (key: string, text: string) => ({
  'settings.yaml': object('ConfigMap', `data:\n${block(key, text)}`),
});
const inYaml = (text: string) => configMap('config.yml', text);
const inJson = (text: string) => configMap('config.json', text);
const templated = (key: string, text: string) => ({
  'keys.yaml': `apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata:\n  name: keys\nspec:\n  target:\n    template:\n      data:\n${block(key, text, '        ')}`,
});
const labelled = (type: string, text: string) => ({
  'edge.yaml': object(
    'Secret',
    `  labels: { argocd.argoproj.io/secret-type: ${type} }\nstringData:\n${block('config', text)}`,
  ),
});
const base64 = (text: string) => Buffer.from(text).toString('base64');

testRule('yaml/embedded-syntax', {
  hits: [
    { name: 'a list that is not closed', files: inYaml('ports: «[80»\nhost: web') },
    { name: 'a second document', files: inYaml('a: b\n---\nc: «d»: e') },
    { name: 'a mistake far from a placeholder', files: inYaml('host: ${HOST}\nport: 80\nmode: «a»: b') },
    { name: 'a comma after the last member', files: inJson('{\n  "a": 1«,»\n}'), severity: 'warning' },
    { name: 'a missing brace after such commas', files: inJson('{\n  "a": [1«,»],\n  "b": [2,«]»') },
    { name: 'one document twice', files: inJson('{\n  "a": 1\n}\n«{»\n  "a": 1\n}') },
    { name: 'a missing comma', files: inJson('{\n  "a": "{{pod}} $x http://y"\n  «"b"»: 2\n}') },
    { name: 'a missing bracket', files: inJson('{"a": [1«]»') },
    { name: "the config of Argo CD's cluster", files: labelled('cluster', '{"tlsClientConfig": {}«,»}') },
    { name: 'single quotes', files: inJson("{«'a'»: 1}") },
    { name: "an operator's template", files: templated('db.json', '{"port": {{ .port }}, "user": "{{ .user }}"«,»}') },
    {
      name: 'encoded data',
      files: { 'keys.yaml': object('Secret', `data:\n  «a.yaml»: ${base64('a: |hunter2\n b')}\n`) },
    },
    {
      name: 'a file that kustomize reads',
      files: {
        'kustomization.yaml': 'configMapGenerator:\n  - name: web\n    files: [web.json]\n',
        'web.json': '[1«,»]',
      },
    },
    {
      name: 'a value that a chart prints',
      files: {
        'app.yaml': application('web'),
        ...chart(
          'web',
          { 'a.yaml': object('ConfigMap', `data:\n${block('a.json', '{{- .Values.a | nindent 4 }}')}`) },
          'a: |\n  [1«,»]\n',
        ),
      },
    },
  ],
  misses: [
    { name: 'a config in any other Secret', files: labelled('repository', '{"a": {},}') },
    {
      name: 'sound files',
      files: { ...inYaml('a: [b]\n---\nc: d'), 'b.yaml': inJson('{"a": [1, {}]}')['settings.yaml'] },
    },
    { name: 'another kind of key', files: configMap('config.yaml.tpl', 'a: b: c') },
    { name: 'tags, repeated keys and outside anchors', files: inYaml('a: !secret b\na: !include c.yaml\n<<: *d') },
    { name: 'a value that is a template', files: inYaml('a: {{ env "A" }}\nb: %env(B)%\nc: @C@') },
    { name: 'a loop', files: inYaml('a:\n{{ range .b }}\n - {{ . }}\n{{ end }}') },
    { name: 'Jinja', files: inYaml('{% if a %}\nb: c\n{% endif %}') },
    { name: 'a line that is a placeholder', files: inYaml('a:\n  b: c\n$MORE\n\n\nd: e') },
    { name: 'a template of several lines', files: templated('a.yaml', 'a:\n{{ .b | indent 2 }}\n  c: d') },
    { name: 'JSON with comments', files: inJson('{\n  // why\n  "a": 1,\n}') },
    { name: 'a stream of documents', files: inJson('{\n  "a": 1\n}\n{\n  "a": 2\n}') },
    { name: 'JSON lines', files: inJson('{"a": 1}\n{"a": 2}') },
    { name: 'JSON with placeholders', files: inJson('{"a": ${A}, "b": {{ .b | toJson }}, "c": "{{ index . "c" }}"}') },
    { name: 'placeholders before a brace', files: inJson('{"a": {"b": ${B:-${C}}}, "c": {"d": {{ .d }}}, "e": 1}') },
    { name: 'members that are filled in', files: inJson('{"a": 1, ${MORE} "b": 2}') },
    { name: 'a placeholder for all of the file', files: inJson('changeme') },
    { name: 'an empty file', files: inJson('') },
    { name: 'packed data', files: { 'keys.yaml': object('Secret', 'data:\n  a.yaml: H4sIAAAAAAAA/w==\n') } },
    {
      name: 'text that is partly unknown',
      files: chart('web', { 'a.yaml': object('ConfigMap', `data:\n${block('a.json', '{"a": 1 {{ randAlpha 1 }}')}`) }),
    },
  ],
});

it('takes for JSON what JSON.parse does, but for values in a row', () => {
  const sound = '{"a":[1,-2.5e3,"b\\n",{},[]],"c":{"d":null,"e":true}}';
  for (let at = 1; at < sound.length; at++) {
    for (const put of ['', ',', ':', '"', '{', ']', '0', '\\', 'value']) {
      const text = sound.slice(0, at) + put + sound.slice(at + 1);
      let parses = true;
      try {
        JSON.parse(text);
      } catch {
        parses = false;
      }
      expect(jsonMistakesIn(text).length === 0, text).toBe(parses);
    }
  }
});

it.each(['path: web', 'path: web\nplugin: {name: sops}', 'chart: web\ntargetRevision: 1.0.0'])(
  'reports inline values that do not parse, for a source elsewhere with %j',
  (where) => {
    const source = `repoURL: https://git.example.com/other/charts.git\n${where}\nhelm:\n${block('values', 'a: b: c')}`;
    expect(check({ 'app.yaml': application('web', { source }) }, { only: ['yaml/syntax'] })).toHaveLength(1);
  },
);
