import { oncePer } from '../../../deployment/lazy';
import type { Resource } from '../../../deployment/model';
import { rawTextAt, textOr, walk } from '../../../document/access';
import { folderOf } from '../../../workspace/paths';

/** The name by which others use a resource: for an ExternalSecret, that of its Secret. */
export function providedNameOf({ kind, name, value }: Resource): string | undefined {
  if (kind === 'ExternalSecret') return textOr(name ?? '', value, 'spec', 'target', 'name') || undefined;
  return kind === 'ClusterExternalSecret'
    ? textOr(name ?? '', value, 'spec', 'externalSecretSpec', 'target', 'name') || undefined
    : name;
}

/** What is synced with a resource: the rest of its app or, if that is not known, of its folder. */
export function neighboursOf(resource: Resource): readonly Resource[] {
  const { owner, unit, file } = resource;
  const all = owner
    ? owner.resources
    : unit.tree.deployment.units.flatMap(({ resources }) =>
        resources.filter((other) => folderOf(other.file) === folderOf(file)),
      );
  return all.filter(
    ({ origin }) => origin.file !== resource.origin.file || origin.start !== resource.origin.start || origin.via,
  );
}

const mentionedNames = oncePer(({ value }: Resource) => {
  const references = [...walk(value)].filter(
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

/** Those that name it in a field that could be a reference. Any kind can refer to a Secret, so this errs on the side of yes. */
export function usersOf(resource: Resource, among: readonly Resource[]): Resource[] {
  const name = providedNameOf(resource);
  return name === undefined ? [] : among.filter((other) => other !== resource && mentionedNames(other).has(name));
}
