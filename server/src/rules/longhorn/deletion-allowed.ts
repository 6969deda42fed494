import { SETTINGS_REFERENCE } from '../../catalog/longhorn-settings';
import { parseBool } from '../../semantic/longhorn/invalid-value';
import { setting, versions } from '../examples';
import type { Rule } from '../rule';
import { forEachSetting } from './support/across-versions';
import { settingFix } from './support/field-problems';

const FLAG = 'deleting-confirmation-flag';

export const deletionAllowed: Rule = {
  id: 'longhorn/deletion-allowed',
  severity: 'warning',
  docs: {
    summary: `\`${FLAG}\` is true in Git, so uninstalling Longhorn is not guarded.`,
    why: `The chart's uninstall Job deletes every volume, and only this flag stops it. From Argo CD 3.3 that Job runs as a PreDelete hook, so
deleting or pruning the Application is enough. With an older or unknown Argo CD the finding is only advice.`,
    fix: 'Sets the flag to false.',
    bad: { ...versions({ argocd: '3.3' }), 'storage/setting.yaml': setting(FLAG, '"true"') },
    good: { 'storage/setting.yaml': setting(FLAG, '"false"') },
    references: [`${SETTINGS_REFERENCE}#${FLAG}`],
  },

  ...forEachSetting(function* (declared) {
    const { name, text = '', value, source, unit } = declared;
    if (name !== FLAG || !value || !parseBool(text.trim())) return;
    const runsTheJob = !unit.tree.model.isFluxOnly && unit.versions.isWithin('argocd', { since: '3.3' });
    yield {
      at: value.origin,
      severity: runsTheJob ? 'warning' : 'info',
      message: `With this flag on, ${runsTheJob ? "deleting Longhorn's Application" : 'uninstalling the chart (from Argo CD 3.3, deleting its Application)'} also deletes every volume. Turn it on only to uninstall.`,
      fixes: settingFix(declared, 'Guard against uninstalling: set it to false', source === 'values' ? false : 'false'),
    };
  }),
};
