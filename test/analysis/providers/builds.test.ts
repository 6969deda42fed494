import { describe, expect, it } from 'vitest';
import { appWith, configMap, web } from '../../support/builds/helm';
import { kustomized } from '../../support/builds/kustomize';
import { complete, completionLabels, definitions, hover } from '../../support/cursor';
import { chart } from '../../support/repository';

describe('a kustomization', () => {
  it('explains a field, also in a file that no app deploys', () => {
    expect(hover(kustomized('images:\n  - { name: a, new‸Tag: b }'))).toContain('Replaces the tag');
    expect(hover({ 'a/kustomization.yaml': 'name‸Prefix: a-' })).toContain('Goes before every name');
  });

  it('offers the fields that are neither taken nor deprecated', () => {
    const labels = completionLabels(kustomized('‸'));
    expect(labels).toEqual(expect.arrayContaining(['patches', 'namespace']));
    expect(labels.filter((label) => ['resources', 'bases'].includes(label))).toEqual([]);
    expect(completionLabels(kustomized('replicas:\n  - name: a\n    ‸'))).toEqual(['count']);
    expect(complete(kustomized('pat‸'), 'patches')).toContain('patches:\n  - ');
  });

  it('offers choices', () => {
    expect(completionLabels(kustomized('configMapGenerator:\n  - behavior: ‸'))).toEqual([
      'create',
      'merge',
      'replace',
    ]);
  });
});

describe('Chart.yaml', () => {
  it('explains and offers its fields', () => {
    expect(hover(web('', { metadata: 'dependencies:\n  - ali‸as: a' }))).toContain('the key of its values');
    expect(completionLabels(web('', { metadata: 'dependencies:\n  - name: a\n    ‸' }))).toContain('condition');
    expect(completionLabels(web('', { metadata: 'type: ‸' }))).toEqual(['application', 'library']);
  });
});

describe("a chart's values", () => {
  const values =
    '# How it looks\ntheme:\n  # An old note\n  # -- The [main](command:a) colour\n  colour: blue\n  dark: false\npassword: admin\n';
  const giving = (given: string, more = {}) => web(configMap('{{ .Values.theme.font }}'), { values, given, more });

  it("show the default and the chart's comment, as text", () => {
    const shown = hover(giving('theme:\n  col‸our: red'));
    expect(shown).toContain('```text\nThe [main](command:a) colour\n```');
    expect(shown).toContain('default: `"blue"`');
    expect(hover(giving('the‸me:\n  colour: red'))).toContain('How it looks');
  });

  it('do not show a default that is secret', () => {
    const shown = hover(giving('pass‸word: other'));
    expect(shown).toContain('default');
    expect(shown).not.toContain('admin');
  });

  it('offer the keys of the defaults and the templates', () => {
    expect(completionLabels(giving('theme:\n  dark: true\n  ‸'))).toEqual(['colour', 'font']);
    expect(completionLabels(giving('theme:\n  dark: ‸'))).toEqual(['true', 'false']);
    expect(completionLabels(giving('‸'))).toContain('theme');
  });

  it('work inline', () => {
    expect(completionLabels(giving('', appWith('values: |\n  theme:\n    ‸')))).toContain('colour');
    expect(definitions(giving('', appWith('valuesObject:\n  the‸me:\n    colour: red')))).toEqual([
      'web/values.yaml:2',
    ]);
  });

  it('lead into a dependency', () => {
    const umbrella = (own: string) =>
      web('', {
        values: own,
        metadata: 'dependencies: [{ name: cache, version: 0.1.0 }]',
        more: chart('web/charts/cache', {}, 'a: 1\nmemory: 1'),
      });
    expect(definitions(umbrella('cache:\n  mem‸ory: 2'))).toEqual(['web/charts/cache/values.yaml:2']);
    expect(completionLabels(umbrella('cache:\n  a: 2\n  ‸'))).toEqual(['memory']);
  });
});
