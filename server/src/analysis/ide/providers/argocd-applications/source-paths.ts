import { posix } from 'node:path';
import { filesIn } from '../../../../deployment/directory';
import { chartOfTemplate } from '../../../../deployment/entry-point';
import { CHART_FILE } from '../../../../deployment/helm/chart';
import { kustomizationFileIn } from '../../../../deployment/kustomize/kustomization';
import { readsCheckout } from '../../../../deployment/sources/location';
import { at, fits, textAt } from '../../../../document/access';
import { fileStart, type Location } from '../../../../document/origin';
import { directoryOptionsOf } from '../../../../semantic/argocd/source-blocks';
import { filesOf } from '../../../../workspace/inventory';
import { folderOf, isInside, joinPath, nameOf, relativeTo, resolvePath } from '../../../../workspace/paths';
import type { Snapshot } from '../../../../workspace/snapshot';
import type { Provider, Suggestion } from '../provider';
import { sourceAt, type SourceCursor } from './source-cursor';

const MOST_SUGGESTIONS = 300;
const MOST_TARGETS = 20;

/** The folders and values files that a source names in this repository. */
export const sourcePathsProvider: Provider = {
  complete(cursor, { snapshot }) {
    const place = cursor.on === 'value' ? sourceAt(cursor) : undefined;
    if (!place) return [];
    const typedFolder = cursor.before.slice(0, cursor.before.lastIndexOf('/') + 1);
    const all =
      fits(place.field, 'path') && readsCheckout(place.source)
        ? foldersIn(snapshot)
        : isValuesFile(place)
          ? valuesFilesFor(place, typedFolder, snapshot)
          : [];
    const depth = ({ label }: Suggestion): number => label.split('/').length;
    return all
      .filter(({ label }) => label.startsWith(typedFolder))
      .sort((a, b) => depth(a) - depth(b))
      .slice(0, MOST_SUGGESTIONS);
  },

  definition(cursor, { snapshot }) {
    const place = cursor.on === 'value' ? sourceAt(cursor) : undefined;
    const text = textAt(cursor.value);
    if (!place || text === undefined) return [];
    if (fits(place.field, 'path')) return entryFilesOf(place, snapshot).map(fileStart);
    if (isValuesFile(place)) return valuesFileAt(place, text, cursor.before, snapshot);
    const { folder } = place.source;
    const component =
      fits(place.field, 'kustomize.components.*') && folder !== undefined ? resolvePath(folder, text) : undefined;
    const file = component && kustomizationFileIn(snapshot, component);
    return file ? [fileStart(file)] : [];
  },
};

function isValuesFile({ field }: SourceCursor): boolean {
  return fits(field, 'helm.valueFiles.*') || fits(field, 'helm.fileParameters.*.path');
}

function entryFilesOf({ source }: SourceCursor, snapshot: Snapshot): string[] {
  const { folder, tool } = source;
  if (folder === undefined) return [];
  const chart = joinPath(folder, CHART_FILE);
  const entry =
    tool === 'helm' ? chart : tool === 'directory' ? undefined : (kustomizationFileIn(snapshot, folder) ?? chart);
  if (entry && snapshot.kindOf(entry)) return [entry];
  const options = directoryOptionsOf(source);
  return filesIn(snapshot, folder, options?.recurse ?? false)
    .filter((file) => options?.selects(relativeTo(folder, file)))
    .slice(0, MOST_TARGETS);
}

/** On `$name` itself, the source that has that `ref`. */
function valuesFileAt({ app, source }: SourceCursor, text: string, before: string, snapshot: Snapshot): Location[] {
  const [prefix = '', name] = /^\$([^/]+)\/|^\//.exec(text) ?? [];
  const lender = name === undefined ? source : app.sources.find(({ value }) => textAt(value, 'ref') === name);
  const ref = name === undefined ? undefined : at(lender?.value, 'ref');
  if (ref && (lender?.location.root === undefined || /^\$[^/]*$/.test(before))) return [ref.origin];
  const base = prefix === '' ? source.folder : lender?.location.root;
  const file = base === undefined ? undefined : resolvePath(base, text.slice(prefix.length));
  return file !== undefined && snapshot.kindOf(file) === 'file' ? [fileStart(file)] : [];
}

function manifestFiles(snapshot: Snapshot): string[] {
  return filesOf(snapshot).filter(
    (file) =>
      /\.(?:ya?ml|json)$|Kustomization$/.test(file) &&
      !/(?:^|\/)\./.test(file) &&
      chartOfTemplate(snapshot, file) === undefined,
  );
}

export function foldersIn(snapshot: Snapshot): Suggestion[] {
  return [...new Set(manifestFiles(snapshot).map(folderOf))].map((folder) => ({
    label: folder || '.',
    detail: kustomizationFileIn(snapshot, folder)
      ? 'A kustomization.'
      : snapshot.kindOf(joinPath(folder, CHART_FILE))
        ? 'A chart.'
        : 'Plain files.',
  }));
}

/** Files outside the chart's folder are offered once the path has left it. */
function valuesFilesFor(
  { app, source: { folder } }: SourceCursor,
  typedFolder: string,
  snapshot: Snapshot,
): Suggestion[] {
  const files = manifestFiles(snapshot).filter(
    (file) => !/^(?:Chart|kustomization)\.ya?ml$|^Kustomization$/.test(nameOf(file)),
  );
  const refs = app.sources.flatMap((source) => (readsCheckout(source) && textAt(source.value, 'ref')) || []);
  const lent = refs.flatMap((ref) => files.map((file) => `$${ref}/${file}`));
  const reachable =
    folder === undefined ? [] : files.filter((file) => typedFolder.startsWith('../') || isInside(file, folder));
  return [...reachable.map((file) => posix.relative(`/${folder}`, `/${file}`)), ...lent].map((label) => ({ label }));
}
