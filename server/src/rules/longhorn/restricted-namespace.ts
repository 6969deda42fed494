import type { App, Resource } from '../../deployment/model';
import { hasAppOption } from '../../deployment/sync/options';
import { at, isAbsent } from '../../document/access';
import { withoutCommentLines } from '../../document/lines';
import { locationKey } from '../../document/origin';
import type { Path } from '../../document/value';
import { type Field, fieldAt } from '../../semantic/longhorn/fields';
import { clusterAround, isLonghornChart, isManager } from '../../semantic/longhorn/installation';
import { type Home, homesAround } from '../../semantic/longhorn/namespace';
import { filesTouchingPodSecurity, type TalosDefault, talosDefaultOf } from '../../semantic/longhorn/talos';
import { upstreamInstallsOf } from '../../semantic/longhorn/upstream-installs';
import { documentsOf } from '../../workspace/documents';
import { isYamlPath } from '../../workspace/inventory';
import { set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';
import { changing } from './support/field-problems';

const ENFORCE = 'pod-security.kubernetes.io/enforce';
const OWN_LABEL = ['metadata', 'labels', ENFORCE];
const MANAGED_LABEL = ['spec', 'syncPolicy', 'managedNamespaceMetadata', 'labels', ENFORCE];

const enforcing = (level: string): string =>
  longhornApp(NO_PRE_UPGRADE_JOB, undefined, {
    spec: `syncPolicy:\n  syncOptions: [CreateNamespace=true]\n  managedNamespaceMetadata:\n    labels:\n      ${ENFORCE}: ${level}`,
  });

export const restrictedNamespace: Rule = {
  id: 'longhorn/restricted-namespace',
  severity: 'warning',
  types: ['Namespace'],
  docs: {
    summary: "Longhorn's namespace enforces a Pod Security level that its pods cannot meet.",
    symptoms: ['violates PodSecurity'],
    why: `The manager, instance managers and CSI plugin are privileged and mount host paths, so under \`baseline\` or \`restricted\` they are never
created. Talos enforces \`baseline\` where there is no label. That is reported if Git creates the namespace, and the repository has a machine
configuration that says so, or generates one with talhelper, Omni or Terraform. It is taken to be that of Argo CD's own cluster, or of the
destination with its name. Nothing is said if a patch that cannot be read may lift the default, or if another file may set the label.`,
    fix: 'Sets the level to `privileged`, for every pod in that namespace. It is not offered in a template that makes other namespaces, or their apps, too.',
    bad: { 'apps/longhorn.yaml': enforcing('baseline') },
    good: { 'apps/longhorn.yaml': enforcing('privileged') },
    references: ['https://kubernetes.io/docs/concepts/security/pod-security-admission/'],
  },

  *checkResource(resource) {
    const level = fieldAt(resource, ...OWN_LABEL);
    if (level && resource.name && homesAround(resource.unit).some(({ namespace }) => namespace === resource.name))
      yield* tooStrict(level, isShared(resource, OWN_LABEL));
  },

  *checkApp(app) {
    const level = fieldAt(app.resource, ...MANAGED_LABEL);
    if (level && app.namespace && homesAround(app).some(({ namespace }) => namespace === app.namespace))
      yield* tooStrict(level, isShared(app.resource, MANAGED_LABEL));
    const home = isInstaller(app) ? homesAround(app).find(({ unit }) => unit === app) : undefined;
    if (home) yield* leftAtDefault(app, home);
  },
};

const isInstaller = (app: App): boolean =>
  app.charts.some(isLonghornChart) || app.resources.some(isManager) || upstreamInstallsOf(app).length > 0;

/** Whether the text that gives or would give the label also serves other namespaces, which would lose their protection. */
function isShared(resource: Resource, path: Path): boolean {
  const placeOf = ({ value, origin }: Resource): string => locationKey(at(value, ...path)?.origin ?? origin);
  const namespaceOf = ({ app, name }: Resource): string | undefined => (app ? app.namespace : name);
  return resource.unit.tree.model
    .ofType(resource.type)
    .some((one) => !one.isPartial && placeOf(one) === placeOf(resource) && namespaceOf(one) !== namespaceOf(resource));
}

function* tooStrict(level: Field, servesOthers: boolean): Generator<Problem> {
  if (level.text !== 'baseline' && level.text !== 'restricted') return;
  yield {
    at: level.origin,
    message: `Longhorn runs in this namespace and its pods are privileged, so the level ${level.text} refuses them. Enforce privileged.`,
    fixes: servesOthers ? [] : [{ ...changing(level, 'privileged'), title: 'Allow privileged pods in this namespace' }],
  };
}

function* leftAtDefault(app: App, { namespace, origin }: Home): Generator<Problem> {
  const talos = namespace ? talosDefaultOf(app.tree.model.snapshot) : undefined;
  if (!namespace || !talos || !runsOn(app, talos)) return;
  if (['kube-system', ...talos.exemptNamespaces].includes(namespace)) return;
  const declared = clusterAround(app)
    .ofType('Namespace')
    .filter(({ name = namespace }) => name === namespace);
  const isCreated = app.namespace === namespace && hasAppOption(app, 'CreateNamespace=true') === true;
  const isShipped = upstreamInstallsOf(app).some(({ isManifest }) => isManifest);
  // One that is made by hand may have been labelled by hand.
  if (!(declared.length > 0 || isCreated || isShipped) || mayBeLabelled(app, namespace, declared)) return;
  const [own] = declared;
  const [holder, path] = own ? [own, OWN_LABEL] : [app.resource, MANAGED_LABEL];
  // A Namespace that the app deploys wins over managed metadata.
  const isFixable = (own ?? (isCreated && !isShipped)) && !isShared(holder, path);
  const isOwnedByApp = own?.unit === app;
  yield {
    at: isOwnedByApp ? own.origin : isCreated ? app.origin : origin,
    message: `Talos enforces the Pod Security level ${talos.level} where a namespace has no label, so Longhorn's privileged pods are refused in ${namespace}. Label it ${ENFORCE}: privileged.`,
    related: [
      { at: talos.at, message: 'The Talos configuration' },
      ...(isOwnedByApp ? [{ at: app.origin, message: 'This Application installs Longhorn' }] : []),
      ...(own && !isOwnedByApp ? [{ at: own.origin, message: 'The Namespace' }] : []),
    ],
    restsOnAbsence: true,
    fixes: isFixable ? [unsafeFix('Allow privileged pods in this namespace', set(holder, path, 'privileged'))] : [],
  };
}

function runsOn({ cluster, tree }: App, { clusterNames }: TalosDefault): boolean {
  if (cluster !== 'in-cluster') return cluster !== undefined && clusterNames.includes(cluster);
  return !tree.apps.some((other) => clusterNames.includes(other.cluster ?? ''));
}

function mayBeLabelled(app: App, namespace: string, declared: readonly Resource[]): boolean {
  const { apps, model } = app.tree;
  const sharing = apps.filter((one) => one.cluster === app.cluster && (one.namespace ?? namespace) === namespace);
  if (
    app.mayPatchUnseen('Namespace') ||
    declared.some(({ value, maybe }) => maybe || !isAbsent(value, ...OWN_LABEL)) ||
    sharing.some(({ resource }) => !isAbsent(resource.value, ...MANAGED_LABEL))
  )
    return true;
  // Terraform, a policy or a chart that we cannot render may set it too.
  const { snapshot } = model;
  const judged = [app.resource, ...model.ofType('Namespace').filter(({ unit }) => unit.tree.apps.length > 0)];
  return filesTouchingPodSecurity(snapshot).some((file) => {
    const text = snapshot.text(file) ?? '';
    const documents = isYamlPath(file) ? (documentsOf(snapshot, file) ?? []) : [{ start: 0, end: text.length }];
    return documents.some(({ start, end }) => {
      const code = withoutCommentLines(text.slice(start, end));
      const isJudged = judged.some(({ origin }) => origin.file === file && start <= origin.start && origin.start < end);
      return (
        !isJudged &&
        /pod-security\.kubernetes\.io(?:\/|~1)enforce(?!-)/.test(code) &&
        (code.includes(namespace) || /longhorn/.test(`${file} ${code}`))
      );
    });
  });
}
