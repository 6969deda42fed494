import { isAppliedServerSide } from '../../../../deployment/sync/options';
import {
  at,
  entriesAt,
  entryAt,
  flagAt,
  isAbsent,
  isClosed,
  isPresent,
  itemsAt,
  numberAt,
  spellingAt,
  textAt,
  textsAt,
} from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { isNull } from '../../../../document/value';
import { type Part } from '../../../../semantic/parts';
import { didYouMean } from '../../../../util/spelling';
import { quoted } from '../../../support/field-wording';
import {
  all,
  amountOf,
  atMostItems,
  atMostOne,
  certainAt,
  certainText,
  type Check,
  each,
  exactlyOne,
  exceeds,
  forbids,
  given,
  hasFormat,
  needs,
  numberOr,
  type Objection,
  oneOf,
  only,
  refuses,
  type Row,
  under,
  unique,
  when,
} from './row';

export const CONTAINERS = ['initContainers', 'containers'];
const USES_OF_VOLUMES = CONTAINERS.flatMap((list) => [
  `${list}.*.volumeMounts.*.name`,
  `${list}.*.volumeDevices.*.name`,
]);
const PROBES = 'livenessProbe readinessProbe startupProbe';

function* amountsAreNotNegative({ value }: Part): Generator<Objection> {
  for (const field of ['requests', 'limits'])
    for (const { key, value: amount } of entriesAt(value, field))
      if (!amount.origin.maybe && /^-[\d.]*[1-9]/.test(spellingAt(amount) ?? ''))
        yield { path: [field, key], clause: `The amount of ${quoted(key)} is negative` };
}

const isExtended = (resource: string): boolean => resource.includes('/') && !resource.includes('kubernetes.io/');

function* devicesAreWhole({ value }: Part): Generator<Objection> {
  for (const { key, value: amount } of entriesAt(value, 'limits'))
    if (isExtended(key) && Math.ceil(amountOf(amount) * 1000 - 1e-6) % 1000 > 0)
      yield { path: ['limits', key], clause: `The amount of ${quoted(key)} is not a whole number` };
}

function* requestsWithinLimits({ value, resource }: Part): Generator<Objection> {
  for (const { key, value: request } of entriesAt(value, 'requests')) {
    const written = entryAt(value, 'limits', key)?.value;
    // Server-side apply reads a blank limit as zero, and client-side apply drops it. Other values may fill it in.
    const isZero =
      isNull(written) &&
      !written?.origin.maybe &&
      isAppliedServerSide(resource()) === true &&
      resource().owner?.assumptions.length === 0;
    const [asked, limit] = [amountOf(request), isZero ? 0 : amountOf(written)];
    const path = ['requests', key];
    const isExact = key.startsWith('hugepages-') || isExtended(key);
    if (exceeds(asked, limit))
      yield {
        path,
        clause: `The request for ${quoted(key)} is above its limit${isZero ? ', which is blank and so zero' : ''}`,
      };
    else if (isExact && (asked + 0.001 < limit || (asked >= 0 && !at(value, 'limits', key))))
      yield { path, clause: `The request for ${quoted(key)} has no equal limit`, isLack: true };
  }
}

function* mountsHaveVolumes({ value, resource }: Part): Generator<Objection> {
  const claims = at(resource().value, 'spec', 'volumeClaimTemplates');
  const names = [
    ...itemsAt(value, 'volumes').map((volume) => textAt(volume, 'name')),
    ...itemsAt(claims).map((claim) => textAt(claim, 'metadata', 'name')),
  ];
  if (!isClosed(value, 'volumes') || !isClosed(claims) || names.includes(undefined)) return;
  for (const mount of USES_OF_VOLUMES.flatMap((pattern) => certainAt(value, pattern))) {
    const name = textAt(mount.value);
    if (!name || names.includes(name)) continue;
    const meant = didYouMean(name, names.map(String));
    const clause = `The pod has no volume ${quoted(name)}${meant ? `, only ${quoted(meant)}` : ''}`;
    yield { path: mount.path, clause, isLack: true };
  }
}

