import { argoDocs } from '../../../../catalog/argocd-annotations';
import {
  CONFIG_KEYS,
  CONFIG_MAP_NAMES,
  type ConfigKey,
  configKeyOf,
  type ConfigTable,
} from '../../../../catalog/argocd-config';
import { describeRange, formatRelease, isInRange } from '../../../../catalog/version';
import type { Versions } from '../../../../catalog/versions';
import { configInManifest, configsInValues } from '../../../../deployment/sync/config-maps';
import { entryAt } from '../../../../document/access';
import { code, type Guide, type Spot } from '../provider';

/** The keys of Argo CD's own ConfigMaps, in a manifest or in its chart's values. */
export const settingsGuide: Guide = {
  explain(spot, { versions }) {
    const known = keyAt(spot);
    if (!known) return undefined;
    const name = CONFIG_MAP_NAMES[known.table];
    const paragraphs = [
      known.text ?? '',
      known.values ? `Values: ${known.values.map(code).join(', ')}.` : '',
      known.table === 'params' ? `A key of ${name}, which a component reads when it starts.` : `A key of ${name}.`,
      releaseNote(known, versions),
    ];
    return {
      title: code(String(spot.path.at(-1))),
      paragraphs: paragraphs.filter(Boolean),
      link: argoDocs(`operator-manual/${name}-yaml/`),
    };
  },

  suggest(spot, { versions }) {
    if (spot.on === 'value') return valuesOf(keyAt(spot)).map((label) => ({ label }));
    const table = tableAt(spot);
    return (table ? [...CONFIG_KEYS[table].values()] : [])
      .filter((known) => isOnOffer(known, versions) && !entryAt(spot.root, ...spot.path.slice(0, -1), known.key))
      .map(({ key, text }) => ({ label: key, detail: text, holds: 'scalar' }));
  },
};

function tableAt({ resource, chart, path }: Spot): ConfigTable | undefined {
  const configs = resource ? [configInManifest(resource)] : chart ? configsInValues(chart) : [];
  return configs.find((config) => config?.path.join() === path.slice(0, -1).join())?.table;
}

function keyAt(spot: Spot): ConfigKey | undefined {
  const table = tableAt(spot);
  return table && configKeyOf(table, String(spot.path.at(-1)));
}

function valuesOf(known: ConfigKey | undefined): readonly string[] {
  const isYesOrNo = known?.syntax === 'switch' || known?.syntax === 'flag' || known?.syntax === 'boolean';
  return isYesOrNo ? ['true', 'false'] : (known?.values ?? []);
}

/** With no release known, what the newest has. */
function isOnOffer({ releases }: ConfigKey, versions: Versions): boolean {
  return versions.sourcesOf('argocd').length === 0 ? !releases.before : versions.isWithin('argocd', releases) !== false;
}

function releaseNote({ releases }: ConfigKey, versions: Versions): string {
  if (!releases.since && !releases.before) return '';
  const inUse = versions.release('argocd');
  const mismatch = inUse && !isInRange(inUse, releases) ? `; ${formatRelease(inUse)} is in use` : '';
  return `Read by ${describeRange('argocd', releases)}${mismatch}.`;
}
