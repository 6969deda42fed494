import type { Resource } from '../../deployment/model';
import { matchesSelector } from '../../deployment/selectors';
import { at, isAbsent, itemsAt, spellingAt, textAt, textOr, textsAt } from '../../document/access';
import { isFullyKnown, type Value } from '../../document/value';
import { isCertain, isRendered } from '../../semantic/certainty';
import { labelsOf } from '../../semantic/namespace-labels';
import { GATEWAY, ROUTES } from '../../semantic/references/fields';
import { referencesOf } from '../../semantic/references/references';
import { soleTargetOf } from '../../semantic/references/resolve';
import { application, yaml } from '../examples';
import type { Rule } from '../rule';

const gateway = (from: string): string => yaml`
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata:
    name: public
    namespace: gateway
  spec:
    gatewayClassName: cilium
    listeners:
      - name: http
        protocol: HTTP
        port: 80
        allowedRoutes:
          namespaces: { from: ${from} }
`;

/** A class that is named for a controller which may serve every route that names the Gateway. */
const IGNORES_LISTENERS = /cloudflare/;

export const routeNotAllowed: Rule = {
  id: 'kubernetes/route-not-allowed',
  severity: 'warning',
  types: ROUTES,
  docs: {
    summary: 'A route attaches to a Gateway whose listeners do not admit its namespace, kind or host names.',
    why: `The route is accepted by the API server and then gets the condition \`NotAllowedByListeners\` or \`NoMatchingListenerHostname\`, so it serves
nothing. Without \`allowedRoutes\`, a listener admits only routes of the Gateway's own namespace. A selector is judged only if the repository declares the
namespace with all its labels. A Gateway whose class is named for Cloudflare is not judged, since a tunnel's controller may ignore listeners.`,
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/gateway.yaml': gateway('Same'),
      'shop/route.yaml': yaml`
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: shop
        spec:
          parentRefs:
            - { name: public, namespace: gateway }
      `,
    },
    good: { 'shop/gateway.yaml': gateway('All') },
    references: ['https://gateway-api.sigs.k8s.io/guides/multiple-ns/'],
  },

  *checkResource(route) {
    for (const reference of referencesOf(route)) {
      const parent =
        reference.target.type === GATEWAY && isRendered(route) ? soleTargetOf(reference)?.resource : undefined;
      const list = at(parent?.value, 'spec', 'listeners');
      if (
        !parent ||
        !list ||
        IGNORES_LISTENERS.test(textAt(parent.value, 'spec', 'gatewayClassName') ?? '') ||
        !isFullyKnown(list) ||
        reference.origin.maybe ||
        ![route, parent].every((one) => isCertain(one, 'fields'))
      )
        continue;
      const named = at(route.value, ...reference.path.slice(0, -1));
      const fits = (listener: Value, asked: string, own: string): boolean =>
        isAbsent(named, asked) || spellingAt(named, asked) === spellingAt(listener, own);
      const listeners = itemsAt(list).filter((one) => fits(one, 'sectionName', 'name') && fits(one, 'port', 'port'));
      const refusals = listeners.map((listener) => refusalOf(listener, route, parent));
      const [first] = listeners;
      if (!first || refusals.includes(undefined)) continue;
      yield {
        at: (at(named, 'sectionName') ?? reference).origin,
        message: `The listener ${textAt(first, 'name')} of the Gateway ${parent.name} ${refusals[0]}${listeners.length > 1 ? ', and no other admits this route' : ''}, so the route is not attached. Name another listener, or widen this one.`,
        related: [{ at: (at(first, 'name') ?? parent).origin, message: 'The listener' }],
        restsOnAbsence: true,
      };
    }
  },
};

function refusalOf(listener: Value, route: Resource, gateway: Resource): string | undefined {
  const { namespace } = route;
  const allowed = at(listener, 'allowedRoutes');
  const from = textOr('Same', allowed, 'namespaces', 'from');
  if (from === 'Same' && namespace && gateway.namespace && namespace !== gateway.namespace)
    return `admits only routes in ${gateway.namespace}`;
  if (
    from === 'Selector' &&
    namespace &&
    matchesSelector(at(allowed, 'namespaces', 'selector'), labelsOf(namespace, route)) === false
  )
    return `selects namespaces by labels that ${namespace} lacks`;
  const kinds = itemsAt(allowed, 'kinds').map((item) => textAt(item, 'kind'));
  if (kinds.length > 0 && !kinds.includes(undefined) && !kinds.includes(route.kind)) return `admits no ${route.kind}`;
  const [host, written] = [textAt(listener, 'hostname'), at(route.value, 'spec', 'hostnames')];
  const hosts = textsAt(written);
  const isKnown = written && isFullyKnown(written) && hosts.length > 0 && hosts.length === itemsAt(written).length;
  const covers = (wide: string, narrow: string): boolean =>
    wide === narrow || (wide.startsWith('*.') && narrow.endsWith(wide.slice(1)));
  return host && isKnown && !hosts.some((one) => covers(host, one) || covers(one, host))
    ? `serves only ${host}`
    : undefined;
}
