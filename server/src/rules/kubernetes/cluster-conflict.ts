import { claimsOf, type ExclusiveField, rivalOf } from '../../semantic/cluster-claims';
import { kindAndName } from '../../semantic/wording';
import { application } from '../examples';
import type { Rule } from '../rule';

const priority = (name: string, isDefault: boolean): string =>
  `apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: ${name}\nvalue: 1000\nglobalDefault: ${isDefault}\n`;

const CONFLICTS: readonly (readonly [field: ExclusiveField, does: string, error: string, advice: string])[] = [
  ['clusterIP', 'asks for this cluster IP', 'provided IP is already allocated', 'Change it, or leave it out.'],
  ['globalDefault', 'is the global default', 'Only one default can exist', 'Keep one.'],
];

export const clusterConflict: Rule = {
  id: 'kubernetes/cluster-conflict',
  severity: 'error',
  types: ['Service', 'scheduling.k8s.io/PriorityClass'],
  docs: {
    summary: 'Two Services of a cluster have one `clusterIP`, or two PriorityClasses are the `globalDefault`.',
    symptoms: CONFLICTS.map(([, , error]) => error),
    why: `The API server refuses whichever comes second. Objects are compared within an app, and between the apps of one parent.
Between apps it is a warning, since one may never be synced. Node ports are for \`kubernetes/refused-node-port\`.`,
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/low.yaml': priority('low', true),
      'shop/high.yaml': priority('high', true),
    },
    good: { 'shop/high.yaml': priority('high', false) },
    references: [
      'https://kubernetes.io/docs/concepts/services-networking/service/#choosing-your-own-ip-address',
      'https://kubernetes.io/docs/concepts/scheduling-eviction/pod-priority-preemption/#priorityclass',
    ],
  },

  *checkResource(resource) {
    for (const [field, does, error, advice] of CONFLICTS)
      for (const claim of claimsOf(resource, field)) {
        const rival = rivalOf(claim);
        if (!rival) continue;
        const { owner, namespace } = rival.resource;
        const where = namespace && namespace !== resource.namespace ? ` in ${namespace}` : '';
        yield {
          at: claim.at,
          severity: owner === resource.owner ? 'error' : 'warning',
          message: `${kindAndName(rival.resource)}${where} ${does} too, so the API server refuses one of the two ("${error}"). ${advice}`,
          related: [{ at: rival.at, message: 'The other one' }],
        };
      }
  },
};
