import { describe, expect, it } from 'vitest';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { analyse, application, chart } from '../../support/repository';

const VALUES = 'up: true\ndown: false\nextra: { hostname: a }\n';
const pod = (container: string, metadata = '') =>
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
