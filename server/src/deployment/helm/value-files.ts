import { at, flagAt, isClosed, itemsAt, mapAt, rawTextAt, select, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { readEmbedded, type YamlDocument } from '../../document/read';
import { type Mapping, mapping, type Value } from '../../document/value';
import { lazy } from '../../util/memoize';
import { documentsOf, mappingIn } from '../../workspace/documents';
import { resolvePath, rootOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { filesMatching } from '../directory';
import type { FailureDetails } from '../failure';
import { noteIfIgnored } from '../ignored-files';
import type { Rendered } from '../rendered';
import { locateRemoteFile } from '../sources/remote-bases';
import { noteSubmodules } from '../submodules';
import { parameterFailures, withParameters } from './parameters';
import { type GivenValues, layer, noteValuesFile } from './values';

/** Where the names in `valueFiles` lead. */
export interface ValueRoots {
  /** The chart's folder; `undefined` if the chart is elsewhere. */
  readonly chart: string | undefined;
  /** For each `ref`, the root of its repository if that can be read. */
  readonly refs: ReadonlyMap<string, string | undefined>;
}

interface ValuesFile {
  readonly file: string;
  readonly documents: readonly YamlDocument[];
}

export const VALUES_GLOBS_SINCE = '3.4';

/**
 * The values that a source's `helm` block gives, weakest first: files, inline values, parameters.
 * `content` is the same for blocks that differ only in their origins, whose values are then not read until they are needed.
 */
export function sourceValues(
  snapshot: Snapshot,
  helm: Value | undefined,
  content: string,
  roots: ValueRoots,
  notes: Rendered,
): GivenValues {
  const files = valuesFilesOf(snapshot, helm, roots, notes);
  const { cache } = snapshot;
  const text = inlineTextOf(helm);
  const documents = lazy(() => (text ? readEmbedded(text, cache) : []));
  const parameters = at(helm, 'parameters');
  const layered = lazy(() =>
    [...files.map(valuesIn), inlineValues(helm, documents()) ?? []].flat().reduce(layer, mapping()),
  );
  const read = lazy(() => withParameters(layered(), parameters));
  const contentKey = `${content} ${files.map(({ documents }) => cache.idOf(documents)).join()}`;
  const isValid = cache.get('valid values', contentKey, () =>
    documents().every((one) => one.value?.kind === 'map' && one.repeatedKeys.length === 0),
  );
  // Unrendered braces in an Application belong to a generator or plugin that we do not see.
  if (text && !rawTextAt(text)?.includes('{{')) noteValuesFile(text.origin.file, isValid ? [] : documents(), notes);
  if (itemsAt(helm, 'fileParameters').length > 0) notes.assumptions.push('its fileParameters are not read');
  for (const { value: item } of select(helm, 'fileParameters.*.path'))
    for (const path of pathsNamedBy(snapshot, item, roots, notes))
      if (
        snapshot.kindOf(path) !== 'file' &&
        !isValuesGlob(path) &&
        !noteSubmodules(snapshot, path, notes, item.origin)
      )
        noteMissingValues(path, item.origin, notes);
  // A file that was not read may replace any value.
  const isComplete = notes.assumptions.length === 0;
  const failures = (): FailureDetails[] => parameterFailures(helm, isComplete ? layered() : mapping());
  if (parameters && cache.get('refused parameters', `${isComplete} ${contentKey}`, () => failures().length > 0))
    for (const failure of failures()) notes.fail({ cause: 'values', ...failure });
  return { read, contentKey, files: files.flatMap(({ documents }) => documents) };
}

/** For a source whose chart cannot be read: what is wrong with its inline values, whatever that chart holds. */
export function noteInlineValues(snapshot: Snapshot, helm: Value | undefined, notes: Rendered): void {
  const text = inlineTextOf(helm);
  if (text && !rawTextAt(text)?.includes('{{')) notes.noteFile(text.origin.file, readEmbedded(text, snapshot.cache));
}

function valuesFilesOf(snapshot: Snapshot, helm: Value | undefined, roots: ValueRoots, notes: Rendered): ValuesFile[] {
  if (!isClosed(helm, 'valueFiles')) notes.assumptions.push('its values files are not all known');
  const named = itemsAt(helm, 'valueFiles').flatMap((item) =>
    pathsNamedBy(snapshot, item, roots, notes).map((path) => ({ path, origin: item.origin })),
  );
  // A file that is listed keeps that place, and one that several patterns match keeps its first.
  const placed = new Set(named.map(({ path }) => path).filter((path) => !isValuesGlob(path)));
  return named.flatMap(({ path, origin }) => {
    if (noteSubmodules(snapshot, path, notes, origin)) {
      notes.assumptions.push(`${path} is in a submodule`);
      return [];
    }
    const matches = isValuesGlob(path) ? filesMatching(snapshot, path) : [path];
    const files = matches.filter((file) => !isValuesGlob(path) || !placed.has(file));
    for (const file of files) placed.add(file);
    if (flagAt(helm, 'ignoreMissingValueFiles') === false) {
      if (matches.some((file) => snapshot.kindOf(file) === 'file')) noteIfIgnored(snapshot, path, origin, notes);
      else noteMissingValues(path, origin, notes);
    }
    return files.flatMap((file) => openValuesFile(snapshot, file, notes) ?? []);
  });
}

/** Braces alone do not make a name a pattern. */
export function isValuesGlob(name: string): boolean {
  return /[*?[]/.test(name) && !name.includes('://');
}

function noteMissingValues(path: string, at: Origin, notes: Rendered): void {
  notes.missing.push({ role: 'values', path, at });
  notes.assumptions.push(`there is no file ${path}`);
}

export function readValuesFile(snapshot: Snapshot, file: string, notes: Rendered): Mapping | undefined {
  const opened = openValuesFile(snapshot, file, notes);
  return opened && valuesIn(opened);
}

function openValuesFile(snapshot: Snapshot, file: string, notes: Rendered): ValuesFile | undefined {
  const documents = snapshot.kindOf(file) === 'file' ? documentsOf(snapshot, file) : undefined;
  if (documents) noteValuesFile(file, documents, notes);
  return documents && { file, documents };
}

function valuesIn({ file, documents }: ValuesFile): Mapping {
  return documents.map((document) => mappingIn([document], file)).reduce(layer, mappingIn([], file));
}

/** The path or pattern that an entry of `valueFiles` stands for, if it is here. */
function pathsNamedBy(snapshot: Snapshot, item: Value, { chart, refs }: ValueRoots, notes: Rendered): string[] {
  const name = textAt(item);
  const unread = (why: string): string[] => {
    notes.assumptions.push(why);
    return [];
  };
  if (name === undefined || item.origin.maybe) return unread('the name of a values file is not known');
  if (/^https?:\/\//.test(name)) {
    const { location, path } = locateRemoteFile(snapshot, name);
    notes.noteUse(location, item);
    if (path !== undefined) return [path];
  }
  const [, ref, rest = ''] = /^\$([^/]+)\/?(.*)$/.exec(name) ?? [];
  const root = ref === undefined ? rootOf(chart ?? '') : refs.get(ref);
  if (name.includes('://') || root === undefined) return unread(`${name} is not in this repository`);
  // A chart's own values.yaml is its defaults, wherever the chart is.
  if (ref === undefined && /^(?:\.\/)?values\.yaml$/.test(name) && chart === undefined) return [];
  if (ref === undefined && chart === undefined) return unread(`${name} is inside a chart that is not here`);
  const path =
    ref !== undefined || name.startsWith('/')
      ? resolvePath(root, ref === undefined ? `.${name}` : rest)
      : resolvePath(chart ?? '', name);
  return path === undefined ? unread(`${name} is outside the repository`) : [path];
}

/** `valuesObject` replaces `values`; the two are not merged. */
function inlineTextOf(helm: Value | undefined): Value | undefined {
  return mapAt(helm, 'valuesObject') ? undefined : at(helm, 'values');
}

/** `documents` are those of its text. */
function inlineValues(helm: Value | undefined, documents: readonly YamlDocument[]): Mapping | undefined {
  const [object, text] = [at(helm, 'valuesObject'), at(helm, 'values')];
  if (object?.kind === 'map') return object;
  if (documents.length > 0 && text) return mappingIn(documents, text.origin.file);
  return (object ?? text)?.kind === 'unknown' ? mapping([], undefined, true) : undefined;
}
