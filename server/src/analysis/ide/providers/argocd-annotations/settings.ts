import { argoDocs } from '../../../../catalog/argocd-annotations';
import {
  CONFIG_KEYS,
  CONFIG_MAP_NAMES,
  type ConfigKey,
  configKeyOf,
  type ConfigTable,
} from '../../../../catalog/argocd-config';
import { describeRange, formatVersion, isInRange } from '../../../../catalog/version';
import type { Versions } from '../../../../catalog/versions';
import { configInManifest, configsInValues } from '../../../../deployment/sync/config-maps';
import { entryAt } from '../../../../document/access';
import { code, type CursorContext, type Provider } from '../provider';

/** The keys of Argo CD's own ConfigMaps, in a manifest or in its chart's values. */
export const settingsProvider: Provider = {
  hover(cursor, { versions }) {
    const known = keyAt(cursor);
    if (!known) return undefined;
    const name = CONFIG_MAP_NAMES[known.table];
    const paragraphs = [
      known.text ?? '',
      known.values ? `Values: ${known.values.map(code).join(', ')}.` : '',
      known.table === 'params' ? `A key of ${name}, which a component reads when it starts.` : `A key of ${name}.`,
      versionNote(known, versions),
    ];
    return {
      title: code(String(cursor.path.at(-1))),
      paragraphs: paragraphs.filter(Boolean),
      link: argoDocs(`operator-manual/${name}-yaml/`),
    };
  },

  complete(cursor, { versions }) {
    if (cursor.on === 'value') return valuesOf(keyAt(cursor)).map((label) => ({ label }));
    const table = tableAt(cursor);
    return (table ? [...CONFIG_KEYS[table].values()] : [])
      .filter((known) => isOnOffer(known, versions) && !entryAt(cursor.root, ...cursor.path.slice(0, -1), known.key))
      .map(({ key, text }) => ({ label: key, detail: text, holds: 'scalar' }));
  },
};

function tableAt({ resource, chart, path }: CursorContext): ConfigTable | undefined {
  const configs = resource ? [configInManifest(resource)] : chart ? configsInValues(chart) : [];
  return configs.find((config) => config?.path.join() === path.slice(0, -1).join())?.table;
}

function keyAt(cursor: CursorContext): ConfigKey | undefined {
  const table = tableAt(cursor);
  return table && configKeyOf(table, String(cursor.path.at(-1)));
}

function valuesOf(known: ConfigKey | undefined): readonly string[] {
  const isYesOrNo = known?.syntax === 'switch' || known?.syntax === 'flag' || known?.syntax === 'boolean';
  return isYesOrNo ? ['true', 'false'] : (known?.values ?? []);
}

/** With no version known, what the newest has. */
function isOnOffer({ inVersions }: ConfigKey, versions: Versions): boolean {
  return versions.sourcesOf('argocd').length === 0
    ? !inVersions.before
    : versions.isWithin('argocd', inVersions) !== false;
}

function versionNote({ inVersions }: ConfigKey, versions: Versions): string {
  if (!inVersions.since && !inVersions.before) return '';
  const inUse = versions.version('argocd');
  const mismatch = inUse && !isInRange(inUse, inVersions) ? `; ${formatVersion(inUse)} is in use` : '';
  return `Read by ${describeRange('argocd', inVersions)}${mismatch}.`;
}
