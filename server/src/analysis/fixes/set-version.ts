import type { Component } from '../../catalog/version';
import { planEdits } from '../../document/edit/plan';
import { combineEdits, type TextEdit } from '../../document/edit/text-edit';
import { lineBreakOf } from '../../document/lines';
import { CONFIG_FILE } from '../../workspace/config';
import { documentsOf } from '../../workspace/documents';
import type { Snapshot } from '../../workspace/snapshot';

/** The edits that state a version in the configuration file; `undefined` if that file is too broken to edit. */
export function editsSettingVersion(snapshot: Snapshot, component: Component, version: string): TextEdit[] | undefined {
  const text = snapshot.text(CONFIG_FILE) ?? '';
  const [document] = documentsOf(snapshot, CONFIG_FILE) ?? [];
  if (!document) {
    const lines = [...(/[^\n]$/.test(text) ? [''] : []), 'versions:', `  ${component}: "${version}"`, ''];
    return [{ file: CONFIG_FILE, start: text.length, end: text.length, text: lines.join(lineBreakOf(text)) }];
  }
  const change = { op: 'set', path: ['versions', component], value: version } as const;
  const edits =
    document.value?.kind === 'map'
      ? planEdits(
          document.value,
          [change],
          () => text,
          () => false,
        )
      : undefined;
  return edits && combineEdits(edits);
}
