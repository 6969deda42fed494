import type { AppTree, RenderUnit, Resource } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import { flagAt, isAbsent, keyOriginAt, numberAt, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { firstOfEach } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { EXTERNAL_SECRET, EXTERNAL_SECRET_TYPES, replacesAllKeys, STORE_TYPES } from '../eso/kinds';
import { STORAGE_CLASS } from '../longhorn/classes';
import { inNamespace } from '../narrowing';
import { declarationsByName, declaredBy } from '../references/declarations';
import { CLAIM } from '../references/fields';
import { kindOf, type ObjectId, type Reference, referencesOf, referencesTo } from '../references/references';

/** An object without which a resource never becomes healthy. */
export interface Need extends ObjectId {
  readonly type: string;
  readonly kind: string;
  readonly at: Origin;
  /** The resource is Degraded as soon as it misses the object, where a pod would just wait. */
  readonly isUrgent: boolean;
}

function waitsForPods({ type, value }: Resource): boolean {
  return (
    type !== 'batch/CronJob' &&
    type !== 'ReplicationController' &&
    flagAt(value, 'spec', 'suspend') === false &&
    (isAbsent(value, 'spec', 'replicas') || Boolean(numberAt(value, 'spec', 'replicas'))) &&
    textAt(value, 'spec', 'updateStrategy', 'type') !== 'OnDelete'
  );
}

/** Only for kinds whose health Argo CD waits for. */
function isAwaited({ from, path, parts, target: { type = '', name } }: Reference<Resource>): boolean {
  if (podSpecPathOf(from.type))
    return (
      (['Secret', 'ConfigMap', CLAIM].includes(type) || (type === 'ServiceAccount' && name !== 'default')) &&
      waitsForPods(from)
    );
  if (from.type === EXTERNAL_SECRET) return STORE_TYPES.includes(type);
  if (STORE_TYPES.includes(from.type)) return type === 'Secret' && path.includes('auth') && parts.length > 0;
  if (from.type === CLAIM) return type === STORAGE_CLASS && isAbsent(from.value, 'spec', 'volumeName');
  return (
    from.kind === 'HTTPRoute' && type === 'Service' && from.unit.versions.isWithin('argocd', { since: '3.1' }) === true
  );
}

/** Files that name no namespace go to the same one, whichever that is. */
const takesDefault = ({ namespace, value }: Resource): boolean =>
  namespace === undefined && isAbsent(value, 'metadata', 'namespace');

/** Each object once. */
export const needsOf = memoize((user: Resource): Need[] => {
  const needs = referencesOf(user).flatMap((reference): Need | [] => {
    const { type, name, namespace } = reference.target;
    const isKnown = type && name && (namespace !== undefined || takesDefault(user));
    if (!isKnown || reference.isOptional !== false || !isAwaited(reference)) return [];
    const at = keyOriginAt(user.value, ...reference.path);
    const isUrgent = !podSpecPathOf(user.type) && user.type !== CLAIM;
    return at.maybe ? [] : { type, kind: kindOf(type), name, namespace, at, isUrgent };
  });
  return firstOfEach(needs, ({ type, namespace, name }) => `${type} ${namespace} ${name}`);
});

const makersAmong = memoize((declarations: ReturnType<typeof declaredBy>) =>
  declarations
    .map(({ resource }) => resource)
    .filter((one) => !EXTERNAL_SECRET_TYPES.includes(one.type) || replacesAllKeys(one))
    .filter((one) => one.namespace !== undefined || takesDefault(one)),
);

export function providersOf({ type, name, namespace }: Need, among: RenderUnit | AppTree): readonly Resource[] {
  return inNamespace(makersAmong(declarationsByName(among, type).get(name) ?? []), namespace);
}

/** The resources of its unit that wait for it. */
export function dependentsOf(provider: Resource): Resource[] {
  const { unit } = provider;
  const users = declaredBy(provider).flatMap((made) => referencesTo(made, unit.resources).map(({ from }) => from));
  return [...new Set(users)].filter((user) => needsOf(user).some((need) => providersOf(need, unit).includes(provider)));
}

export const allWaitForPods = memoize(
  (classes: readonly Resource[]) =>
    classes.length > 0 && classes.every(({ value }) => textAt(value, 'volumeBindingMode') === 'WaitForFirstConsumer'),
);
