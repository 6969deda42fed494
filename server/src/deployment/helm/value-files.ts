import { at, flagAt, isClosed, itemsAt, textAt } from '../../document/access';
import { FOLDER_GLOB, matchesGlob } from '../../document/glob';
import type { Origin } from '../../document/origin';
import { readEmbedded } from '../../document/read';
import { type Mapping, mapping, type Value } from '../../document/value';
import { documentsOf, mappingIn } from '../../workspace/documents';
import { folderOf, resolvePath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { settle } from '../detached';
import { filesIn } from '../directory';
import type { Rendered } from '../rendered';
import { layer, withParameters } from './values';

/** Where the names in `valueFiles` lead. */
export interface ValueRoots {
  /** The chart's folder; `undefined` if the chart is elsewhere. */
  readonly chart: string | undefined;
  /** For each `ref`, whether it is this repository. */
  readonly refs: ReadonlyMap<string, boolean>;
}

/** The values that a source's `helm` block gives, weakest first: files, inline values, parameters. */
export function sourceValues(snapshot: Snapshot, helm: Value | undefined, roots: ValueRoots, notes: Rendered): Mapping {
  let values = mapping();
  if (!isClosed(helm, 'valueFiles')) notes.assumptions.push('its values files are not all known');
  for (const item of itemsAt(helm, 'valueFiles')) {
    for (const file of filesNamedBy(snapshot, item, roots, notes)) {
      const read = readValuesFile(snapshot, file, notes);
      if (read) values = layer(values, read);
      else if (flagAt(helm, 'ignoreMissingValueFiles') === false) noteMissingValues(file, item.origin, notes);
    }
  }
  const inline = inlineValues(helm, notes);
  values = withParameters(inline ? layer(values, inline) : values, at(helm, 'parameters'));
  if (itemsAt(helm, 'fileParameters').length > 0) notes.assumptions.push('its fileParameters are not read');
  return values;
}

function noteMissingValues(path: string, at: Origin, notes: Rendered): void {
  notes.missing.push({ role: 'values', path, at });
  notes.assumptions.push(`there is no file ${path}`);
}

export function readValuesFile(snapshot: Snapshot, file: string, notes: Rendered): Mapping | undefined {
  const documents = snapshot.kindOf(file) === 'file' ? documentsOf(snapshot, file) : undefined;
  if (documents) notes.noteFile(file, documents);
  for (const { value } of documents ?? []) if (value) settle(value);
  return documents?.map((document) => mappingIn([document], file)).reduce(layer, mappingIn([], file));
}

function filesNamedBy(snapshot: Snapshot, item: Value, { chart, refs }: ValueRoots, notes: Rendered): string[] {
  const name = textAt(item);
  const unread = (why: string): string[] => {
    notes.assumptions.push(why);
    return [];
  };
  if (name === undefined || item.origin.maybe) return unread('the name of a values file is not known');
  const [, ref, rest = ''] = /^\$([^/]+)\/?(.*)$/.exec(name) ?? [];
  if (name.includes('://') || (ref !== undefined && !refs.get(ref))) return unread(`${name} is not in this repository`);
  // A chart's own values.yaml is its defaults, wherever the chart is.
  if (ref === undefined && /^(?:\.\/)?values\.yaml$/.test(name) && chart === undefined) return [];
  if (ref === undefined && chart === undefined) return unread(`${name} is inside a chart that is not here`);
  const path =
    ref !== undefined || name.startsWith('/')
      ? resolvePath('', ref === undefined ? `.${name}` : rest)
      : resolvePath(chart ?? '', name);
  if (path === undefined) return unread(`${name} is outside the repository`);
  if (!/[*?[]/.test(path)) return [path];
  return filesIn(snapshot, folderOf(path.replace(/[*?[].*/, '')), true).filter((file) =>
    matchesGlob(path, file, FOLDER_GLOB),
  );
}

/** `valuesObject` replaces `values`; the two are not merged. */
function inlineValues(helm: Value | undefined, notes: Rendered): Mapping | undefined {
  const [object, text] = [at(helm, 'valuesObject'), at(helm, 'values')];
  if (object?.kind === 'map') return object;
  const documents = text ? readEmbedded(text) : [];
  const hasTemplates = text?.kind === 'scalar' && String(text.value).includes('{{');
  // Unrendered braces in an Application belong to a generator or plugin that we do not see.
  if (text && !hasTemplates) notes.noteFile(text.origin.file, documents);
  if (documents.length > 0 && text) return mappingIn(documents, text.origin.file);
  return (object ?? text)?.kind === 'unknown' ? mapping([], undefined, true) : undefined;
}