function* oneSuccessIsEnough({ value }: Part): Generator<Objection> {
  for (const probe of ['livenessProbe', 'startupProbe'])
    for (const { path, value: threshold } of certainAt(value, `${probe}.successThreshold`))
      if ((numberAt(threshold) ?? 1) > 1) yield { path, clause: `The "successThreshold" of a ${probe} is not 1` };
}

function* escalationIsAllowed({ value }: Part): Generator<Objection> {
  if (!isPresent(value, 'allowPrivilegeEscalation') || flagAt(value, 'allowPrivilegeEscalation') !== false) return;
  const isAdmin = textsAt(value, 'capabilities', 'add').includes('CAP_SYS_ADMIN');
  if (flagAt(value, 'privileged') === true || isAdmin) {
    const clause = `"allowPrivilegeEscalation" is false for a container ${isAdmin ? 'with CAP_SYS_ADMIN' : 'that is privileged'}`;
    yield { path: ['allowPrivilegeEscalation'], clause };
  }
}

function* propagationIsPrivileged({ value }: Part): Generator<Objection> {
  if (flagAt(value, 'securityContext', 'privileged') !== false) return;
  for (const { path, value: mode } of certainAt(value, 'volumeMounts.*.mountPropagation'))
    if (textAt(mode) === 'Bidirectional')
      yield { path, clause: 'The mount is Bidirectional in a container that is not privileged', isLack: true };
}

function* hostPortsAreOwn({ value }: Part): Generator<Objection> {
  if (!flagAt(value, 'hostNetwork')) return;
  for (const port of certainAt(value, 'containers.*.ports.*')) {
    const [host, own] = ['hostPort', 'containerPort'].map((key) => numberAt(port.value, key));
    if (host && own && host !== own && isSet(port.value, 'hostPort'))
      yield {
        path: [...port.path, 'hostPort'],
        clause: '"hostPort" differs from "containerPort" on the host\'s network',
      };
  }
}

function* sleepEndsInTime({ value }: Part): Generator<Objection> {
  const grace = numberOr(30, value, 'terminationGracePeriodSeconds');
  for (const sleep of CONTAINERS.flatMap((list) => certainAt(value, `${list}.*.lifecycle.*.sleep`)))
    if (grace >= 0 && numberOr(0, sleep.value, 'seconds') > grace)
      yield {
        path: [...sleep.path, 'seconds'],
        clause: `The sleep is longer than the pod's "terminationGracePeriodSeconds" of ${grace}`,
        isLack: isAbsent(value, 'terminationGracePeriodSeconds'),
      };
}

function* divisorIsAUnit({ value }: Part): Generator<Objection> {
  const [resource, divisor] = [certainText(value, 'resource'), amountOf(at(value, 'divisor'))];
  const isCpu = resource?.endsWith('.cpu');
  // The server compares spellings, so 1024 is not 1Ki.
  const base = textAt(value, 'divisor')?.endsWith('i') ? 1024 : 1000;
  const units = (isCpu ? [-1, 0] : [0, 1, 2, 3, 4, 5, 6]).map((power) => base ** power);
  if (resource && divisor >= 0.001 && !units.some((unit) => Math.abs(divisor / unit - 1) < 1e-9))
    yield { path: ['divisor'], clause: `It must be ${isCpu ? '1 or 1m' : 'a single unit, such as 1, 1M or 1Mi'}` };
}

/** Server-side apply tells the items of some lists apart by their keys. */
const serverSide = (check: Check): Check =>
  function* (part) {
    for (const objection of check(part))
      if (isAppliedServerSide(part.resource())) yield under('under server-side apply', objection);
  };

