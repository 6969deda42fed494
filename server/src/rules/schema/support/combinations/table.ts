// What the API server's validation code demands of several fields together. The oracle tests hold each row to a real server.
import { flagAt, isClosed, isPresent, itemsAt, numberAt, textAt } from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { type Part, searchOfParts } from '../../../../semantic/parts';
import { groupBy } from '../../../../util/group-by';
import { quoted } from '../../../support/field-wording';
import { POD_ROWS } from './pods';
import {
  atLeastOne,
  atMostOne,
  certainAt,
  certainText,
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

function* hasPorts(part: Part): Generator<Objection> {
  const [type, address] = [certainText(part.value, 'type'), certainText(part.value, 'clusterIP')];
  const mayDoWithout = (type ?? 'ExternalName') === 'ExternalName' || (address ?? 'None') === 'None';
  if (!mayDoWithout && isSet(part.value, 'clusterIPs') === false) yield* needs('ports')(part);
}

function* portsAreNamed(part: Part): Generator<Objection> {
  if (certainAt(part.value, 'ports.*').length < 2) return;
  for (const objection of each('ports.*', needs('name'))(part)) yield under('among several ports', objection);
}

function* pathIsPlain({ value }: Part): Generator<Objection> {
  const [path, type] = [certainText(value, 'path'), certainText(value, 'pathType')];
  const isStrict = type === 'Exact' || type === 'Prefix';
  if (path === undefined) return;
  if (!path.startsWith('/') && (isStrict || path !== ''))
    yield { path: ['path'], clause: 'The path does not start with "/"', isLack: path === '' };
  const [banned] = (isStrict && /\/\/|\/\.\.?(?:\/|$)|%2f/i.exec(path)) || [];
  if (banned) yield { path: ['path'], clause: `A path of type ${type} has ${quoted(banned)}` };
}

function* hostIsAName({ value }: Part): Generator<Objection> {
  if (/^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}$/.test(certainText(value, 'host') ?? ''))
    yield { path: ['host'], clause: 'The host is an IP address and not a DNS name' };
}

function* boundsAreInOrder({ value }: Part): Generator<Objection> {
  const [least, most] = ['minReplicas', 'maxReplicas'].map((key) =>
    isPresent(value, key) ? numberAt(value, key) : undefined,
  );
  if (least && most && least > most) yield { path: ['minReplicas'], clause: '"minReplicas" is above "maxReplicas"' };
}

function* hasItsSource(part: Part): Generator<Objection> {
  const type = certainText(part.value, 'type') ?? '';
  const source = type.charAt(0).toLowerCase() + type.slice(1);
  const hasAnother = [...part.schema.fields.keys()].some((field) => field !== 'type' && isSet(part.value, field));
  if (hasAnother && part.schema.fields.has(source)) yield* when('type', type, needs(source))(part);
}

function* hasOneClass({ value }: Part): Generator<Objection> {
  const path = ['metadata', 'annotations', 'kubernetes.io/ingress.class'];
  const annotated = isPresent(value, ...path) ? textAt(value, ...path) : undefined;
  const named = certainText(value, 'spec.ingressClassName');
  if (annotated && named && annotated !== named)
    yield { path, clause: 'The annotation names another class than "ingressClassName"' };
}

const POD_SECURITY = 'pod-security.kubernetes.io/';

/** The admission plugin that checks them is on by default. */
function* podSecurityLabelsAreValid({ value }: Part): Generator<Objection> {
  for (const { path, value: label } of certainAt(value, 'metadata.labels.*')) {
    const [key, text] = [String(path.at(-1)), textAt(label)];
    if (!key.startsWith(POD_SECURITY) || text === undefined) continue;
    const [, mode, isVersion] = /^(enforce|audit|warn)(-version)?$/.exec(key.slice(POD_SECURITY.length)) ?? [];
    if (isVersion && !/^(?:latest|v1\.(?:0|[1-9]\d*))$/.test(text))
      yield { path, clause: 'The version is not "latest" or like "v1.30"' };
    else if (mode && !isVersion && !['privileged', 'baseline', 'restricted'].includes(text))
      yield { path, clause: 'The level is not "privileged", "baseline" or "restricted"' };
  }
}

