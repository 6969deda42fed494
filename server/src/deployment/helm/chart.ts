import { CHART_SHAPE } from '../../catalog/tool-files/chart-file';
import { withFieldNames } from '../../catalog/tool-files/shape';
import { at, itemsAt, spellingAt, textAt } from '../../document/access';
import type { Mapping, Value } from '../../document/value';
import { compareSemver, meetsConstraint } from '../../template/functions/versions';
import { documentsOf, mappingIn } from '../../workspace/documents';
import { joinPath, resolvePath } from '../../workspace/paths';
import { isExactVersion } from '../../workspace/remotes';
import { query, sameJson, Snapshot } from '../../workspace/snapshot';
import { isAlias, locateChart, revisionAt, type SourceLocation } from '../sources/location';
import { ARCHIVE_SUFFIX, openArchive } from './archive';

export const CHART_FILE = 'Chart.yaml';

export interface Chart {
  /** The repository, or the archive that the chart is packed in. */
  readonly files: Snapshot;
  readonly folder: string;
  readonly metadata: Mapping;
  readonly name: string;
  readonly version: string | undefined;
}

export interface Dependency {
  readonly name: string;
  /** Its key in the parent's values. */
  readonly key: string;
  /** Absent for a chart that only lies in charts/. */
  readonly declaration?: Value;
  /** The version that the lock file gives, where the declaration has a range. */
  readonly locked?: Value;
  /** Its chart repository's copy, unless the chart holds one. */
  readonly location?: SourceLocation;
  /** Absent if it is not downloaded. */
  readonly chart?: Chart;
}

/** The chart in a folder or archive, or why there is none. */
export function openChart(snapshot: Snapshot, folder: string): Chart | string {
  const files = folder.endsWith(ARCHIVE_SUFFIX) ? openArchive(snapshot, folder) : snapshot;
  if (!(files instanceof Snapshot)) return `${folder} cannot be read: ${files.reason}`;
  const file = joinPath(folder, CHART_FILE);
  const documents = documentsOf(files, file);
  if (!documents) return `${folder || '.'} has no ${CHART_FILE}`;
  const metadata = withFieldNames(CHART_SHAPE, mappingIn(documents, file));
  return { files, folder, metadata, name: textAt(metadata, 'name') ?? '', version: spellingAt(metadata, 'version') };
}

/** Declared dependencies, and charts that lie in charts/ undeclared. `repository` is searched for those not downloaded. */
export function dependenciesOf(
  { files, folder, metadata }: Chart,
  repository: Snapshot,
  report: (reason: string, isArchive: boolean) => void,
): Dependency[] {
  const below = joinPath(folder, 'charts');
  const present = (files.list(below) ?? []).flatMap(({ name, kind }) => {
    if (/^[._]/.test(name) || (kind === 'file' && !name.endsWith(ARCHIVE_SUFFIX))) return [];
    const chart = openChart(files, joinPath(below, name));
    if (typeof chart === 'string') report(chart, kind === 'file');
    return typeof chart === 'string' ? [] : chart;
  });
  const listedIn = (name: string): readonly Value[] =>
    itemsAt(documentsOf(files, joinPath(folder, name))?.[0]?.value, 'dependencies');
  const declarations = [...itemsAt(metadata, 'dependencies'), ...listedIn('requirements.yaml')];
  const declared = declarations.map((declaration): Dependency => {
    const name = textAt(declaration, 'name') ?? '';
    const asked = spellingAt(declaration, 'version');
    const inLock = (): Value | undefined =>
      [...listedIn('Chart.lock'), ...listedIn('requirements.lock')].find(
        (one) => textAt(one, 'name') === name && fits(spellingAt(one, 'version'), asked),
      );
    const locked = isExactVersion(asked ?? '') ? undefined : at(inLock(), 'version');
    const version = spellingAt(locked) ?? asked;
    const written = textAt(declaration, 'repository');
    // Helm writes the address behind an alias into the lock file.
    const url = isAlias(written) ? (textAt(inLock(), 'repository') ?? written) : written;
    const linked = url?.startsWith('file://') ? resolvePath(folder, url.slice('file://'.length)) : undefined;
    const named = present.filter((chart) => chart.name === name);
    const location =
      named.length > 0
        ? undefined
        : locateChart(repository, url, name, spellingAt(locked) ?? revisionAt(declaration, 'version'));
    const found =
      named.find((chart) => fits(chart.version, version)) ??
      named[0] ??
      (location?.root === undefined ? undefined : openChart(repository, location.root)) ??
      (linked === undefined ? findPulledChart(repository, name, version) : openChart(files, linked));
    return {
      name,
      key: textAt(declaration, 'alias') ?? name,
      declaration,
      locked,
      location,
      chart: typeof found === 'string' ? undefined : found,
    };
  });
  const undeclared = present.filter((chart) => !declared.some(({ name }) => name === chart.name));
  return [...declared, ...undeclared.map((chart) => ({ name: chart.name, key: chart.name, chart }))];
}

function fits(version: string | undefined, constraint: string | undefined): boolean {
  return (
    version !== undefined &&
    constraint !== undefined &&
    (version === constraint || meetsConstraint(constraint, version) === true)
  );
}

const pulledCharts = query((snapshot) => {
  const visit = (folder: string, depth: number): string[] => {
    if (snapshot.kindOf(joinPath(folder, CHART_FILE))) return [folder];
    return (snapshot.list(folder) ?? []).flatMap(({ name, kind }) => {
      if (kind === 'file') return name.endsWith(ARCHIVE_SUFFIX) ? joinPath(folder, name) : [];
      return depth > 0 && !name.startsWith('.') ? visit(joinPath(folder, name), depth - 1) : [];
    });
  };
  return snapshot.environment.chartFolders.flatMap((folder) => visit(folder, 2));
}, sameJson);

/** The highest version of a chart that fits, in the folders of pulled charts that the user named. */
export function findPulledChart(snapshot: Snapshot, name: string, version: string | undefined): Chart | undefined {
  return snapshot
    .ask(pulledCharts, '')
    .filter((path) => !path.endsWith(ARCHIVE_SUFFIX) || path.includes(`/${name}-`))
    .map((path) => openChart(snapshot, path))
    .filter((chart): chart is Chart => typeof chart !== 'string' && chart.name === name && fits(chart.version, version))
    .sort((a, b) => compareSemver(a.version ?? '', b.version ?? ''))
    .at(-1);
}
