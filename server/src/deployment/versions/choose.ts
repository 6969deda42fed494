import { formatResolved } from '../../catalog/floating';
import { COMPONENTS } from '../../catalog/version';
import { Versions, type VersionSource } from '../../catalog/versions';
import { locationKey } from '../../document/origin';
import type { ClusterId } from '../clusters';
import { type AppTree, isApp, type RenderUnit, type RepositoryModel } from '../model';
import { versionsInstalledBy } from './evidence';
import { configuredVersions, onAnyCluster, statedVersions } from './stated';

/** For each component, the evidence of the first tier that has any. */
function strongest(tiers: readonly (readonly VersionSource[])[]): Versions {
  const sources = COMPONENTS.flatMap(
    (component) =>
      tiers.map((tier) => tier.filter((source) => source.component === component)).find((found) => found.length > 0) ??
      [],
  );
  return new Versions([
    ...new Map(
      sources.map((source) => [`${locationKey(source.at)} ${source.component} ${formatResolved(source)}`, source]),
    ).values(),
  ]);
}

const installedBy = (units: readonly RenderUnit[]): VersionSource[] => units.flatMap(versionsInstalledBy);

/** What is really deployed beats what only lies in the repository. */
export function versionsOfRepository({ snapshot, trees, units }: RepositoryModel): Versions {
  return strongest([
    statedVersions(snapshot).sources,
    installedBy(trees.flatMap(({ apps }) => apps)),
    installedBy(units.filter((unit) => unit.role === 'entry')),
    installedBy(units.filter(isApp)),
  ]);
}

/** Longhorn and ESO are installed on each cluster; Argo CD is taken to be one for the whole tree. */
export function versionsOfTree({ model, apps }: AppTree, cluster: ClusterId | undefined): Versions {
  const onCluster = installedBy(apps.filter((app) => cluster !== undefined && app.cluster === cluster)).filter(
    ({ component }) => component !== 'argocd',
  );
  const { snapshot } = model;
  const versions = strongest([
    configuredVersions(snapshot, cluster),
    onCluster,
    installedBy(apps),
    model.versions.sources,
  ]);
  return cluster ? versions : onAnyCluster(snapshot, versions);
}
