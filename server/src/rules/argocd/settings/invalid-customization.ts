import { argoDocs } from '../../../catalog/argocd-annotations';
import { settingsTablesOf } from '../../../deployment/argo-settings';
import { at, entriesAt, spellingAt } from '../../../document/access';
import { readEmbedded } from '../../../document/read';
import { plainReason } from '../../../document/syntax-causes';
import type { Entry, Value } from '../../../document/value';
import { listed } from '../../../semantic/wording';
import { didYouMean } from '../../../util/spelling';
import type { Snapshot } from '../../../workspace/snapshot';
import type { Problem, Rule } from '../../rule';
import { argoConfigMap } from '../support/examples/settings';
import { respellKey } from '../support/respelling';

const PREFIX = 'resource.customizations';
const TYPES = ['health', 'useOpenLibs', 'actions', 'ignoreDifferences', 'ignoreResourceUpdates', 'knownTypeFields'];
const IGNORING = ['ignoreDifferences', 'ignoreResourceUpdates'];
const COMPARE_OPTIONS = ['ignoreAggregatedRoles', 'ignoreResourceStatusField', 'ignoreDifferencesOnResourceUpdates'];
const FAILS = 'so no resource customization loads and no app can be compared';

const setting = (type: string): Record<string, string> => ({
  'argocd/argocd-cm.yaml': argoConfigMap(`${PREFIX}.${type}.apps_Deployment: |\n  jsonPointers:\n    - /spec/replicas`),
});

export const invalidCustomization: Rule = {
  id: 'argocd/invalid-customization',
  severity: 'error',
  docs: {
    summary:
      'A `resource.customizations` or `resource.compareoptions` setting of argocd-cm cannot be loaded, or is not read.',
    why: `A key is \`resource.customizations.TYPE.GROUP_Kind\`. An unknown type, a second underscore, or an ignore rule that is not a map of
lists makes Argo CD fail to load all customizations. A key with no kind, and an unknown compare option, are skipped in silence and
are warnings. The ConfigMap and the \`configs.cm\` values of the argo-cd chart are both checked.`,
    fix: 'Corrects a misspelt type or option, which then takes effect for every app.',
    bad: setting('ignoreDifference'),
    good: setting('ignoreDifferences'),
    references: [argoDocs('user-guide/diffing/#system-level-configuration')],
  },

  *checkUnit(unit, { snapshot }) {
    for (const entry of settingsTablesOf(unit, 'cm').flatMap((table) => entriesAt(table))) {
      if (!at(entry.value)) continue;
      if (entry.key === 'resource.compareoptions') yield* inCompareOptions(entry, snapshot);
      else if (entry.key === PREFIX) yield* notYaml(entry);
      else if (entry.key.startsWith(`${PREFIX}.`)) yield* inSplitKey(entry, snapshot);
    }
  },
};

function* inSplitKey(entry: Entry, snapshot: Snapshot): Generator<Problem> {
  const [type = '', ...rest] = entry.key.slice(PREFIX.length + 1).split('.');
  const target = rest.join('.');
  if (rest.length === 0) {
    const message = `Argo CD skips this key, since it names no kind. The form is ${PREFIX}.TYPE.GROUP_Kind, or .all for every kind.`;
    yield { at: entry.keyOrigin, severity: 'warning', message };
  } else if (!TYPES.includes(type)) {
    const meant = didYouMean(type, TYPES);
    yield {
      at: entry.keyOrigin,
      message: `"${type}" is not a type of customization, ${FAILS}. Use ${meant ?? listed(TYPES, 6, 'or')}.`,
      restsOn: { component: 'argocd', facts: 'names' },
      fixes: meant ? respellKey(entry, `${PREFIX}.${meant}.${target}`, snapshot) : [],
    };
  } else if (target.split('_').length > 2) {
    yield { at: entry.keyOrigin, message: `Only one _ may stand between the group and the kind, ${FAILS}.` };
  } else if (IGNORING.includes(type)) {
    yield* notYaml(entry);
    yield* wrongShape(bodyOf(entry));
  }
}

function bodyOf({ value }: Entry): Value | undefined {
  return at(readEmbedded(value)[0]?.value);
}

function* notYaml({ value }: Entry): Generator<Problem> {
  const problem = spellingAt(value) === undefined ? undefined : readEmbedded(value)[0]?.problem;
  if (problem?.cause === 'syntax')
    yield { at: problem.at, message: `This is not valid YAML (${plainReason(problem.message)}), ${FAILS}.` };
}

function* wrongShape(body: Value | undefined): Generator<Problem> {
  const isText = (value: Value | undefined): boolean => spellingAt(value) !== undefined;
  if (body && (body.kind === 'list' || isText(body)))
    yield {
      at: body.origin,
      message: `This must be a map with jsonPointers, jqPathExpressions or managedFieldsManagers; it is not, ${FAILS}.`,
    };
  for (const { key, keyOrigin, value } of entriesAt(body)) {
    if (!/^(?:jsonPointers|jqPathExpressions|managedFieldsManagers)$/i.test(key)) continue;
    const isTextList =
      value.kind !== 'list' || value.items.every(({ kind }) => kind === 'scalar' || kind === 'unknown');
    if (value.kind === 'map' || isText(value) || !isTextList)
      yield { at: keyOrigin, message: `${key} must be a list of strings; it is not, ${FAILS}.` };
  }
}

function* inCompareOptions(entry: Entry, snapshot: Snapshot): Generator<Problem> {
  for (const option of entriesAt(bodyOf(entry))) {
    // Go reads these keys whatever their case.
    if (COMPARE_OPTIONS.some((known) => known.toLowerCase() === option.key.toLowerCase())) continue;
    const meant = didYouMean(option.key, COMPARE_OPTIONS);
    yield {
      at: option.keyOrigin,
      severity: 'warning',
      message: `Argo CD has no compare option ${option.key}, so it does nothing. Use ${meant ?? listed(COMPARE_OPTIONS, 3, 'or')}.`,
      restsOn: { component: 'argocd', facts: 'names' },
      fixes: meant ? respellKey(option, meant, snapshot) : [],
    };
  }
}
