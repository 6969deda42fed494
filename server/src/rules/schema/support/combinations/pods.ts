import { matchesSelector } from '../../../../deployment/selectors';
import { isAppliedServerSide } from '../../../../deployment/sync/options';
import {
  at,
  entriesAt,
  entryAt,
  flagAt,
  isClosed,
  isPresent,
  itemsAt,
  numberAt,
  spellingAt,
  textAt,
  textsAt,
} from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { quantityOf } from '../../../../document/quantity';
import { isNull, type Truth, type Value } from '../../../../document/value';
import { parseCron } from '../../../../util/cron';
import type { Part } from '../../../../semantic/parts';
import { didYouMean } from '../../../../util/spelling';
import { quoted } from '../../../support/field-wording';
import {
  atMostOne,
  certainAt,
  certainText,
  type Check,
  each,
  exactlyOne,
  forbids,
  given,
  hasFormat,
  needs,
  type Objection,
  oneOf,
  type Row,
  under,
  unique,
  when,
} from './row';

const CONTAINERS = ['initContainers', 'containers'];
const PROBES = 'livenessProbe readinessProbe startupProbe';

const amountOf = (value: Value | undefined): number => (value?.origin.maybe ? NaN : quantityOf(value));

function* amountsAreNotNegative({ value }: Part): Generator<Objection> {
  for (const field of ['requests', 'limits'])
    for (const { key, value: amount } of entriesAt(value, field))
      if (!amount.origin.maybe && /^-[\d.]*[1-9]/.test(spellingAt(amount) ?? ''))
        yield { path: [field, key], clause: `The amount of ${quoted(key)} is negative` };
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
    const isExact = /^hugepages-|\//.test(key) && !key.includes('kubernetes.io/');
    // The server rounds up to thousandths.
    if (asked > limit * (1 + 1e-12) + 0.000999)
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
  for (const mount of CONTAINERS.flatMap((list) => certainAt(value, `${list}.*.volumeMounts.*.name`))) {
    const name = textAt(mount.value);
    if (!name || names.includes(name)) continue;
    const meant = didYouMean(name, names.map(String));
    const clause = `The pod has no volume ${quoted(name)}${meant ? `, only ${quoted(meant)}` : ''}`;
    yield { path: mount.path, clause, isLack: true };
  }
}

function* selectsItsTemplate({ value }: Part): Generator<Objection> {
  const selector = at(value, 'selector');
  if (selector?.kind !== 'map' || !isPresent(value, 'template') || selector.origin.maybe) return;
  const labels = at(value, 'template', 'metadata', 'labels');
  if (entriesAt(selector, 'matchLabels').some(({ keyOrigin, value }) => keyOrigin.maybe ?? value.origin.maybe)) return;
  if (matchesSelector(selector, labels) === false)
    yield { path: ['selector'], clause: 'The selector does not match the labels of the template', isLack: true };
  else if (
    isClosed(selector, 'matchLabels') &&
    entriesAt(selector, 'matchLabels').length === 0 &&
    isSet(selector, 'matchExpressions') === false
  )
    yield { path: ['selector'], clause: 'The selector is empty', isLack: true };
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

/** Server-side apply tells the items of some lists apart by their keys. */
const serverSide = (check: Check): Check =>
  function* (part) {
    for (const objection of check(part))
      if (isAppliedServerSide(part.resource())) yield under('under server-side apply', objection);
  };

function* canProgress({ value, schema }: Part): Generator<Objection> {
  const isDaemonSet = schema.facts.typeName === 'RollingUpdateDaemonSet';
  const isZero = (key: string, byDefault: boolean): Truth => {
    if (!at(value, key)) return byDefault;
    const spelling = isPresent(value, key) ? spellingAt(value, key) : undefined;
    return spelling === undefined ? undefined : /^0+%?$/.test(spelling);
  };
  const [noSurge, noneUnavailable] = [isZero('maxSurge', isDaemonSet), isZero('maxUnavailable', false)];
  if (noSurge && noneUnavailable)
    yield { path: ['maxUnavailable'], clause: '"maxSurge" and "maxUnavailable" are both 0', isLack: true };
  if (isDaemonSet && noSurge === false && noneUnavailable === false)
    yield { path: ['maxSurge'], clause: '"maxSurge" is set while "maxUnavailable" is not 0', isLack: true };
}

function* scheduleParses({ value }: Part): Generator<Objection> {
  const schedule = certainText(value, 'schedule');
  // Some versions take a time zone here, and an existing CronJob may keep one.
  const cron = schedule ? parseCron(schedule.replace(/^(?:CRON_)?TZ=\S+ +/, '')) : undefined;
  if (cron && 'error' in cron) yield { path: ['schedule'], clause: `The schedule is not valid (${cron.error})` };
}

function* nameFitsALabel({ value }: Part): Generator<Objection> {
  if ((certainText(value, 'metadata.name')?.length ?? 0) > 63 && flagAt(value, 'spec', 'manualSelector') === false)
    yield {
      path: ['metadata', 'name'],
      clause: 'The name has more than the 63 characters of the label that it becomes',
    };
}

const LASTING = 'DeploymentSpec DaemonSetSpec StatefulSetSpec ReplicaSetSpec';

export const POD_ROWS: readonly Row[] = [
  [LASTING, selectsItsTemplate],
  [LASTING, oneOf('template.spec.restartPolicy', 'Always -')],
  [LASTING, forbids('template.spec.activeDeadlineSeconds')],
  ['DeploymentStrategy', when('type', 'Recreate', forbids('rollingUpdate'))],
  ['StatefulSetUpdateStrategy', when('type', 'OnDelete', forbids('rollingUpdate'))],
  ['RollingUpdateDeployment RollingUpdateDaemonSet', canProgress],
  ['Job', nameFitsALabel],
  ['JobSpec', oneOf('template.spec.restartPolicy', 'Never OnFailure')],
  ['CronJobSpec', scheduleParses],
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
  ['SeccompProfile', when('type', 'Localhost', needs('localhostProfile'))],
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
];
