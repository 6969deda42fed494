import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Resource, AppTree, RenderUnit } from '../../deployment/model';
import { podReferencesOf } from '../../deployment/pods';
import { at, flagAt, isAbsent, keyOriginAt, numberAt, select, textAt, textOr, walk } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Path } from '../../document/value';
import { providedNameOf } from './users';

const ESO = 'external-secrets.io/';
const CLUSTER_WIDE = '';
const OWN_NAMESPACE = '.';

/** An object, by kind and name. */
interface Identity {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
}

/** An object without which a resource never becomes healthy. */
export interface Need extends Identity {
  readonly at: Origin;
  /** The resource is Degraded as soon as it misses the object, where a pod would just wait. */
  readonly isUrgent: boolean;
}

/** Files that name no namespace go to the same one, whichever that is. */
function namespaceOf({ namespace, value }: Resource): string | undefined {
  return namespace ?? (isAbsent(value, 'metadata', 'namespace') ? OWN_NAMESPACE : undefined);
}

function need(user: Resource, kind: string, path: Path, namespace: string | undefined, isUrgent = true): Need {
  return { kind, namespace, name: textAt(user.value, ...path), at: keyOriginAt(user.value, ...path), isUrgent };
}

function podNeeds(user: Resource): Need[] {
  const { type, value } = user;
  const waitsForNoPod =
    type === 'batch/CronJob' ||
    type === 'ReplicationController' ||
    flagAt(value, 'spec', 'suspend') !== false ||
    (!isAbsent(value, 'spec', 'replicas') && !numberAt(value, 'spec', 'replicas')) ||
    textAt(value, 'spec', 'updateStrategy', 'type') === 'OnDelete';
  return (waitsForNoPod ? [] : podReferencesOf(user))
    .filter(
      ({ isOptional, type: kind, name }) =>
        isOptional === false && (kind !== 'ServiceAccount' || textAt(name) !== 'default'),
    )
    .map(({ type: kind, path }) => need(user, kind, path, namespaceOf(user), false));
}

function storeNeeds(user: Resource): Need[] {
  return ['spec.secretStoreRef', 'spec.data.*.sourceRef.storeRef', 'spec.dataFrom.*.sourceRef.storeRef']
    .flatMap((pattern) => select(user.value, pattern))
    .map(({ path, value }) => {
      const kind = textOr('SecretStore', value, 'kind') ?? '';
      return need(user, kind, [...path, 'name'], kind === 'SecretStore' ? namespaceOf(user) : CLUSTER_WIDE);
    });
}

function credentialNeeds(user: Resource): Need[] {
  const provider = at(user.value, 'spec', 'provider');
  return (provider ? walk(provider, ['spec', 'provider']) : [])
    .filter(({ path, value }) => path.includes('auth') && textAt(value, 'name') && textAt(value, 'key'))
    .map(({ path, value }) => {
      const namespace = user.kind === 'SecretStore' ? namespaceOf(user) : textAt(value, 'namespace');
      return need(user, 'Secret', [...path, 'name'], namespace);
    });
}

function classNeeds(user: Resource): Need[] {
  const isStatic = !isAbsent(user.value, 'spec', 'volumeName');
  return isStatic ? [] : [need(user, 'StorageClass', ['spec', 'storageClassName'], CLUSTER_WIDE, false)];
}

function backendNeeds(user: Resource): Need[] {
  if (!user.unit.versions.isWithin('argocd', { since: '3.1' })) return [];
  return select(user.value, 'spec.rules.*.backendRefs.*')
    .filter(({ value }) => textOr('Service', value, 'kind') === 'Service')
    .map(({ path, value }) => {
      const namespace = isAbsent(value, 'namespace') ? namespaceOf(user) : textAt(value, 'namespace');
      return need(user, 'Service', [...path, 'name'], namespace);
    });
}

const NEEDS_BY_TYPE = new Map([
  [`${ESO}ExternalSecret`, storeNeeds],
  [`${ESO}SecretStore`, credentialNeeds],
  [`${ESO}ClusterSecretStore`, credentialNeeds],
  ['PersistentVolumeClaim', classNeeds],
  ['gateway.networking.k8s.io/HTTPRoute', backendNeeds],
]);

const keyOf = ({ kind, namespace, name }: Identity): string | undefined =>
  name === undefined || namespace === undefined ? undefined : `${kind} ${namespace} ${name}`;

/** Only for kinds whose health Argo CD waits for. Each object once. */
export const needsOf = memoize((user: Resource): Need[] => {
  const needs = (NEEDS_BY_TYPE.get(user.type) ?? podNeeds)(user).filter((one) => keyOf(one) && !one.at.maybe);
  return [...groupBy(needs, keyOf).values()].flatMap(([first]) => first ?? []);
});

/** The object that exists once the resource is applied: for some kinds a Secret, for most the resource itself. */
function productOf(resource: Resource): Identity {
  const { type, kind, name, value, group } = resource;
  const namespace = namespaceOf(resource);
  if (type === 'bitnami.com/SealedSecret') return { kind: 'Secret', namespace, name };
  if (type === 'cert-manager.io/Certificate')
    return { kind: 'Secret', namespace, name: textAt(value, 'spec', 'secretName') };
  if (type === `${ESO}ExternalSecret`) {
    const creates = /^(?:Owner|Orphan)$/.test(textOr('Owner', value, 'spec', 'target', 'creationPolicy') ?? '');
    return { kind: 'Secret', namespace, name: creates ? providedNameOf(resource) : undefined };
  }
  return { kind: ['', 'storage.k8s.io', 'external-secrets.io'].includes(group) ? kind : type, namespace, name };
}

const byProduct = memoize(({ resources }: RenderUnit | AppTree) => groupBy(resources, (one) => keyOf(productOf(one))));

export function providersOf(wanted: Need, among: RenderUnit | AppTree): readonly Resource[] {
  return byProduct(among).get(keyOf(wanted)) ?? [];
}

const byNeed = memoize(({ resources }: RenderUnit) =>
  groupBy(
    resources.flatMap((user) => needsOf(user).map((one) => ({ user, key: keyOf(one) }))),
    ({ key }) => key,
  ),
);

/** The resources of its unit that wait for it. */
export function dependentsOf(provider: Resource): Resource[] {
  return (byNeed(provider.unit).get(keyOf(productOf(provider))) ?? []).map(({ user }) => user);
}
