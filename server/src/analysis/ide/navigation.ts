import { textThroughArchives } from '../../deployment/helm/archive';
import { CHART_FILE } from '../../deployment/helm/chart';
import { isKustomizationFile, kustomizationFileIn } from '../../deployment/kustomize/kustomization';
import { rawTextAt, walk } from '../../document/access';
import { covers, fileStart, type Location, locationKey } from '../../document/origin';
import type { Path } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import { folderOf, joinPath, resolvePath } from '../../workspace/paths';
import type { Analysis } from '../analysis';
import { cursorsAt, cursorsIn, type PlacedCursor } from './cursor';
import { includeDefinitionsAt, includeReferencesAt } from './named-templates';
import { ALL_PROVIDERS } from './providers/index';
import { valuesDefinitionsAt } from './template-actions';

function definitionsOf(cursor: PlacedCursor): Location[] {
  return ALL_PROVIDERS.flatMap((provider) => provider.definition?.(cursor, cursor.context) ?? []);
}

/** A reference is a string, or the key of a label. */
function mayRefer({ on, value, path }: PlacedCursor): boolean {
  return on === 'key' ? path.at(-2) === 'labels' : value.kind === 'scalar' && typeof value.value === 'string';
}

/** The name of a port or listener stands for that alone. */
const namesObject = (path: Path): boolean =>
  path[0] === 'kind' || (path.at(-1) === 'name' && path.at(-3) !== 'ports' && path.at(-3) !== 'listeners');

function distinct({ snapshot }: Analysis, locations: readonly Location[]): Location[] {
  const openable = locations.filter(({ file }) => textThroughArchives(snapshot, file) !== undefined);
  return [...new Map(openable.map((location) => [locationKey(location), location])).values()];
}

export function definitionsAt(analysis: Analysis, file: string, offset: number): Location[] {
  const inTemplate = [...valuesDefinitionsAt(analysis, file, offset), ...includeDefinitionsAt(analysis, file, offset)];
  return distinct(
    analysis,
    inTemplate.length > 0
      ? inTemplate
      : [...cursorsAt(analysis, file, offset).flatMap(definitionsOf), ...pathDefinitionsAt(analysis, file, offset)],
  );
}

/** The fields that refer to what stands at an offset, or to the same thing as it does. */
export function referencesAt(analysis: Analysis, file: string, offset: number): Location[] {
  const calls = includeReferencesAt(analysis, file, offset);
  if (calls) return calls;
  const here = cursorsAt(analysis, file, offset);
  const targets = new Set(definitionsAt(analysis, file, offset).map(locationKey));
  const named = here.flatMap(({ resource, path }) =>
    resource && namesObject(path) && targets.size === 0 ? resource.value.origin : [],
  );
  const isTarget = (place: Location): boolean =>
    targets.has(locationKey(place)) ||
    covers(place, file, offset) ||
    (place.file === file &&
      (place.end === 0 ? here.length === 0 : named.some((whole) => covers(whole, file, place.start))));
  const ownFiles = new Set(analysis.units().flatMap(({ files }) => [...files]));
  for (const one of ownFiles) if (!analysis.isOwn(one)) ownFiles.delete(one);
  const cursors = analysis.units().flatMap((unit) => cursorsIn(analysis, unit, (origin) => ownFiles.has(origin.file)));
  const referring = cursors
    .filter((cursor) => mayRefer(cursor) && definitionsOf(cursor).some(isTarget))
    .map(({ origin }) => origin);
  // A value is referred to by the template actions that print it.
  const printing = here.some(({ chart }) => chart)
    ? cursors
        .filter(({ origin }) => here.some(({ value }) => covers(value.origin, origin.file, origin.start)))
        .flatMap(({ origin }) => origin.via ?? [])
    : [];
  return distinct(analysis, [...referring, ...printing]);
}

/** The file, kustomization or chart that an entry of a kustomization names. */
function pathDefinitionsAt({ snapshot }: Analysis, file: string, offset: number): Location[] {
  const root = isKustomizationFile(file) ? documentsOf(snapshot, file, 'kustomize')?.[0]?.value : undefined;
  const entry = root && walk(root).find(({ value }) => value.kind === 'scalar' && covers(value.origin, file, offset));
  const name = rawTextAt(entry?.value)?.replace(/^[\w.-]+=/, '');
  const path = name ? resolvePath(folderOf(file), name) : undefined;
  if (path === undefined) return [];
  return [
    fileStart(
      snapshot.kindOf(path) === 'folder' ? (kustomizationFileIn(snapshot, path) ?? joinPath(path, CHART_FILE)) : path,
    ),
  ];
}
