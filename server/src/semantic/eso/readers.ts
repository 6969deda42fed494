import type { RenderUnit, Resource } from '../../deployment/model';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { isRendered } from '../certainty';
import { isSameObject, shareNamespace } from '../places';
import { isCopiedAround } from '../references/declarations';
import { everyMention, type Mention } from '../references/mentions';
import { EXTERNAL_SECRET, replacesAllKeys } from './kinds';
import { type SecretUse, secretUsesOf } from './secret-uses';
import { type Target, targetsOf } from './targets';

export function isWriter(resource: Resource): boolean {
  return resource.type === EXTERNAL_SECRET && isRendered(resource) && replacesAllKeys(resource);
}

export const targetsByNamespace = memoize((unit: RenderUnit) =>
  groupBy(unit.resources.filter(isWriter).flatMap(targetsOf), ({ namespace }) => namespace),
);

export const usesByName = memoize((resource: Resource) => groupBy(secretUsesOf(resource), ({ named }) => named.value));

export const isUnread = memoize((target: Target): boolean => {
  const isElsewhere = (use: SecretUse): boolean => shareNamespace(use, target) === false;
  const isNoReader = ({ subject, value }: Mention): boolean =>
    'type' in subject &&
    (isSameObject(subject, target.resource) || (usesByName(subject).get(value) ?? []).some(isElsewhere));
  return !isCopiedAround(target) && everyMention(target.name ?? '', target, isNoReader);
});
