import type { Resource } from '../../deployment/model';
import { containersOf, podSpecPathOf, selectInPod, WORKLOAD_TYPES } from '../../deployment/pods';
import { matchesSelector } from '../../deployment/selectors';
import {
  at,
  entriesAt,
  isClosed,
  itemsAt,
  mapAt,
  numberAt,
  select,
  spellingAt,
  textAt,
  textOr,
} from '../../document/access';
import { type Entry, isFullyKnown, type Mapping, mapping, record, type Truth, type Value } from '../../document/value';
import { isCertain, isRendered } from '../../semantic/certainty';
import { ofType, type Scope } from '../../semantic/lookup';
import { listedKeys, MAX_CANDIDATES, meantKey } from '../../semantic/many-names';
import { maybeInNamespace, maybeOnClusterOf } from '../../semantic/narrowing';
import { isSamePlace, placeOf } from '../../semantic/places';
import { isFullyRendered, mayBeDerived } from '../../semantic/references/surroundings';
import { kindAndName } from '../../semantic/wording';
import { didYouMean } from '../../util/spelling';
import { folderOf } from '../../workspace/paths';
import { application, coreObject, workload } from '../examples';
import { judgementFix, set } from '../fix';
import type { Problem, Rule } from '../rule';

const service = (port: string): string =>
  coreObject('Service', 'shop', {
    body: `spec:\n  selector: { app: shop }\n  ports:\n    - { port: 80, targetPort: ${port} }`,
  });

/** Labels that a manifest gives. Any other, such as a leader's, may be added while the pod runs. */
const WRITTEN_LABEL = /^(?:app\.kubernetes\.io\/.*|app|k8s-app|name|component|tier|release)$/;

export const serviceWithoutEndpoints: Rule = {
  id: 'kubernetes/service-without-endpoints',
  severity: 'warning',
  types: ['Service'],
  docs: {
    summary:
      "A Service's selector misses the pods that it is meant for, or its `targetPort` names a port that they do not have.",
    why: `The Service is accepted and Argo CD shows it Healthy, but it has no endpoints, so connections are refused. A selector is reported only if
no pod in the repository matches it while a workload beside it nearly does, and has the Service's name or no Service of its own. Labels that may
be added at run time, as by a Rollout's strategy, are left alone, and so are ports that an injected sidecar may bring.`,
    fix: 'Targets the port with a similar name, or the only one.',
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/shop.yaml': workload('Deployment', 'shop', { container: 'ports:\n  - { name: web, containerPort: 8080 }' }),
      'shop/service.yaml': service('http'),
    },
    good: { 'shop/service.yaml': service('web') },
    references: ['https://kubernetes.io/docs/concepts/services-networking/service/'],
  },

  *checkResource(resource) {
    const selector = mapAt(resource.value, 'spec', 'selector');
    if (!selector?.entries.size || !isFullyKnown(selector) || textAt(resource.value, 'spec', 'type') === 'ExternalName')
      return;
    const selectedAmong = (all: readonly Resource[]): Resource[] =>
      all.filter((one) => selects(resource, one) !== false);
    // Nearly every Service is settled by the pods that are rendered with it.
    const beside = WORKLOAD_TYPES.map((type) => around(resource, type, resource.unit));
    if (beside.some(({ length }) => length > MAX_CANDIDATES)) return;
    const own = selectedAmong(beside.flat());
    if (own.length > 0 && [...missedPorts(resource, own)].length === 0) return;
    const workloads = WORKLOAD_TYPES.flatMap((type) => around(resource, type));
    // The pods that are meant may be those of a template that fails.
    const isBroken = resource.unit.problems.length > 0 || resource.unit.incomplete.some(({ fails }) => fails);
    if (!isRendered(resource) || isBroken || workloads.length > MAX_CANDIDATES) return;
    const selected = selectedAmong(workloads);
    // Pods of another app whose labels are not known are no likelier to match than those of a chart that is not rendered.
    const likely = selected.filter((one) => one.unit === resource.unit || selects(resource, one));
    yield* selected.length === 0 ? missedPods(resource, selector, workloads) : missedPorts(resource, likely);
  },
};

const around = (resource: Resource, type: string, scope: Scope = resource.unit.tree): readonly Resource[] =>
  maybeOnClusterOf(resource, maybeInNamespace(ofType(scope, type), resource.namespace));

const podMetadataOf = ({ type, value }: Resource): Value | undefined =>
  at(value, ...(podSpecPathOf(type) ?? []).slice(0, -1), 'metadata');

function selects({ value }: Resource, workload: Resource): Truth {
  const matchLabels = mapAt(value, 'spec', 'selector');
  if (!matchLabels?.entries.size) return false;
  const matches = (labels: Value | undefined): Truth => matchesSelector(record({ matchLabels }), labels);
  const labels = at(podMetadataOf(workload), 'labels');
  const isMatch = matches(labels);
  if (isMatch !== false || workload.type !== 'argoproj.io/Rollout') return isMatch;
  const stages = ROLLOUT_LABELS.flatMap((pattern) => select(workload.value, `spec.strategy.${pattern}.labels`));
  return stages.some(({ value: more }) => matches(mapping([...entriesAt(labels), ...entriesAt(more)])) !== false)
    ? undefined
    : false;
}

