import { kindsOf } from '../../catalog/schemas';
import { APPLICATION, APPLICATION_SET } from '../../deployment/kinds';
import { POD_FIELDS, podSpecPathOf, WORKLOAD_TYPES } from '../../deployment/pods';
import { groupBy } from '../../util/group-by';
import {
  CLUSTER_EXTERNAL_SECRET,
  CLUSTER_PUSH_SECRET,
  EXTERNAL_SECRET,
  GENERATOR_GROUP,
  PUSH_SECRET,
  SECRET_STORE,
} from '../eso/kinds';
import { BACKUP_TARGET } from '../longhorn/backup-stores';
import { STORAGE_CLASS } from '../longhorn/classes';

export const CLAIM = 'PersistentVolumeClaim';
export const INGRESS = 'networking.k8s.io/Ingress';
export const GATEWAY = 'gateway.networking.k8s.io/Gateway';
export const ROUTES = ['HTTP', 'GRPC', 'TLS', 'TCP', 'UDP'].map((one) => `gateway.networking.k8s.io/${one}Route`);
export const ROLE = 'rbac.authorization.k8s.io/Role';
export const CLUSTER_ROLE = 'rbac.authorization.k8s.io/ClusterRole';
export const BINDINGS = [`${ROLE}Binding`, `${CLUSTER_ROLE}Binding`];
export const ISSUER = 'cert-manager.io/Issuer';
export const CLUSTER_ISSUER = 'cert-manager.io/ClusterIssuer';
export const CERTIFICATE = 'cert-manager.io/Certificate';
export const APP_PROJECT = 'argoproj.io/AppProject';
const BACKING_IMAGE = 'longhorn.io/BackingImage';

/** How to read a field that holds the name of another object. */
export interface ReferenceField {
  /** The type that it names; with `hasKind`, the one that it names by default. */
  readonly type: string;
  /** A `kind`, and perhaps a group, may stand beside the name. */
  readonly hasKind?: boolean;
  /** A `namespace` may stand beside the name. */
  readonly hasNamespace?: boolean;
  /** Patterns, from the map that holds the name, of the keys, ports or listeners that it asks for. */
  readonly parts?: readonly string[];
  /** Where its namespace is written under another name, or is that of an operator and so may be any (`*`). */
  readonly namespaceField?: string;
  /** The field may as well name an object that its own resource makes. */
  readonly mayMakeIt?: boolean;
  /** What refers works without the object. */
  readonly isOptional?: boolean;
}

type Row = readonly [
  from: readonly string[],
  pattern: string | readonly string[],
  type: string,
  options?: Omit<ReferenceField, 'type'>,
];

const KEYS = ['key', 'items.*.key'];
const OF_OPERATOR = { namespaceField: '*' };
const QUALIFIED = { hasKind: true, hasNamespace: true };

const podRows = (from: string, pod: string): Row[] => [
  ...POD_FIELDS.map(([pattern, type]): Row => {
    return [[from], `${pod}.${pattern}`, type, { parts: KEYS, isOptional: pattern.startsWith('imagePullSecrets') }];
  }),
  [[from], `${pod}.serviceAccount`, 'ServiceAccount', { isOptional: true }],
  [[from], `${pod}.priorityClassName`, 'scheduling.k8s.io/PriorityClass'],
  [[from], `${pod}.volumes.*.ephemeral.volumeClaimTemplate.spec.storageClassName`, STORAGE_CLASS],
];

const externalSecretRows = (from: string, spec: string): Row[] => [
  [[from], `${spec}.secretStoreRef.name`, SECRET_STORE, { hasKind: true }],
  [[from], `${spec}.data.*.sourceRef.storeRef.name`, SECRET_STORE, { hasKind: true }],
  [[from], `${spec}.dataFrom.*.sourceRef.storeRef.name`, SECRET_STORE, { hasKind: true }],
  [[from], `${spec}.dataFrom.*.sourceRef.generatorRef.name`, `${GENERATOR_GROUP}/`, { hasKind: true }],
  [[from], `${spec}.target.template.templateFrom.*.configMap.name`, 'ConfigMap', { parts: KEYS }],
  [[from], `${spec}.target.template.templateFrom.*.secret.name`, 'Secret', { parts: KEYS }],
];

const pushSecretRows = (from: string, spec: string): Row[] => [
  [[from], `${spec}.secretStoreRefs.*.name`, SECRET_STORE, { hasKind: true }],
  [[from], `${spec}.dataTo.*.storeRef.name`, SECRET_STORE, { hasKind: true }],
  [[from], `${spec}.selector.secret.name`, 'Secret'],
  [[from], `${spec}.selector.generatorRef.name`, `${GENERATOR_GROUP}/`, { hasKind: true }],
  [[from], `${spec}.template.templateFrom.*.configMap.name`, 'ConfigMap', { parts: KEYS }],
];

const WEBHOOKS = ['Mutating', 'Validating'].map((one) => `admissionregistration.k8s.io/${one}WebhookConfiguration`);
const INGRESS_PORT = { parts: ['port.name', 'port.number'] };

