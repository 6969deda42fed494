import { compiledSchemaOf, SERVER_WRITTEN_FIELDS, type ServerWrittenField } from '../../../catalog/argocd-versions';
import { DROPPED_VALUES } from '../../../catalog/dropped-values';
import { schemaOf, validate } from '../../../catalog/schemas';
import { formatVersion, isOlderThanKnown } from '../../../catalog/version';
import { isBuiltInGroup } from '../../../deployment/kinds';
import type { App, Resource } from '../../../deployment/model';
import { diffStrategyOf } from '../../../deployment/sync/diff-strategy';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isSurelyCompared } from '../../../deployment/sync/order';
import { formatPath, isPresent, keyOriginAt } from '../../../document/access';
import type { Path } from '../../../document/value';
import { isCertain } from '../../../semantic/certainty';
import { kindAndName, listed, theApp } from '../../../semantic/wording';
import { application, versions, workload } from '../../examples';
import type { Problem, Rule, RuleContext } from '../../rule';
import { appOptionOrigin, placeInApp, turnOnServerSideDiff } from '../../support/app-fixes';
import { placeOfDrift } from '../../support/drift';

const SERVER_SIDE_APPLY = ['ServerSideApply=true'];

export const schemaOlderThanCluster: Rule = {
  id: 'argocd/schema-older-than-cluster',
  severity: 'error',
  docs: {
    summary:
      'Under server-side apply, an Argo CD older than its cluster cannot compare a field that is newer than its own schema.',
    symptoms: [
      'error building typed value from live resource … field not declared in schema',
      '.status.terminatingReplicas: field not declared in schema',
    ],
    why: `With \`ServerSideApply=true\` and no server-side diff, Argo CD reads built-in kinds with a schema compiled into it. One live field that
the schema lacks makes the app Unknown, and it cannot sync. The usual one is \`status.terminatingReplicas\`, which Kubernetes 1.35 sets on
every Deployment: Argo CD 3.1 knows it, and 3.0 ignores status by default. For a chart that is not in the repository it is a warning,
since nearly every chart has a Deployment. So is a field that a manifest sets, such as \`appArmorProfile\` on Argo CD 2.12, as that does not fail every comparison.`,
    fix: "Server-side diff uses the cluster's own schema. It changes how the whole app is compared. The lasting cure is a newer Argo CD.",
    bad: {
      ...versions({ argocd: '2.13', kubernetes: '1.35' }),
      'apps/gateway.yaml': application('gateway', { syncOptions: SERVER_SIDE_APPLY }),
      'gateway/deployment.yaml': workload('Deployment', 'gateway'),
    },
    good: {
      'apps/gateway.yaml': application('gateway', {
        syncOptions: SERVER_SIDE_APPLY,
        metadata: 'annotations:\n  argocd.argoproj.io/compare-options: ServerSideDiff=true',
      }),
    },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/diff-strategies/'],
  },

  *checkApp(app, context) {
    const { versions } = context;
    for (const field of SERVER_WRITTEN_FIELDS) {
      const { argocd, kubernetes, path } = field;
      if (!versions.isWithin('argocd', argocd) || !versions.isLikelyWithin('kubernetes', kubernetes)) continue;
      const affected = app.resources.filter(
        (resource) => field.types.includes(resource.type) && isAffected(app, resource, path),
      );
      if (affected.length === 0 && !hasUnseenDeployments(app, field)) continue;
      const what = affected.length > 0 ? listed(affected.map(kindAndName), 2) : 'any Deployment of this chart';
      yield {
        at: placeInApp(app, appOptionOrigin(app, 'ServerSideApply=true')),
        severity: affected.length > 0 ? 'error' : 'warning',
        message:
          `This Argo CD is older than the cluster, so under ServerSideApply it cannot compare ${what}: ` +
          `".${path.join('.')}: field not declared in schema". Turn on ServerSideDiff, or upgrade Argo CD${argocd.before ? ` to ${argocd.before}` : ''}.`,
        related: [...versions.sourcesOf('argocd'), ...versions.sourcesOf('kubernetes')].map(
          ({ at, component, evidence }) => ({ at, message: `The ${component} version is known from ${evidence}` }),
        ),
        inVersions: { kubernetes },
        restsOnAbsence: true,
        fixes: turnOnServerSideDiff(app),
      };
      return;
    }
    yield* newerFields(app, context);
  },
};

/** The fields of an app's manifests that the cluster may know, and Argo CD's own schema does not. */
function* newerFields(app: App, { catalog, versions }: RuleContext): Generator<Problem> {
  const [argocd, cluster] = [versions.candidates('argocd').at(-1), versions.candidates('kubernetes').at(-1)];
  const isKnown = versions.sourcesOf('argocd').length > 0 && !versions.isBeyondData('argocd', 'behaviour');
  const compiled = isKnown && argocd && compiledSchemaOf(argocd);
  if (!compiled || !cluster || [compiled, cluster].some((one) => isOlderThanKnown('kubernetes', one))) return;
  for (const resource of app.resources) {
    const { apiVersion, kind, group, type, value } = resource;
    // Those two are compared without a schema.
    if (!isBuiltInGroup(group) || type in DROPPED_VALUES || !mergesByStructure(app, resource)) continue;
    const [old, current] = [compiled, cluster].map((version) => schemaOf(catalog, apiVersion, kind, version));
    const { path } =
      (old && old !== current ? validate(old, value) : []).find(
        (one) =>
          one.keyword === 'unknown' &&
          current?.at(one.path) &&
          isPresent(value, ...one.path) &&
          isAffected(app, resource, one.path),
      ) ?? {};
    if (!path || !isCertain(resource, 'complete')) continue;
    yield {
      at: placeOfDrift(app, keyOriginAt(value, ...path)).at,
      severity: 'warning',
      message: `Under ServerSideApply this Argo CD compares by the schema of Kubernetes ${formatVersion(compiled)}, which lacks ${formatPath(path)} of ${kindAndName(resource)}, so the comparison of ${theApp(app)} can fail ("field not declared in schema"). Turn on ServerSideDiff, or upgrade Argo CD.`,
      restsOnAbsence: true,
      cause: 'newer field',
      fixes: turnOnServerSideDiff(app),
    };
  }
}

const mergesByStructure = (app: App, resource: Resource): boolean =>
  diffStrategyOf(app, resource).name === 'structured-merge';

function isAffected(app: App, resource: Resource, path: Path): boolean {
  if (!isSurelyCompared(resource)) return false;
  return mergesByStructure(app, resource) && isIgnored(app, resource, path) === false;
}

function hasUnseenDeployments(app: App, { types, path }: ServerWrittenField): boolean {
  const isUnseen = app.charts.some(({ rendered, name }) => !rendered && !/crd|common|library/i.test(name));
  const anyDeployment = { group: 'apps', kind: 'Deployment', name: undefined, namespace: undefined };
  return (
    isUnseen &&
    types.includes('apps/Deployment') &&
    diffStrategyOf(app).name === 'structured-merge' &&
    isIgnored(app, anyDeployment, path) === false
  );
}
