import { isVendored } from '../../deployment/discovery';
import { isBuiltInGroup } from '../../deployment/kinds';
import type { App, Resource } from '../../deployment/model';
import { diffStrategyOf } from '../../deployment/sync/diff-strategy';
import { appIgnoreRules, IGNORE_DIFFERENCES, isIgnored, ruleMatches } from '../../deployment/sync/ignore-rules';
import { hasAppOption, RESPECT_IGNORED } from '../../deployment/sync/options';
import { keyOriginAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { pointerTo } from '../../document/pointer';
import type { Path } from '../../document/value';
import { isKeptInSync } from '../../semantic/argocd/exclusions';
import { kindAndName, listed, theApp } from '../../semantic/wording';
import { append, type Fix, type Intent, judgementFix, safeFix } from '../fix';
import type { Problem, Related, RuleContext } from '../rule';
import { appOptionOrigin, placeInApp, turnOnServerSideDiff } from './app-fixes';
import { listOf, type OmittedDefault, omittedDefaults, unignoredDefaults, writeDefaults } from './list-defaults';

/** Drift that stems from someone else's file is reported at the Application, where it can be ignored. */
export function placeOfDrift(app: App, origin: Origin): { at: Origin; isOwn: boolean } {
  const isOwn = origin.file !== '' && !isVendored(app.tree.model.snapshot, origin.file);
  return { at: isOwn ? origin : app.origin, isOwn };
}

/** An `ignoreDifferences` entry for some fields of one resource. */
export function ignoreFields(app: App, { group, kind, name }: Resource, paths: readonly Path[]): Intent[] {
  const jsonPointers = paths.map(pointerTo);
  return name ? [append(app.resource, IGNORE_DIFFERENCES, { ...(group && { group }), kind, name, jsonPointers })] : [];
}

/** The drift that defaults inside list items cause under structured-merge diff. */
export function* listDefaultsProblems(
  resource: Resource,
  context: RuleContext,
  omitted?: readonly OmittedDefault[],
): Generator<Problem> {
  const { owner } = resource;
  const strategy = owner && isKeptInSync(resource) ? diffStrategyOf(owner, resource) : undefined;
  if (!owner || strategy?.name !== 'structured-merge') return;
  const drifting = unignoredDefaults(resource, owner, context, omitted);
  const [first] = drifting;
  if (!first) return;
  const fields = listed(
    drifting.map(({ path }) => String(path.at(-1))),
    5,
  );
  const { at, isOwn } = placeOfDrift(owner, keyOriginAt(resource.value, ...first.path.slice(0, -1)));
  const [subject, wayOut] = isOwn
    ? ['', 'Write the defaults out, or turn on ServerSideDiff.']
    : [` of ${kindAndName(resource)}`, 'Turn on ServerSideDiff.'];
  yield {
    at,
    message: `The ${isBuiltInGroup(resource.group) ? 'API server' : 'CRD'} adds ${fields} inside ${listed(drifting.map(listOf))}${subject}, and under ServerSideApply that keeps ${theApp(owner)} OutOfSync for ever. ${wayOut}`,
    related: [
      {
        at: placeInApp(owner, appOptionOrigin(owner, 'ServerSideApply=true')),
        message: 'The Application that deploys it',
      },
      ...shortIgnoreRule(owner, resource, context),
    ],
    inVersions: { ...strategy.inVersions, eso: drifting.every(({ range }) => range) ? first.range : undefined },
    restsOnAbsence: true,
    cause: isOwn ? undefined : 'chart',
    fixes: [
      ...(isOwn ? [safeFix('Write the defaults out', writeDefaults(resource, drifting))] : []),
      // With RespectIgnoreDifferences the entry would freeze the list.
      ...(hasAppOption(owner, RESPECT_IGNORED) ? [] : [ignoreDefaults(owner, resource, drifting)]),
      ...turnOnServerSideDiff(owner),
    ],
  };
}

/** An entry that ignores some of the defaults was written for this drift, and has fallen behind the CRD. */
function shortIgnoreRule(app: App, resource: Resource, context: RuleContext): Related[] {
  const rule = appIgnoreRules(app).find((one) => one.kind === resource.kind && ruleMatches(one, resource));
  const last = rule?.fields.at(-1);
  return last && omittedDefaults(resource, context).some(({ path }) => isIgnored(app, resource, path))
    ? [{ at: last.value.origin, message: 'This entry ignores only the other defaults' }]
    : [];
}

/** The entry covers the whole kind, so an edit to such a field in any resource, as to a canary's weight, no longer starts a sync. */
function ignoreDefaults(app: App, resource: Resource, drifting: readonly OmittedDefault[]): Fix {
  const { group, kind } = resource;
  // One path an expression, each with `[]?`: a missing list would cancel the other paths of a joined one.
  const jqStep = (step: string): string =>
    step === '*' ? '[]?' : `.${/^[A-Za-z_]\w*$/.test(step) ? step : JSON.stringify(step)}`;
  const expressions = [...new Set(drifting.map(({ pattern }) => pattern.map(jqStep).join('')))];
  const existing = appIgnoreRules(app).find((rule) => rule.kind === kind && ruleMatches(rule, resource))?.path;
  return judgementFix(
    `${existing ? 'Extend the' : 'Add an'} ignoreDifferences entry in ${theApp(app)}`,
    existing
      ? expressions.map((expression) => append(app.resource, [...existing, 'jqPathExpressions'], expression))
      : [append(app.resource, IGNORE_DIFFERENCES, { group, kind, jqPathExpressions: expressions })],
  );
}
