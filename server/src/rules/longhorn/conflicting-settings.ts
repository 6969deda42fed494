import { SETTINGS_REFERENCE } from '../../catalog/longhorn-settings';
import { parseBool } from '../../semantic/longhorn/invalid-value';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import { setting } from '../examples';
import type { Rule } from '../rule';
import { forEachSetting } from './support/across-versions';
import { ofWebhook } from './support/old-api';

const NO_PURGE = 'disable-snapshot-purge';
const CLEANUP = 'auto-cleanup-system-generated-snapshot';

export const conflictingSettings: Rule = ofWebhook({
  id: 'longhorn/conflicting-settings',
  severity: 'error',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  docs: {
    summary: `\`${NO_PURGE}\` is on while \`${CLEANUP}\` is too.`,
    why: 'Longhorn does not allow both, and the second is on by default. Turn that off first: with Setting resources, in an earlier sync wave.',
    bad: { 'storage/settings.yaml': setting(NO_PURGE, '"true"') },
    good: { 'storage/settings.yaml': `${setting(CLEANUP, '"false"')}---\n${setting(NO_PURGE, '"true"')}` },
    references: [`${SETTINGS_REFERENCE}#${NO_PURGE}`],
  },

  ...forEachSetting(function* ({ name, text = '', value, source, unit }) {
    // The webhook looks for the very word, which a default setting is first turned into.
    const isOn = source === 'resource' ? text === 'true' : parseBool(text);
    const cleanup = name === NO_PURGE && isOn ? settingInEffect(unit, CLEANUP) : undefined;
    if (!value || !cleanup || !parseBool(cleanup.text)) return;
    yield {
      at: value.origin,
      severity: cleanup.declared && source === 'resource' ? 'error' : 'warning',
      restsOnAbsence: !cleanup.declared,
      message: `Longhorn refuses to disable snapshot purging while ${CLEANUP} is true${cleanup.declared ? '' : ', as it is by default'}. Set that to false first.`,
      related: cleanup.declared && [{ at: cleanup.declared.nameOrigin, message: 'It is turned on here' }],
    };
  }),
});
