import { describe, expect, it } from 'vitest';
import { CONFIG_KEYS, CONFIG_MAP_NAMES, CONFIG_TABLES } from '../../../server/src/catalog/argocd-config';
import extracted from '../../../schemas/argocd-config-keys.json';
import { argoSetting, configMap } from '../../rules/argocd/sync-fixtures';
import { complete, completionLabels, hover } from '../../support/cursor';

describe('hovers', () => {
  it.each(CONFIG_TABLES)('name the ConfigMap of every key of %s, with a link', (table) => {
    for (const { key, text = '' } of CONFIG_KEYS[table].values()) {
      const markdown = hover(configMap(CONFIG_MAP_NAMES[table], `‸${key}: x`));
      expect(markdown).toContain(text);
      expect(markdown).toContain(`operator-manual/${CONFIG_MAP_NAMES[table]}-yaml/`);
    }
  });

  it('have words for every key of argocd-cm, and for no key that upstream lacks', () => {
    expect([...CONFIG_KEYS.cm.values()].filter(({ text }) => !text)).toEqual([]);
    const notExtracted = (table) => [...CONFIG_KEYS[table].keys()].filter((key) => !(key in extracted[table]));
    expect(notExtracted('cm')).toEqual(['accounts']);
    expect(notExtracted('params')).toEqual([]);
  });

  it("say in the chart's values that the version in use has dropped a key", () => {
    expect(hover(argoSetting('cm', 'reposit‸ories: x'))).toMatch(/before 3\.0\.0; 3\.1\.\d+ is in use/);
  });

  it('explain a member of a family, and nothing in other ConfigMaps', () => {
    expect(hover(argoSetting('cm', 'accounts.c‸i: apiKey'))).toContain('local user');
    expect(hover({ ...argoSetting('cm', 'url: x'), ...configMap('argocd-cm-copy', 'ur‸l: x') })).toBeUndefined();
  });
});

describe('completion', () => {
  it('offers the keys of that ConfigMap and version, and not those already there', () => {
    const params = (version) => completionLabels(argoSetting('params', 'server.insecure: true\ncontroller.‸', version));
    expect(params('8.3.0')).toContain('controller.diff.server.side');
    expect(params('5.51.0')).toContain('controller.status.processors');
    for (const key of ['controller.diff.server.side', 'server.insecure', 'url'])
      expect(params('5.51.0')).not.toContain(key);
    expect(completionLabels(configMap('argocd-cm', 'repo‸'))).not.toContain('repositories');
  });

  it('offers choices, and quotes a boolean', () => {
    expect(completionLabels(configMap('argocd-cm', 'resource.respectRBAC: ‸'))).toEqual(['normal', 'strict']);
    expect(complete(configMap('argocd-cm', 'exec.enabled: ‸'), 'true')).toContain('exec.enabled: "true"');
  });
});
