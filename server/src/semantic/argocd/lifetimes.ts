import { CRD } from '../../deployment/kinds';
import type { Resource } from '../../deployment/model';
import { podSpecPathOf, WORKLOAD_TYPES } from '../../deployment/pods';
import { isCompared, timingOf } from '../../deployment/sync/order';
import { isAbsent, itemsAt, rawTextAt, search, textAt } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { isCertain } from '../certainty';
import { maybeInNamespace } from '../narrowing';
import { APP_PROJECT, BINDINGS } from '../references/fields';
import { type Reference, referencesOf, referencesTo } from '../references/references';
import { companyOf, selectedBy, usedBy, usersOf } from '../references/users';
import { deletePoliciesOf, JOB } from './hooks';

const inGroup = (group: string, ...kinds: string[]): string[] => kinds.map((kind) => `${group}/${kind}`);

/** They hold data or credentials. */
export const DATA_TYPES = [
  'Secret',
  'PersistentVolumeClaim',
  ...inGroup('external-secrets.io', 'ExternalSecret', 'ClusterExternalSecret', 'SecretStore', 'ClusterSecretStore'),
  ...inGroup('longhorn.io', 'Setting', 'Node', 'Volume', 'RecurringJob', 'BackupTarget', 'BackingImage'),
];

