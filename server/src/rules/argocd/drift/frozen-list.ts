import { isBuiltInGroup } from '../../../deployment/kinds';
import type { App, Resource } from '../../../deployment/model';
import { type FieldPath, isItemStep, selects } from '../../../deployment/sync/field-paths';
import {
  appIgnoreRules,
  IGNORE_DIFFERENCES,
  type IgnoredField,
  type IgnoreRule,
  ignoreRulesOf,
} from '../../../deployment/sync/ignore-rules';
import { APP_SYNC_OPTIONS, hasAppOption, RESPECT_IGNORED } from '../../../deployment/sync/options';
import { formatPath, itemsAt, type Match, select, textAt, walk } from '../../../document/access';
import { locationKey } from '../../../document/origin';
import type { Path } from '../../../document/value';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { defaultsInLists, type KnownDefault } from '../../../semantic/eso/list-defaults';
import { resourcesMatching } from '../../../semantic/argocd/ignore-reach';
import { listed } from '../../../semantic/wording';
import { application, externalSecret, versions } from '../../examples';
import { type Fix, type Intent, judgementFix, remove, unsafeFix } from '../../fix';
import type { Rule, RuleContext } from '../../rule';
import { appOptionOrigin, placeInApp } from '../../support/app-fixes';
import { listOf, omittedDefaults, writeDefaults } from '../../support/list-defaults';

const IGNORE_ENTRY = `ignoreDifferences:
  - group: external-secrets.io
    kind: ExternalSecret
    jqPathExpressions:
      - .spec.data[]?.remoteRef.decodingStrategy`;

export const frozenList: Rule = {
  id: 'argocd/frozen-list',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary:
      'With `RespectIgnoreDifferences`, ignoring a field inside a list of a custom resource freezes the whole list.',
    why: `Before it applies, Argo CD copies the ignored live values onto the manifest. For a custom resource that is a JSON merge patch, so the
live list replaces the one in Git. The sync succeeds, edits and new items never arrive, and the app stays OutOfSync.
It is reported where the field is certain to be there: Git declares it, or it is a default of an External Secrets CRD.`,
    fix: 'Where the entry hides only CRD defaults, the fix writes them out and removes the entry. Edits that were held back are then applied.',
    bad: {
      ...versions({ eso: '0.19.2' }),
      'apps/media.yaml': application('media', { spec: IGNORE_ENTRY, syncOptions: [RESPECT_IGNORED] }),
      'media/keys.yaml': externalSecret('keys'),
    },
    good: { 'apps/media.yaml': application('media') },
    references: [
      'https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/#respect-ignore-differences-configs',
    ],
  },

  *checkApp(app, context) {
    if (hasAppOption(app, RESPECT_IGNORED) !== true) return;
    for (const rule of ignoreRulesOf(app)) {
      const matched = resourcesMatching(rule, app).filter(
        (resource) => !isBuiltInGroup(resource.group) && isKeptInSync(resource),
      );
      const frozen = rule.fields.flatMap((field) => [
        ...matched.flatMap((resource) => listsFrozenIn(resource, field, context)),
        ...listsFrozenUnseen(app, rule, field, context),
      ]);
      const [first] = frozen;
      if (!first) continue;
      const option = placeInApp(app, appOptionOrigin(app, RESPECT_IGNORED));
      yield {
        at: rule.path ? first.field.value.origin : option,
        message:
          `With RespectIgnoreDifferences, ignoring a field inside ${listed(frozen.map(({ list }) => list))} makes each sync keep the live list of every ` +
          `${listed(frozen.map(({ kind }) => kind))}, so later edits to it are never applied. Write the field out and stop ignoring it, or use ServerSideDiff.`,
        related: [
          rule.path
            ? { at: option, message: 'RespectIgnoreDifferences is on for this app' }
            : { at: first.field.value.origin, message: 'The field is ignored here' },
          ...frozen.flatMap(({ resource, list }) =>
            resource ? { at: resource.origin, message: `Its ${list} is frozen` } : [],
          ),
        ],
        fixes: [...writeOutInstead(app, rule, matched, context), ...stopRespecting(app, rule)],
      };
    }
  },
};

interface Frozen {
  readonly field: IgnoredField;
  readonly kind: string;
  readonly list: string;
  readonly resource?: Resource;
}

