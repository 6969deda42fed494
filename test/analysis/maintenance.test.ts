import { describe, expect, it } from 'vitest';
import { resolveFix } from '../../server/src/analysis/fixes/resolve';
import { maintenanceActionsAt } from '../../server/src/analysis/ide/maintenance';
import { applyEdits } from '../../server/src/document/edit/text-edit';
import { APP, FILE, installed, on, setting } from '../rules/longhorn/support';
import { atCursor } from '../support/cursor';
import type { Files } from '../support/repository';

/** Each action's title, and the file that it leaves. */
function actions(files: Files) {
  const [analysis, file, offset] = atCursor(files);
  return maintenanceActionsAt(analysis, file, offset).map((fix) => ({
    title: fix.title,
    text: new Map(applyEdits(resolveFix(analysis, fix).edits, (name) => analysis.snapshot.text(name))).get(file),
  }));
}

describe('the maintenance actions', () => {
  const everyday = setting('node-drain-policy', '"block-if-contains-last-replica" # ours');

  it('start a window from anywhere in the Setting, and end it again', () => {
    const [start] = actions({ [FILE]: `‸${everyday}` });
    expect(start.title).toMatch(/^Start/);
    expect(start.text).toContain('value: "block-for-eviction-if-contains-last-replica" # ours');
    const [end] = actions({ [FILE]: start.text.replace('value', '‸value') });
    expect([end.title, end.text]).toEqual([expect.stringMatching(/^End/), everyday]);
  });

  it("insert the runbook once, above the value, with the file's indentation and line ends", () => {
    const app = installed('defaultSettings:\n  ‸nodeDrainPolicy: always-allow', undefined)[APP].replaceAll(
      '\n',
      '\r\n',
    );
    const [, runbook] = actions({ [APP]: app });
    expect(runbook.text).toMatch(/defaultSettings:\r\n( {10}# [^\r\n]+\r\n){6} {10}nodeDrainPolicy: always-allow\r\n/);
    expect(actions({ [APP]: runbook.text.replace('always', '‸always') })).toHaveLength(1);
  });

  it('write no comment into a flow map', () => {
    expect(actions(installed('defaultSettings: { nodeDrainPolicy: ‸always-allow }', undefined))).toHaveLength(1);
  });

  it('are not offered on the next Setting, nor on other values', () => {
    expect(actions(on('1.9', everyday, setting('log-level', '‸Info')))).toEqual([]);
    expect(
      actions(installed('defaultSettings:\n  nodeDrainPolicy: always-allow\n  logLevel: ‸Info', undefined)),
    ).toEqual([]);
  });
});