function* bindsAClusterRole({ value }: Part): Generator<Objection> {
  if (certainText(value, 'roleRef.kind') === 'Role')
    yield { path: ['roleRef', 'kind'], clause: 'It must be "ClusterRole" here' };
}

function* accountsHaveNamespaces(part: Part): Generator<Objection> {
  // kustomize may fill it in, for an overlay or from an account that is not seen.
  const { tool, owner } = part.resource();
  if (tool !== 'kustomize' || owner?.incomplete.length === 0)
    yield* each('subjects.*', when('kind', 'ServiceAccount', needs('namespace')))(part);
}

function* isNamedAfterItsKind({ value }: Part): Generator<Objection> {
  const [name, plural, group] = ['metadata.name', 'spec.names.plural', 'spec.group'].map((field) =>
    certainText(value, field),
  );
  if (name && plural && group && name !== `${plural}.${group}`)
    yield {
      path: ['metadata', 'name'],
      clause: `The name is not the plural and the group, ${quoted(`${plural}.${group}`)}`,
    };
}

function* storesOneVersion({ value }: Part): Generator<Objection> {
  const flags = itemsAt(value, 'versions').map((version) =>
    version.origin.maybe ? undefined : flagAt(version, 'storage'),
  );
  if (flags.length === 0 || flags.includes(undefined) || !isClosed(value, 'versions')) return;
  const count = flags.filter(Boolean).length;
  if (count !== 1) yield { path: ['versions'], clause: `${count} versions have "storage: true", and not exactly one` };
}

/** The schemas under `anyOf` and its like only add conditions, and must have no type. */
function* isStructural(part: Part): Generator<Objection> {
  const { value } = part;
  const isFree = ['x-kubernetes-int-or-string', 'x-kubernetes-preserve-unknown-fields'].some(
    (key) => isSet(value, key) !== false,
  );
  if (value.kind !== 'map') return;
  if (!isFree) yield* needs('type')(part);
  yield* when('type', 'array', needs('items'))(part);
  for (const pattern of ['properties.*', 'items', 'additionalProperties']) yield* each(pattern, isStructural)(part);
}

function* singlePodModeIsAlone({ value }: Part): Generator<Objection> {
  const modes = new Set(certainAt(value, 'accessModes.*').flatMap((mode) => textAt(mode.value) ?? []));
  if (modes.has('ReadWriteOncePod') && modes.size > 1)
    yield { path: ['accessModes'], clause: '"ReadWriteOncePod" stands beside another access mode' };
}

function* keysAreTextOrBinary({ value }: Part): Generator<Objection> {
  for (const { path } of certainAt(value, 'binaryData.*'))
    if (isPresent(value, 'data', ...path.slice(1)) && isPresent(value, ...path))
      yield { path, clause: 'The key is in both "data" and "binaryData"' };
}

/** The bits of an IPv4 range's prefix. */
function prefixOf(range = ''): string | undefined {
  const [, address, length] = /^(\d{1,3}(?:\.\d{1,3}){3})\/(\d+)$/.exec(range) ?? [];
  const bits = address?.split('.').map((part) => Number(part).toString(2).padStart(8, '0'));
  return bits?.join('').slice(0, Number(length));
}

function* exceptionsAreInside({ value }: Part): Generator<Objection> {
  const outer = prefixOf(certainText(value, 'cidr'));
  for (const { path, value: range } of certainAt(value, 'except.*')) {
    const inner = prefixOf(textAt(range));
    if (outer !== undefined && inner !== undefined && (inner === outer || !inner.startsWith(outer)))
      yield { path, clause: 'The exception is not a smaller range inside "cidr"' };
  }
}

const REQUIREMENTS = 'LabelSelectorRequirement NodeSelectorRequirement';
const NOT_SOURCES = `!accessModes capacity claimRef mountOptions nodeAffinity persistentVolumeReclaimPolicy storageClassName volumeAttributesClassName volumeMode`;