const ROWS: readonly Row[] = [
  ...WORKLOAD_TYPES.flatMap((type) => podRows(type, podSpecPathOf(type)?.join('.') ?? '')),
  [['apps/StatefulSet'], 'spec.serviceName', 'Service', { isOptional: true }],
  [['apps/StatefulSet'], 'spec.volumeClaimTemplates.*.spec.storageClassName', STORAGE_CLASS],
  [['ServiceAccount'], 'imagePullSecrets.*.name', 'Secret', { isOptional: true }],
  [['ServiceAccount'], 'secrets.*.name', 'Secret', { isOptional: true }],
  [[CLAIM], 'spec.storageClassName', STORAGE_CLASS],
  [[CLAIM], 'spec.volumeName', 'PersistentVolume'],
  [['PersistentVolume'], 'spec.storageClassName', STORAGE_CLASS, { isOptional: true }],
  [['PersistentVolume'], 'spec.claimRef.name', CLAIM, { hasNamespace: true, isOptional: true }],
  ...['nodeStage', 'nodePublish', 'nodeExpand', 'controllerPublish', 'controllerExpand'].map((step): Row => {
    return [['PersistentVolume'], `spec.csi.${step}SecretRef.name`, 'Secret', { hasNamespace: true }];
  }),
  [['autoscaling/HorizontalPodAutoscaler'], 'spec.scaleTargetRef.name', 'apps/Deployment', { hasKind: true }],
  [BINDINGS, 'roleRef.name', ROLE, { hasKind: true }],
  [BINDINGS, 'subjects.*.name', 'ServiceAccount', QUALIFIED],
  [WEBHOOKS, 'webhooks.*.clientConfig.service.name', 'Service', { hasNamespace: true }],
  [['apiregistration.k8s.io/APIService'], 'spec.service.name', 'Service', { hasNamespace: true }],
  [[INGRESS], 'spec.rules.*.http.paths.*.backend.service.name', 'Service', INGRESS_PORT],
  [[INGRESS], 'spec.defaultBackend.service.name', 'Service', INGRESS_PORT],
  [[INGRESS], 'spec.tls.*.secretName', 'Secret'],
  [[INGRESS], 'spec.ingressClassName', 'networking.k8s.io/IngressClass', { isOptional: true }],
  [ROUTES, 'spec.rules.*.backendRefs.*.name', 'Service', { ...QUALIFIED, parts: ['port'] }],
  [ROUTES, 'spec.parentRefs.*.name', GATEWAY, { ...QUALIFIED, parts: ['sectionName', 'port'] }],
  [[GATEWAY], 'spec.listeners.*.tls.certificateRefs.*.name', 'Secret', QUALIFIED],
  [[CERTIFICATE], 'spec.issuerRef.name', ISSUER, { hasKind: true }],
  [[APPLICATION], 'spec.project', APP_PROJECT, OF_OPERATOR],
  [[APPLICATION_SET], 'spec.template.spec.project', APP_PROJECT, OF_OPERATOR],
  [[APPLICATION], 'spec.destination.namespace', 'Namespace'],
  [[BACKUP_TARGET], 'spec.credentialSecret', 'Secret'],
  [[STORAGE_CLASS], 'parameters.backupTargetName', BACKUP_TARGET, OF_OPERATOR],
  [[STORAGE_CLASS], 'parameters.backingImage', BACKING_IMAGE, { ...OF_OPERATOR, mayMakeIt: true }],
  ...['provisioner', 'node-stage', 'node-publish', 'node-expand', 'controller-publish', 'controller-expand'].map(
    (step): Row => {
      const key = `csi.storage.k8s.io/${step}-secret`;
      return [[STORAGE_CLASS], ['parameters', `${key}-name`], 'Secret', { namespaceField: `${key}-namespace` }];
    },
  ),
  [['PersistentVolume'], 'spec.csi.volumeHandle', 'longhorn.io/Volume', { ...OF_OPERATOR, isOptional: true }],
  [[INGRESS, GATEWAY], ['metadata', 'annotations', 'cert-manager.io/issuer'], ISSUER],
  [[INGRESS, GATEWAY], ['metadata', 'annotations', 'cert-manager.io/cluster-issuer'], CLUSTER_ISSUER],
  ...externalSecretRows(EXTERNAL_SECRET, 'spec'),
  ...externalSecretRows(CLUSTER_EXTERNAL_SECRET, 'spec.externalSecretSpec'),
  ...pushSecretRows(PUSH_SECRET, 'spec'),
  ...pushSecretRows(CLUSTER_PUSH_SECRET, 'spec.pushSecretSpec'),
];

/** By the type that refers. To follow another field, add a row above. */
export const REFERENCE_FIELDS = groupBy(
  ROWS.flatMap(([types, pattern, type, options]) =>
    types.map((from) => ({
      from,
      pattern: typeof pattern === 'string' ? pattern.split('.') : pattern,
      type,
      ...options,
    })),
  ),
  ({ from }) => from,
);

