import { type ConfigKey, configKeyOf } from '../../catalog/argocd-config';
import { isOlderThanKnown } from '../../catalog/version';
import { type ChartUse, isApp, type RenderUnit, type Resource, type RepositoryModel } from '../../deployment/model';
import {
  configInManifest,
  configsInValues,
  configsOf,
  settingsIn,
  type WrittenConfig,
} from '../../deployment/sync/config-maps';
import { versionsInstalledBy } from '../../deployment/versions/evidence';
import { statedVersions } from '../../deployment/versions/stated';
import { type Match, rawTextAt, textAt, walk } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import { readEmbedded } from '../../document/read';
import type { Entry, Path } from '../../document/value';
import { memoize } from '../../util/memoize';
import { isCertain } from '../certainty';

/** A key of one of Argo CD's ConfigMaps, as it is written. */
export interface Setting extends Entry {
  readonly config: WrittenConfig;
  readonly path: Path;
  readonly known: ConfigKey | undefined;
}

export function settingsOf(unit: RenderUnit): Setting[] {
  return configsOf(unit).flatMap((config) =>
    settingsIn(config)
      .filter(({ key }) => !isPlaceholder(key) && !key.startsWith('$'))
      // The chart prints a key as it stands, so quotes within it are YAML's again.
      .filter(({ key }) => !(config.isInValues && /^(["']).*\1$/.test(key)))
      .map((entry) => ({
        ...entry,
        config,
        path: [...config.path, entry.key],
        known: configKeyOf(config.table, entry.key),
      })),
  );
}

/** Whether no app deploys the unit and it installs an Argo CD older than our data, which its settings are then written for. */
export function installsOutdatedArgo(unit: RenderUnit): boolean {
  if (isApp(unit) || statedVersions(unit.tree.model.snapshot).sourcesOf('argocd').length > 0) return false;
  return versionsInstalledBy(unit).some(
    ({ component, version, fitsAny }) => component === 'argocd' && !fitsAny && isOlderThanKnown(component, version),
  );
}

/** Whether a field of a manifest is the value of one of Argo CD's settings. */
export function isSettingAt(resource: Resource, path: Path): boolean {
  return settingsOf(resource.unit).some((one) => one.config.subject === resource && one.path.join() === path.join());
}

export const configMapsIn = memoize((units: readonly RenderUnit[]) =>
  units.flatMap(configsOf).filter(({ table, unit }) => table === 'cm' && unit.role !== 'partial'),
);

/** A `configMapKeyRef` or volume item of the user's own gives any key a meaning. */
export const keysReadByPods = memoize(
  ({ resources, charts }: RenderUnit) =>
    new Set(
      [...resources.filter(({ kind }) => kind !== 'CustomResourceDefinition'), ...charts]
        .flatMap(({ value }) => walk(value))
        .flatMap(({ path, value }) => (path.at(-1) === 'key' ? (rawTextAt(value) ?? []) : [])),
    ),
);

/** The values in argocd-cm, also in the YAML of its login settings, that start with `$` and so stand for a secret. */
export function dollarValuesIn(holder: Resource | ChartUse): Match[] {
  if ('apiVersion' in holder && holder.type !== 'ConfigMap') return [];
  const configs = 'apiVersion' in holder ? [configInManifest(holder) ?? []].flat() : configsInValues(holder);
  return configs
    .filter(({ table }) => table === 'cm')
    .flatMap((config) =>
      settingsIn(config).flatMap(({ key, value }) => {
        const root = /^(?:oidc|dex)\.config$/.test(key) && value.kind !== 'map' ? readEmbedded(value)[0]?.value : value;
        const leaves = root ? walk(root).filter((leaf) => textAt(leaf.value)?.startsWith('$')) : [];
        return leaves.map((leaf) => ({ path: [...config.path, key], value: leaf.value }));
      }),
    );
}

/** Whether Argo CD's own chart is given values that could not be read, which may hold any setting. */
export const hasUnreadSettings = memoize(({ units }: RepositoryModel) =>
  units.some((unit) => unit.charts.some(({ name }) => name === 'argo-cd') && !isCertain(unit, 'values')),
);

/** The namespaces in which the repository installs or configures an Argo CD. */
export const homesOfArgo = memoize(
  ({ units }: RepositoryModel) =>
    new Set(
      units.flatMap(({ charts, resources }) =>
        [...charts, ...resources]
          .filter(({ name }) => name === 'argo-cd' || name === 'argocd-cm')
          .map(({ namespace }) => namespace),
      ),
    ),
);
