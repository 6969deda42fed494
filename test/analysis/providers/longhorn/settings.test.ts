import { describe, expect, it } from 'vitest';
import settings from '../../../../schemas/longhorn-settings.json';
import { APP, longhornApp, on, setting } from '../../../rules/longhorn/support';
import { complete, completionLabels, hover } from '../../../support/cursor';

describe('the hover of a Setting', () => {
  it('gives the meaning, versions and a link for every one', () => {
    for (const [name, { meaning }] of Object.entries(settings)) {
      const markdown = hover(on(undefined, setting(`‸${name}`, 'x')));
      expect(markdown).toContain(meaning);
      expect(markdown).toMatch(/In Longhorn .*\(https:\/\/longhorn\.io\//s);
    }
  });

  it('gives the range and default of the version in use', () => {
    expect(hover(on('1.9', setting('default-replica-count', '"‸2"')))).toContain('from 1 to 20. Default: `3`.');
    expect(hover(on('1.10', setting('default-replica-count', '"‸2"')))).toContain(
      'stores this value as `{"v1":"2","v2":"2"}`',
    );
  });

  it("explains each drain policy, also among the chart's values", () => {
    const markdown = hover({ [APP]: longhornApp('defaultSettings:\n  nodeDrain‸Policy: always-allow') });
    expect(markdown).toContain('PodDisruptionBudget');
    expect(markdown).toContain('- `block-for-eviction`: For planned maintenance only.');
  });

  it('says where a removed one went', () => {
    expect(hover({ [APP]: longhornApp('defaultSettings:\n  backup‸Target: x') })).toContain(
      'defaultBackupStore.backupTarget',
    );
  });

  it('puts a schedule in words', () => {
    expect(hover(on('1.9', setting('snapshot-data-integrity-cronjob', '0 ‸4 * * 0')))).toContain(
      'Runs at 04:00, on Sunday.',
    );
  });

  it('says nothing of an unknown name', () => {
    expect(hover(on('1.9', setting('‸nonsense', 'x')))).toBeUndefined();
  });
});

describe('completion in a Setting', () => {
  it('offers the writable names of the version', () => {
    const labels = completionLabels(on('1.7', setting('‸', 'x')));
    expect(labels).toContain('backup-target');
    expect(labels).not.toContain('manager-url');
    expect(labels).not.toContain('current-longhorn-version');
  });

  it('offers the choices', () => {
    expect(completionLabels(on('1.9', setting('backup-compression-method', '‸')))).toEqual(['none', 'lz4', 'gzip']);
  });

  it('writes a string in a resource, in the form that Longhorn stores', () => {
    expect(complete(on('1.9', setting('auto-salvage', '‸')), 'true')).toMatch(/value: ["']true["']/);
    expect(completionLabels(on('1.10', setting('default-replica-count', '‸')))).toEqual(['{"v1":"3","v2":"3"}']);
  });

  it("writes a boolean among the chart's values", () => {
    expect(complete({ [APP]: longhornApp('defaultSettings:\n  autoSalvage: ‸') }, 'false')).toContain(
      'autoSalvage: false',
    );
  });
});
