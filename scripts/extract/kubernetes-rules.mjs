// What the API server's validation code demands of single fields, which the Go types do not say or say wrongly.
// A field is named by its Go type. test/oracle/built-in-schemas.test.ts holds every use of a row to a real server.

const names = (text) => text.trim().split(/\s+/);

/** The newest server that the rows were compared with. Of later fields, only the names and types are taken. */
export const COMPARED_UP_TO = 34;

/** The stable kinds whose values are judged, by the format of their names. Of others, only names and types are. */
export const NAME_FORMATS = new Map(
  Object.entries({
    'dns-label': 'Namespace Service StatefulSet',
    'path-segment': 'ClusterRole ClusterRoleBinding Role RoleBinding PodDisruptionBudget APIService',
    'dns-subdomain': `CSIDriver ConfigMap CronJob CustomResourceDefinition DaemonSet Deployment EndpointSlice Endpoints
      HorizontalPodAutoscaler Ingress IngressClass Job LimitRange MutatingWebhookConfiguration NetworkPolicy
      PersistentVolume PersistentVolumeClaim Pod PriorityClass ReplicaSet ResourceQuota RuntimeClass Secret
      ServiceAccount StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
      ValidatingWebhookConfiguration`,
  }).flatMap(([format, kinds]) => names(kinds).map((kind) => [kind, format])),
);

/** Marked optional, but refused when absent. */
export const REQUIRED = new Set(
  names(`
    Container.image PodTemplateSpec.spec Deployment.spec DaemonSet.spec StatefulSet.spec Job.spec CronJob.spec
    JobTemplateSpec.spec PersistentVolumeClaim.spec PersistentVolumeClaimSpec.accessModes
    PersistentVolumeClaimSpec.resources PersistentVolume.spec PersistentVolumeSpec.accessModes
    PersistentVolumeSpec.capacity Pod.spec Ingress.spec HTTPIngressPath.pathType HorizontalPodAutoscaler.spec
    ConfigMapKeySelector.name SecretKeySelector.name ConfigMapEnvSource.name SecretEnvSource.name
    ConfigMapVolumeSource.name ConfigMapProjection.name SecretProjection.name SecretVolumeSource.secretName
    IngressServiceBackend.port IngressClassSpec.controller CustomResourceDefinitionVersion.schema
    CustomResourceValidation.openAPIV3Schema ValidatingAdmissionPolicyBindingSpec.policyName
    ValidatingAdmissionPolicyBindingSpec.validationActions EphemeralVolumeSource.volumeClaimTemplate
    VolumeNodeAffinity.required AggregationRule.clusterRoleSelectors
  `),
);

/** Marked required, but accepted when absent. So is every boolean, and every number that may be 0. */
export const OPTIONAL = new Set(
  names(`
    RoleRef.apiGroup HTTPHeader.value Sysctl.value PreferredSchedulingTerm.preference LimitRangeSpec.limits
    PodFailurePolicy.rules PodFailurePolicyOnPodConditionsPattern.status EndpointSlice.endpoints
    ScaleIOVolumeSource.secretRef ScaleIOPersistentVolumeSource.secretRef CSIDriver.spec TokenRequest.audience
  `),
);

/** Nothing in these is judged but names and types: the server does not look, or only behind a feature gate. */
export const NOT_VALIDATED = new Set(
  names(`
    PersistentVolumeClaim.status PodSpec.ephemeralContainers ObjectMeta.ownerReferences ObjectMeta.managedFields
    JobTemplateSpec.metadata PersistentVolumeClaimSpec.dataSource MetricIdentifier.selector Volume.image
    EnvVarSource.fileKeyRef Container.restartPolicyRules Lifecycle.stopSignal VolumeProjection.clusterTrustBundle
    VolumeProjection.podCertificate Endpoint.hints
  `),
);

/** String types whose constants are the only choices, though they have no `+enum` marker. */
export const ENUMS = new Set(
  names(`
    PersistentVolumeClaimRetentionPolicyType LabelSelectorOperator MetricSourceType MetricTargetType
    ScalingPolicySelect HPAScalingPolicyType ResourceScope ConversionStrategyType ResourceResizeRestartPolicy
    VolumeLifecycleMode FSGroupPolicy ParameterNotFoundActionType ValidationAction
  `),
);

const PORT = { minimum: 1, maximum: 65535 };
const LABELS = { keyFormat: 'label-key', format: 'label-value' };

