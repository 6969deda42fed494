import { describe, expect, it } from 'vitest';
import { readDocuments } from '../../server/src/document/read';
import { renderPartially } from '../../server/src/template/partial-render';
import { shown } from '../document/support';
import { execute, parse, run } from './support';

const VALUES = '{ u: "?", name: shop, partly: { known: 1, u: "?" } }';
const OPEN = { '…': '…' };
const documents = (template: string) => readDocuments(execute(template, VALUES).output, 'helm');

describe('an unknown value', () => {
  it.each([
    ['.Values.u.deeper | upper | quote', '"?"'],
    ['.Values.u | default "a"', '?'],
    ['.Values.name | default .Values.u', 'shop'],
    ['and .Values.u false', 'false'],
    ['or .Values.u true', 'true'],
    ['or .Values.u "a"', '?'],
    ['hasKey .Values.partly "known"', 'true'],
    ['toJson .Values.partly', '{"known":1,"u":"?"}'],
    ['toYaml .Values.partly', 'known: 1\nu: ?'],
    ['(merge (dict "a" 1) .Values.u).a', '1'],
    ['(mergeOverwrite (dict "a" 1) .Values.u).a', '?'],
  ])('spreads only as far as it must: %s', (pipeline, output) => expect(run(`{{ ${pipeline} }}`, VALUES)).toBe(output));

  it('leaves unknown what is assigned or set under it', () => {
    expect(run('{{ $a := 1 }}{{ if .Values.u }}{{ $a = 2 }}{{ end }}{{ $a }}', VALUES)).toBe('?');
    expect(
      run(
        '{{ $d := dict "a" 1 "b" 1 }}{{ if .Values.u }}{{ $_ := set $d "a" 2 }}{{ end }}{{ $d.a }}{{ $d.b }}',
        VALUES,
      ),
    ).toBe('?1');
  });

  it('does not fail a template from a branch that may not be taken', () => {
    expect(run('{{ if .Values.u }}{{ fail "no" }}{{ end }}kept', VALUES)).toBe('kept');
  });
});

describe('in rendered YAML', () => {
  const NAME = '{{ define "name" -}}\n{{- .Values.name }}\n{{- .Values.u }}\n{{- end }}';

  it.each([
    ['a scalar with an unknown part is unknown', 'a: x-{{ .Values.u }}\nb: 1', { a: '?', b: 1 }],
    [
      'so is one from a helper whose lines are trimmed',
      `${NAME}a: {{ include "name" . }}-x\nb: {{ include "name" . }}`,
      { a: '?', b: '?' },
    ],
    ['so is one with alternatives', 'a: {{ if .Values.u }}x{{ else }}y{{ end }}', { a: '?' }],
    ['an unknown key opens its map', 'a:\n  {{ .Values.u }}: 1\n  b: 2', { a: { b: 2, ...OPEN } }],
    [
      'an unknown block opens its parent only',
      'a:\n  b: 1\n  {{- toYaml .Values.u | nindent 2 }}\nc: [1]',
      { a: { b: 1, ...OPEN }, c: [1] },
    ],
    ['an unknown block alone is unknown', 'a:\n  {{- toYaml .Values.u | nindent 2 }}\nb: 1', { a: '?', b: 1 }],
    [
      'an unknown block after a dash opens the map that goes on below',
      'a:\n  - b: 1\n  - {{ toYaml .Values.u | nindent 4 | trim }}\n    c: 2',
      { a: [{ b: 1 }, { c: 2, ...OPEN }] },
    ],
    ['an unknown block opens a list', 'a:\n  - 1\n  {{- toYaml .Values.u | nindent 2 }}', { a: [1, '…'] }],
    [
      'an entry under an unknown condition is maybe there',
      'a: 1\n{{- if .Values.u }}\nb: 2\n{{- end }}',
      { a: 1, 'b~': 2 },
    ],
    [
      'if and else are never joined',
      'a: 1\n{{- if .Values.u }}\nb: 2\n{{- else }}\nc: 3\n{{- end }}',
      { a: 1, 'b~': 2, ...OPEN },
    ],
    ['a loop over an unknown gives one sample', 'a:\n{{- range .Values.u }}\n  - b\n{{- end }}', { a: ['"b"~', '…'] }],
  ])('%s', (_, template, expected) => {
    expect(documents(template).map(({ value }) => shown(value))).toEqual([expected]);
  });

  it('a key that may be repeated proves no duplicate', () => {
    const [{ value, repeatedKeys }] = documents('a: 1\n{{- if .Values.u }}\na: 2\n{{- end }}');
    expect([value.entries.get('a').value.kind, repeatedKeys]).toEqual(['unknown', []]);
  });

  it('a whole document under an unknown condition is maybe there, and certain within', () => {
    const [document] = documents('{{- if .Values.u }}\nkind: A\nb: 1\n{{- end }}');
    expect([document.maybe, shown(document.value)]).toEqual([true, { kind: 'A', b: 1 }]);
  });

  it('anything worse is uncertain, never a syntax error', () => {
    expect(documents('a: [{{ .Values.u }}')[0].problem.cause).toBe('uncertain');
    expect(documents('a: [{{ .Values.name }}')[0].problem.cause).toBe('syntax');
  });
});

describe('a partial render', () => {
  const passes = (template: string) =>
    renderPartially(parse(template)).map(({ output }) => output.text.trim().split('\n'));

  it('gives every branch a turn', () => {
    expect(passes('{{ if .a }}\na\n{{ else if .b }}\nb\n{{ else }}\nc\n{{ end }}')).toEqual([['a'], ['b'], ['c']]);
  });

  it('does not take branches together that exclude one another', () => {
    expect(passes('{{ if .a }}\na{{ end }}{{ if not .a }}\nb{{ end }}')).toEqual([['a'], ['b']]);
    expect(passes('{{ if eq .a "x" }}\nx{{ end }}{{ if eq .a "y" }}\ny{{ end }}')).toEqual([['x'], ['y']]);
  });
});
