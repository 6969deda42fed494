import { argoDocs } from '../../../catalog/argocd-annotations';
import { isClusterScopedKind } from '../../../deployment/kinds';
import type { App, AppTree, Resource } from '../../../deployment/model';
import { hasAppOption } from '../../../deployment/sync/options';
import { timingOf } from '../../../deployment/sync/order';
import type { Truth } from '../../../document/value';
import { exclusionOf, versionsThatApply } from '../../../semantic/argocd/exclusions';
import { crdScopesIn } from '../../../semantic/argocd/group-kind';
import { refusesKind } from '../../../semantic/argocd/project-limits';
import { projectNameOf, projectsNamed, refusalPlace, type Verdict, verdictOn } from '../../../semantic/argocd/projects';
import { theApp } from '../../../semantic/wording';
import { groupBy } from '../../../util/group-by';
import { append, type Fix, judgementFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { appOptionOrigin, placeInApp } from '../../support/app-fixes';
import { inProject, WEB } from '../support/examples/apps';

const CREATE_NAMESPACE = 'CreateNamespace=true';

type KindVerdict = Verdict<NonNullable<ReturnType<typeof refusesKind>>>;
type Named = Pick<Resource, 'group' | 'kind' | 'name'>;

export const projectForbidsKind: Rule = {
  id: 'argocd/project-forbids-kind',
  severity: 'error',
  docs: {
    summary: 'An app deploys a kind that its AppProject does not permit.',
    symptoms: ['resource … is not permitted in project'],
    why: `The whole sync fails with "is not permitted in project". A cluster-scoped kind is denied unless \`clusterResourceWhitelist\` has it; a
namespaced kind is allowed unless \`namespaceResourceWhitelist\` exists and lacks it; the blacklists win. \`CreateNamespace=true\` needs
Namespace too, but only while the namespace does not exist, so that is advice. A custom kind is judged by the scope in its CRD, and without
the CRD only if both scopes refuse it. The project \`default\` keeps the whitelist that Argo CD gave it unless it has one of its own.
It is a warning if the project is not deployed under the same root as the app.`,
    fix: 'Adds the kind to the whitelist, for every app of the project.',
    bad: { ...WEB, ...inProject(), 'web/namespace.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: web\n' },
    good: inProject({ more: 'clusterResourceWhitelist:\n  - group: ""\n    kind: Namespace' }),
    references: [argoDocs('user-guide/projects/#managing-projects')],
  },

  *checkApp(app) {
    if (app.resources.length === 0 || projectsNamed(projectNameOf(app), app.tree).length === 0) return;
    const applied = app.resources.filter(
      (one) => !one.maybe && !exclusionOf(one)?.at && timingOf(one)?.phases.some((phase) => !phase.endsWith('Delete')),
    );
    for (const resources of groupBy(applied, ({ type }) => type).values()) {
      for (const resource of resources) {
        const verdict = judge(app, resource, isClusterScoped(resource, app.tree));
        if (!verdict) continue;
        const { project, refusal, severity } = verdict;
        yield {
          at: resource.origin,
          severity,
          message: `The project ${project.name} does not permit ${resource.type}, so ${theApp(app)} cannot sync. ${refusal.deniedBy ? `Its ${refusal.list} has it` : `Add it to ${refusal.list}`}.`,
          related: [refusalPlace(verdict, refusal.list), { at: app.origin, message: 'This app deploys it' }],
          fixes: isClusterScoped(resource, app.tree) === undefined ? [] : permit(verdict, resource),
          inVersions: versionsThatApply([resource]),
          restsOnAbsence: true,
        };
        break;
      }
    }
    yield* createdNamespace(app);
  },
};

function isClusterScoped({ type, group, kind }: Resource, tree: AppTree): Truth {
  const scope = crdScopesIn(tree).get(type);
  return scope === undefined ? isClusterScopedKind(group, kind) : scope === 'Cluster';
}

function judge(app: App, resource: Named, isCluster: Truth): KindVerdict | undefined {
  return verdictOn(app, (project) =>
    isCluster === undefined
      ? refusesKind(project, resource, true) && refusesKind(project, resource, false)
      : refusesKind(project, resource, isCluster),
  );
}

function permit({ project, refusal }: KindVerdict, { group, kind }: Named): Fix[] {
  const intents = [append(project, ['spec', refusal.list], { group, kind })];
  return refusal.deniedBy ? [] : [judgementFix(`Permit ${kind} in the project ${project.name}`, intents)];
}

function* createdNamespace(app: App): Generator<Problem> {
  if (!app.namespace || !hasAppOption(app, CREATE_NAMESPACE) || app.resources.some(({ type }) => type === 'Namespace'))
    return;
  const namespace = { group: '', kind: 'Namespace', name: app.namespace };
  const verdict = judge(app, namespace, true);
  if (!verdict) return;
  yield {
    at: placeInApp(app, appOptionOrigin(app, CREATE_NAMESPACE)),
    severity: 'info',
    message: `The project ${verdict.project.name} does not permit Namespace, so the sync fails on a cluster where ${app.namespace} does not exist yet.`,
    related: [refusalPlace(verdict, verdict.refusal.list)],
    fixes: permit(verdict, namespace),
  };
}
