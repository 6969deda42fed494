import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { RepositoryModel, Resource } from '../../deployment/model';
import { isCompared, timingOf } from '../../deployment/sync/order';
import { rawTextAt, textOr, walk } from '../../document/access';
import { locationKey } from '../../document/origin';
import { folderOf } from '../../workspace/paths';
import { narrowingBy } from '../narrowing';

/** The name by which others use a resource: for an ExternalSecret, that of its Secret. */
export function providedNameOf({ kind, name, value }: Resource): string | undefined {
  if (kind === 'ExternalSecret') return textOr(name ?? '', value, 'spec', 'target', 'name') || undefined;
  return kind === 'ClusterExternalSecret'
    ? textOr(name ?? '', value, 'spec', 'externalSecretSpec', 'target', 'name') || undefined
    : name;
}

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

const mentionedNames = memoize(({ value }: Resource) => {
  const references = walk(value).filter(
    ({ path }) => path[0] !== 'metadata' && !path.includes('target') && !path.includes('remoteRef'),
  );
  return new Set(
    references
      .filter(
        ({ path }) => /name$|secret|claim/i.test(String(path.at(-1))) && !/containers$/i.test(String(path.at(-3))),
      )
      .map((one) => rawTextAt(one.value)),
  );
});

/** Equal for the copies of a manifest that several overlays or apps render. */
const sourceOf = ({ origin, name }: Resource): string => `${locationKey(origin)} ${name}`;

const byMentionedName = memoize((resources: readonly Resource[]) => {
  const users = new Map<string | undefined, Map<string, Resource>>();
  for (const user of resources) {
    const copy = `${sourceOf(user)} ${JSON.stringify(timingOf(user))}`;
    for (const name of mentionedNames(user))
      users.set(name, (users.get(name) ?? new Map<string, Resource>()).set(copy, user));
  }
  return new Map([...users].map(([name, copies]) => [name, [...copies.values()]]));
});

function mentioning(resource: Resource, among: readonly Resource[]): readonly Resource[] {
  const name = providedNameOf(resource);
  return name === undefined ? [] : (byMentionedName(among).get(name) ?? []);
}

/** Those that name it in a field that could be a reference. Any kind can refer to a Secret, so this errs on the side of yes. */
export function usersOf(resource: Resource, among: readonly Resource[]): Resource[] {
  return mentioning(resource, among).filter((other) => sourceOf(other) !== sourceOf(resource));
}

/** Tells whether a resource has a user of some sort, without going through the many that a common name has in a tree. */
export function usedBy(
  isOfSort: (user: Resource) => boolean,
): (resource: Resource, among: readonly Resource[]) => boolean {
  const ofSort = narrowingBy(isOfSort);
  return (resource, among) =>
    ofSort(mentioning(resource, among), true).some((other) => sourceOf(other) !== sourceOf(resource));
}

export const hasOrdinaryUser = usedBy(isCompared);
