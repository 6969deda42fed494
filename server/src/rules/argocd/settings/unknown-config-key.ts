import { argoDocs } from '../../../catalog/argocd-annotations';
import {
  CONFIG_KEYS,
  CONFIG_MAP_NAMES,
  CONFIG_REPLACEMENTS,
  CONFIG_TABLES,
  configKeyOf,
  type ConfigTable,
  MEANT_CONFIG_KEYS,
  SECRET_KEYS,
} from '../../../catalog/argocd-config';
import { configsOf } from '../../../deployment/sync/config-maps';
import { entryAt, walk } from '../../../document/access';
import { installsOutdatedArgo, keysReadByPods, type Setting, settingsOf } from '../../../semantic/argocd/settings';
import { didYouMean } from '../../../util/spelling';
import { type Fix, judgementFix, move, remove, rename, unsafeFix } from '../../fix';
import type { Problem, Rule, RuleContext } from '../../rule';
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
    fix: 'Renames the key, or moves it to the ConfigMap that reads it, so that it takes effect; or else removes it, in bulk only if the right key is there too.',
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
    (meant.isGuess ? judgementFix : unsafeFix)(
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
  const isUnsure = isBeyondTheFacts(context) || installsOutdatedArgo(config.unit);
  return {
    at: keyOrigin,
    severity: isUnsure ? 'info' : 'warning',
    message: isUnsure
      ? `No Argo CD version that Synclint knows reads ${key} from ${CONFIG_MAP_NAMES[config.table]}. Check its spelling.`
      : `Argo CD does not read ${key} from ${CONFIG_MAP_NAMES[config.table]}, so it does nothing. ${CONFIG_REPLACEMENTS.get(key) ?? 'Remove it.'}`,
    // It may be a typo that is too far from its key to be told.
    fixes: CONFIG_REPLACEMENTS.has(key) ? [] : [{ ...removal(setting), needsJudgement: true }],
  };
}

const squashed = (segments: readonly string[]): string => segments.join('').toLowerCase().replace(/[-_]/g, '');

/** Keys share long beginnings, so a typo must lie in the dots, within one segment, or in one segment left out. */
function isTypoOf(written: readonly string[], wanted: readonly string[]): boolean {
  if (squashed(written) === squashed(wanted)) return true;
  const first = wanted.findIndex((segment, index) => segment !== written[index]);
  const endsLike = (from: number): boolean => written.slice(from).join('.') === wanted.slice(first + 1).join('.');
  if (written.length === wanted.length)
    return endsLike(first + 1) && didYouMean(written[first] ?? '', wanted.slice(first, first + 1)) !== undefined;
  return written.length > 2 && first < written.length && endsLike(first);
}

/** The setting that a key was plainly meant to be, in this ConfigMap or another. */
function meantConfigKey(
  table: ConfigTable,
  key: string,
): { table: ConfigTable; key: string; isGuess?: boolean } | undefined {
  const name = MEANT_CONFIG_KEYS.get(key) ?? key;
  const home = [table, ...CONFIG_TABLES].find((one) => configKeyOf(one, name));
  if (home) return { table: home, key: name };
  const segments = key.split('.');
  const typos = [...CONFIG_KEYS[table].values()].flatMap((known) => {
    const wanted = known.key.split('.');
    const own = known.isFamily ? segments.slice(0, wanted.length) : segments;
    return !known.inVersions.before && isTypoOf(own, wanted)
      ? [...wanted, ...segments.slice(own.length)].join('.')
      : [];
  });
  const [only, ...others] = typos;
  if (only === undefined || others.length > 0) return undefined;
  // A family takes any ending, so a whole key with this ending is likelier, though its beginning is no typo.
  const endingOf = (text: string): string => text.replace(/^[^.]*/, '');
  const keys = segments.length > 2 && !CONFIG_KEYS[table].has(only) ? [...CONFIG_KEYS[table].keys()] : [];
  const rival = keys.find((known) => endingOf(known) === endingOf(key));
  return { table, key: rival ?? only, isGuess: rival !== undefined };
}
