import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { DRAIN_POLICY, EVERYDAY_POLICY, MAINTENANCE_POLICY, MOVED_BY_POLICY } from '../../semantic/longhorn/settings';
import { setting } from '../examples';
import type { Rule } from '../rule';
import { forEachSetting } from './support/across-versions';
import { settingFix } from './support/field-problems';

export const maintenanceDrainPolicy: Rule = {
  id: 'longhorn/maintenance-drain-policy',
  severity: 'warning',
  docs: {
    summary: 'The drain policy is one that is meant for planned maintenance only.',
    why: `Longhorn cannot tell a cordon from a drain. Under the two \`block-for-eviction\` policies, any cordon, even for a short reboot,
copies replicas to other nodes. The warning stays while a maintenance window is open, as a reminder to end it. Where nodes are
always replaced and never rebooted, silence it with a comment that says so.`,
    fix: 'Goes back to the default, which holds a drain while the node has a last healthy replica, and moves nothing.',
    bad: { 'storage/drain-policy.yaml': setting(DRAIN_POLICY, MAINTENANCE_POLICY) },
    good: { 'storage/drain-policy.yaml': setting(DRAIN_POLICY, EVERYDAY_POLICY) },
    references: [`${LONGHORN_DOCS}/maintenance/maintenance/`],
  },

  ...forEachSetting(function* (declared) {
    const { name, value, text = '' } = declared;
    const moved = name === DRAIN_POLICY && MOVED_BY_POLICY.get(text.trim());
    if (!moved || !value) return;
    yield {
      at: value.origin,
      message: `This drain policy is for planned maintenance: while it is on, cordoning a node for any reason moves ${moved} elsewhere. Go back to ${EVERYDAY_POLICY} when the work is done.`,
      fixes: settingFix(declared, `End the maintenance window: set ${EVERYDAY_POLICY}`, EVERYDAY_POLICY).map((fix) => ({
        ...fix,
        needsJudgement: true,
      })),
    };
  }),
};
