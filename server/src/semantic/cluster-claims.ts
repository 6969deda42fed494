import type { AppTree, Resource } from '../deployment/model';
import { readsStandIn } from '../deployment/sources/location';
import { isSurelyCompared } from '../deployment/sync/order';
import { numberAt, select, textAt } from '../document/access';
import type { Value } from '../document/value';
import { groupBy } from '../util/group-by';
import { memoizeByKey } from '../util/memoize';
import { bootstrapOf } from './argocd/identities';
import { isCertain } from './certainty';

interface Exclusive {
  readonly type: string;
  readonly field: string;
  /** What a value of the field asks for, if anything. */
  claimed(value: Value, resource: Resource): string | undefined;
}

/** What only one object of a cluster can have. */
const EXCLUSIVE = {
  nodePort: {
    type: 'Service',
    field: 'spec.ports.*.nodePort',
    claimed: (value, service) =>
      /^(?:NodePort|LoadBalancer)$/.test(textAt(service.value, 'spec', 'type') ?? '') && numberAt(value)
        ? String(numberAt(value))
        : undefined,
  },
  clusterIP: {
    type: 'Service',
    field: 'spec.clusterIP',
    claimed: (value) => /^(?:\d+(?:\.\d+){3}|[\da-f]*:[\da-f:]+)$/.exec(textAt(value) ?? '')?.[0],
  },
  globalDefault: {
    type: 'scheduling.k8s.io/PriorityClass',
    field: 'globalDefault',
    claimed: (value) => (value.kind === 'scalar' && value.value === true ? 'true' : undefined),
  },
} satisfies Record<string, Exclusive>;

export type ExclusiveField = keyof typeof EXCLUSIVE;

export interface Claim {
  readonly resource: Resource;
  readonly field: ExclusiveField;
  readonly claimed: string;
  readonly at: Value['origin'];
}

/** What a resource is certain to ask for in a field. */
export function claimsOf(resource: Resource, field: ExclusiveField): Claim[] {
  const row: Exclusive = EXCLUSIVE[field];
  return (resource.type === row.type ? select(resource.value, row.field) : []).flatMap(({ value }) => {
    const claimed = value.origin.maybe ? undefined : row.claimed(value, resource);
    return claimed && isSurelyCompared(resource) && isCertain(resource, 'complete')
      ? { resource, field, claimed, at: value.origin }
      : [];
  });
}

const keyOf = ({ resource, claimed }: Claim): string => `${resource.owner?.cluster} ${claimed}`;

const claimsIn = memoizeByKey((tree: AppTree, field: ExclusiveField) =>
  groupBy(
    tree.ofType(EXCLUSIVE[field].type).flatMap((resource) => claimsOf(resource, field)),
    keyOf,
  ),
);

/** The same claim by another object of the cluster: of the same app, or of another app of its parent. */
export function rivalOf(claim: Claim): Claim | undefined {
  return claimsIn(claim.resource.unit.tree, claim.field)
    .get(keyOf(claim))
    ?.find((other) => areRivals(claim.resource, other.resource));
}

function areRivals(a: Resource, b: Resource): boolean {
  if (!a.owner || !b.owner || !a.name || !b.name) return false;
  if (a.name === b.name && (a.namespace === b.namespace || !a.namespace || !b.namespace)) return false;
  if (a.owner === b.owner) return true;
  // Each revision may ask for something else.
  if (a.unit.tree.isPreview || [...a.owner.sources, ...b.owner.sources].some(readsStandIn)) return false;
  return a.owner.cluster !== undefined && a.owner.parent === b.owner.parent && bootstrapOf(a) === bootstrapOf(b);
}
