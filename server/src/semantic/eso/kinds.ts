import type { KubernetesObject } from '../../deployment/model';
import { at, type Match, select, textOr } from '../../document/access';
import type { Path, Value } from '../../document/value';

export const EXTERNAL_SECRET = 'external-secrets.io/ExternalSecret';
export const CLUSTER_EXTERNAL_SECRET = 'external-secrets.io/ClusterExternalSecret';
export const SECRET_STORE = 'external-secrets.io/SecretStore';
export const CLUSTER_SECRET_STORE = 'external-secrets.io/ClusterSecretStore';
export const PUSH_SECRET = 'external-secrets.io/PushSecret';
export const CLUSTER_PUSH_SECRET = 'external-secrets.io/ClusterPushSecret';
export const GENERATOR_GROUP = 'generators.external-secrets.io';
/** A generator whose `provider` is that of a store for Vault. */
export const VAULT_GENERATOR = `${GENERATOR_GROUP}/VaultDynamicSecret`;

export const EXTERNAL_SECRET_TYPES = [EXTERNAL_SECRET, CLUSTER_EXTERNAL_SECRET];
export const PUSH_SECRET_TYPES = [PUSH_SECRET, CLUSTER_PUSH_SECRET];
export const STORE_TYPES = [SECRET_STORE, CLUSTER_SECRET_STORE];
export const ESO_TYPES = ['external-secrets.io/*', `${GENERATOR_GROUP}/*`];

const NESTED_SPECS = new Map([
  [CLUSTER_EXTERNAL_SECRET, 'externalSecretSpec'],
  [CLUSTER_PUSH_SECRET, 'pushSecretSpec'],
]);

/** A path below the spec of an ExternalSecret or PushSecret, which their cluster-wide kinds hold one level down. */
export function inSpec({ type }: KubernetesObject, ...steps: Path): Path {
  const nested = NESTED_SPECS.get(type);
  return nested === undefined ? ['spec', ...steps] : ['spec', nested, ...steps];
}

export function specAt(resource: KubernetesObject, ...steps: Path): Value | undefined {
  return at(resource.value, ...inSpec(resource, ...steps));
}

export function templatePathOf(resource: KubernetesObject): Path {
  return PUSH_SECRET_TYPES.includes(resource.type)
    ? inSpec(resource, 'template')
    : inSpec(resource, 'target', 'template');
}

export function templateAt(resource: KubernetesObject, ...steps: Path): Value | undefined {
  return at(resource.value, ...templatePathOf(resource), ...steps);
}

/** A field with a default; `undefined` if it is not known, or only maybe there. */
function choice(fallback: string, value: Value | undefined): string | undefined {
  return value?.origin.maybe ? undefined : textOr(fallback, value);
}

export function creationPolicyOf(resource: KubernetesObject): string | undefined {
  return choice('Owner', specAt(resource, 'target', 'creationPolicy'));
}

export function deletionPolicyOf(resource: KubernetesObject): string | undefined {
  return choice('Retain', specAt(resource, 'target', 'deletionPolicy'));
}

export function mergePolicyOf(resource: KubernetesObject): string | undefined {
  return choice('Replace', templateAt(resource, 'mergePolicy'));
}

/** Whether it erases the keys that others put in its Secret. */
export function replacesAllKeys(resource: KubernetesObject): boolean {
  return ['Owner', 'Orphan'].includes(creationPolicyOf(resource) ?? '');
}

/** Whether it certainly writes a Secret, rather than nothing or another kind of object. */
export function writesSecret(resource: KubernetesObject): boolean {
  const policy = creationPolicyOf(resource);
  return policy !== undefined && policy !== 'None' && targetsSecret(resource);
}

export function targetsSecret(resource: KubernetesObject): boolean {
  const manifest = specAt(resource, 'target', 'manifest');
  return !manifest || (textOr('', manifest, 'apiVersion') === 'v1' && textOr('', manifest, 'kind') === 'Secret');
}

/** What happens to a manifest that the admission webhook objects to. A ClusterExternalSecret has no webhook of its own. */
export function webhookRefusal({ type, kind }: KubernetesObject): string {
  return type === CLUSTER_EXTERNAL_SECRET
    ? 'the webhook refuses every ExternalSecret that this makes'
    : `the webhook refuses this ${kind}`;
}

/** Every value at a dotted pattern below the spec of an ExternalSecret or PushSecret. */
export function selectInSpec(resource: KubernetesObject, pattern: string): Match[] {
  return select(resource.value, inSpec(resource, ...pattern.split('.')));
}
