import { describe, expect, it } from 'vitest';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { analyse, application, chart, externalSecret } from '../../support/repository';

const VALUES = 'up: true\ndown: false\nextra: { hostname: a }\n';
// A hook, since a Pod that lasts takes no changes.
const pod = (container: string, metadata = '  annotations: { argocd.argoproj.io/hook: PreSync }\n') =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n${metadata}spec:\n  containers:\n    - name: a\n      image: a:1\n${container}`;
const when = (condition: string, lines: string) => `{{- if .Values.${condition} }}\n${lines}\n{{- end }}\n`;

function fixed(template: string) {
  const analysis = analyse({ 'app.yaml': application('web'), ...chart('web', { 'a.yaml': template }, VALUES) });
  expect(analysis.findings().flatMap(({ fixes }) => fixes)).not.toEqual([]);
  return [...fixAll(analysis, { findingsOf: (one) => one.findings(), allowsUnsafe: true }).texts.values()];
}

describe('a fix in a template', () => {
  const WAVE = '  labels: { a: b, argocd.argoproj.io/sync-wave: "1" }\n';

  it.each([
    ['moves a field out of its condition', pod(when('up', '      hostname: a'))],
    [
      'moves a field into a condition',
      pod(`${when('up', '      resources:\n        requests: { cpu: 1 }')}      limits: { cpu: 1 }\n`),
    ],
    ['moves a value into the template', pod('      resources:\n        {{- toYaml .Values.extra | nindent 8 }}\n')],
    ['adds a key that another branch writes', pod('', WAVE + when('down', '  annotations: { a: b }'))],
    ['adds a block that values may print', pod('', WAVE + when('down', '  {{- toYaml .Values.meta | nindent 2 }}'))],
    [
      'renames a key to one that another branch writes',
      pod(`${when('down', '      workingDir: /a')}      workingDr: /b\n`),
    ],
  ])('is withheld if it %s', (_, template) => {
    expect(fixed(template)).toEqual([]);
  });

  it('moves a field past a whole condition, and with one inside it', () => {
    const tty = when('up', '      tty: true');
    const selector = (indent: string) =>
      `${indent}nodeSelector:\n${indent}  a: b\n${indent}  {{- if .Values.down }}\n${indent}  c: d\n${indent}  {{- end }}\n`;
    expect(fixed(pod(tty + selector('      ')))).toEqual([pod(tty + selector('  '))]);
  });

  it('renames a key to one that only the opposite branch writes', () => {
    const either = (key: string) => pod(when('down', `      workingDir: /a\n{{- else }}\n      ${key}: /b`));
    expect(fixed(either('workingDr'))).toEqual([either('workingDir')]);
  });
});

describe('a fix in the values', () => {
  const PRINTS = '      {{- toYaml .Values.main | nindent 6 }}\n';
  const [FLAG, POLICY, TYPO] = ['workingDir: false', 'imagePullPolicy: always', 'workingDr: /a'];
  const isFixed = (value: string, reader: string) => {
    const templates = { 'a.yaml': pod(PRINTS + when('down', `      args: ['${reader}']`)) };
    const values = `down: false\nmain:\n  ${value}\n`;
    const analysis = analyse({ 'app.yaml': application('web'), ...chart('web', templates, values) });
    expect(analysis.findings().flatMap(({ fixes }) => fixes)).not.toEqual([]);
    return fixAll(analysis, { findingsOf: (one) => one.findings(), allowsUnsafe: true }).texts.size > 0;
  };

  it.each([
    [FLAG, '{{ if .Values.main.workingDir }}a{{ end }}', false],
    [FLAG, '{{ with .Values.main }}{{ ternary 1 2 .workingDir }}{{ end }}', false],
    [FLAG, '{{ if .Values.side.workingDir }}a{{ end }}', true],
    [FLAG, '--dir={{ .Values.main.workingDir }}', true],
    [POLICY, '{{ eq .Values.main.imagePullPolicy "always" }}', false],
    [POLICY, '{{ eq .Values.main.imagePullPolicy "Never" }}', true],
    [POLICY, '{{ .Values.main.imagePullPolicy | default "a" }}', true],
    [TYPO, '{{ index .Values.main "workingDr" }}', false],
    [TYPO, '{{ .Values.main.workingDrive }}', true],
  ])('to %s, beside a branch with %s, is made in bulk: %s', (value, reader, isMade) => {
    expect(isFixed(value, reader)).toBe(isMade);
  });

  it("does not quote an element's false that a condition will read once goTemplate is on", () => {
    const set = (patch: string) => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: a }
spec:
  generators: [list: { elements: [{ name: a, auto: false }] }]
  template:
    metadata: { name: '{{name}}' }
    spec: { project: default, destination: { name: in-cluster }, source: { repoURL: 'https://example.com/a', path: a } }
  templatePatch: '${patch}'
`;
    const edited = (patch: string) =>
      fixAll(analyse({ 'a.yaml': set(patch) }), { findingsOf: (one) => one.findings(), allowsUnsafe: false }).texts
        .size;
    expect([edited('{{ if .auto }}spec: {}{{ end }}'), edited('spec: {}')]).toEqual([0, 1]);
  });
});