/** Where a Rollout gives some of its pods other labels for a time. */
const ROLLOUT_LABELS = [
  'canary.canaryMetadata',
  'canary.stableMetadata',
  'canary.steps.*.experiment.templates.*.metadata',
  'blueGreen.activeMetadata',
  'blueGreen.previewMetadata',
];

const isWith = (service: Resource, workload: Resource): boolean =>
  workload.unit === service.unit && isRendered(workload) && isCertain(workload, 'fields');

const isBeside = (service: Resource, workload: Resource): boolean =>
  isWith(service, workload) && isSamePlace(placeOf(service), placeOf(workload));

/** Loose files may be alternatives, but a selector that matches shows which belong together. */
const isServedBy = (service: Resource, workload: Resource): boolean =>
  isWith(service, workload) &&
  selects(service, workload) === true &&
  (isBeside(service, workload) ||
    (service.namespace === workload.namespace && folderOf(service.file) === folderOf(workload.file)));

function* missedPods(service: Resource, selector: Mapping, workloads: readonly Resource[]): Generator<Problem> {
  const { unit, namespace } = service;
  const wanted = entriesAt(selector);
  const services = around(service, 'Service');
  const isAllSeen = namespace !== undefined && isFullyRendered(unit, namespace);
  for (const workload of workloads.filter((one) => isBeside(service, one) && !one.type.startsWith('batch/'))) {
    const labels = at(podMetadataOf(workload), 'labels');
    const missed = wanted.filter(({ key, value }) => spellingAt(labels, key) !== spellingAt(value));
    const isTypo = ({ key, value }: Entry): boolean =>
      didYouMean(spellingAt(value) ?? '', [spellingAt(labels, key) ?? '']) !== undefined;
    const isNamesake = workload.name === service.name;
    const [first] = missed;
    if (!first || !missed.every(({ key }) => WRITTEN_LABEL.test(key) || at(labels, key))) continue;
    const mayBeOthers = missed.some(({ value }) => mayBeDerived(spellingAt(value) ?? '', unit, namespace));
    const isNear = missed.every(isTypo) || (isAllSeen && !mayBeOthers && missed.length < wanted.length);
    if (!(isNamesake ? !mayBeOthers : isNear && services.every((other) => selects(other, workload) === false)))
      continue;
    const has = spellingAt(labels, first.key);
    yield {
      at: first.value.origin.via ?? first.value.origin,
      message: `No pod in the repository matches this selector, so the Service has no endpoints. The pods of ${kindAndName(workload)} have ${has === undefined ? `no label ${first.key}` : `${first.key}: ${has}`}.`,
      related: [{ at: (at(labels, first.key) ?? workload).origin, message: 'The pods that nearly match' }],
      restsOnAbsence: true,
    };
    return;
  }
}

/** `undefined` unless all its ports are known. */
function portsOf(workload: Resource): Value[] | undefined {
  const metadata = podMetadataOf(workload);
  const marks = [...entriesAt(metadata, 'annotations'), ...entriesAt(metadata, 'labels')];
  const containers = containersOf(workload).map(({ value }) => value);
  const lists = [...selectInPod(workload, 'containers'), ...selectInPod(workload, 'initContainers')].map(
    ({ value }) => value,
  );
  const isKnown =
    containers.length > 0 &&
    lists.every((list) => isClosed(list)) &&
    containers.every((one) => isFullyKnown(at(one, 'ports') ?? record({})));
  return isKnown && !marks.some(({ key }) => /inject|sidecar|dapr\.io/.test(key))
    ? containers.flatMap((one) => itemsAt(one, 'ports'))
    : undefined;
}

function* missedPorts(service: Resource, selected: readonly Resource[]): Generator<Problem> {
  const lists = selected.map(portsOf);
  const workload = selected.find((one) => isServedBy(service, one));
  if (!workload || lists.includes(undefined) || !selected.every((one) => isCertain(one, 'fields'))) return;
  const ports = lists.flatMap((list) => list ?? []);
  const names = new Set(ports.map((port) => textOr('', port, 'name')));
  for (const { path, value } of select(service.value, 'spec.ports.*.targetPort')) {
    const name = textAt(value);
    // A mesh adds its own ports to every pod of a namespace.
    if (
      !name ||
      /^\d+$|envoy|linkerd|istio/.test(name) ||
      value.origin.maybe ||
      names.has(name) ||
      names.has(undefined)
    )
      continue;
    const known = new Set([...names].flatMap((one) => one || []));
    const only = ports.length === 1 && itemsAt(service.value, 'spec', 'ports').length === 1 ? ports[0] : undefined;
    const meant = meantKey(name, known) ?? textAt(only, 'name') ?? numberAt(only, 'containerPort');
    yield {
      at: value.origin,
      message: `The pods of ${kindAndName(workload)} have no port named ${name}, so this port of the Service has no endpoints. ${known.size > 0 ? `They have ${listedKeys(known)}.` : 'Name the port, or give its number.'}`,
      related: [{ at: (ports[0] ?? workload).origin, message: 'The pods that are selected' }],
      restsOnAbsence: true,
      fixes: meant === undefined ? [] : [judgementFix(`Target the port ${meant}`, set(service, path, meant))],
    };
  }
}
