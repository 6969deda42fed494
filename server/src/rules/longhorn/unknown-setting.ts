import { chartShapeIn } from '../../catalog/longhorn-chart';
import {
  type SettingFacts,
  settingIn,
  settingInAnyVersion,
  SETTINGS_REFERENCE,
  writableSettingsIn,
} from '../../catalog/longhorn-settings';
import { isInRange, type Version } from '../../catalog/version';
import { absenceIn } from '../../semantic/longhorn/installation';
import type { DeclaredSetting } from '../../semantic/longhorn/settings';
import { didYouMean } from '../../util/spelling';
import { setting } from '../examples';
import { type Fix, set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { forEachSetting } from './support/across-versions';
import { ofWebhook } from './support/old-api';

export const unknownSetting: Rule = ofWebhook({
  id: 'longhorn/unknown-setting',
  severity: 'error',
  docs: {
    summary: 'A Setting has a name that the version of Longhorn does not know, or is one that only Longhorn may write.',
    why: `Longhorn's webhook refuses it, and old names are no aliases for new ones. In the ConfigMap \`longhorn-default-setting\` an
unknown name is only logged; before Longhorn 1.10 it also discards every other entry.`,
    fix: 'Corrects a misspelt name, or gives the name of the successor where the value carries over.',
    bad: { 'storage/setting.yaml': setting('replica-replenishment-interval', '"300"') },
    good: { 'storage/setting.yaml': setting('replica-replenishment-wait-interval', '"300"') },
    references: [SETTINGS_REFERENCE],
  },

  ...forEachSetting(function* (declared, version) {
    const { name, nameOrigin: at, source } = declared;
    const facts = settingIn(version, name);
    if (facts?.readOnly && source === 'resource')
      yield { at, message: `The Setting ${name} is read-only, so Longhorn refuses to update it. Remove it from Git.` };
    if (facts || source === 'values') return;
    const former = settingInAnyVersion(name);
    const meant = former ? successorOf(former, version) : meantSetting(name, version);
    const cause = former
      ? `The Setting ${name} ${absenceIn(version, former.inVersions)}`
      : `Longhorn has no Setting ${name}`;
    const advice = former ? adviceOn(former, version) : meant && `Did you mean ${meant}?`;
    const end = former?.inVersions.at(-1)?.before;
    const wasRemoved = end !== undefined && isInRange(version, { since: end });
    const loss = isInRange(version, { before: '1.10' }) ? 'every default setting is ignored' : 'it is ignored';
    yield {
      at,
      severity: source === 'resource' ? 'error' : 'warning',
      message: `${cause}, so ${source === 'resource' ? 'the webhook refuses it' : loss}. ${advice ?? 'Remove it.'}`,
      restsOn: wasRemoved ? 'nothing' : { component: 'longhorn', facts: 'names' },
      fixes: meant ? renaming(declared, meant) : [],
    };
  }),
});

function meantSetting(name: string, version: Version): string | undefined {
  const names = writableSettingsIn(version);
  const ofChartKey = chartShapeIn(version).values.get(`defaultSettings.${name}`)?.setting;
  return names.find((other) => other === ofChartKey) ?? didYouMean(name, names);
}

function successorOf({ replacedBy, successorNote }: SettingFacts, version: Version): string | undefined {
  return replacedBy && !successorNote && settingIn(version, replacedBy) ? replacedBy : undefined;
}

function adviceOn({ movedTo, replacedBy, successorNote = '' }: SettingFacts, version: Version): string | undefined {
  if (movedTo) return `Set ${movedTo.field} of the BackupTarget default, or the chart's ${movedTo.chartValue}.`;
  if (!replacedBy || !settingIn(version, replacedBy)) return undefined;
  return `Use ${replacedBy}. ${successorNote.replaceAll('`', '')}`.trim();
}

function renaming({ home }: DeclaredSetting, name: string): Fix[] {
  // The Setting takes effect, which it did not before.
  return home
    ? [unsafeFix(`Rename it to ${name}, which then takes this value`, set(home.subject, ['metadata', 'name'], name))]
    : [];
}