export const POD_ROWS: readonly Row[] = [
  ['PodSpec', unique(CONTAINERS.join(' '), 'name')],
  ['PodSpec', unique('volumes', 'name')],
  ['PodSpec', serverSide(unique('imagePullSecrets', 'name'))],
  ['PodSpec', serverSide(unique('hostAliases', 'ip'))],
  ['PodSpec', unique('topologySpreadConstraints', 'topologyKey whenUnsatisfiable')],
  ['PodSpec', mountsHaveVolumes],
  ['PodSpec', each('initContainers.*', when('restartPolicy', '-', forbids(`lifecycle ${PROBES}`)))],
  ['PodSpec', hostPortsAreOwn],
  ['PodSpec', given('serviceAccountName', false, hasFormat('serviceAccount', 'dns-subdomain'))],
  ['PodSpec', when('dnsPolicy', 'None', needs('dnsConfig.nameservers'))],
  ['Container', unique('volumeMounts', 'mountPath')],
  ['Container', unique('ports', 'name')],
  ['Container', serverSide(unique('ports', 'containerPort protocol'))],
  ['Container', oneSuccessIsEnough],
  ['Container', propagationIsPrivileged],
  ['ResourceRequirements', requestsWithinLimits],
  ['ResourceRequirements VolumeResourceRequirements', amountsAreNotNegative],
  ['SecurityContext', escalationIsAllowed],
  ['SeccompProfile AppArmorProfile', when('type', 'Localhost', needs('localhostProfile'))],
  ['SeccompProfile AppArmorProfile', when('type', 'RuntimeDefault Unconfined', forbids('localhostProfile'))],
  ['Probe', exactlyOne('exec httpGet tcpSocket grpc')],
  ['LifecycleHandler', exactlyOne('!')],
  ['ExecAction', needs('command')],
  ['EnvVar', atMostOne('value valueFrom')],
  ['EnvVarSource', exactlyOne('!')],
  ['EnvFromSource', exactlyOne('configMapRef secretRef')],
  ['Volume', atMostOne('!name')],
  ['VolumeProjection', atMostOne('!')],
  ['VolumeMount', atMostOne('subPath subPathExpr')],
  ['DownwardAPIVolumeFile', exactlyOne('fieldRef resourceFieldRef')],
  ['Toleration', given('tolerationSeconds', true, oneOf('effect', 'NoExecute'))],
  ['Toleration', when('operator', 'Exists', forbids('value'))],
  ['Toleration', when('operator', 'Equal -', needs('key'))],
  ['PodSpec', unique('containers.*.ports', 'hostPort protocol hostIP')],
  ['PodSpec', sleepEndsInTime],
  ['PodSpec', given('hostPID', true, forbids('shareProcessNamespace'))],
  [
    'PodSpec',
    only(
      { range: { since: '1.29' }, earlier: 'the kubelet refuses its pods' },
      given(
        'hostNetwork',
        true,
        refuses('securityContext.sysctls.*.name', /^net[./]/, 'The pod sets a sysctl of the network'),
      ),
    ),
  ],
  ['PodDNSConfig', atMostItems('nameservers', 3)],
  ['Container', forbids('readinessProbe.terminationGracePeriodSeconds')],
  ['ResourceRequirements', devicesAreWhole],
  ['ResourceFieldSelector', divisorIsAUnit],
  [
    'EnvVarSource',
    refuses(
      'fieldRef.fieldPath',
      /^metadata\.(?:labels|annotations)$/,
      `It must name one key in a variable, as in metadata.labels['app']`,
    ),
  ],
  [
    'DownwardAPIVolumeFile',
    refuses('fieldRef.fieldPath', /^(?:spec|status)\./, 'It must be a field of "metadata" in a volume'),
  ],
  ['DownwardAPIVolumeFile', each('resourceFieldRef', needs('containerName'))],
  ['PersistentVolumeClaimTemplate', forbids('metadata.name metadata.namespace')],
  [
    'VolumeMount',
    when('recursiveReadOnly', 'Enabled IfPossible', given('readOnly', false, forbids('recursiveReadOnly'))),
  ],
  [
    'NodeSelector',
    only(
      { range: { since: '1.33' }, earlier: 'the term matches no node' },
      hasFormat('nodeSelectorTerms.*.matchExpressions.*.values.*', 'label-value'),
    ),
  ],
  ['NodeSelectorRequirement', when('operator', 'Gt Lt', all(needs('values'), atMostItems('values', 1)))],
  ['NodeSelectorTerm', each('matchFields.*', all(oneOf('key', 'metadata.name -'), atMostItems('values', 1)))],
  ['PodAffinityTerm TopologySpreadConstraint', given('matchLabelKeys', true, needs('labelSelector'))],
  ['TopologySpreadConstraint', when('whenUnsatisfiable', 'ScheduleAnyway', forbids('minDomains'))],
];
