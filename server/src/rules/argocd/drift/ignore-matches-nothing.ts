import { argoDocs } from '../../../catalog/argocd-annotations';
import { isClusterScopedKind } from '../../../deployment/kinds';
import { type App, type AppTree, isApp } from '../../../deployment/model';
import { appIgnoreRules, GLOBAL_KEY, type IgnoreRule } from '../../../deployment/sync/ignore-rules';
import { at, entriesAt, isAbsent, isClosed, itemsAt, keyOriginAt } from '../../../document/access';
import { groupKindError } from '../../../semantic/argocd/group-kind';
import {
  globalRulesIn,
  mayMatchIn,
  mayMatchNamed,
  resourceNamesIn,
  resourcesMatching,
} from '../../../semantic/argocd/ignore-reach';
import { isCertain } from '../../../semantic/certainty';
import { namesNear } from '../../../semantic/many-names';
import { isGlob } from '../../../util/glob';
import { didYouMean } from '../../../util/spelling';
import type { Snapshot } from '../../../workspace/snapshot';
import { type Fix, remove, set } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { ignoring, WEB } from '../support/examples/apps';
import { respellKey } from '../support/respelling';
import { enablingIgnore } from '../support/written-ignores';

const LISTS = ['jsonPointers', 'jqPathExpressions', 'managedFieldsManagers'];
const NO_EFFECT = 'so the differences still show';

export const ignoreMatchesNothing: Rule = {
  id: 'argocd/ignore-matches-nothing',
  severity: 'warning',
  docs: {
    summary: 'An `ignoreDifferences` entry, or its like in argocd-cm, applies to no resource or names no field.',
    why: `Argo CD accepts the entry and goes on comparing, so the app stays OutOfSync and self-heal undoes the change that was to be
tolerated. An omitted \`group\` means the core group only, a group has no version, kinds are case-sensitive, and \`name\` and
\`namespace\` are exact, never globs. A name is doubted only if the app deploys one much like it. An entry that is well formed but
matches nothing in a hand-written app whose resources are all known is a hint.`,
    fix: 'Corrects the group, kind, name or namespace. It is unsafe, since a change to an ignored field then starts no sync, and with `RespectIgnoreDifferences` is never written.',
    bad: { ...WEB, ...ignoring('kind: Deployment\njsonPointers: [/spec/replicas]') },
    good: ignoring('group: apps\nkind: Deployment\njsonPointers: [/spec/replicas]'),
    references: [argoDocs('user-guide/diffing/')],
  },

  *checkUnit(unit, { snapshot }) {
    for (const rule of globalRulesIn(unit)) yield* inSettings(rule, unit.tree, snapshot);
    if (!isApp(unit)) return;
    for (const rule of appIgnoreRules(unit).filter(({ path }) => path)) {
      const problem = wrongType(rule, unit) ?? wrongName(rule, unit) ?? noFields(rule) ?? unused(rule, unit);
      if (problem) yield problem;
    }
  },
};

/** An empty `meant` removes the field. */
function mistake(rule: IgnoreRule, app: App, field: string, reason: string, meant: string | undefined): Problem {
  const path = [...(rule.path ?? []), field];
  const fix = meant
    ? enablingIgnore(`Set ${field} to ${meant}`, [set(app.resource, path, meant)])
    : enablingIgnore(`Remove ${field}`, [remove(app.resource, path)]);
  return {
    at: (at(rule.value, field) ?? at(rule.value, 'kind') ?? rule.value).origin,
    message: `This entry matches nothing, ${NO_EFFECT}: ${reason}.`,
    fixes: meant === undefined ? [] : [fix],
  };
}

function wrongType(rule: IgnoreRule, app: App): Problem | undefined {
  const { group, kind } = rule;
  const error = group !== undefined && kind !== undefined && groupKindError(group, kind, app.tree);
  return error ? mistake(rule, app, error.field, error.reason, error.meant) : undefined;
}

