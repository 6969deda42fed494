import {
  at,
  flagAt,
  isAbsent,
  itemsAt,
  mapAt,
  rawTextAt,
  select,
  spellingAt,
  textAt,
  textOr,
  textsAt,
} from '../document/access';
import { contentIdOf } from '../document/content-id';
import { withoutKey } from '../document/update';
import { type Mapping, type Path, scalar, type Value } from '../document/value';
import { documentsOf } from '../workspace/documents';
import { joinPath, nameOf, resolvePath } from '../workspace/paths';
import type { Snapshot } from '../workspace/snapshot';
import { renderDirectory } from './directory';
import { CHART_FILE } from './helm/chart';
import { renderNamedChart } from './helm/named-chart';
import { sourceValues } from './helm/value-files';
import { renderKustomization } from './kustomize/build';
import { kustomizationFileIn } from './kustomize/kustomization';
import { type App, lineageOf, type Source } from './model';
import { Rendered } from './rendered';
import { isCheckedOutRevision } from './repository';
import { overrideFilesOf, withOverrides } from './source-overrides';

/** The sources that count: a non-empty `sources` beats `source`. */
export function sourceValuesOf(application: Mapping): { value: Mapping; path: Path }[] {
  const several = select(application, 'spec.sources').some(({ value }) => value.kind === 'list')
    ? select(application, 'spec.sources.*')
    : [];
  return (several.length > 0 ? several : select(application, 'spec.source')).flatMap(({ value, path }) =>
    value.kind === 'map' ? { value, path } : [],
  );
}

/** The paths that an Application names under each `repoURL`, which tell whether that is a mirror of this repository. */
export function namedPathsOf(application: Mapping): [url: string, path: string][] {
  const sources = sourceValuesOf(application).map(({ value }) => value);
  const valueFiles = sources.flatMap((source) => textsAt(source, 'helm', 'valueFiles'));
  return sources.flatMap((source) => {
    const prefix = `$${textAt(source, 'ref')}/`;
    const paths = [
      textAt(source, 'path') ?? [],
      valueFiles.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length)),
    ].flat();
    return paths.map((path): [string, string] => [rawTextAt(source, 'repoURL') ?? '', path]);
  });
}

export function describeSource(snapshot: Snapshot, app: App, value: Mapping, path: Path, isLocal: boolean): Source {
  const written = textAt(value, 'path');
  const resolved = isLocal && written !== undefined && written !== '' ? resolvePath('', written) : undefined;
  const folder = resolved !== undefined && snapshot.kindOf(resolved) === 'folder' ? resolved : undefined;
  const revision = isAbsent(value, 'targetRevision') ? '' : spellingAt(value, 'targetRevision');
  const overrideFiles = overrideFilesOf(snapshot, folder, app);
  const keepsEmpty = path.includes('sources') || (folder === undefined && mapAt(value, 'helm'));
  const kept = keepsEmpty ? value : withoutEmptyBlocks(value);
  return {
    value,
    merged: withOverrides(snapshot, value, overrideFiles),
    overrideFiles,
    path,
    isLocal,
    followsCheckout: isLocal && isCheckedOutRevision(snapshot, revision),
    folder,
    tool: toolOf(snapshot, withOverrides(snapshot, kept, overrideFiles), folder),
  };
}

const BUILT_IN_TOOLS = ['kustomize', 'helm', 'directory'] as const;

/** The controller removes these from `source`, but not from an entry of `sources` or from an override. */
function withoutEmptyBlocks(source: Mapping): Mapping {
  const isSet = (value: Value): boolean =>
    value.kind === 'map'
      ? [...value.entries.values()].some((one) => isSet(one.value))
      : value.kind === 'list'
        ? value.items.length > 0
        : value.kind !== 'scalar' || Boolean(value.value);
  return BUILT_IN_TOOLS.reduce((kept, tool) => {
    const block = mapAt(source, tool);
    return block && !isSet(block) ? withoutKey(kept, tool) : kept;
  }, source);
}

/** An explicit block wins. */
function toolOf(snapshot: Snapshot, source: Mapping, folder: string | undefined): Source['tool'] {
  if (mapAt(source, 'plugin')) return 'plugin';
  if (textAt(source, 'chart') || (folder === undefined && mapAt(source, 'helm'))) return 'helm';
  const explicit = BUILT_IN_TOOLS.find((block) => mapAt(source, block));
  if (explicit || folder === undefined) return explicit;
  if (kustomizationFileIn(snapshot, folder)) return 'kustomize';
  return snapshot.kindOf(joinPath(folder, CHART_FILE)) ? 'helm' : 'directory';
}

