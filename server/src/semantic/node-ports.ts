import type { AppTree, Resource } from '../deployment/model';
import { isSurelyCompared } from '../deployment/sync/order';
import { numberAt, select, textAt } from '../document/access';
import type { Origin } from '../document/origin';
import { groupBy } from '../util/group-by';
import { memoize } from '../util/memoize';
import { isCertain } from './certainty';

export interface NodePort {
  readonly service: Resource;
  readonly port: number;
  readonly at: Origin;
}

/** The ports of every node that a Service is certain to ask for by number. */
export function nodePortsOf(service: Resource): NodePort[] {
  if (!/^(?:NodePort|LoadBalancer)$/.test(textAt(service.value, 'spec', 'type') ?? '')) return [];
  return select(service.value, 'spec.ports.*.nodePort').flatMap(({ value }) => {
    const port = value.origin.maybe ? undefined : numberAt(value);
    return port && isSurelyCompared(service) && isCertain(service, 'complete')
      ? { service, port, at: value.origin }
      : [];
  });
}

export const nodePortsIn = memoize((tree: AppTree) =>
  groupBy(tree.ofType('Service').flatMap(nodePortsOf), ({ service, port }) => `${service.owner?.cluster} ${port}`),
);
