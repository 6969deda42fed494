import { mapAt, rawTextAt, select, textAt, textOr, textsAt } from '../../document/access';
import { contentOf } from '../../document/lazy-entries';
import { withoutKey } from '../../document/update';
import type { Mapping, Path, Value } from '../../document/value';
import { configOf } from '../../workspace/config';
import { joinPath, resolvePath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { CHART_FILE } from '../helm/chart';
import { kustomizationFileIn } from '../kustomize/kustomization';
import type { App, Source } from '../model';
import type { SourceLocation } from './location';
import { overrideFilesOf, withOverrides } from './overrides';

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

export function describeSource(
  snapshot: Snapshot,
  app: App,
  value: Mapping,
  path: Path,
  location: SourceLocation,
): Source {
  const written = textAt(value, 'path');
  const resolved =
    location.root !== undefined && location.remote?.kind !== 'chart' && written
      ? resolvePath(location.root, written)
      : undefined;
  const folder = resolved !== undefined && snapshot.kindOf(resolved) === 'folder' ? resolved : undefined;
  const overrideFiles = overrideFilesOf(snapshot, folder, app);
  const keepsEmpty = path.includes('sources') || (folder === undefined && mapAt(value, 'helm'));
  const kept = keepsEmpty ? value : withoutEmptyBlocks(value);
  return {
    value,
    merged: withOverrides(snapshot, value, overrideFiles),
    overrideFiles,
    path,
    location,
    folder,
    tool: toolOf(snapshot, withOverrides(snapshot, kept, overrideFiles), folder),
  };
}

const BUILT_IN_TOOLS = ['kustomize', 'helm', 'directory'] as const;

/** The controller removes these from `source`, but not from an entry of `sources` or from an override. */
function withoutEmptyBlocks(source: Mapping): Mapping {
  const isSet = (value: Value): boolean =>
    value.kind === 'map'
      ? [...contentOf(value.entries).values()].some(
          (one) => isSet(one.value) || (one.key === 'valuesObject' && one.value.kind === 'map'),
        )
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
  if (mapAt(source, 'plugin')) {
    const { plugins } = configOf(snapshot);
    const name = textOr('', source, 'plugin', 'name');
    return name === undefined ? 'plugin' : (plugins.get(name) ?? plugins.get('*') ?? 'plugin');
  }
  if (textAt(source, 'chart') || (folder === undefined && mapAt(source, 'helm'))) return 'helm';
  const explicit = BUILT_IN_TOOLS.find((block) => mapAt(source, block));
  if (explicit || folder === undefined) return explicit;
  if (kustomizationFileIn(snapshot, folder)) return 'kustomize';
  return snapshot.kindOf(joinPath(folder, CHART_FILE)) ? 'helm' : 'directory';
}
