import type { Component } from '../../catalog/version';
import { at } from '../../document/access';
import { planEdits } from '../../document/edit/plan';
import { combineEdits, type TextEdit } from '../../document/edit/text-edit';
import { lineBreakOf } from '../../document/lines';
import { CONFIG_FILE } from '../../workspace/config';
import { documentsOf } from '../../workspace/documents';
import type { Snapshot } from '../../workspace/snapshot';

/** The edits that state a version in the configuration file, or take it out; `undefined` if that file is too broken to edit. */
export function editsSettingVersion(
  snapshot: Snapshot,
  component: Component,
  version: string | undefined,
): TextEdit[] | undefined {
  const text = snapshot.text(CONFIG_FILE) ?? '';
  const [document] = documentsOf(snapshot, CONFIG_FILE) ?? [];
  if (version === undefined && !document?.problem && !at(document?.value, 'versions', component)) return [];
  if (!document) {
    const lines = [...(/[^\n]$/.test(text) ? [''] : []), 'versions:', `  ${component}: "${version}"`, ''];
    return [{ file: CONFIG_FILE, start: text.length, end: text.length, text: lines.join(lineBreakOf(text)) }];
  }
  const path = ['versions', component];
  const change =
    version === undefined ? ({ op: 'remove', path } as const) : ({ op: 'set', path, value: version } as const);
  const edits = document.value?.kind === 'map' ? planEdits(document.value, [change], () => text) : undefined;
  return edits && combineEdits(edits);
}
