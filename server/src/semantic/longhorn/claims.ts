import type { ChartUse, RenderUnit, Resource } from '../../deployment/model';
import { at, select, spellingAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Path } from '../../document/value';
import { firstOfEach, groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { nameOrigin } from '../argocd/identities';
import { MAX_RELATED } from '../many-names';
import { listed } from '../wording';
import { CHART_CLASS, DEFAULT_CLASS, makesItsClass, manifestClassesOf, STORAGE_CLASS } from './classes';
import { type Cluster, clusterAround, isSwitchedOn } from './installation';
import { isLonghornClass } from './volume-specs';

export const CLAIM_TYPES = ['PersistentVolumeClaim', 'apps/StatefulSet'];

/** The paths of the claims in a resource: itself, or its templates. */
export function claimPathsIn({ type, value }: Resource): Path[] {
  return type === 'apps/StatefulSet' ? select(value, 'spec.volumeClaimTemplates.*').map(({ path }) => path) : [[]];
}

/** A StorageClass in Git, or the one that Longhorn's chart or, with neither, its plain manifest defines. */
export type KnownClass = { readonly name: string; readonly origin: Origin; readonly isDefault: boolean } & (
  | { readonly resource: Resource; readonly chart?: undefined }
  | { readonly chart?: ChartUse; readonly resource?: undefined }
);

const classesOf = memoize((cluster: Cluster) => {
  const declared = cluster.ofType(STORAGE_CLASS).flatMap((resource): KnownClass | [] => {
    const { name, value, maybe } = resource;
    const isDefault =
      !maybe && spellingAt(value, ...DEFAULT_CLASS) === 'true' && !at(value, ...DEFAULT_CLASS)?.origin.maybe;

    return name === undefined ? [] : { name, origin: nameOrigin(resource), isDefault, resource };
  });
  const made = cluster.charts.filter(makesItsClass).map((chart): KnownClass => {
    const isDefault = isSwitchedOn(chart, 'persistence', 'defaultClass') === true;
    return { name: CHART_CLASS, origin: chart.origin, isDefault, chart };
  });
  const shipped = manifestClassesOf(cluster).flatMap(({ origin, isMade, isDefault }): KnownClass | [] =>
    isMade ? { name: CHART_CLASS, origin, isDefault } : [],
  );
  const all = [...declared, ...made, ...shipped];
  return { byName: groupBy(all, ({ name }) => name), defaults: all.filter(({ isDefault }) => isDefault) };
});

/** The classes on the cluster that a unit is deployed to. */
export function classesAround(unit: RenderUnit): ReturnType<typeof classesOf> {
  return classesOf(clusterAround(unit));
}

/** `undefined` unless there are several defaults, and one of them is Longhorn's. */
export const contestAmong = memoize((defaults: readonly KnownClass[]) => {
  const firsts = firstOfEach(defaults, ({ name }) => name);
  if (firsts.length < 2 || defaults.every(({ resource }) => resource && !isLonghornClass(resource))) return undefined;
  return {
    byResource: new Map(defaults.map((one) => [one.resource, one])),
    firstOfEachName: firsts.slice(0, MAX_RELATED),
    names: listed(
      firsts.map(({ name, chart, resource }) =>
        resource ? name : `${chart ? "the chart's" : "the manifest's"} class longhorn`,
      ),
    ),
  };
});