function wrongName(rule: IgnoreRule, app: App): Problem | undefined {
  for (const field of ['name', 'namespace'] as const) {
    const text = rule[field];
    if (text && isGlob(text))
      return mistake(
        rule,
        app,
        field,
        `${field} is compared exactly, and is left out to mean any`,
        text === '*' ? '' : undefined,
      );
  }
  const { group, kind, name, namespace } = rule;
  if (namespace && group !== undefined && kind && !isGlob(kind) && isClusterScopedKind(group, kind))
    return mistake(rule, app, 'namespace', `a ${kind} has no namespace`, '');

  // A template may give every app the same entries, each meant for one of them.
  if (!name || !isCertain(app, 'complete') || mayMatchIn(app, rule) || mayMatchNamed(name, rule, app.tree))
    return undefined;
  const [namesake] = resourcesMatching({ ...rule, namespace: '' }, app);
  if (namesake?.namespace)
    return mistake(rule, app, 'namespace', `${name} is deployed in ${namesake.namespace}`, namesake.namespace);
  const siblings = namesNear(name, resourceNamesIn(app)).filter(
    (other) => resourcesMatching({ ...rule, name: other }, app).length > 0,
  );
  const meant = didYouMean(name, siblings);
  if (meant === undefined || app.resource.generatedBy) return undefined;
  const problem = mistake(rule, app, 'name', `the app deploys ${meant}, not ${name}`, meant);
  return { ...problem, fixes: problem.fixes?.map((fix) => ({ ...fix, needsJudgement: true })) };
}

function namesNoField({ value }: IgnoreRule): boolean {
  return value.kind === 'map' && LISTS.every((list) => isClosed(value, list) && itemsAt(value, list).length === 0);
}

function noFields(rule: IgnoreRule): Problem | undefined {
  // A misspelt or mistyped list is for the schema rules.
  const isBare = entriesAt(rule.value).every(
    ({ key, value }) =>
      ['group', 'kind', 'name', 'namespace'].includes(key) ||
      (LISTS.includes(key) && (isAbsent(value) || value.kind === 'list')),
  );
  if (!isBare || !namesNoField(rule)) return undefined;
  return {
    at: keyOriginAt(rule.value),
    message: `This entry names no field, ${NO_EFFECT}. Add jsonPointers, jqPathExpressions or managedFieldsManagers.`,
    restsOnAbsence: true,
  };
}

function unused(rule: IgnoreRule, app: App): Problem | undefined {
  const isOwnEntry =
    !app.resource.generatedBy && app.resource.template === undefined && app.resource.tool !== 'kustomize';
  if (!isOwnEntry || !isCertain(app, 'complete') || mayMatchIn(app, rule)) return undefined;
  return {
    at: keyOriginAt(rule.value),
    severity: 'hint',
    message: 'The app deploys nothing that this entry matches. Only what the app itself deploys is compared.',
  };
}

function* inSettings(rule: IgnoreRule, tree: AppTree, snapshot: Snapshot): Generator<Problem> {
  const { setting, group = '', kind = '', value } = rule;
  // A second underscore is for argocd/invalid-customization.
  if (!setting || kind.includes('_')) return;
  const isSplit = setting.key.startsWith(GLOBAL_KEY);
  const renaming = (...parts: string[]): Fix[] =>
    respellKey(setting, isSplit ? GLOBAL_KEY + parts.join('_') : parts.join('/'), snapshot);
  const dot = group === '' ? kind.lastIndexOf('.') : -1;
  const error = groupKindError(group, kind, tree);
  if (dot > 0) {
    yield {
      at: setting.keyOrigin,
      message: `This key matches nothing, ${NO_EFFECT}: the group and the kind are joined by ${isSplit ? '_' : '/'}.`,
      fixes: renaming(kind.slice(0, dot), kind.slice(dot + 1)),
    };
  } else if (error) {
    const parts = error.field === 'group' ? [error.meant, kind] : [group, error.meant];
    yield {
      at: setting.keyOrigin,
      message: `This key matches nothing, ${NO_EFFECT}: ${error.reason}.`,
      fixes: error.meant === undefined ? [] : renaming(...parts.flatMap((part) => part || [])),
    };
  } else if (group === '' && !/[_/]/.test(setting.key) && itemsAt(value, 'managedFieldsManagers').length > 0) {
    yield {
      at: keyOriginAt(value, 'managedFieldsManagers'),
      message: `For a core kind, managedFieldsManagers is read only from a key that ends in ${isSplit ? '._' : '/'}${kind}, ${NO_EFFECT}.`,
      fixes: renaming('', kind),
    };
  }
  for (const entry of entriesAt(value)) {
    const { key, keyOrigin } = entry;
    // Go reads these keys whatever their case.
    if (LISTS.some((list) => list.toLowerCase() === key.toLowerCase())) continue;
    const meant = didYouMean(key, LISTS);
    yield {
      at: keyOrigin,
      message: `Argo CD does not read ${key} here, only jsonPointers, jqPathExpressions and managedFieldsManagers${meant ? '' : ', for every resource of the kind'}.`,
      fixes: meant && isAbsent(value, meant) ? respellKey(entry, meant, snapshot) : [],
    };
  }
}
