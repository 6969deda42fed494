import { argoDocs } from '../../../catalog/argocd-annotations';
import { CONFIG_MAP_NAMES, CONFIG_REPLACEMENTS, configKeyOf, SECRET_KEYS } from '../../../catalog/argocd-config';
import { configsOf } from '../../../deployment/sync/config-maps';
import { entryAt, walk } from '../../../document/access';
import { keysReadByPods, type Setting, settingsOf } from '../../../semantic/argocd/settings';
import { type Fix, move, remove, rename, unsafeFix } from '../../fix';
import type { Problem, Rule, RuleContext } from '../../rule';
import { meantConfigKey } from '../support/config-spelling';
import { argoSetting } from '../support/examples/settings';
import { isBeyondTheFacts, needsVersion } from '../support/needs-version';

export const unknownConfigKey: Rule = {
  id: 'argocd/unknown-config-key',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'names' },
  docs: {
    summary: "A key of Argo CD's own configuration is misspelt, unknown, too new, or in the wrong ConfigMap.",
    why: `Argo CD looks its settings up by name in argocd-cm, argocd-cmd-params-cm and argocd-rbac-cm (in the chart's values, \`configs.cm\`,
\`configs.params\` and \`configs.rbac\`), and ignores all other keys. A name with dots is one key, not nested maps. A key
that one of your own variables or volumes reads is left alone. On a version that is newer or older than Synclint's data, an unknown
key is only noted.`,
    fix: 'Renames the key, or moves it to the ConfigMap that reads it, so that it takes effect; or else removes it.',
    bad: argoSetting('cm', 'controller.diff.server.side: true'),
    good: argoSetting('params', 'controller.diff.server.side: true'),
    references: [argoDocs('operator-manual/declarative-setup/')],
  },

  *checkUnit(unit, context) {
    for (const setting of settingsOf(unit)) {
      const { key, known, keyOrigin } = setting;
      const since = known?.inVersions.since;
      if ((known && !since) || keysReadByPods(unit).has(key)) continue;
      yield since
        ? needsVersion({ what: key, since, at: keyOrigin }, context)
        : (nested(setting) ?? ofTheSecret(setting) ?? mistaken(setting) ?? unknown(setting, context));
    }
  },
};

/** `server: {insecure: true}` for `server.insecure: true`. */
function nested({ key, value, keyOrigin, config, path }: Setting): Problem | undefined {
  const leaves = walk(value).filter((leaf) => leaf.path.length > 0 && leaf.value.kind === 'scalar');
  const flat = leaves.map((leaf) => ({ from: [...path, ...leaf.path], to: [key, ...leaf.path].join('.') }));
  const [example] = flat.filter(({ to }) => configKeyOf(config.table, to));
  if (!example) return undefined;
  const isWhole = flat.every(
    ({ to }) => configKeyOf(config.table, to) && !entryAt(config.subject.value, ...config.path, to),
  );
  const intents = flat.map(({ from, to }) => move(config.subject, from, [...config.path, to]));
  return {
    at: keyOrigin,
    message: `A key with dots is not a nested map, so nothing under ${key} is read. Write ${example.to} as one key.`,
    fixes: isWhole ? [unsafeFix('Write each as one key, which then takes effect', intents)] : [],
  };
}

function ofTheSecret({ key, keyOrigin, config }: Setting): Problem | undefined {
  if (!SECRET_KEYS.has(key)) return undefined;
  return {
    at: keyOrigin,
    message: `Argo CD does not read ${key} from ${CONFIG_MAP_NAMES[config.table]}, so it does nothing. It belongs in the Secret argocd-secret.`,
  };
}

function mistaken(setting: Setting): Problem | undefined {
  const { key, keyOrigin, config, path } = setting;
  const meant = meantConfigKey(config.table, key);
  if (!meant) return undefined;
  const home = configsOf(config.unit).find(({ table, subject }) => table === meant.table && subject === config.subject);
  const where = config.isInValues ? `configs.${meant.table}` : CONFIG_MAP_NAMES[meant.table];
  const to = home && [...home.path, meant.key];
  const isThere = to !== undefined && entryAt(config.subject.value, ...to) !== undefined;
  const isRenaming = meant.table === config.table;
  const wayOut = isRenaming
    ? `Did you mean ${meant.key}?`
    : `${meant.key === key ? 'It' : `The setting is ${meant.key}, and`} belongs in ${where}.`;
  const fixing =
    to &&
    unsafeFix(
      `${isRenaming ? `Rename to ${meant.key}` : `Move it to ${where}`}, so that it takes effect`,
      isRenaming ? rename(config.subject, path, meant.key) : move(config.subject, path, to),
    );
  return {
    at: keyOrigin,
    message: `Argo CD does not read ${key} from ${CONFIG_MAP_NAMES[config.table]}, so it does nothing. ${wayOut}`,
    fixes: isThere ? [removal(setting)] : fixing ? [fixing] : [],
  };
}

function removal({ key, config, path }: Setting): Fix {
  return unsafeFix(`Remove ${key}`, remove(config.subject, path));
}

function unknown(setting: Setting, context: RuleContext): Problem {
  const { key, keyOrigin, config } = setting;
  const isUnsure = isBeyondTheFacts(context);
  return {
    at: keyOrigin,
    severity: isUnsure ? 'info' : 'warning',
    message: isUnsure
      ? `No Argo CD version that Synclint knows reads ${key} from ${CONFIG_MAP_NAMES[config.table]}. Check its spelling.`
      : `Argo CD does not read ${key} from ${CONFIG_MAP_NAMES[config.table]}, so it does nothing. ${CONFIG_REPLACEMENTS.get(key) ?? 'Remove it.'}`,
    fixes: CONFIG_REPLACEMENTS.has(key) ? [] : [{ ...removal(setting), needsJudgement: isUnsure }],
  };
}