export function renderSource(snapshot: Snapshot, app: App, source: Source): Rendered {
  const rendered = new Rendered();
  const { folder, tool } = source;
  // They are read again here, so that the rendering depends on them.
  const overrideFiles = overrideFilesOf(snapshot, folder, app);
  for (const file of overrideFiles) rendered.noteFile(file, documentsOf(snapshot, file) ?? []);
  const value = withOverrides(snapshot, source.value, overrideFiles);
  const path = at(value, 'path');
  if (tool === 'plugin')
    rendered.noteGap('plugin', 'a config management plugin renders it', at(value, 'plugin')?.origin);
  else if (folder !== undefined && tool === 'directory')
    rendered.add(renderDirectory(snapshot, folder, at(value, 'directory')));
  else if (folder !== undefined && tool === 'kustomize')
    rendered.add(renderKustomization(snapshot, folder, at(value, 'kustomize')));
  else if (folder !== undefined || at(value, 'chart') || remoteChartName(source))
    rendered.add(renderHelmSource(snapshot, app, source, value));
  else if (path && textAt(path) !== '') noteUnreachable(source, path, rendered);
  return rendered;
}

function noteUnreachable({ isLocal, followsCheckout, value }: Source, path: Value, notes: Rendered): void {
  const written = textAt(path);
  if (written === undefined) notes.noteGap('unknown-value', 'its path is not known', path.origin);
  else if (!isLocal)
    notes.noteGap(
      'remote-repository',
      `${written} is in ${textAt(value, 'repoURL') ?? 'a repository that is not known'}`,
      path.origin,
    );
  else {
    notes.noteGap('missing-path', `${written} does not exist`, path.origin, followsCheckout);
    notes.missing.push({ role: 'source', path: written, at: path.origin });
  }
}

/** The chart that a source without `chart` stands for: an OCI artifact, or Longhorn's chart in its Git repository. */
function remoteChartName({ value, isLocal }: Source): Value | undefined {
  const repoURL = at(value, 'repoURL');
  const url = textAt(repoURL) ?? '';
  const isChart =
    url.startsWith('oci://') ||
    (/github\.com[/:]longhorn\/longhorn(?:\.git)?\/?$/.test(url) && /^chart\/?$/.test(textAt(value, 'path') ?? ''));
  return repoURL && isChart && !isLocal
    ? scalar(nameOf(url.replace(/(?:\.git)?\/?$/, '')), { ...repoURL.origin, layout: 'derived' })
    : undefined;
}

function renderHelmSource(snapshot: Snapshot, app: App, source: Source, value: Mapping): Rendered {
  const notes = new Rendered();
  const helm = at(value, 'helm');
  const refs = new Map(app.sources.map((other) => [textAt(other.value, 'ref') ?? '', other.isLocal]));
  const content = `${snapshot.cache.idOf(value === source.value ? contentIdOf(app.resource.value) : value)} ${source.path.join()}`;
  const values = sourceValues(snapshot, helm, content, { chart: source.folder, refs }, notes);
  const isHere = source.folder !== undefined;
  const rendered = renderNamedChart(snapshot, {
    folder: source.folder,
    name: isHere ? undefined : (at(value, 'chart') ?? remoteChartName(source)),
    version: at(value, 'targetRevision'),
    repository: textAt(value, 'repoURL'),
    releaseName: textOr('', helm, 'releaseName') === '' ? app.name : textAt(helm, 'releaseName'),
    namespace: textOr('', helm, 'namespace') === '' ? app.namespace : textAt(helm, 'namespace'),
    kubeVersion: textAt(helm, 'kubeVersion'),
    apiVersions: itemsAt(helm, 'apiVersions').length > 0 ? textsAt(helm, 'apiVersions') : undefined,
    values,
    skipsCrds: flagAt(helm, 'skipCrds') !== false,
    isLenient: [notes, ...lineageOf(app.resource.unit)].some(({ assumptions }) => assumptions.length > 0),
    home: isAbsent(helm, 'values') ? { value: source.value, path: ['helm', 'valuesObject'] } : undefined,
  });
  return notes.add(rendered);
}