export const ROWS: readonly Row[] = [
  ...POD_ROWS,
  [REQUIREMENTS, when('operator', 'In NotIn', needs('values'))],
  [REQUIREMENTS, when('operator', 'Exists DoesNotExist', forbids('values'))],
  ['ServiceSpec', hasPorts],
  ['ServiceSpec', portsAreNamed],
  ['ServiceSpec', unique('ports', 'name')],
  ['ServiceSpec', unique('ports', 'port protocol')],
  ['ServiceSpec', when('type', 'ClusterIP -', forbids('ports.*.nodePort'))],
  ['ServiceSpec', when('type', 'ClusterIP -', given('externalIPs', false, forbids('externalTrafficPolicy')))],
  ['ServiceSpec', when('type', 'ClusterIP NodePort -', forbids('loadBalancerSourceRanges loadBalancerClass'))],
  ['ServiceSpec', when('type', 'ExternalName', needs('externalName'))],
  ['ServiceSpec', when('clusterIP', 'None', oneOf('type', 'ClusterIP -'))],
  ['EndpointSubset', atLeastOne('addresses notReadyAddresses')],
  ['ConfigMap', keysAreTextOrBinary],
  ['IPBlock', exceptionsAreInside],
  ['Namespace', podSecurityLabelsAreValid],
  ['Ingress', hasOneClass],
  ['IngressSpec', atLeastOne('rules defaultBackend')],
  ['IngressRule', hostIsAName],
  ['HTTPIngressPath', pathIsPlain],
  ['IngressBackend', exactlyOne('service resource')],
  ['ServiceBackendPort', exactlyOne('name number')],
  ['NetworkPolicyPeer', atLeastOne('!')],
  ['NetworkPolicyPeer', given('ipBlock', true, forbids('podSelector namespaceSelector'))],
  ['PersistentVolumeClaimSpec', given('resources', true, needs('resources.requests.storage'))],
  [
    'PersistentVolumeClaimSpec',
    given('dataSourceRef.apiGroup', false, oneOf('dataSourceRef.kind', 'PersistentVolumeClaim -')),
  ],
  ['PersistentVolumeClaimSpec PersistentVolumeSpec', singlePodModeIsAlone],
  ['PersistentVolumeSpec', exactlyOne(NOT_SOURCES)],
  ['PersistentVolumeSpec', given('capacity', true, needs('capacity.storage'))],
  ['PersistentVolumeSpec', given('local', true, needs('nodeAffinity'))],
  ['PodDisruptionBudgetSpec', atMostOne('minAvailable maxUnavailable')],
  ['HorizontalPodAutoscalerSpec', boundsAreInOrder],
  ['MetricSpec', exactlyOne('!type')],
  ['MetricSpec', hasItsSource],
  ['MetricTarget', atLeastOne('!type')],
  ['PolicyRule', given('nonResourceURLs', false, needs('apiGroups resources'))],
  ['PolicyRule', given('nonResourceURLs', true, forbids('apiGroups resources'))],
  ['Role', forbids('rules.*.nonResourceURLs')],
  ['Subject', when('kind', 'ServiceAccount', forbids('apiGroup'))],
  ['Subject', when('kind', 'ServiceAccount', hasFormat('name', 'dns-subdomain'))],
  ['Subject', when('kind', 'User Group', oneOf('apiGroup', 'rbac.authorization.k8s.io -'))],
  ['ClusterRoleBinding', bindsAClusterRole],
  ['ClusterRoleBinding', accountsHaveNamespaces],
  ['WebhookClientConfig', exactlyOne('url service')],
  ['RuleWithOperations NamedRuleWithOperations', needs('operations apiGroups apiVersions resources')],
  ['CustomResourceDefinition', isNamedAfterItsKind],
  ['CustomResourceDefinitionSpec', storesOneVersion],
  ['CustomResourceDefinitionSpec', unique('versions', 'name')],
  ['CustomResourceValidation', each('openAPIV3Schema', isStructural)],
];

const ROWS_BY_TYPE = groupBy(
  ROWS.flatMap((row) => row[0].split(' ').map((type) => ({ type, row }))),
  ({ type }) => type,
);

function* objectionsToPart(part: Part): Generator<Objection & { readonly row: Row }> {
  for (const { row } of ROWS_BY_TYPE.get(part.schema.facts.typeName ?? '') ?? [])
    for (const objection of row[1](part)) yield { ...objection, row };
}

/** What the rows object to in a manifest, with paths from its top. */
export const objectionsTo = searchOfParts(objectionsToPart);
