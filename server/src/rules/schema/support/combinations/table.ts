// What the API server's validation code demands of several fields together. The oracle tests hold each row to a real server.
import { isAbsent, isPresent, type Match, rawTextAt, textAt } from '../../../../document/access';
import { isSet } from '../../../../document/presence';
import { type Part, searchOfParts } from '../../../../semantic/parts';
import { groupBy } from '../../../../util/group-by';
import { quoted } from '../../../support/field-wording';
import { CRD_ROWS } from './crds';
import { POD_ROWS } from './pods';
import { SCALING_ROWS } from './scaling';
import {
  all,
  atLeastOne,
  atMostItems,
  certainAt,
  certainText,
  type Check,
  each,
  exactlyOne,
  forbids,
  given,
  hasFormat,
  inOrder,
  isNamedAfter,
  needs,
  type Objection,
  oneOf,
  only,
  refuses,
  type Row,
  under,
  unique,
  when,
} from './row';
import { WORKLOAD_ROWS } from './workloads';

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

function* wildcardIsAlone({ value }: Part): Generator<Objection> {
  for (const list of ['operations', 'apiGroups', 'apiVersions']) {
    const items = certainAt(value, `${list}.*`);
    if (items.length > 1 && items.some((item) => textAt(item.value) === '*'))
      yield { path: [list], clause: `"*" stands beside another item of ${quoted(list)}` };
  }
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

/** Counts the least that the values can come to: `encoded` holds base64, and a key of it that `plain` has too is replaced. */
const fitsOneMiB = (plain: string, encoded: string): Check =>
  function* ({ value }) {
    const texts = (field: string): Match[] => certainAt(value, `${field}.*`);
    const sizes = [
      ...texts(plain).map((one) => Buffer.byteLength(rawTextAt(one.value) ?? '')),
      ...texts(encoded)
        .filter(({ path }) => isAbsent(value, plain, ...path.slice(1)))
        .map((one) => Buffer.from(rawTextAt(one.value) ?? '', 'base64').length),
    ];
    if (sizes.reduce((sum, size) => sum + size, 0) > 2 ** 20)
      yield { path: [isPresent(value, plain) ? plain : encoded], clause: 'The values come to more than 1 MiB' };
  };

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

const REQUIREMENTS = 'LabelSelectorRequirement NodeSelectorRequirement ScopedResourceSelectorRequirement';
const COMMON_KINDS =
  'ConfigMap Secret Service ServiceAccount Namespace PersistentVolumeClaim Deployment StatefulSet Job';
/** Argo CD's own are left to argocd/stuck-finalizer, which has the fix. */
const UNQUALIFIED_FINALIZER = /^(?!(?:kubernetes|orphan|foregroundDeletion)$|.*argoproj\.io$)[^/]+$/;
const CSI_SECRETS = ['controllerPublish', 'controllerExpand', 'nodePublish', 'nodeExpand'];
const NOT_SOURCES = `!accessModes capacity claimRef mountOptions nodeAffinity persistentVolumeReclaimPolicy storageClassName volumeAttributesClassName volumeMode`;

export const ROWS: readonly Row[] = [
  ...WORKLOAD_ROWS,
  ...POD_ROWS,
  ...SCALING_ROWS,
  ...CRD_ROWS,
  [REQUIREMENTS, when('operator', 'In NotIn', needs('values'))],
  [REQUIREMENTS, when('operator', 'Exists DoesNotExist', forbids('values'))],
  [COMMON_KINDS, each('metadata.ownerReferences.*', needs('apiVersion kind name uid'))],
  [
    COMMON_KINDS,
    refuses('metadata.finalizers.*', UNQUALIFIED_FINALIZER, 'It must have a domain, as in "example.com/name"'),
  ],
  ['ServiceSpec', hasPorts],
  ['ServiceSpec EndpointSubset', portsAreNamed],
  ['ServiceSpec', unique('ports', 'name')],
  ['ServiceSpec', unique('ports', 'port protocol')],
  ['ServiceSpec', when('type', 'ClusterIP -', forbids('ports.*.nodePort'))],
  ['ServiceSpec', when('type', 'ClusterIP -', given('externalIPs', false, forbids('externalTrafficPolicy')))],
  [
    'ServiceSpec',
    when(
      'type',
      'ClusterIP NodePort -',
      forbids('loadBalancerSourceRanges loadBalancerClass allocateLoadBalancerNodePorts healthCheckNodePort'),
    ),
  ],
  ['ServiceSpec', when('type', 'ExternalName', needs('externalName'))],
  ['ServiceSpec', when('clusterIP', 'None', oneOf('type', 'ClusterIP -'))],
  [
    'ServiceSpec',
    when('type', 'LoadBalancer', when('externalTrafficPolicy', 'Cluster -', forbids('healthCheckNodePort'))),
  ],
  ['ServiceSpec', unique('ports', 'nodePort protocol')],
  ['ServiceSpec', when('type', 'ExternalName', forbids('ipFamilies ipFamilyPolicy'))],
  ['ServiceSpec', when('ipFamilyPolicy', 'SingleStack', atMostItems('ipFamilies', 1))],
  ['Service', only({ range: { before: '1.36' } }, refuses('metadata.name', /^\d/, 'It must start with a letter'))],
  ['EndpointSlice', when('addressType', 'IPv4 IPv6', hasFormat('endpoints.*.addresses.*', 'ip'))],
  ['EndpointSubset', atLeastOne('addresses notReadyAddresses')],
  ['ConfigMap', keysAreTextOrBinary],
  ['ConfigMap', fitsOneMiB('data', 'binaryData')],
  ['Secret', fitsOneMiB('stringData', 'data')],
  ['IPBlock', exceptionsAreInside],
  ['Namespace', podSecurityLabelsAreValid],
  ['Ingress', only({ isOnCreate: true }, hasOneClass)],
  ['IngressSpec', atLeastOne('rules defaultBackend')],
  ['IngressRule', hostIsAName],
  ['HTTPIngressPath', pathIsPlain],
  ['IngressBackend', exactlyOne('service resource')],
  ['ServiceBackendPort', exactlyOne('name number')],
  ['IngressClassParametersReference', when('scope', 'Cluster -', forbids('namespace'))],
  ['IngressClassParametersReference', when('scope', 'Namespace', needs('namespace'))],
  ['NetworkPolicyPort', inOrder('port', 'endPort')],
  ['NetworkPolicyPort', given('endPort', true, all(needs('port'), refuses('port', /./, 'It must be a number')))],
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
  ['CSIPersistentVolumeSource', all(...CSI_SECRETS.map((step) => each(`${step}SecretRef`, needs('name namespace'))))],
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
  ['RuleWithOperations NamedRuleWithOperations', wildcardIsAlone],
  ['APIService', isNamedAfter('spec.version')],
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
