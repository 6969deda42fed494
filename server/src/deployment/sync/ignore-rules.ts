import {
  allOf,
  anyOf,
  at,
  entriesAt,
  isClosed,
  itemsAt,
  spellingAt,
  textAt,
  textOr,
  textsAt,
} from '../../document/access';
import { readEmbedded } from '../../document/read';
import { type Entry, type Mapping, type Path, type Truth, unknown, type Value } from '../../document/value';
import { matchesGlob } from '../../util/glob';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { App, AppTree, Resource } from '../model';
import { type FieldPath, pathsOfPointer, selects } from './field-paths';
import { pathsOfJq } from './jq-parser';

export const IGNORE_DIFFERENCES: Path = ['spec', 'ignoreDifferences'];
export const GLOBAL_KEY = 'resource.customizations.ignoreDifferences.';

/** What an ignore rule is matched against. */
export type Target = Pick<Resource, 'group' | 'kind' | 'name' | 'namespace'>;

export interface IgnoredField {
  /** The pointer or jq expression. */
  readonly value: Value;
  readonly list: 'jsonPointers' | 'jqPathExpressions';
  readonly index: number;
  /** `undefined` if it cannot be analysed. */
  readonly paths: readonly FieldPath[] | undefined;
}

/** An entry of `ignoreDifferences`, or its like in argocd-cm. Each text is `undefined` where it is not known. */
export interface IgnoreRule {
  readonly value: Value;
  /** Its path in the Application; absent for a rule in argocd-cm. */
  readonly path?: Path;
  /** For a rule in argocd-cm: the entry whose key names its group and kind. */
  readonly setting?: Entry;
  readonly group: string | undefined;
  readonly kind: string | undefined;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly fields: readonly IgnoredField[];
  /** It may ignore more than `fields` say. */
  readonly isOpen: boolean;
}

export function ignoredFieldsIn(entry: Value): IgnoredField[] {
  const fieldsOf = (list: IgnoredField['list'], read: (text: string) => IgnoredField['paths']): IgnoredField[] =>
    itemsAt(entry, list).map((value, index) => {
      const text = value.origin.maybe ? undefined : spellingAt(value);
      return { value, list, index, paths: text === undefined ? undefined : read(text) };
    });
  return [...fieldsOf('jsonPointers', pathsOfPointer), ...fieldsOf('jqPathExpressions', pathsOfJq)];
}

function ruleOf(value: Value, scope: Omit<IgnoreRule, 'value' | 'fields' | 'isOpen'>): IgnoreRule {
  // Argo CD owns an atomic list whole, so only ignoring its own manager hides anything inside one.
  const ignoresArgo = textsAt(value, 'managedFieldsManagers').some((manager) => manager.startsWith('argocd'));
  const isOpen = ignoresArgo || !isClosed(value, 'jsonPointers') || !isClosed(value, 'jqPathExpressions');
  return {
    value,
    ...scope,
    fields: ignoredFieldsIn(value),
    isOpen,
  };
}

const ANYTHING = ruleOf(unknown(), { group: undefined, kind: undefined, name: '', namespace: '' });

export const appIgnoreRules = memoize(({ resource }: App): IgnoreRule[] => {
  const rules = itemsAt(resource.value, ...IGNORE_DIFFERENCES).map((value, index) => {
    const [group, kind, name, namespace] = ['group', 'kind', 'name', 'namespace'].map((key) => textOr('', value, key));
    return ruleOf(value, { path: [...IGNORE_DIFFERENCES, index], group, kind, name, namespace });
  });
  return isClosed(resource.value, ...IGNORE_DIFFERENCES) ? rules : [...rules, ANYTHING];
});

/** A setting of argocd-cm that holds YAML; unknown if it cannot be parsed. */
export function embeddedSetting(value: Value | undefined): Value | undefined {
  if (value?.kind !== 'scalar') return value;
  const [document] = readEmbedded(value);
  return document && (document.value ?? unknown(value.origin));
}

