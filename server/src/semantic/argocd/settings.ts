import { type ConfigKey, configKeyOf } from '../../catalog/argocd-config';
import { configsOf, settingsIn, type WrittenConfig } from '../../deployment/sync/config-maps';
import { isPlaceholder } from '../../document/placeholder';
import type { Entry, Path } from '../../document/value';
import type { RenderUnit } from '../../deployment/model';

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
      .map((entry) => ({
        ...entry,
        config,
        path: [...config.path, entry.key],
        known: configKeyOf(config.table, entry.key),
      })),
  );
}
