import { claimsOf, rivalOf } from '../../semantic/cluster-claims';
import { kindAndName } from '../../semantic/wording';
import { isMentioned } from '../../workspace/scripts';
import { application, yaml } from '../examples';
import type { Rule } from '../rule';

const service = (name: string, port: number): string => yaml`
  apiVersion: v1
  kind: Service
  metadata:
    name: ${name}
  spec:
    type: NodePort
    ports:
      - port: 80
        nodePort: ${port}
`;

export const refusedNodePort: Rule = {
  id: 'kubernetes/refused-node-port',
  severity: 'error',
  types: ['Service'],
  docs: {
    summary: 'A `nodePort` is out of range, or another Service of the cluster asks for it too.',
    symptoms: ['provided port is already allocated', 'provided port is not in the valid range'],
    why: `A node port belongs to one Service, whatever the namespace or protocol, so the API server refuses the second.
Services are compared within an app, and between the apps of one parent. Between apps it is a warning, since one may never be synced.
The working tree is not taken for the revision that an app is pinned to.
A port outside 30000 to 32767 is only noted, since a cluster may have another range, and not at all if a file here sets one.`,
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/shop.yaml': service('shop', 30080),
      'shop/blog.yaml': service('blog', 30080),
    },
    good: { 'shop/blog.yaml': service('blog', 30081) },
    references: ['https://kubernetes.io/docs/concepts/services-networking/service/#nodeport-custom-port'],
  },

  *checkResource(resource, context) {
    for (const claim of claimsOf(resource, 'nodePort')) {
      const [port, at] = [Number(claim.claimed), claim.at];
      if (port < 0 || port > 65535)
        yield { at, message: 'No port has this number, so the API server refuses the Service.' };
      else if ((port < 30000 || port > 32767) && !isMentioned(context.snapshot, '[Nn]ode.?[Pp]ort.?[Rr]ange'))
        yield {
          at,
          severity: 'info',
          message:
            'The API server refuses a node port outside 30000 to 32767, unless its --service-node-port-range is wider.',
        };
      const rival = rivalOf(claim);
      if (!rival) continue;
      const { owner, namespace } = rival.resource;
      const where = namespace && namespace !== resource.namespace ? ` in ${namespace}` : '';
      yield {
        at,
        severity: owner === resource.owner ? 'error' : 'warning',
        message: `${kindAndName(rival.resource)}${where} asks for the node port ${port} too, so the API server refuses one of the two. Change it, or leave it out.`,
        related: [{ at: rival.at, message: 'The same node port' }],
      };
    }
  },
};
