import { at, flagAt, isAbsent, itemsAt, textAt, textOr, textsAt } from '../../document/access';
import { contentIdOf } from '../../document/content-id';
import { type Mapping, scalar, type Value } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import { nameOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { renderDirectory } from '../directory';
import { renderNamedChart } from '../helm/named-chart';
import { sourceValues } from '../helm/value-files';
import { renderKustomization } from '../kustomize/build';
import { type App, lineageOf, type Source } from '../model';
import { Rendered } from '../rendered';
import { followsCheckout } from './location';
import { overrideFilesOf, withOverrides } from './overrides';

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

function noteUnreachable(source: Source, path: Value, notes: Rendered): void {
  const { location } = source;
  const written = textAt(path);
  if (written === undefined) notes.noteGap('unknown-value', 'its path is not known', path.origin);
  else if (location.kind === 'absent')
    notes.noteGap(
      'remote-repository',
      `${written} is in ${location.url ?? 'a repository that is not known'}`,
      path.origin,
    );
  else {
    notes.noteGap('missing-path', `${written} does not exist`, path.origin, followsCheckout(source));
    notes.missing.push({ role: 'source', path: written, at: path.origin });
  }
}

/** The chart that a source without `chart` stands for: an OCI artifact, or Longhorn's chart in its Git repository. */
function remoteChartName({ value, location }: Source): Value | undefined {
  const repoURL = at(value, 'repoURL');
  const url = textAt(repoURL) ?? '';
  const isChart =
    url.startsWith('oci://') ||
    (/github\.com[/:]longhorn\/longhorn(?:\.git)?\/?$/.test(url) && /^chart\/?$/.test(textAt(value, 'path') ?? ''));
  return repoURL && isChart && location.kind === 'absent'
    ? scalar(nameOf(url.replace(/(?:\.git)?\/?$/, '')), { ...repoURL.origin, layout: 'derived' })
    : undefined;
}

function renderHelmSource(snapshot: Snapshot, app: App, source: Source, value: Mapping): Rendered {
  const notes = new Rendered();
  const helm = at(value, 'helm');
  const refs = new Map(app.sources.map((other) => [textAt(other.value, 'ref') ?? '', other.location.root]));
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
