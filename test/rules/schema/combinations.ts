// A manifest for each row of the table of combinations. ⟨a|b⟩ is `a` in the one that is refused, and `b` in the one that is accepted.

const object = (apiVersion, kind, body, metadata = 'name: web') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { ${metadata} }\n${body}\n`;
const withSpec = (apiVersion, kind) => (spec, metadata?) => object(apiVersion, kind, `spec: { ${spec} }`, metadata);

const podSpec = (lines = '', container = '') => `containers: [{ name: web, image: web, ${container} }], ${lines}`;
const template = (lines = '') => `template: { metadata: { labels: { app: web } }, spec: { ${podSpec(lines)} } }`;
const SELECTOR = 'selector: { matchLabels: { app: web } }';
const lasting = (kind, spec) => withSpec('apps/v1', kind)(`${SELECTOR}, ${template()}, ${spec}`);
const pod = (lines, container?) => withSpec('v1', 'Pod')(podSpec(lines, container));
const container = (lines) => pod('volumes: [{ name: a, emptyDir: {} }, { name: b, emptyDir: {} }]', lines);
const job = withSpec('batch/v1', 'Job');
const JOB = template('restartPolicy: Never');
const service = withSpec('v1', 'Service');
const PORT = 'ports: [{ port: 80 }]';
const ingress = withSpec('networking.k8s.io/v1', 'Ingress');
const BACKEND = '{ service: { name: web, port: { number: 80 } } }';
const route = (path) => ingress(`rules: [{ http: { paths: [{ ${path}, backend: ${BACKEND} }] } }]`);
const peer = (lines) =>
  withSpec('networking.k8s.io/v1', 'NetworkPolicy')(`podSelector: {}, ingress: [{ from: [{ ${lines} }] }]`);
const claim = (lines) => withSpec('v1', 'PersistentVolumeClaim')(`accessModes: [ReadWriteOnce], ${lines}`);
const volume = (lines) =>
  withSpec('v1', 'PersistentVolume')(`accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, ${lines}`);
const autoscaler = (lines) =>
  withSpec(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
  )(`scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }, maxReplicas: 3, ${lines}`);
const CPU = 'resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }';
const RBAC = 'rbac.authorization.k8s.io/v1';
const role = (kind, rule) => object(RBAC, kind, `rules: [{ verbs: [get], ${rule} }]`);
const binding = (kind, subject, roleKind = 'ClusterRole') =>
  object(RBAC, kind, `roleRef: { kind: ${roleKind}, name: view }\nsubjects: [{ ${subject} }]`);
const ADMISSION = 'admissionregistration.k8s.io/v1';
const webhook = (lines) =>
  object(
    ADMISSION,
    'ValidatingWebhookConfiguration',
    `webhooks: [{ name: web.example.com, admissionReviewVersions: [v1], sideEffects: None, ${lines} }]`,
  );
const CLIENT = 'clientConfig: { service: { name: web, namespace: web } }';
const crdVersion = (lines = 'name: v1, storage: true', schema = 'type: object') =>
  `{ ${lines}, served: true, schema: { openAPIV3Schema: { ${schema} } } }`;
const crd = (versions, name = 'widgets.example.com') =>
  withSpec('apiextensions.k8s.io/v1', 'CustomResourceDefinition')(
    `group: example.com, scope: Namespaced, names: { kind: Widget, plural: widgets }, versions: [${versions}]`,
    `name: ${name}`,
  );
const crdField = (lines) => crd(crdVersion(undefined, `type: object, properties: { spec: { ${lines} } }`));
const term = (lines) => peer(`podSelector: { matchExpressions: [{ key: app, ${lines} }] }`);
const spread = (key) => `{ maxSkew: 1, topologyKey: ${key}, whenUnsatisfiable: DoNotSchedule }`;
const cronJob = (lines, spec = '') =>
  withSpec('batch/v1', 'CronJob')(`jobTemplate: { spec: { ${JOB}, ${spec} } }, ${lines}`);
const metric = (type, source, target) =>
  autoscaler(
    `metrics: [{ type: ${type}, ${type[0].toLowerCase()}${type.slice(1)}: { ${source}, target: { type: AverageValue, ${target} } } }]`,
  );
const QUEUE = 'metric: { name: queue }';
const limits = (items) => withSpec('v1', 'LimitRange')(`limits: [{ ${items} }]`);
const priority = (name, value) => object('scheduling.k8s.io/v1', 'PriorityClass', `value: ${value}`, `name: ${name}`);
const nodeTerm = (lines) =>
  pod(
    `affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ ${lines} }] } } }`,
  );
const downward = (lines) => pod(`volumes: [{ name: a, downwardAPI: { items: [{ path: a, ${lines} }] } }]`);
const variable = (lines) => container(`env: [{ name: A, valueFrom: { ${lines} } }]`);
const failurePolicy = (lines) =>
  `podFailurePolicy: { rules: [{ action: FailJob, onExitCodes: { operator: In, ${lines} } }] }`;
const policyPort = (lines) =>
  withSpec('networking.k8s.io/v1', 'NetworkPolicy')(`podSelector: {}, ingress: [{ ports: [{ ${lines} }] }]`);
const ingressClass = (lines) =>
  withSpec(
    'networking.k8s.io/v1',
    'IngressClass',
  )(`controller: example.com/a, parameters: { kind: A, name: a, ${lines} }`);
const CLAIM = 'spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }';
const crdWith = (lines) => crd(crdVersion()).replace('scope:', `${lines}scope:`);
const KEYED = 'type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a]';
const keyedItems = (field, lines = '') =>
  `items: { type: object, properties: { a: { type: string${field} } }${lines} }`;

const MANIFESTS = [
  ...['Deployment', 'DaemonSet', 'StatefulSet', 'ReplicaSet'].flatMap((kind) => [
    withSpec('apps/v1', kind)(`selector: { matchLabels: { app: ⟨shop|web⟩ } }, ${template()}`),
    withSpec('apps/v1', kind)(`${SELECTOR}, ${template('restartPolicy: ⟨Never|Always⟩')}`),
    withSpec('apps/v1', kind)(`${SELECTOR}, ${template('⟨activeDeadlineSeconds: 60|⟩')}`),
  ]),
  withSpec('apps/v1', 'Deployment')(`selector: { ⟨|matchLabels: { app: web }⟩ }, ${template()}`),
  lasting('Deployment', 'strategy: { type: ⟨Recreate|RollingUpdate⟩, rollingUpdate: { maxSurge: 1 } }'),
  lasting('Deployment', 'strategy: { rollingUpdate: { maxSurge: ⟨0%|1⟩, maxUnavailable: 0 } }'),
  lasting('DaemonSet', 'updateStrategy: { rollingUpdate: { maxUnavailable: ⟨0|1⟩ } }'),
  lasting('DaemonSet', 'updateStrategy: { rollingUpdate: { maxSurge: 1⟨|, maxUnavailable: 0⟩ } }'),
  lasting('StatefulSet', 'updateStrategy: { type: ⟨OnDelete|RollingUpdate⟩, rollingUpdate: { partition: 1 } }'),
  job(JOB, `name: ${'a'.repeat(63)}⟨a|⟩`),
  job(template('⟨|restartPolicy: OnFailure⟩')),
  ...['0 3 * *', '0 24 * * *', '@dayly', '0 3 * * 7'].map((schedule) =>
    withSpec('batch/v1', 'CronJob')(`schedule: "⟨${schedule}|0 3 ? JAN-mar sun⟩", jobTemplate: { spec: { ${JOB} } }`),
  ),
  pod('initContainers: [{ name: ⟨web|init⟩, image: web }]'),
  pod(
    'initContainers: [{ name: init, image: web, ⟨|restartPolicy: Always, ⟩startupProbe: { tcpSocket: { port: 80 } } }]',
  ),
  pod('volumes: [{ name: a, emptyDir: {} }, { name: ⟨a|b⟩, emptyDir: {} }]'),
  pod('volumes: [{ name: a, emptyDir: {}⟨, hostPath: { path: /a }|⟩ }]'),
  pod('volumes: [{ name: a, projected: { sources: [{ secret: { name: a }⟨,| }, {⟩ configMap: { name: a } }] } }]'),
  pod('volumes: [{ name: a, downwardAPI: { items: [{ path: a⟨|, fieldRef: { fieldPath: metadata.name }⟩ }] } }]'),
  pod('imagePullSecrets: [{ name: a }, { name: ⟨a|b⟩ }]'),
  pod('hostAliases: [{ ip: 10.0.0.1, hostnames: [a] }, { ip: 10.0.0.⟨1|2⟩, hostnames: [b] }]'),
  pod(`topologySpreadConstraints: [${spread('zone')}, ${spread('⟨zone|rack⟩')}]`),
  pod('hostNetwork: ⟨true|false⟩', 'ports: [{ containerPort: 80, hostPort: 8080 }]'),
  pod('dnsPolicy: None⟨|, dnsConfig: { nameservers: [10.0.0.1] }⟩'),
  pod('serviceAccount: ⟨Web|web⟩'),
  pod('securityContext: { seccompProfile: { type: Localhost⟨|, localhostProfile: a.json⟩ } }'),
  pod('tolerations: [{ key: a, operator: ⟨Exists|Equal⟩, value: b }]'),
  pod('tolerations: [{ effect: NoSchedule⟨|, operator: Exists⟩ }]'),
  pod('tolerations: [{ operator: Exists, effect: ⟨NoSchedule|NoExecute⟩, tolerationSeconds: 60 }]'),
  container('volumeMounts: [{ name: ⟨c|a⟩, mountPath: /a }]'),
  container('volumeMounts: [{ name: a, mountPath: /a }, { name: b, mountPath: /⟨a|b⟩ }]'),
  container('volumeMounts: [{ name: a, mountPath: /a, subPath: a⟨, subPathExpr: b|⟩ }]'),
  container('volumeMounts: [{ name: a, mountPath: /a, mountPropagation: ⟨Bidirectional|HostToContainer⟩ }]'),
  container('ports: [{ name: a, containerPort: 80 }, { name: ⟨a|b⟩, containerPort: 81 }]'),
  container('ports: [{ containerPort: 53 }, { containerPort: 53, protocol: ⟨TCP|UDP⟩ }]'),
  container('⟨liveness|readiness⟩Probe: { tcpSocket: { port: 80 }, successThreshold: 2 }'),
  container('livenessProbe: { periodSeconds: 5⟨|, tcpSocket: { port: 80 }⟩ }'),
  container('livenessProbe: { httpGet: { port: 80 }⟨, tcpSocket: { port: 80 }|⟩ }'),
  container('livenessProbe: { exec: { command: [⟨|check⟩] } }'),
  container('lifecycle: { preStop: { ⟨|exec: { command: [stop] }⟩ } }'),
  container('resources: { requests: { memory: ⟨1Gi|1G⟩ }, limits: { memory: 1000M } }'),
  container('resources: { requests: { cpu: ⟨0.6|0.5⟩ }, limits: { cpu: 500m } }'),
  container('resources: { requests: { example.com/gpu: 1 }⟨|, limits: { example.com/gpu: 1 }⟩ }'),
  container('resources: { requests: { example.com/gpu: ⟨1|2⟩ }, limits: { example.com/gpu: 2 } }'),
  container('securityContext: { allowPrivilegeEscalation: false, capabilities: { add: [⟨CAP_|⟩SYS_ADMIN] } }'),
  container('securityContext: { allowPrivilegeEscalation: ⟨false|true⟩, privileged: true }'),
  container('env: [{ name: A, value: "⟨a|⟩", valueFrom: { fieldRef: { fieldPath: metadata.name } } }]'),
  container('env: [{ name: A, valueFrom: { ⟨|fieldRef: { fieldPath: metadata.name }⟩ } }]'),
  container('envFrom: [{ secretRef: { name: a }⟨,| }, {⟩ configMapRef: { name: a } }]'),
  term('operator: In⟨|, values: [a]⟩'),
  term('operator: ⟨Exists|NotIn⟩, values: [a]'),
  service(`selector: { app: web }⟨|, clusterIP: None⟩`),
  service('ports: [{ port: 80⟨|, name: a⟩ }, { port: 81, name: b }]'),
  service('ports: [{ port: 80, name: a }, { port: 81, name: ⟨a|b⟩ }]'),
  service('ports: [{ port: 53, name: a }, { port: 53, name: b⟨|, protocol: UDP⟩ }]'),
  service('ports: [{ port: 80, nodePort: 30080 }]⟨|, type: NodePort⟩'),
  service(`${PORT}, externalTrafficPolicy: Local, type: ⟨ClusterIP|LoadBalancer⟩`),
  service(`${PORT}, loadBalancerClass: example.com/a, type: ⟨NodePort|LoadBalancer⟩`),
  service(`${PORT}, type: ExternalName⟨|, externalName: example.com⟩`),
  service(`${PORT}, clusterIP: None, type: ⟨LoadBalancer|ClusterIP⟩`),
  object('v1', 'Endpoints', 'subsets: [{ ports: [{ port: 80 }]⟨|, addresses: [{ ip: 10.0.0.1 }]⟩ }]'),
  object('v1', 'Namespace', '', 'name: web, labels: { pod-security.kubernetes.io/enforce: ⟨Baseline|baseline⟩ }'),
  object('v1', 'Namespace', '', 'name: web, labels: { pod-security.kubernetes.io/warn-version: "⟨|v⟩1.29" }'),
  ingress(`ingressClassName: a⟨|, defaultBackend: ${BACKEND}⟩`),
  ingress('rules: [{ host: 10.0.0.⟨1|1.example.com⟩ }]'),
  ingress(`defaultBackend: ⟨{}|${BACKEND}⟩`),
  ingress('defaultBackend: { service: { name: web, port: { number: 80⟨, name: http|⟩ } } }'),
  route('path: ⟨|/⟩api, pathType: ImplementationSpecific'),
  route('pathType: ⟨Prefix|ImplementationSpecific⟩'),
  route('path: /a//b, pathType: ⟨Exact|ImplementationSpecific⟩'),
  peer('⟨|podSelector: {}⟩'),
  peer('ipBlock: { cidr: 10.0.0.0/8, except: [⟨11|10⟩.1.0.0/16] }'),
  peer('ipBlock: { cidr: 0.0.0.0/0, except: [0.0.0.0/⟨0|8⟩] }'),
  container('resources: { limits: { cpu: ⟨-1|0⟩ } }'),
  claim('resources: { requests: { storage: ⟨-|⟩1Gi } }'),
  claim('resources: { requests: { storage: 1Gi } }').replace('ReadWriteOnce', '⟨ReadWriteOnce, |⟩ReadWriteOncePod'),
  volume('hostPath: { path: /data }').replace('storage:', '⟨sorage|storage⟩:'),
  volume('hostPath: { path: /a }').replace('ReadWriteOnce', '⟨ReadWriteOnce, |⟩ReadWriteOncePod'),
  object('v1', 'ConfigMap', 'data: { a: b }\nbinaryData: { ⟨a|c⟩: Yg== }'),
  object('v1', 'ConfigMap', `data: { a: ${'x'.repeat(2 ** 20 - 1)} }\nbinaryData: { b: ⟨YmI=|Yg==⟩ }`),
  object('v1', 'Secret', `stringData: { a: ${'x'.repeat(2 ** 20)} }\ndata: { ⟨b|a⟩: Yg== }`),
  peer('ipBlock: { cidr: 10.0.0.0/8 }⟨, podSelector: {}|⟩'),
  claim('resources: { ⟨limits|requests⟩: { storage: 1Gi } }'),
  claim(
    'resources: { requests: { storage: 1Gi } }, dataSourceRef: { kind: Backup, name: a⟨|, apiGroup: example.com⟩ }',
  ),
  volume('storageClassName: a⟨|, hostPath: { path: /a }⟩'),
  volume('⟨local|hostPath⟩: { path: /a }'),
  withSpec('policy/v1', 'PodDisruptionBudget')(`${SELECTOR}, minAvailable: 1⟨, maxUnavailable: 1|⟩`),
  autoscaler('minReplicas: ⟨4|3⟩'),
  autoscaler(`metrics: [{ type: Resource⟨|, ${CPU}⟩ }]`),
  autoscaler(`metrics: [{ type: ⟨Pods|Resource⟩, ${CPU} }]`),
  autoscaler(
    'metrics: [{ type: Resource, resource: { name: cpu, target: { type: AverageValue⟨|, averageValue: 1⟩ } } }]',
  ),
  role('ClusterRole', 'resources: [pods]⟨|, apiGroups: [""]⟩'),
  role('ClusterRole', 'nonResourceURLs: [/metrics]⟨, resources: [pods]|⟩'),
  role('⟨|Cluster⟩Role', 'nonResourceURLs: [/metrics]'),
  binding('RoleBinding', 'kind: ⟨ServiceAccount|User⟩, name: web, apiGroup: rbac.authorization.k8s.io'),
  binding('RoleBinding', 'kind: ⟨ServiceAccount|User⟩, name: Web'),
  binding('RoleBinding', 'kind: Group, name: web, apiGroup: rbac.authorization.k8s.io⟨/v1|⟩'),
  binding('⟨Cluster|⟩RoleBinding', 'kind: User, name: web', 'Role'),
  binding('⟨Cluster|⟩RoleBinding', 'kind: ServiceAccount, name: web'),
  webhook(`⟨clientConfig: {}|${CLIENT}⟩`),
  webhook(`${CLIENT}, rules: [{ operations: [CREATE], apiGroups: [a], resources: [b]⟨|, apiVersions: [v1]⟩ }]`),
  crd(crdVersion(), 'widget⟨|s⟩.example.com'),
  crd(`${crdVersion()}, ${crdVersion('name: v2, storage: ⟨true|false⟩')}`),
  crd(`${crdVersion()}, ${crdVersion('name: v⟨1|2⟩')}`),
  crdField('description: a⟨|, x-kubernetes-preserve-unknown-fields: true⟩'),
  crdField('type: array⟨|, items: { type: string }⟩'),
  crdField('type: object, properties: { a: { type: string } }, additionalProperties: ⟨false|true⟩'),
  crdField('type: array, items: { type: string }, uniqueItems: ⟨true|false⟩'),
  crdField('type: object⟨, $ref: "#/a"|⟩'),
  crdField('type: string, default: ⟨1|"1"⟩'),
  crdField('type: ⟨integer|number⟩, default: 1.5'),
  crdField('type: string, pattern: "^(?⟨!|:⟩a)"'),
  crdField('type: object, oneOf: [{ ⟨type: object, |⟩required: [a] }]'),
  crdField('x-kubernetes-int-or-string: true, anyOf: [{ type: ⟨number|integer⟩ }, { type: string }]'),
  crdField(`${KEYED}, ${keyedItems('⟨|, default: a⟩')}`),
  crdField(`${KEYED}, ${keyedItems('', ', required: [a]')}`.replace(/x-kubernetes-list-type: map, /, '⟨|$&⟩')),
  crdField(`${KEYED}, ${keyedItems('', ', required: [a]')}`.replace(/x-kubernetes-list-map-keys: .a., /, '⟨|$&⟩')),
  crdField('type: object, properties: { ⟨labels|name⟩: { type: string } }').replace('{ spec:', '{ metadata:'),
  crdWith('conversion: { strategy: ⟨Webhook|None⟩ }, '),
  withSpec('apiregistration.k8s.io/v1', 'APIService')(
    'group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1',
    'name: ⟨|v1.⟩example.com',
  ),
  webhook(`${CLIENT}, rules: [{ operations: ["*"⟨, CREATE|⟩], apiGroups: [a], resources: [b], apiVersions: [v1] }]`),
  lasting('DaemonSet', 'updateStrategy: { type: ⟨RollingUpdate|OnDelete⟩, rollingUpdate: { maxUnavailable: 0 } }'),
  lasting('DaemonSet', 'updateStrategy: { ⟨|type: OnDelete, ⟩rollingUpdate: { maxUnavailable: 1, maxSurge: 1 } }'),
  withSpec(
    'apps/v1',
    'StatefulSet',
  )(
    `${SELECTOR}, ${template('volumes: [{ name: a, emptyDir: {}, hostPath: { path: /a } }]')}, volumeClaimTemplates: [{ metadata: { name: ⟨b|a⟩ }, ${CLAIM} }]`,
  ),
  pod('securityContext: { seccompProfile: { type: ⟨RuntimeDefault|Localhost⟩, localhostProfile: "" } }'),
  lasting('Deployment', 'minReadySeconds: ⟨600|599⟩'),
  lasting('Deployment', 'minReadySeconds: 30, progressDeadlineSeconds: ⟨30|31⟩'),
  lasting('Deployment', '').replace(
    '{ labels:',
    '{ annotations: { container.apparmor.security.beta.kubernetes.io/⟨app|web⟩: unconfined }, labels:',
  ),
  lasting('StatefulSet', `volumeClaimTemplates: [{ metadata: { name: ⟨My_Data|data⟩ }, ${CLAIM} }]`),
  lasting('StatefulSet', `volumeClaimTemplates: [{ ⟨|metadata: { name: data }, ⟩${CLAIM} }]`),
  job(template('restartPolicy: Never⟨, ephemeralContainers: [{ name: a, image: a }]|⟩')),
  job(`${JOB}, ${SELECTOR}⟨|, manualSelector: true⟩`),
  job(`${JOB}, selector: { matchLabels: { ⟨app|job-name⟩: web } }`),
  job(`${JOB}, manualSelector: ⟨true|false⟩`),
  job(`${JOB}, completionMode: Indexed⟨, parallelism: 3|⟩`),
  job(`${JOB}, completionMode: Indexed, parallelism: 3⟨|, completions: 0⟩`),
  job(`${JOB}, backoffLimitPerIndex: 0⟨|, completionMode: Indexed⟩`),
  job(`${template('restartPolicy: ⟨OnFailure|Never⟩')}, ${failurePolicy('values: [1]')}`),
  job(`${JOB}, ${failurePolicy('values: [⟨42, 1|1, 42⟩]')}`),
  job(`${JOB}, ${failurePolicy('values: [1], containerName: ⟨main|web⟩')}`),
  cronJob('schedule: "@daily"', `⟨${SELECTOR}|manualSelector: false⟩`),
  cronJob('schedule: "@daily"', 'completionMode: Indexed⟨|, completions: 1⟩'),
  cronJob('schedule: "⟨TZ=UTC |⟩0 3 * * *", timeZone: UTC'),
  pod('', 'ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 81, hostPort: 80⟨|, hostIP: 10.0.0.1⟩ }]'),
  pod('', 'ports: [{ containerPort: 80, hostPort: ⟨80|0⟩ }, { containerPort: 81, hostPort: ⟨80|0⟩ }]'),
  pod('⟨|terminationGracePeriodSeconds: 60⟩', 'lifecycle: { preStop: { sleep: { seconds: 60 } } }'),
  pod('hostPID: true, shareProcessNamespace: ⟨true|false⟩'),
  object(
    'v1',
    'ConfigMap',
    'data: { a: b }',
    'name: web, ownerReferences: [{ apiVersion: v1, kind: Secret, name: a, ⟨|uid: a⟩ }]',
  ),
  object('v1', 'ConfigMap', '', 'name: web, finalizers: [orphan, ⟨keep.example.com|example.com/keep⟩]'),
  pod('hostNetwork: true, securityContext: { sysctls: [{ name: ⟨net.ipv4.ip_forward|kernel.msgmax⟩, value: "1" }] }'),
  pod('dnsConfig: { nameservers: [10.0.0.1, 10.0.0.2, 10.0.0.3⟨, 10.0.0.4|⟩] }'),
  pod('securityContext: { seccompProfile: { type: ⟨RuntimeDefault|Localhost⟩, localhostProfile: a.json } }'),
  pod('securityContext: { appArmorProfile: { type: Localhost⟨|, localhostProfile: a⟩ } }'),
  pod(`volumes: [{ name: a, ephemeral: { volumeClaimTemplate: { ⟨metadata: { name: a }, |⟩${CLAIM} } } }]`),
  pod(
    'volumes: [{ name: a, persistentVolumeClaim: { claimName: a } }]',
    'volumeDevices: [{ name: ⟨b|a⟩, devicePath: /dev/a }]',
  ),
  pod(`topologySpreadConstraints: [${spread('zone, minDomains: 2').replace('DoNotSchedule', '⟨ScheduleAnyway|$&⟩')}]`),
  pod(`topologySpreadConstraints: [${spread('zone, matchLabelKeys: [a]⟨|, labelSelector: {}⟩')}]`),
  container('⟨readiness|liveness⟩Probe: { tcpSocket: { port: 80 }, terminationGracePeriodSeconds: 5 }'),
  container('resources: { limits: { example.com/gpu: ⟨0.5|1000m⟩ } }'),
  container('volumeMounts: [{ name: a, mountPath: /a, recursiveReadOnly: Enabled⟨|, readOnly: true⟩ }]'),
  variable(`fieldRef: { fieldPath: "metadata.labels⟨|['app']⟩" }`),
  variable('resourceFieldRef: { resource: limits.cpu, divisor: ⟨100m|1m⟩ }'),
  variable('resourceFieldRef: { resource: limits.memory, divisor: ⟨1024|1024Ki⟩ }'),
  downward('fieldRef: { fieldPath: ⟨spec.nodeName|metadata.labels⟩ }'),
  downward('resourceFieldRef: { resource: limits.cpu⟨|, containerName: web⟩ }'),
  nodeTerm('matchExpressions: [{ key: a, operator: In, values: [⟨"amd64,arm64"|amd64, arm64⟩] }]'),
  nodeTerm('matchExpressions: [{ key: a, operator: Gt, values: ["1"⟨, "2"|⟩] }]'),
  nodeTerm('matchFields: [{ key: ⟨kubernetes.io/hostname|metadata.name⟩, operator: In, values: [a] }]'),
  service(
    'type: NodePort, ports: [{ name: a, port: 80, nodePort: 30080 }, { name: b, port: 81, nodePort: 3008⟨0|1⟩ }]',
  ),
  service('type: ExternalName, externalName: example.com⟨, ipFamilyPolicy: SingleStack|⟩'),
  service(`${PORT}, allocateLoadBalancerNodePorts: false⟨|, type: LoadBalancer⟩`),
  service(`${PORT}, ipFamilyPolicy: SingleStack, ipFamilies: [IPv4⟨, IPv6|⟩]`),
  service(`${PORT}, type: LoadBalancer, healthCheckNodePort: 31000⟨|, externalTrafficPolicy: Local⟩`),
  service(PORT, 'name: ⟨2048-game|game-2048⟩'),
  object(
    'v1',
    'Endpoints',
    'subsets: [{ addresses: [{ ip: 10.0.0.1 }], ports: [{ port: 80⟨|, name: a⟩ }, { port: 81, name: b }] }]',
  ),
  object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    'addressType: ⟨IPv4|FQDN⟩\nendpoints: [{ addresses: [nas.example.com] }]',
  ),
  ingressClass('namespace: a⟨|, scope: Namespace⟩'),
  ingressClass('scope: ⟨Namespace|Cluster⟩'),
  policyPort('port: 9000, endPort: ⟨8000|9000⟩'),
  policyPort('port: ⟨http|80⟩, endPort: 8000'),
  volume('csi: { driver: a, volumeHandle: a, nodePublishSecretRef: { name: a⟨|, namespace: a⟩ } }'),
  withSpec('policy/v1', 'PodDisruptionBudget')(`${SELECTOR}, minAvailable: ⟨0|null⟩, maxUnavailable: 1`),
  autoscaler(`minReplicas: ⟨0|1⟩, metrics: [{ type: Resource, ${CPU} }]`),
  autoscaler('').replace('apiVersion: apps/v1, ', '⟨|$&⟩'),
  autoscaler('behavior: { scaleDown: { selectPolicy: Disabled⟨, policies: []|⟩ } }'),
  metric('Resource', 'name: cpu', 'averageValue: 1⟨, averageUtilization: 80|⟩'),
  metric('ContainerResource', 'name: cpu, container: web', '⟨value|averageValue⟩: 1'),
  metric('Pods', QUEUE, '⟨averageUtilization|averageValue⟩: 1'),
  metric('External', QUEUE, 'averageValue: 1⟨, value: 1|⟩'),
  metric(
    'Object',
    `${QUEUE}, describedObject: { apiVersion: v1, kind: Service, name: a }`,
    '⟨averageUtilization: 1|value: 1, averageValue: 1⟩',
  ),
  limits('type: Container, default: { cpu: ⟨2|1000m⟩ }, max: { cpu: 1 }'),
  limits('type: Container, defaultRequest: { memory: 512Mi }, default: { memory: ⟨256Mi|1Gi⟩ }'),
  limits('type: Pod, default: { ⟨cpu: 1|⟩ }'),
  limits('type: Container, default: { ⟨memoy|memory⟩: 1Gi }'),
  limits('type: Container }, { type: ⟨Container|Pod⟩'),
  withSpec(
    'v1',
    'ResourceQuota',
  )('hard: { pods: 1 }, scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: ⟨In|Exists⟩ }] }'),
  priority('high', '100000000⟨1|0⟩'),
  priority('⟨system-|⟩high', 1),
];

/** The server refuses to create these, and lets an object that exists keep them. */
const ON_CREATE = [
  cronJob('schedule: "⟨CRON_TZ=Europe/Berlin |⟩0 3 * * *"'),
  ingress(
    `ingressClassName: a, defaultBackend: ${BACKEND}`,
    'name: web, annotations: { kubernetes.io/ingress.class: ⟨b|a⟩ }',
  ),
  crd(crdVersion()).replaceAll('example.com', 'a.⟨|x-⟩k8s.io'),
  crdWith('preserveUnknownFields: ⟨true|false⟩, '),
];

/** The same for single fields, where the accepted neighbour is one that is easily taken for a mistake. */
const VALUES = [
  ...[
    'PST|EST',
    'IST|Asia/Kolkata',
    'UTC+2|Etc/GMT+2',
    'europe/berlin|Europe/Kyiv',
    'Asia/Beijing|US/Eastern',
    'utc|UTC',
    '|America/Argentina/Buenos_Aires',
  ].map((zones) => cronJob(`schedule: "@daily", timeZone: "⟨${zones}⟩"`)),
  lasting('DaemonSet', 'updateStrategy: { type: ⟨RollingUpdate|OnDelete⟩, rollingUpdate: { maxUnavailable: "1" } }'),
  lasting('Deployment', 'strategy: { rollingUpdate: { max⟨Unavailable|Surge⟩: 150% } }'),
  service(`${PORT}, externalName: "https://example.com", type: ⟨ExternalName|ClusterIP⟩`),
  service('type: ExternalName, externalName: "example.com⟨:5432|.⟩"'),
  service(`${PORT}, sessionAffinity: ⟨ClientIP|None⟩, sessionAffinityConfig: { clientIP: { timeoutSeconds: 604800 } }`),
  service(`${PORT}, type: LoadBalancer, loadBalancerSourceRanges: [" 10.1.2.3⟨|/32⟩"]`),
  ingress(`ingressClassName: ⟨""|null⟩, defaultBackend: ${BACKEND}`),
  ingress('rules: [{ host: "" }], tls: [{ secretName: "", hosts: [⟨""|⟩] }]'),
  ingress('rules: [{ host: null }], tls: [{ hosts: ⟨[null]|null⟩ }]'),
  pod('⟨runtime|priority⟩ClassName: ""'),
  pod('volumes: [{ name: a, hostPath: { path: ⟨../data|/..data⟩, type: "" } }]'),
  autoscaler('behavior: { scaleDown: { stabilizationWindowSeconds: ⟨7200|0⟩ } }'),
  ...['deployments|count/deployments.apps', 'limits.storage|requests.storage'].map((keys) =>
    withSpec('v1', 'ResourceQuota')(`hard: { ⟨${keys}⟩: 1 }`),
  ),
  webhook('clientConfig: { url: "⟨http|https⟩://example.com:8443/a" }'),
];

const pairOf = (text) => ({
  refused: text.replace(/⟨(.*?)\|.*?⟩/g, '$1'),
  accepted: text.replace(/⟨.*?\|(.*?)⟩/g, '$1'),
});

export const COMBINATIONS = [
  ...MANIFESTS.map((text) => ({ ...pairOf(text), rule: 'schema/invalid-combination', severity: 'error' })),
  ...ON_CREATE.map((text) => ({ ...pairOf(text), rule: 'schema/invalid-combination', severity: 'warning' })),
  ...VALUES.map((text) => ({ ...pairOf(text), rule: 'schema/invalid-value', severity: 'error' })),
];
