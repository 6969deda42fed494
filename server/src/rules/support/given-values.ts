import type { Change } from '../../document/edit/change';
import { planEdits } from '../../document/edit/plan';
import type { Mapping } from '../../document/value';
import type { Snapshot } from '../../workspace/snapshot';
import { type Fix, rewrite } from '../fix';

/** The edits are planned on the values as they were written, since a key often moves on to one of a chart's defaults. */
export function fixInValuesFile(
  title: string,
  written: Mapping,
  change: Change,
  file: string,
  snapshot: Snapshot,
): Fix[] {
  const edits = planEdits(
    written,
    [change],
    (one) => snapshot.text(one),
    () => false,
  );
  // In another values file, it would reach other apps.
  if (!edits?.every((edit) => edit.file === file)) return [];
  return [{ title, safe: false, needsJudgement: true, intents: edits.map((edit) => rewrite(edit, edit.text)) }];
}
