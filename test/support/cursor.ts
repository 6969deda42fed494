import { completing } from '../../server/src/analysis/ide/completion';
import { hoverAt } from '../../server/src/analysis/ide/hover';
import { definitionsAt, referencesAt } from '../../server/src/analysis/ide/navigation';
import { Places } from '../../server/src/analysis/diagnostics/places';
import { occurrencesAt } from '../../server/src/analysis/ide/rename/occurrences';
import { renaming } from '../../server/src/analysis/ide/rename/rename';
import { applyEdits } from '../../server/src/document/edit/text-edit';
import { analyse, type Files } from './repository';

// In each of these, ‸ marks the cursor in one of the files.

export function atCursor(marked: Files) {
  const file = Object.keys(marked).find((name) => marked[name].includes('‸'));
  if (!file) throw new Error('No file has a cursor');
  const analysis = analyse({ ...marked, [file]: marked[file].replace('‸', '') });
  return [analysis, file, marked[file].indexOf('‸')] as const;
}

/** The hover's Markdown. */
export function hover(files: Files) {
  return hoverAt(...atCursor(files))?.markdown;
}

export function completionsAt(...cursor: Parameters<typeof completing>) {
  const steps = completing(...cursor);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export function completionLabels(files: Files) {
  return completionsAt(...atCursor(files)).map(({ label }) => label);
}

/** The file after accepting a completion. */
export function complete(files: Files, label: string) {
  const [analysis, file, offset] = atCursor(files);
  const completion = completionsAt(analysis, file, offset).find((one) => one.label === label);
  const text = analysis.snapshot.text(file) ?? '';
  return completion && text.slice(0, completion.replaces.start) + completion.text + text.slice(completion.replaces.end);
}

function places(find: typeof definitionsAt, files: Files) {
  const [analysis, file, offset] = atCursor(files);
  return find(analysis, file, offset).map((at) => `${at.file}:${new Places(analysis.snapshot).lineOf(at)}`);
}

/** As `file:line`. */
export const definitions = (files: Files) => places(definitionsAt, files);
export const references = (files: Files) => places(referencesAt, files);

/** The changed files and the warnings, or the reason for refusing. */
export function rename(files, name = 'fresh') {
  const [analysis, file, offset] = atCursor(files);
  const found = occurrencesAt(analysis, file, offset);
  const result = !found || 'reason' in found ? found : renaming(analysis, found, name);
  if (!result || 'reason' in result) return result?.reason;
  return {
    ...Object.fromEntries(applyEdits(result.edits, (one) => analysis.snapshot.text(one))),
    warnings: result.warnings.join(' '),
  };
}