/** The index of the first step into a list; -1 if there is none. */
const firstItemIn = (path: Path): number => path.findIndex((step) => typeof step === 'number');

const reaches = ({ paths = [] }: IgnoredField, field: Path): boolean =>
  paths.some((path) => path.steps.length > firstItemIn(field) && selects(path, field));

function listsFrozenIn(resource: Resource, field: IgnoredField, context: RuleContext): Frozen[] {
  const declared = (field.paths ?? []).flatMap((path) => declaredAt(resource, path));
  const defaulted = omittedDefaults(resource, context).map(({ path }) => path);
  return [...declared, ...defaulted]
    .filter((path) => path[0] !== 'status' && firstItemIn(path) >= 0 && reaches(field, path))
    .map((path) => ({ field, resource, kind: resource.kind, list: formatPath(path.slice(0, firstItemIn(path))) }));
}

function patternOf(steps: FieldPath['steps']): Path {
  return steps.map((step) => (isItemStep(step) ? '*' : (step as string)));
}

function declaredAt({ value }: Resource, { steps }: FieldPath): Path[] {
  return select(value, patternOf(steps)).map(({ path }) => path);
}

/** An entry that names an External Secrets kind and one of its defaults speaks for the resources that we cannot see. */
function listsFrozenUnseen(
  app: App,
  { group, kind, path }: IgnoreRule,
  field: IgnoredField,
  context: RuleContext,
): Frozen[] {
  if (
    !path ||
    app.resources.length > 0 ||
    app.incomplete.length === 0 ||
    group !== 'external-secrets.io' ||
    kind !== 'ExternalSecret'
  )
    return [];
  const defaults = defaultsInLists({ apiVersion: `${group}/v1`, kind }, context);
  const inFirstItems = ({ pattern }: KnownDefault): Path => pattern.map((step) => (step === '*' ? 0 : step));
  return defaults
    .filter((known) => reaches(field, inFirstItems(known)))
    .map((known) => ({ field, kind, list: listOf(known) }));
}

function writeOutInstead(
  app: App,
  { path, fields, isOpen }: IgnoreRule,
  matched: readonly Resource[],
  context: RuleContext,
): Fix[] {
  const [sample] = matched;
  if (
    !path ||
    isOpen ||
    !sample ||
    app.incomplete.length > 0 ||
    !context.versions.version('eso') ||
    matched.some(({ group }) => group !== 'external-secrets.io')
  )
    return [];
  const defaults = new Set(defaultsInLists(sample, context).map(({ pattern }) => pattern.join('.')));
  const isDefault = ({ steps }: FieldPath): boolean => defaults.has(patternOf(steps).join('.'));
  if (!fields.every(({ paths }) => paths?.every(isDefault))) return [];
  const intents = [
    removeEntry(app.resource, path),
    ...matched.flatMap((resource) => writeDefaults(resource, omittedDefaults(resource, context))),
  ];
  return [unsafeFix('Write the defaults out and remove this ignoreDifferences entry', intents)];
}

/** The last entry takes its list along: in the values, if that is where a template got it. */
function removeEntry(application: Resource, path: Path): Intent {
  const { value, chart } = application;
  const [entry, ...others] = itemsAt(value, ...IGNORE_DIFFERENCES);
  if (!entry || others.length > 0) return remove(application, path);
  const holdsEntry = ({ value: one }: Match): boolean =>
    itemsAt(one).some(({ origin }) => locationKey(origin) === locationKey(entry.origin));
  const source = chart && entry.origin.via && walk(chart.value).find(holdsEntry);
  return source ? remove(chart, source.path) : remove(application, IGNORE_DIFFERENCES);
}

/** Only where no other entry could be relying on the option. */
function stopRespecting(app: App, rule: IgnoreRule): Fix[] {
  const index = itemsAt(app.resource.value, ...APP_SYNC_OPTIONS).findIndex((item) => textAt(item) === RESPECT_IGNORED);
  if (!rule.path || appIgnoreRules(app).length > 1) return [];
  return [
    judgementFix(
      'Remove RespectIgnoreDifferences, so that a sync writes the ignored fields too',
      remove(app.resource, [...APP_SYNC_OPTIONS, index]),
    ),
  ];
}