/** Fields that name a port of what their resource selects by labels. By the type that selects. */
export const SELECTED_PORT_FIELDS = new Map([
  ['Service', { pattern: 'spec.ports.*.targetPort', types: WORKLOAD_TYPES }],
  ['networking.k8s.io/NetworkPolicy', { pattern: 'spec.ingress.*.ports.*.port', types: WORKLOAD_TYPES }],
  ['monitoring.coreos.com/PodMonitor', { pattern: 'spec.podMetricsEndpoints.*.port', types: WORKLOAD_TYPES }],
  ['monitoring.coreos.com/ServiceMonitor', { pattern: 'spec.endpoints.*.port', types: ['Service'] }],
]);

/** The fields of a pod's spec that name one of its own ports: those of probes, and of lifecycle hooks. */
export const OWN_PORT_FIELDS = ['containers', 'initContainers'].flatMap((list) =>
  ['*.httpGet', '*.tcpSocket', 'lifecycle.*.*'].map((action) => `${list}.*.${action}.port`),
);

const SECRET = { type: 'Secret', hasNamespace: true };

/**
 * For any other custom resource, and for a chart's values. The pattern is tried on a field's name, preceded by that of
 * its map and a dot. The first that fits counts.
 */
export const USUAL_FIELDS: readonly (readonly [RegExp, Basis, ReferenceField])[] = [
  [/(?:write|publish)Connection|\bremote|managedSecret/i, 'guess', SECRET],
  [/[sS]ecret(?:Key)?Ref\.name$/, 'convention', { ...SECRET, parts: ['key'] }],
  [
    /\.existing\w*Secret(?:Name)?$|existingSecret\.name$|\bsecret\.secretName$|CredentialSecret$/,
    'convention',
    { type: 'Secret' },
  ],
  [/imagePullSecrets(?:\.name)?$/, 'convention', { type: 'Secret', isOptional: true }],
  [/\.(?:secretName|\w+SecretName)$/, 'convention', { ...SECRET, mayMakeIt: true }],
  [/secrets?(?:\.name)?$/i, 'guess', SECRET],
  [/[cC]onfigMap(?:Key)?Ref\.name$/, 'convention', { type: 'ConfigMap', hasNamespace: true, parts: ['key'] }],
  [/\.existingConfig[mM]ap(?:Name)?$/, 'convention', { type: 'ConfigMap' }],
  [/configMaps?(?:Name|\.name)?$/i, 'guess', { type: 'ConfigMap', hasNamespace: true }],
  [/\.existing(?:Volume)?Claim$|persistentVolumeClaim\.claimName$/, 'convention', { type: CLAIM }],
  [/(?:claim|pvc)(?:Name|(?:Ref)?\.name)?$/i, 'guess', { type: CLAIM }],
  [/\.serviceAccountName$/, 'convention', { type: 'ServiceAccount', mayMakeIt: true }],
  [/serviceAccount(?:(?:Ref)?\.name)?$/i, 'guess', { type: 'ServiceAccount', hasNamespace: true }],
  [/services?(?:Name|(?:Ref)?\.name)$/i, 'guess', { type: 'Service', ...QUALIFIED }],
  [/\.storageClass(?:Name)?$/, 'convention', { type: STORAGE_CLASS }],
  [/\.backupTargetName$/, 'guess', { type: BACKUP_TARGET, ...OF_OPERATOR, isOptional: true }],
  [/\.backingImage$|^backingImage\.name$/, 'guess', { type: BACKING_IMAGE, ...OF_OPERATOR, isOptional: true }],
  [/^metadata\.namespace$/, 'convention', { type: 'Namespace' }],
  [/\bissuerRef\.name$/, 'convention', { type: ISSUER, hasKind: true }],
  [/\bparentRefs\.name$/, 'convention', { type: GATEWAY, ...QUALIFIED, parts: ['sectionName'] }],
  [/storeRef\.name$/i, 'guess', { type: SECRET_STORE, hasKind: true }],
  [/\bscaleTargetRef\.name$/, 'convention', { type: 'apps/Deployment', hasKind: true }],
  [/targetRef\.name$/i, 'guess', { type: 'apps/Deployment', ...QUALIFIED }],
];

export const isGeneratorType = (type: string | undefined): boolean => type?.startsWith(`${GENERATOR_GROUP}/`) === true;

const LOOKALIKES = [
  [ROLE, CLUSTER_ROLE],
  [ISSUER, CLUSTER_ISSUER],
  ['Secret', 'ConfigMap'],
  ['apps/Deployment', 'apps/StatefulSet'],
];

/** The kinds that people take for this one. */
export function lookalikesOf(type: string): string[] {
  const family = isGeneratorType(type)
    ? kindsOf(GENERATOR_GROUP).map((kind) => `${GENERATOR_GROUP}/${kind}`)
    : LOOKALIKES.find((types) => types.includes(type));
  return family?.filter((one) => one !== type) ?? [];
}

/** How we know that a field is a reference: from its API, from a name that operators agree on, or from one that only suggests it. */
export type Basis = 'api' | 'convention' | 'guess';