/** The rules in the data of argocd-cm, in both of its forms. */
export function ignoreRulesIn(cm: Mapping): IgnoreRule[] {
  const ruleFor = (type: string, setting: Entry, body: Value | undefined): IgnoreRule[] => {
    const slash = type.lastIndexOf('/');
    const [group, kind] = [type.slice(0, Math.max(0, slash)), type.slice(slash + 1)];
    const value = embeddedSetting(body);
    return value ? [ruleOf(value, { setting, group, kind, name: '', namespace: '' })] : [];
  };
  const split = entriesAt(cm).filter(({ key }) => key.startsWith(GLOBAL_KEY));
  const old = embeddedSetting(at(cm, 'resource.customizations'));
  return [
    ...split.flatMap((one) =>
      ruleFor(one.key.slice(GLOBAL_KEY.length).replace(/^all$/, '*/*').replace('_', '/'), one, one.value),
    ),
    ...entriesAt(old).flatMap((one) => ruleFor(one.key, one, at(one.value, 'ignoreDifferences'))),
    ...(cm.open || !isClosed(old) ? [ANYTHING] : []),
  ];
}

const globalIgnoreRules = memoize(({ argoSettings }: AppTree): IgnoreRule[] => ignoreRulesIn(argoSettings.cm));

/** `group` and `kind` are globs; `name` and `namespace` are exact, or empty for any. */
export function ruleMatches(rule: IgnoreRule, target: Target): Truth {
  const fits = (pattern: string | undefined, text: string): Truth =>
    pattern === undefined ? undefined : matchesGlob(pattern, text);
  const equals = (wanted: string | undefined, text: string | undefined): Truth =>
    wanted === '' || (wanted === undefined || text === undefined ? undefined : wanted === text);
  return allOf([
    fits(rule.group, target.group),
    fits(rule.kind, target.kind),
    equals(rule.name, target.name),
    equals(rule.namespace, target.namespace),
    rule.value.origin.maybe ? undefined : true,
  ]);
}

/** The app's rules and the global ones, which add up. */
export const ignoreRulesOf = memoize((app: App): readonly IgnoreRule[] => [
  ...appIgnoreRules(app),
  ...globalIgnoreRules(app.tree),
]);

const rulesByName = memoize((app: App) => groupBy(ignoreRulesOf(app), ({ name }) => name ?? ''));

/** Leaves out the rules that name another resource, of which an app may have one for each. */
function rulesFor(app: App, { name }: Target): readonly IgnoreRule[] {
  if (!name) return ignoreRulesOf(app);
  return ['', name].flatMap((key) => rulesByName(app).get(key) ?? []);
}

/** Whether a field is left out of the comparison. An expression that cannot be analysed might cover anything. */
export function isIgnored(app: App, target: Target, field: Path): Truth {
  const byRule = rulesFor(app, target).map((rule) => {
    const covers = rule.fields.map(({ paths }) => paths && anyOf(paths.map((path) => selects(path, field))));
    return allOf([ruleMatches(rule, target), anyOf([...covers, rule.isOpen ? undefined : false])]);
  });
  return anyOf([...byRule, field[0] === 'status' && isStatusIgnored(app)]);
}

/** Whether a rule may hide what some field manager wrote. Which fields those are is known only in the cluster. */
export function mayIgnoreManagers(app: App, target: Target): boolean {
  return rulesFor(app, target).some(
    (rule) => ruleMatches(rule, target) !== false && at(rule.value, 'managedFieldsManagers') !== undefined,
  );
}

function isStatusIgnored({ tree, versions }: App): Truth {
  const setting = at(embeddedSetting(at(tree.argoSettings.cm, 'resource.compareoptions')), 'ignoreResourceStatusField');
  if (!setting) return versions.isWithin('argocd', { since: '3.0' });
  return setting.kind === 'unknown' ? undefined : textAt(setting) === 'all';
}