it.each([
  ['values', 'toYaml .Values.hooks', 'toYaml .Values.others'],
  ['a whole map', 'toYaml .Values.hooks', 'index .Values.hooks "a"'],
  ['a named template', 'include "hooks" .', 'include "others" .'],
])('leaves a hook in %s that a template which is switched off also uses', (_, shared, other) => {
  const HOOK = 'argocd.argoproj.io/hook: PreSync';
  const annotations = (action: string) => `annotations:\n  {{- ${action} | nindent 4 }}`;
  const edited = (action: string) => {
    const templates = {
      '_a.tpl': `{{- define "hooks" }}\n${HOOK}\n{{- end }}`,
      'a.yaml': externalSecret('keys', { metadata: annotations(shared) }),
      'b.yaml': when('down', pod('', `  ${annotations(action)}\n`)),
    };
    const files = { 'app.yaml': application('web'), ...chart('web', templates, `${VALUES}hooks:\n  ${HOOK}\n`) };
    const analysis = analyse(files, { only: ['argocd/lasting-hook'] });
    return fixAll(analysis, { findingsOf: (one) => one.findings(), allowsUnsafe: true }).texts.size;
  };
  expect([edited(shared), edited(other)]).toEqual([0, 1]);
});

describe('a misplaced field', () => {
  const patch = (lines: string) =>
    `apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec:\n  containers:\n    - name: b\n${lines}\n`;
  const base = pod('    - name: b\n      image: b:1\n      resources:\n        requests: { cpu: 1 }\n');

  it.each([
    [
      'a patch',
      (text) => ({ 'web/kustomization.yaml': 'resources: [../base]\npatches: [path: a.yaml]\n', 'web/a.yaml': text }),
    ],
    [
      'an inline patch',
      (text) => ({
        'web/kustomization.yaml': `resources: [../base]\npatches:\n- patch: |\n${text.replace(/^./gm, '    $&')}`,
      }),
    ],
  ])('stays in %s, though only the base has its new parent', (_, overlay) => {
    const files = {
      'app.yaml': application('web'),
      'base/kustomization.yaml': 'resources: [a.yaml]\n',
      'base/a.yaml': base,
    };
    const analysis = analyse({ ...files, ...overlay(patch('      limits: { cpu: 2 }')) });
    const { texts } = fixAll(analysis, { findingsOf: (one) => one.findings(), allowsUnsafe: true });
    expect(texts.size).toBe(1);
    expect(overlay(patch('      resources:\n        limits: { cpu: 2 }'))).toMatchObject(Object.fromEntries(texts));
  });
});
