import type { AppTree, Resource } from '../../deployment/model';
import { at, textAt } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { maybeInNamespace } from '../narrowing';
import { isSamePlace, type Place, placeOf, placesReachedBy } from '../places';
import { referencesOf } from '../references/references';
import { EXTERNAL_SECRET_TYPES, PUSH_SECRET_TYPES } from './kinds';

/** A ConfigMap that `templateFrom` names, in one of the namespaces where `resource` looks for it. */
interface TemplateSource extends Place {
  readonly name: string;
  readonly keys: readonly string[];
}

function templateSourcesOf(resource: Resource): TemplateSource[] {
  return referencesOf(resource).flatMap(({ parts, target: { type, name } }) => {
    if (type !== 'ConfigMap' || !name || resource.maybe) return [];
    const keys = parts.flatMap((part) => {
      const key = textAt(part.value);
      return key && !part.value.origin.maybe ? key : [];
    });
    return placesReachedBy(resource).map((place) => ({ ...place, name, keys }));
  });
}

const sourcesIn = memoize((tree: AppTree) => {
  const users = [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES].flatMap((type) => tree.ofType(type));
  return groupBy(users.flatMap(templateSourcesOf), ({ name }) => name);
});

/** The entries of a ConfigMap that the operator runs as templates, each with the resource that it runs them for. */
export function templatedEntriesOf(configMap: Resource): { user: Resource; path: Path; value: Value }[] {
  const { name, namespace, maybe, unit } = configMap;
  if (name === undefined || maybe) return [];
  return maybeInNamespace(sourcesIn(unit.tree).get(name), namespace)
    .filter((source) => isSamePlace(source, placeOf(configMap)))
    .flatMap(({ resource: user, keys }) =>
      keys.flatMap((key) => {
        const value = at(configMap.value, 'data', key);
        return value ? { user, path: ['data', key], value } : [];
      }),
    );
}