/** Of a list or map, the facts hold for its members. A zero passes where Go cannot tell it from an absent field. */
const ROWS = [
  [
    { format: 'dns-label' },
    `Container.name Volume.name ServicePort.name EndpointPort.name PodSpec.hostname PodSpec.subdomain
    CustomResourceDefinitionNames.plural CustomResourceDefinitionNames.singular CustomResourceDefinitionNames.shortNames
    CustomResourceDefinitionNames.categories CustomResourceDefinitionVersion.name IngressServiceBackend.name
    RuntimeClass.handler PodAffinityTerm.namespaces StatefulSetSpec.serviceName ContainerResourceMetricSource.container
    ValidatingWebhook.admissionReviewVersions MutatingWebhook.admissionReviewVersions`,
  ],
  [
    { format: 'dns-subdomain' },
    `PodSpec.serviceAccountName PodSpec.priorityClassName PodSpec.runtimeClassName PodSpec.nodeName
    ConfigMapKeySelector.name SecretKeySelector.name PersistentVolumeClaimSpec.storageClassName
    PersistentVolumeSpec.storageClassName IngressSpec.ingressClassName IngressTLS.secretName
    ValidatingAdmissionPolicyBindingSpec.policyName HostAlias.hostnames`,
  ],
  [{ format: 'domain' }, 'CustomResourceDefinitionSpec.group'],
  [{ format: 'webhook-name' }, 'ValidatingWebhook.name MutatingWebhook.name'],
  [{ format: 'webhook-url' }, 'WebhookClientConfig.url'],
  [{ format: 'external-name' }, 'ServiceSpec.externalName'],
  [{ format: 'domain-path' }, 'IngressClassSpec.controller'],
  [{ format: 'driver-name' }, 'CSIPersistentVolumeSource.driver CSIVolumeSource.driver'],
  [{ format: 'annotation-key' }, 'StorageClass.provisioner'],
  [{ format: 'limit-type' }, 'LimitRangeItem.type'],
  [{ format: 'json-path' }, 'CustomResourceColumnDefinition.jsonPath'],
  [{ keyFormat: 'quota-name' }, 'ResourceQuotaSpec.hard'],
  [{ format: 'name-prefix' }, 'ConfigMapEnvSource.name SecretEnvSource.name'],
  [{ format: 'host' }, 'IngressRule.host IngressTLS.hosts'],
  [
    { format: 'label-key' },
    'LabelSelectorRequirement.key NodeSelectorRequirement.key Toleration.key PodAffinityTerm.topologyKey ServicePort.appProtocol',
  ],
  [{ format: 'label-value' }, 'LabelSelectorRequirement.values Toleration.value'],
  [{ format: 'header-name' }, 'HTTPHeader.name'],
  [LABELS, 'ObjectMeta.labels LabelSelector.matchLabels PodSpec.nodeSelector ServiceSpec.selector'],
  [{ keyFormat: 'annotation-key' }, 'ObjectMeta.annotations'],
  [{ keyFormat: 'resource-name' }, 'ResourceRequirements.limits ResourceRequirements.requests'],
  [{ keyFormat: 'data-key' }, 'ConfigMap.data ConfigMap.binaryData'],
  [{ format: 'data-key' }, 'ConfigMapKeySelector.key SecretKeySelector.key'],
  [{ format: 'env-name' }, 'EnvVar.name EnvFromSource.prefix'],
  [
    { format: 'relative-path' },
    'VolumeMount.subPath VolumeMount.subPathExpr KeyToPath.path DownwardAPIVolumeFile.path SeccompProfile.localhostProfile',
  ],
  [{ format: 'descending-path' }, 'HostPathVolumeSource.path LocalVolumeSource.path'],
  [{ format: 'absolute-path' }, 'NFSVolumeSource.path ServiceReference.path'],
  [{ format: 'field-path' }, 'ObjectFieldSelector.fieldPath'],
  [{ format: 'ip' }, 'HostAlias.ip PodDNSConfig.nameservers'],
  [{ format: 'routable-ip' }, 'EndpointAddress.ip ServiceSpec.externalIPs'],
  [{ format: 'padded-cidr' }, 'ServiceSpec.loadBalancerSourceRanges'],
  [{ format: 'cidr' }, 'IPBlock.cidr IPBlock.except'],
  [{ format: 'cluster-ip' }, 'ServiceSpec.clusterIP ServiceSpec.clusterIPs'],
  [{ format: 'container-resource' }, 'ResourceFieldSelector.resource'],
  [{ format: 'time-zone' }, 'CronJobSpec.timeZone'],
  [{ format: 'port-name' }, 'ContainerPort.name ServiceBackendPort.name'],
  [PORT, 'ContainerPort.containerPort ServicePort.port GRPCAction.port'],
  [{ ...PORT, minimum: 0 }, 'ContainerPort.hostPort ServiceBackendPort.number'],
  [{ ...PORT, format: 'port-name' }, 'HTTPGetAction.port TCPSocketAction.port NetworkPolicyPort.port'],
  [{ ...PORT, minimum: 0, format: 'port-name' }, 'ServicePort.targetPort'],
  [{ minimum: 0, format: 'percentage' }, 'RollingUpdateDeployment.maxSurge'],
  [
    { minimum: 0, format: 'share' },
    `RollingUpdateDeployment.maxUnavailable RollingUpdateDaemonSet.maxSurge
    RollingUpdateDaemonSet.maxUnavailable PodDisruptionBudgetSpec.minAvailable PodDisruptionBudgetSpec.maxUnavailable`,
  ],
  [
    { minimum: 0, maximum: 0o777, format: 'file-mode' },
    `SecretVolumeSource.defaultMode ConfigMapVolumeSource.defaultMode ProjectedVolumeSource.defaultMode
    DownwardAPIVolumeSource.defaultMode KeyToPath.mode DownwardAPIVolumeFile.mode`,
  ],
  [
    { minimum: 0, maximum: 2 ** 31 - 1 },
    `SecurityContext.runAsUser SecurityContext.runAsGroup PodSecurityContext.runAsUser PodSecurityContext.runAsGroup
    PodSecurityContext.fsGroup PodSecurityContext.supplementalGroups`,
  ],
  [
    { minimum: 0 },
    `DeploymentSpec.replicas DeploymentSpec.revisionHistoryLimit DeploymentSpec.minReadySeconds StatefulSetSpec.replicas
    JobSpec.backoffLimit JobSpec.completions JobSpec.parallelism JobSpec.ttlSecondsAfterFinished
    CronJobSpec.successfulJobsHistoryLimit CronJobSpec.failedJobsHistoryLimit CronJobSpec.startingDeadlineSeconds
    Probe.initialDelaySeconds Probe.timeoutSeconds Probe.periodSeconds Probe.failureThreshold
    Probe.successThreshold JobSpec.activeDeadlineSeconds StatefulSetSpec.minReadySeconds RollingUpdateStatefulSetStrategy.partition`,
  ],
  [
    { minimum: 1 },
    `TopologySpreadConstraint.maxSkew HorizontalPodAutoscalerSpec.maxReplicas HPAScalingPolicy.value
    MetricTarget.averageUtilization PodSpec.activeDeadlineSeconds APIServiceSpec.groupPriorityMinimum APIServiceSpec.versionPriority`,
  ],
  [{ minimum: 1, maximum: 100 }, 'WeightedPodAffinityTerm.weight PreferredSchedulingTerm.weight'],
  [{ minimum: 1, maximum: 30 }, 'ValidatingWebhook.timeoutSeconds MutatingWebhook.timeoutSeconds'],
  [{ minimum: 1, maximum: 1800 }, 'HPAScalingPolicy.periodSeconds'],
  [{ minimum: 0, maximum: 3600 }, 'HPAScalingRules.stabilizationWindowSeconds'],
  [{ minimum: 1, maximum: 86400 }, 'ClientIPConfig.timeoutSeconds'],
  [
    { format: 'path-segment' },
    'MetricIdentifier.name CrossVersionObjectReference.kind CrossVersionObjectReference.name',
  ],
  [{ minimum: 600 }, 'ServiceAccountTokenProjection.expirationSeconds'],
  [{ enum: ['FQDN', 'IPv4', 'IPv6'] }, 'EndpointSlice.addressType'],
  [{ enum: ['linux', 'windows'] }, 'PodOS.name'],
  [{ enum: ['atomic', 'map', 'set'] }, 'JSONSchemaProps.x-kubernetes-list-type'],
  [{ enum: ['v1'] }, 'ObjectFieldSelector.apiVersion'],
  [{ enum: ['ClusterRole', 'Role'] }, 'RoleRef.kind'],
  [{ enum: ['rbac.authorization.k8s.io'] }, 'RoleRef.apiGroup'],
  [{ enum: ['Group', 'ServiceAccount', 'User'] }, 'Subject.kind'],
  [{ enum: ['None', 'NoneOnDryRun'] }, 'ValidatingWebhook.sideEffects MutatingWebhook.sideEffects'],
  [{ enum: ['Delete', 'Retain'] }, 'StorageClass.reclaimPolicy'],
  [{ enum: ['array', 'boolean', 'integer', 'number', 'object', 'string'] }, 'JSONSchemaProps.type'],
  [{ enum: ['boolean', 'date', 'integer', 'number', 'string'] }, 'CustomResourceColumnDefinition.type'],
  // Go can tell an empty string from an absent one in a pointer and in a list.
  [
    { minLength: 1 },
    `IngressSpec.ingressClassName IngressTLS.hosts CronJobSpec.timeZone PodSpec.runtimeClassName ServicePort.appProtocol
    ServiceSpec.externalIPs ServiceSpec.loadBalancerSourceRanges PodDNSConfig.nameservers HostAlias.hostnames
    IPBlock.except PodAffinityTerm.namespaces PersistentVolumeSpec.volumeMode PersistentVolumeClaimSpec.volumeMode
    PodSecurityContext.fsGroupChangePolicy VolumeMount.mountPropagation`,
  ],
];

export const FACTS = new Map();
for (const [facts, fields] of ROWS)
  for (const field of names(fields)) FACTS.set(field, { ...FACTS.get(field), ...facts });
