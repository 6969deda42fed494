import { argoDocs } from '../../../catalog/argocd-annotations';
import { CONFIG_REPLACEMENTS } from '../../../catalog/argocd-config';
import { spellingAt } from '../../../document/access';
import { installsOutdatedArgo, type Setting, settingsOf } from '../../../semantic/argocd/settings';
import { remove, unsafeFix } from '../../fix';
import type { Rule } from '../../rule';
import { argoSetting } from '../support/examples/settings';

const LOGS = 'server.rbac.log.enforce.enable';
const REPOSITORIES = 'repositories: |\n  - url: https://git.example.com/acme/gitops.git';

export const removedConfigKey: Rule = {
  id: 'argocd/removed-config-key',
  severity: 'warning',
  docs: {
    summary: "A key of Argo CD's own configuration is no longer read by the version in use.",
    why: `From 3.0, repositories and credentials listed in argocd-cm are ignored, so private repositories can no longer be fetched, and reading
logs always takes its own permission. Raise \`versions.argocd\` in \`.synclint.yaml\` to see this before an upgrade.`,
    fix: 'Removes the key, unless it lists repositories, which must first be declared as Secrets.',
    bad: argoSetting('cm', REPOSITORIES),
    good: argoSetting('repositories', 'gitops:\n  url: https://git.example.com/acme/gitops.git'),
    references: [argoDocs('operator-manual/upgrading/2.14-3.0/')],
  },

  *checkUnit(unit) {
    for (const setting of settingsOf(unit)) {
      const { key, known, keyOrigin, config, path } = setting;
      const since = known?.inVersions.before;
      if (!since || installsOutdatedArgo(unit)) continue;
      const isIdle = changesNothing(setting);
      const holdsRepositories = CONFIG_REPLACEMENTS.has(key) && key !== LOGS && !isIdle;
      yield {
        at: keyOrigin,
        severity: isIdle ? 'info' : 'warning',
        message: `From ${since.replace(/\.0$/, '')} on, Argo CD does not read ${key}. ${(!isIdle && CONFIG_REPLACEMENTS.get(key)) || 'Remove it.'}`,
        inVersions: { argocd: { since } },
        fixes: holdsRepositories ? [] : [unsafeFix(`Remove ${key}`, remove(config.subject, path))],
      };
    }
  },
};

function changesNothing({ key, value }: Setting): boolean {
  const text = spellingAt(value)?.trim();
  return text === '' || text === '[]' || (key === LOGS && text === 'true');
}
