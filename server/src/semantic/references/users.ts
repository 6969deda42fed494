import type { RepositoryModel, Resource } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import { matchesSelector } from '../../deployment/selectors';
import { at, entriesAt, mapAt, spellingAt } from '../../document/access';
import { record } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize, NONE } from '../../util/memoize';
import { folderOf } from '../../workspace/paths';
import { countPlaces } from '../many-names';
import { narrowingBy } from '../narrowing';
import { mayMeet } from '../places';
import { declaredBy } from './declarations';
import { type ObjectId, type Reference, referencesTo, referrersIn } from './references';

const byFolder = memoize(({ units }: RepositoryModel) =>
  groupBy(
    units.flatMap(({ resources }) => resources),
    ({ file }) => folderOf(file),
  ),
);

/** What is synced together with a resource, itself included: its app or, if that is not known, its folder. */
export function companyOf({ owner, unit, file }: Resource): readonly Resource[] {
  return owner?.resources ?? byFolder(unit.tree.model).get(folderOf(file)) ?? [];
}

const referring = (resource: Resource, among: readonly Resource[]): (readonly Reference<Resource>[])[] =>
  declaredBy(resource).flatMap((made) => (made.name === undefined ? [] : [referencesTo(made, among)]));

/** Those that refer to a resource, or to what is made of it. */
export function usersOf(resource: Resource, among: readonly Resource[]): Resource[] {
  const users = referring(resource, among)
    .flat()
    .map(({ from }) => from);
  return [...new Set(users)].filter((user) => user !== resource);
}

/** Tells whether a resource has a user of some sort, without going through the many that a common name has in a tree. */
export function usedBy(
  isOfSort: (user: Resource) => boolean,
): (resource: Resource, among: readonly Resource[]) => boolean {
  const ofSort = narrowingBy((reference: Reference<Resource>) => isOfSort(reference.from));
  return (resource, among) =>
    referring(resource, among).some((references) => ofSort(references, true).some(({ from }) => from !== resource));
}

const allReferrers = memoize(({ units }: RepositoryModel) => units.flatMap(referrersIn));

const partsByName = memoize((references: readonly Reference[]) =>
  groupBy(
    references.flatMap(({ parts }) => parts),
    ({ value }) => spellingAt(value),
  ),
);

/** In how many places of the repository an object is named, or asked for a key. */
export function timesAskedFor(model: RepositoryModel, object: ObjectId, key?: string): number {
  const references = referencesTo(object, allReferrers(model));
  return countPlaces(key === undefined ? references : (partsByName(references).get(key) ?? NONE));
}

const workloadsIn = memoize((among: readonly Resource[]) => among.filter(({ type }) => podSpecPathOf(type)));

/** The workloads whose pods a Service or NetworkPolicy is for. */
export function selectedBy(resource: Resource, among: readonly Resource[]): Resource[] {
  const { type, value } = resource;
  const labels = type === 'Service' && entriesAt(value, 'spec', 'selector').length > 0 && at(value, 'spec', 'selector');
  const selector = labels ? record({ matchLabels: labels }) : mapAt(value, 'spec', 'podSelector');
  if (!selector) return [];
  return workloadsIn(among).filter((workload) => {
    const pod = podSpecPathOf(workload.type)?.slice(0, -1) ?? [];
    return (
      mayMeet(resource, workload) &&
      matchesSelector(selector, at(workload.value, ...pod, 'metadata', 'labels')) === true
    );
  });
}
