import { componentOf, servedRanges, servedVersions } from '../catalog/schemas';
import { isInAnyRange, isInRange, isOlderThanKnown, supportedMinors, type Version } from '../catalog/version';
import { APPLICATION, CRD } from '../deployment/kinds';
import type { AppTree, RepositoryModel, Resource } from '../deployment/model';
import { at, flagAt, isPresent, itemsAt, textAt } from '../document/access';
import { locationKey } from '../document/origin';
import type { Value } from '../document/value';
import { groupBy } from '../util/group-by';
import { memoize } from '../util/memoize';
import { isTentative } from './certainty';

const V1BETA1_SWITCH = { apiVersion: 'external-secrets.io/v1beta1', inVersions: { since: '1.3.0' } };

const esoInstallationsIn = memoize(({ units }: RepositoryModel) => {
  const charts = units.flatMap((unit) => unit.charts.filter(({ name }) => name === 'external-secrets'));
  return {
    hasUnreadValues: charts.some(({ unit }) => unit.assumptions.length > 0),
    mayServeV1beta1: charts.some(({ value }) => flagAt(value, 'crds', 'unsafeServeV1Beta1') !== false),
  };
});

/** Whether `crds.unsafeServeV1Beta1` could make a version serve the resource. */
export function hasV1beta1Switch({ apiVersion, group, kind }: Resource, version: Version): boolean {
  return (
    apiVersion === V1BETA1_SWITCH.apiVersion &&
    isInRange(version, V1BETA1_SWITCH.inVersions) &&
    servedVersions(group, kind, version).includes('v1')
  );
}

/** Whether an installation of External Secrets has values that could not be read. */
export function hasUnreadEsoValues(resource: Resource): boolean {
  return esoInstallationsIn(resource.unit.tree.model).hasUnreadValues;
}

/** Whether the tree deploys the kind's CRD itself, perhaps patched, with this API version on. */
export function isServedByOwnCrd({ apiVersion, kind, unit }: Resource): boolean {
  return servedByOwnCrds(unit.tree).has(`${apiVersion} ${kind}`);
}

const servedByOwnCrds = memoize((tree: AppTree) => {
  const specs = tree.ofType(CRD).flatMap((crd) => (isTentative(crd) ? [] : (at(crd.value, 'spec') ?? [])));
  const servedBy = (spec: Value): string[] =>
    itemsAt(spec, 'versions')
      .filter((listed) => flagAt(listed, 'served') !== false)
      .map((listed) => `${textAt(spec, 'group')}/${textAt(listed, 'name')} ${textAt(spec, 'names', 'kind')}`);
  return new Set(specs.flatMap(servedBy));
});

/** Those of some product versions that may accept a resource's kind in its API version. */
export function versionsServing(resource: Resource, candidates: readonly Version[]): Version[] {
  const { apiVersion, group, kind } = resource;
  const served = servedRanges(apiVersion, kind);
  const byDefault = candidates.filter((version) => isInAnyRange(version, served));
  if (byDefault.length === candidates.length || (componentOf(group) ?? 'kubernetes') === 'kubernetes') return byDefault;
  if (byDefault.length === 0 && isServedByOwnCrd(resource)) return [...candidates];
  const switchable = candidates.filter((version) => hasV1beta1Switch(resource, version));
  const isSwitchedOn = switchable.length > 0 && esoInstallationsIn(resource.unit.tree.model).mayServeV1beta1;
  return isSwitchedOn ? [...byDefault, ...switchable] : byDefault;
}

const instability = (version: string): number => (version.includes('alpha') ? 2 : version.includes('beta') ? 1 : 0);

/** The most stable API version in which a product version serves a kind. */
export function bestApiVersion(group: string, kind: string, version: Version): string | undefined {
  const [best] = servedVersions(group, kind, version).sort(
    (a, b) => instability(a) - instability(b) || b.localeCompare(a),
  );
  return best && group ? `${group}/${best}` : best;
}

const SEVERAL_FILES = 3;

const filesByApiVersion = memoize(({ units }: RepositoryModel) => {
  const ours = units.flatMap(({ resources }) => resources.filter((one) => componentOf(one.group) && !isTentative(one)));
  const groups = groupBy(ours, ({ apiVersion }) => apiVersion);
  return new Map([...groups].map(([apiVersion, users]) => [apiVersion, new Set(users.map(({ file }) => file)).size]));
});

/** Whether several files are in a resource's API version and none is in its successor, as on an older installation. */
export function isUsedThroughout({ apiVersion, unit }: Resource, successor: string | undefined): boolean {
  const files = filesByApiVersion(unit.tree.model);
  return (files.get(apiVersion) ?? 0) >= SEVERAL_FILES && !files.has(successor ?? '');
}

/** What came after Kubernetes 1.22, which dropped most beta versions. */
const LATER_API = /^(?:(?:autoscaling\/v2|external-secrets\.io\/v1) |gateway\.networking)/;
/** What came into use with it, although the versions just before it serve these too. */
const TRANSITIONAL_API =
  /^(?:networking\.k8s\.io\/v1 Ingress|batch\/v1 CronJob|(?:policy\/v1|external-secrets\.io\/v1beta1) )/;

const isLater = ({ apiVersion, kind, type, value }: Resource): boolean =>
  LATER_API.test(`${apiVersion} ${kind}`) || (type === APPLICATION && isPresent(value, 'spec', 'sources'));

const isDroppedBy = (one: Resource, kubernetes: readonly Version[]): boolean =>
  componentOf(one.group) === 'kubernetes' &&
  servedRanges(one.apiVersion, one.kind).length > 0 &&
  versionsServing(one, kubernetes).length === 0;

const SEVERAL_OBJECTS = 3;
/** The versions of Argo CD from the time of Kubernetes 1.22 and before. */
const ARGOCD_OF_THAT_TIME = { before: '2.2' };

/**
 * Whether the repository seems made for a cluster older than any supported one: several objects are in dropped API versions,
 * one is in a version that no supported Kubernetes serves, and nothing is recent. Beside their successors, what no app deploys
 * may be a leftover. With an Argo CD of that time, one object is enough, deployed or not.
 */
export const predatesSupport = memoize(({ units, versions }: RepositoryModel): boolean => {
  if (!versions.sources.every(({ component, version, fitsAny }) => fitsAny || isOlderThanKnown(component, version)))
    return false;
  const all = units.flatMap(({ resources }) => resources.filter((one) => !isTentative(one)));
  if (all.some(isLater)) return false;
  const supported = supportedMinors('kubernetes');
  const longGone = all.filter((one) => isDroppedBy(one, supported));
  const isTransitional = ({ apiVersion, kind }: Resource): boolean => TRANSITIONAL_API.test(`${apiVersion} ${kind}`);
  const hasMovedOn = all.some(isTransitional);
  if (longGone.length === 0 || (hasMovedOn && !longGone.some(({ owner }) => owner))) return false;
  const hasOldArgo = versions
    .sourcesOf('argocd')
    .some(({ version, fitsAny }) => !fitsAny && isInRange(version, ARGOCD_OF_THAT_TIME));
  if (hasOldArgo) return true;
  const dropped = all.filter((one) => (one.owner || !hasMovedOn) && isDroppedBy(one, supported.slice(-1)));
  return new Set(dropped.map(({ origin }) => locationKey(origin))).size >= SEVERAL_OBJECTS;
});