/** They are of use by themselves, so they have to last unless only hooks use them. */
export const STANDING_TYPES = [
  ...WORKLOAD_TYPES.filter((type) => type !== JOB && type !== 'Pod'),
  'Service',
  'Namespace',
  'PersistentVolume',
  'ResourceQuota',
  'LimitRange',
  CRD,
  APP_PROJECT,
  'autoscaling/HorizontalPodAutoscaler',
  'policy/PodDisruptionBudget',
  'storage.k8s.io/StorageClass',
  'scheduling.k8s.io/PriorityClass',
  ...inGroup('networking.k8s.io', 'Ingress', 'IngressClass'),
  ...inGroup('gateway.networking.k8s.io', 'Gateway', 'HTTPRoute', 'GRPCRoute'),
  ...inGroup('admissionregistration.k8s.io', 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'),
  ...inGroup('cert-manager.io', 'Issuer', 'ClusterIssuer'),
  'postgresql.cnpg.io/Cluster',
];

/** They have to last as long as what uses them. */
export const SUPPORTING_TYPES = [
  'ConfigMap',
  'ServiceAccount',
  'networking.k8s.io/NetworkPolicy',
  'cert-manager.io/Certificate',
  'bitnami.com/SealedSecret',
  ...inGroup('rbac.authorization.k8s.io', 'Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding'),
];

export const hasOrdinaryUser = usedBy(isCompared);

export const isMeantToGo = (hook: Resource): boolean => deletePoliciesOf(hook)?.includes('HookSucceeded') !== false;

const isSupporting = ({ type }: Resource): boolean => SUPPORTING_TYPES.includes(type);

/** It may be a hook that runs and ends, as a Job or a Workflow does. */
const isTask = (resource: Resource): boolean =>
  !isCompared(resource) &&
  timingOf(resource)?.phases.length !== 0 &&
  !isSupporting(resource) &&
  !DATA_TYPES.includes(resource.type) &&
  (!STANDING_TYPES.includes(resource.type) || isMeantToGo(resource));

const hasTask = memoize((company: readonly Resource[]) => company.some(isTask));

const isBinding = ({ type }: Resource): boolean => BINDINGS.includes(type);

/** Fields in which any word may be the host name of a Service. */
const FREE_TEXT = /^(?:args|command|value|data|source)$/;

const hostsIn = memoizeByContent(({ value }: Resource) => {
  const texts = search(
    value,
    ({ kind }, path) =>
      kind === 'scalar' &&
      path
        .filter((step) => typeof step === 'string')
        .slice(-2)
        .some((key) => FREE_TEXT.test(key)),
  );
  return [...new Set(texts.flatMap((one) => rawTextAt(one.value)?.match(/[\w-]+/g) ?? []))].map(
    (host) => `Service ${host}`,
  );
});

/** What resources need without a field that names it: a host that they call, the pods behind a Service, their defaults. */
const byUnnamedNeed = memoize((company: readonly Resource[]) => {
  const needsOf = (user: Resource): (string | Resource)[] => {
    const pod = podSpecPathOf(user.type);
    const isDefault = pod && ['serviceAccountName', 'serviceAccount'].every((key) => isAbsent(user.value, ...pod, key));
    return [
      `Namespace ${user.namespace}`,
      ...(isDefault ? ['ServiceAccount default'] : []),
      ...hostsIn(user),
      ...(user.type === 'Service' ? selectedBy(user, company) : []),
    ];
  };
  return groupBy(
    company.flatMap((user) => needsOf(user).map((need) => ({ user, need }))),
    ({ need }) => need,
  );
});

/** The resources that would miss this one. A binding is missed by what runs as its subjects. */
function directUsersOf(resource: Resource, company: readonly Resource[]): Resource[] {
  const { type, name, kind } = resource;
  const needing = (need: string | Resource): Resource[] =>
    (byUnnamedNeed(company).get(need) ?? []).map(({ user }) => user);
  const runningAs = ({ target }: Reference): Resource[] => [
    ...referencesTo(target, company).flatMap(({ from }) => (isBinding(from) ? [] : from)),
    ...maybeInNamespace(needing(`ServiceAccount ${target.name}`), target.namespace),
  ];
  if (isBinding(resource))
    return referencesOf(resource)
      .filter(({ target }) => target.type === 'ServiceAccount')
      .flatMap(runningAs);
  if (kind === 'NetworkPolicy') return selectedBy(resource, company);
  const unnamed = maybeInNamespace(needing(`${type} ${name}`), type === 'Service' ? '' : resource.namespace);
  // A binding gives something to its subjects, and needs nothing of them.
  const named = usersOf(resource, company).filter((user) => type !== 'ServiceAccount' || !isBinding(user));
  return [...needing(resource), ...named, ...unnamed].filter((user) => user !== resource);
}

/** Its users, where a binding or ConfigMap among them stands for those that use it in turn. */
export function endUsersOf(resource: Resource): Resource[] {
  const company = companyOf(resource);
  const reached = new Set([resource]);
  for (const one of reached)
    if (one === resource || isSupporting(one)) for (const user of directUsersOf(one, company)) reached.add(user);
  // Beside a Job, a grant to the default account is for the Job, though every pod that names no account has it too.
  const isForDefault = [...reached].some(
    (one) => isBinding(one) && itemsAt(one.value, 'subjects').some((subject) => textAt(subject, 'name') === 'default'),
  );
  const users = [...reached].filter((one) => one !== resource && !isSupporting(one));
  return isForDefault && users.some(isTask) ? users.filter(isTask) : users;
}

/** Whether a resource is needed between syncs, for certain. */
export function hasToLast(resource: Resource): boolean {
  if (isCompared(resource)) return true;
  if (isTask(resource) || !timingOf(resource)?.phases.length) return false;
  if (DATA_TYPES.includes(resource.type)) return resource.group === 'external-secrets.io';
  return isSupporting(resource) ? supportsWhatLasts(resource) : !servesOnlyTasks(resource);
}

function supportsWhatLasts(resource: Resource): boolean {
  const users = endUsersOf(resource);
  // A permission can be lent for the time of a hook.
  if (isMeantToGo(resource) && resource.group.startsWith('rbac.') && users.some(isTask)) return false;
  if (users.length > 0) return users.some(hasToLast);
  // A Job can read a ConfigMap through the API, so only an app without one shows that it is for something else.
  const { owner } = resource;
  return owner !== undefined && isCertain(owner, 'complete') && !isMeantToGo(resource) && !hasTask(owner.resources);
}

/** As a database that only a test's Job reaches, through a Service, is. */
function servesOnlyTasks(resource: Resource): boolean {
  const company = companyOf(resource);
  const reached = new Set([resource]);
  for (const one of reached) {
    if (isTask(one) || (DATA_TYPES.includes(one.type) && !isCompared(one))) continue;
    const isService = one.type === 'Service';
    const isExposed = isService && /^(?:LoadBalancer|NodePort)$/.test(textAt(one.value, 'spec', 'type') ?? '');
    if (isCompared(one) || isExposed) return false;
    const users = [...endUsersOf(one), ...(isService ? selectedBy(one, company) : [])];
    if (users.length === 0) return one.name === undefined && hasTask(company);
    for (const user of users) reached.add(user);
  }
  return [...reached].some((one) => isTask(one) || (one.name === undefined && hasTask(company)));
}

/** The PreSync hooks that could not run if it came only in the Sync phase. */
export function earlyUsersOf(resource: Resource): Resource[] {
  const users = endUsersOf(resource).flatMap((user) => (user.type === 'Service' ? endUsersOf(user) : user));
  return [...new Set(users)].filter(
    (user) =>
      user !== resource &&
      timingOf(user)?.phases.includes('PreSync') &&
      (isTask(user) || podSpecPathOf(user.type) || !podSpecPathOf(resource.type)),
  );
}
