import type { Resource } from '../../deployment/model';
import { routesIn, routesOf } from '../../semantic/ingress-routes';
import { shareCluster } from '../../semantic/places';
import { INGRESS } from '../../semantic/references/fields';
import { application, yaml } from '../examples';
import type { Rule } from '../rule';

const ingress = (name: string, host: string): string => yaml`
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata:
    name: ${name}
  spec:
    ingressClassName: nginx
    rules:
      - host: ${host}.example.com
        http:
          paths:
            - path: /
              pathType: Prefix
              backend: { service: { name: ${name}, port: { number: 80 } } }
`;

export const ingressConflict: Rule = {
  id: 'kubernetes/ingress-conflict',
  severity: 'warning',
  types: [INGRESS],
  docs: {
    summary: 'Two Ingresses of one class send the same host and path to different Services.',
    why: `Only one of them gets the requests, and ingress-nginx refuses the second with "is already defined in ingress". It is what a copied
manifest does until its host is changed. An Ingress whose annotations make it a canary, or give it conditions, an entry point or a load balancer of its own, is left alone.`,
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/shop.yaml': ingress('shop', 'shop'),
      'shop/blog.yaml': ingress('blog', 'shop'),
    },
    good: { 'shop/blog.yaml': ingress('blog', 'blog') },
    references: ['https://kubernetes.io/docs/concepts/services-networking/ingress/'],
  },

  *checkResource(resource) {
    for (const { key, at: place, backend, address } of routesOf(resource)) {
      const rival = routesIn(resource.unit.tree)
        .get(key)
        ?.find(
          (other) =>
            other.backend !== backend && !isCopy(other.resource, resource) && shareCluster(other.resource, resource),
        );
      if (!rival) continue;
      yield {
        at: place,
        message: `The Ingress ${rival.resource.name} sends ${address} to another Service, so only one of the two gets the requests. Change the host or the path of one.`,
        related: [{ at: rival.at, message: 'The same host and path' }],
      };
    }
  },
};

const isCopy = (a: Resource, b: Resource): boolean => a.name === b.name && a.namespace === b.namespace;
