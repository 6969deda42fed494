import { entriesAt, isAbsent, numberAt, select, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { STORAGE_CLASS } from '../longhorn/classes';
import { APP_PROJECT, CERTIFICATE, CLAIM, CLUSTER_ROLE, GATEWAY, INGRESS, ROLE } from './fields';

/** Objects that a controller makes of a resource. */
interface Product {
  readonly type: string;
  /** The field that names them. */
  readonly pattern: string;
  /** Their names, from that field's text; by default the text itself. */
  readonly names?: (text: string, resource: Value) => readonly string[];
  /** They are made in other namespaces too. */
  readonly isEverywhere?: boolean;
}

const NAME = 'metadata.name';
const MAX_REPLICAS = 20;

const secretAt = (...patterns: string[]): Product[] => patterns.map((pattern) => ({ type: 'Secret', pattern }));

/** For a resource that says to which namespace each goes. */
const anySecretAt = (...patterns: string[]): Product[] =>
  secretAt(...patterns).map((one) => ({ ...one, isEverywhere: true }));

const suffixed = (type: string, ...suffixes: string[]): Product => ({
  type,
  pattern: NAME,
  names: (name) => suffixes.map((suffix) => name + suffix),
});

/** cert-manager makes the Secret of a route or Gateway that names an issuer. */
const certified = (pattern: string): Product => ({
  type: 'Secret',
  pattern,
  names: (name, resource) =>
    entriesAt(resource, 'metadata', 'annotations').some(({ key }) => /cert-?manager|tls-acme/.test(key)) ? [name] : [],
});

function claimsOfSet(name: string, set: Value): string[] {
  const replicas = isAbsent(set, 'spec', 'replicas') ? 1 : (numberAt(set, 'spec', 'replicas') ?? MAX_REPLICAS);
  return select(set, 'spec.volumeClaimTemplates.*.metadata.name').flatMap(({ value }) =>
    Array.from(
      { length: Math.min(replicas || 1, MAX_REPLICAS) },
      (_, ordinal) => `${textAt(value)}-${name}-${ordinal}`,
    ),
  );
}

/** By the type of the resource. ExternalSecrets have a model of their own. */
export const MAKERS = new Map<string, readonly Product[]>([
  ['bitnami.com/SealedSecret', secretAt(NAME)],
  ['onepassword.com/OnePasswordItem', secretAt(NAME)],
  ['kafka.strimzi.io/KafkaUser', secretAt(NAME)],
  ['k8s.bitwarden.com/BitwardenSecret', secretAt('spec.secretName')],
  ['isindir.github.com/SopsSecret', secretAt('spec.secretTemplates.*.name')],
  ['secrets.doppler.com/DopplerSecret', anySecretAt('spec.managedSecret.name')],
  ['secrets-store.csi.x-k8s.io/SecretProviderClass', secretAt('spec.secretObjects.*.secretName')],
  [
    'secrets.infisical.com/InfisicalSecret',
    anySecretAt('spec.managedSecretReference.secretName', 'spec.managedKubeSecretReferences.*.secretName'),
  ],
  ...['Static', 'Dynamic', 'PKI'].map(
    (one) => [`secrets.hashicorp.com/Vault${one}Secret`, secretAt('spec.destination.name')] as const,
  ),
  [CERTIFICATE, secretAt('spec.secretName')],
  [INGRESS, [certified('spec.tls.*.secretName')]],
  [GATEWAY, [certified('spec.listeners.*.tls.certificateRefs.*.name')]],
  [
    'trust.cert-manager.io/Bundle',
    ['ConfigMap', 'Secret'].map((type) => ({ type, pattern: NAME, isEverywhere: true })),
  ],
  ['objectbucket.io/ObjectBucketClaim', ['ConfigMap', 'Secret'].map((type) => ({ type, pattern: NAME }))],
  [
    'postgresql.cnpg.io/Cluster',
    [
      suffixed('Secret', '-app', '-superuser', '-ca', '-server', '-replication'),
      suffixed('Service', '-rw', '-ro', '-r'),
      suffixed('ServiceAccount', ''),
    ],
  ],
  [
    'opentelemetry.io/OpenTelemetryCollector',
    [suffixed('Service', '-collector', '-collector-headless', '-collector-monitoring')],
  ],
  ['rabbitmq.com/RabbitmqCluster', [suffixed('Service', '', '-nodes'), suffixed('Secret', '-default-user')]],
  [
    'elasticsearch.k8s.elastic.co/Elasticsearch',
    [suffixed('Service', '-es-http'), suffixed('Secret', '-es-elastic-user', '-es-http-certs-public')],
  ],
  ['apps/StatefulSet', [{ type: CLAIM, pattern: NAME, names: claimsOfSet }]],
]);

/** Namespaces that come with a cluster. */
export const SYSTEM_NAMESPACE = /^(?:default|kube-.*|openshift(?:-.*)?)$/;

/** By type: the names that a cluster, or what is usually on it, provides. */
export const BUILT_IN = new Map([
  ['Namespace', SYSTEM_NAMESPACE],
  ['ServiceAccount', /^(?:default|builder|deployer|pipeline)$/],
  ['ConfigMap', /^(?:kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-root-cert|linkerd-identity-trust-roots)$/],
  ['Service', /^(?:kubernetes|kube-dns|argocd-(?:server|repo-server|dex-server|applicationset-controller))$|@/],
  [CLUSTER_ROLE, /^(?:cluster-admin|admin|edit|view|cluster-reader|cluster-monitoring-view|system:.*)$/],
  [ROLE, /^(?:extension-apiserver-authentication-reader|system:.*)$/],
  ['scheduling.k8s.io/PriorityClass', /^system-/],
  [
    STORAGE_CLASS,
    /^(?:-|default|standard(?:-rwo)?|gp[23](?:-csi)?|local-path|hostpath|managed-csi|longhorn(?:-static)?)$/,
  ],
  [APP_PROJECT, /^default$/],
]);
