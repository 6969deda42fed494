import type { Resource } from '../../../../deployment/model';
import { formatPath, type Match, textAt } from '../../../../document/access';
import { writtenKeysOf } from '../../../../semantic/eso/keys';
import { EXTERNAL_SECRET_TYPES, inSpec } from '../../../../semantic/eso/kinds';
import { type Place, shareCluster, shareNamespace } from '../../../../semantic/places';
import { type SecretUse, secretUsesOf } from '../../../../semantic/eso/secret-uses';
import { type Target, targetsAt, targetsIn } from '../../../../semantic/eso/targets';
import { code, type CursorContext, type Provider } from '../provider';
import { describeSecret } from './describe-secret';

/** The Secret that an ExternalSecret writes, seen from the ExternalSecret and from whatever reads it. */
export const secretProvider: Provider = {
  hover(cursor) {
    const use = useAt(cursor)?.use;
    const writer = use ? writersOf(use)[0]?.resource : isOnOwnSecret(cursor) ? cursor.resource : undefined;
    return writer && describeSecret(writer);
  },

  complete(cursor) {
    const { use, isOnKey } = useAt(cursor) ?? {};
    if (!use) return [];
    const detail = ({ resource }: Target): string => `Written by ${resource.kind} ${code(resource.name ?? '')}`;
    if (isOnKey)
      return writersOf(use).flatMap((target) =>
        [...writtenKeysOf(target.resource).known.keys()].map((label) => ({ label, detail: detail(target) })),
      );
    const nearby = [...targetsIn(use.resource.unit.tree).values()].flat().filter((target) => mayReach(use, target));
    return nearby.flatMap((target) =>
      target.name === undefined ? [] : { label: target.name, detail: detail(target) },
    );
  },

  definition(cursor) {
    const { use, isOnKey } = useAt(cursor) ?? {};
    const key = isOnKey ? textAt(cursor.value) : undefined;
    return (use ? writersOf(use) : []).flatMap(({ resource, origin }) =>
      key === undefined ? origin : (writtenKeysOf(resource).known.get(key) ?? []),
    );
  },
};

function isOnOwnSecret({ resource, path, on }: CursorContext): boolean {
  if (!resource || !EXTERNAL_SECRET_TYPES.includes(resource.type)) return false;
  const places =
    on === 'key' ? [inSpec(resource, 'target')] : [['kind'], ['metadata', 'name'], inSpec(resource, 'target', 'name')];
  return places.some((place) => formatPath(place) === formatPath(path));
}

function useAt({ resource, path, on, value }: CursorContext): { use: SecretUse; isOnKey: boolean } | undefined {
  if (!resource || on !== 'value') return undefined;
  const isHere = (match: Match): boolean => match.value === value && formatPath(match.path) === formatPath(path);
  const use = secretUsesOf(resource).find(({ named, keys }) => isHere(named) || keys.some(isHere));
  return use && { use, isOnKey: !isHere(use.named) };
}

function mayReach(use: Place, target: Place): boolean {
  return shareNamespace(use, target) !== false && shareCluster(use.resource, target.resource) !== false;
}

/** The nearest that may write it: rendered with the reader, else in its tree, else anywhere in the repository. */
function writersOf(use: SecretUse): Target[] {
  const { unit } = use.resource;
  const inTree = targetsAt(unit.tree, use, use.name).filter((target) => mayReach(use, target));
  const found =
    inTree.length > 0 ? inTree : targetsAt(unit.tree.model, use, use.name).filter((target) => mayReach(use, target));
  const preferences = [(one: Resource) => one.unit === unit, (one: Resource) => !one.isPartial];
  const preferred = preferences.map((isPreferred) => found.filter(({ resource }) => isPreferred(resource)));
  return preferred.find(({ length }) => length > 0) ?? found;
}
