import { isInRange, type Release } from '../../../catalog/releases';
import { componentOf, servedVersions, splitApiVersion } from '../../../catalog/schemas';
import { CRD } from '../../../deployment/kinds';
import { groupBy, oncePer } from '../../../deployment/lazy';
import type { ChartUse, Deployment, Resource } from '../../../deployment/model';
import { at, flagAt, itemsAt, textAt } from '../../../document/access';
import { isTentative } from './target';

/** The resource types that have schemas. */
export const OUR_TYPES = [
  'argoproj.io/*',
  'longhorn.io/*',
  'external-secrets.io/*',
  'generators.external-secrets.io/*',
];

const V1BETA1_SWITCH = { apiVersion: 'external-secrets.io/v1beta1', releases: { since: '1.3.0' } };

const esoChartsIn = oncePer(({ units }: Deployment): ChartUse[] =>
  units.flatMap(({ charts }) => charts.filter(({ name }) => name === 'external-secrets')),
);

const esoCharts = ({ unit }: Resource): ChartUse[] => esoChartsIn(unit.tree.deployment);

/** Whether `crds.unsafeServeV1Beta1` could make a release serve the resource. */
export function hasV1beta1Switch({ apiVersion, group, kind }: Resource, release: Release): boolean {
  return (
    apiVersion === V1BETA1_SWITCH.apiVersion &&
    isInRange(release, V1BETA1_SWITCH.releases) &&
    servedVersions(group, kind, release).includes('v1')
  );
}

/** Whether an installation of External Secrets has values that could not be read. */
export function hasUnreadEsoValues(resource: Resource): boolean {
  return esoCharts(resource).some(({ unit }) => unit.assumptions.length > 0);
}

/** Whether the tree deploys the kind's CRD itself, perhaps patched, with this API version on. */
export function isServedByOwnCrd({ apiVersion, kind, unit }: Resource): boolean {
  const { group, version } = splitApiVersion(apiVersion);
  return unit.tree
    .ofType(CRD)
    .filter((crd) => !isTentative(crd))
    .map(({ value }) => at(value, 'spec'))
    .filter((spec) => textAt(spec, 'group') === group && textAt(spec, 'names', 'kind') === kind)
    .flatMap((spec) => itemsAt(spec, 'versions'))
    .some((listed) => textAt(listed, 'name') === version && flagAt(listed, 'served') !== false);
}

/** Those of some releases that may accept a resource's kind in its API version. */
export function releasesServing(resource: Resource, releases: readonly Release[]): Release[] {
  const { group, version } = splitApiVersion(resource.apiVersion);
  const byDefault = releases.filter((release) => servedVersions(group, resource.kind, release).includes(version));
  if (byDefault.length === releases.length || !componentOf(group)) return byDefault;
  if (byDefault.length === 0 && isServedByOwnCrd(resource)) return [...releases];
  const switchable = releases.filter((release) => hasV1beta1Switch(resource, release));
  const isSwitchedOn =
    switchable.length > 0 &&
    esoCharts(resource).some(({ value }) => flagAt(value, 'crds', 'unsafeServeV1Beta1') !== false);
  return isSwitchedOn ? [...byDefault, ...switchable] : byDefault;
}

const SEVERAL_FILES = 3;

const filesByApiVersion = oncePer(({ units }: Deployment) => {
  const ours = units.flatMap(({ resources }) => resources.filter((one) => componentOf(one.group) && !isTentative(one)));
  const groups = groupBy(ours, ({ apiVersion }) => apiVersion);
  return new Map([...groups].map(([apiVersion, users]) => [apiVersion, new Set(users.map(({ file }) => file)).size]));
});

/** Whether several files are in a resource's API version and none is in its successor, as on an older release. */
export function isUsedThroughout({ apiVersion, unit }: Resource, successor: string | undefined): boolean {
  const files = filesByApiVersion(unit.tree.deployment);
  return (files.get(apiVersion) ?? 0) >= SEVERAL_FILES && !files.has(successor ?? '');
}
