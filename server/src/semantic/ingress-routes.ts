import type { AppTree, Resource } from '../deployment/model';
import { at, entriesAt, select, textAt, textOr } from '../document/access';
import type { Origin } from '../document/origin';
import { groupBy } from '../util/group-by';
import { memoize } from '../util/memoize';
import { isCertain, isRendered } from './certainty';
import { INGRESS } from './references/fields';

export interface Route {
  readonly resource: Resource;
  readonly key: string;
  readonly address: string;
  readonly backend: string;
  readonly at: Origin;
}

const TELLS_APART = /canary|conditions|entrypoints|mergeable|priority|listen-ports|alb\.ingress|match|acl/i;

/** The hosts and paths that an Ingress claims for itself. */
export function routesOf(resource: Resource): Route[] {
  const { value, namespace } = resource;
  const annotations = at(value, 'metadata', 'annotations');
  const className = textOr('', at(value, 'spec', 'ingressClassName') ?? at(annotations, 'kubernetes.io/ingress.class'));
  if (
    className === undefined ||
    /alb|gce/.test(className) ||
    entriesAt(annotations).some(({ key }) => TELLS_APART.test(key))
  )
    return [];
  if (!isRendered(resource) || !isCertain(resource, 'values')) return [];
  return select(value, 'spec.rules.*').flatMap(({ value: rule }) =>
    select(rule, 'http.paths.*').flatMap(({ value: item }) => {
      const [host, path, service] = [
        at(rule, 'host'),
        textOr('/', item, 'path'),
        textAt(item, 'backend', 'service', 'name'),
      ];
      if (!host || !textAt(host) || host.origin.maybe || !path || !service) return [];
      const address = `${textAt(host)}${path}`;
      const key = `${resource.owner?.cluster} ${className} ${address} ${textAt(item, 'pathType') === 'Exact'}`;
      return { resource, key, address, backend: `${namespace} ${service}`, at: host.origin };
    }),
  );
}

export const routesIn = memoize((tree: AppTree) => groupBy(tree.ofType(INGRESS).flatMap(routesOf), ({ key }) => key));
