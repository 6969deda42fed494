import { argoDocs } from '../../../catalog/argocd-annotations';
import { isVendored } from '../../../deployment/discovery';
import { APPLICATION, CRD } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { bootstrapOf, hasCertainName, nameOrigin, reachedClusterOf } from '../../../semantic/argocd/identities';
import { byName } from '../../../semantic/lookup';
import { narrowingBy } from '../../../semantic/narrowing';
import { kindAndName, theApp } from '../../../semantic/wording';
import { application } from '../../examples';
import type { Rule } from '../../rule';
import { WEB } from '../support/examples/apps';

const namespace = (name: string): string => `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n`;

export const resourceOwnedTwice: Rule = {
  id: 'argocd/resource-owned-twice',
  severity: 'warning',
  docs: {
    summary: 'Two apps deploy the same resource to the same cluster.',
    symptoms: ['SharedResourceWarning', 'is part of applications'],
    why: `Each sync stamps the resource as its own, so the other app turns OutOfSync and shows a SharedResourceWarning, and pruning or deleting
either app removes it for both. Only apps under one root are compared, since loose files may be alternatives. Hooks are left out, and a CRD, which carries no stamp, is only advice.`,
    bad: {
      ...WEB,
      'root.yaml': application('apps'),
      'apps/web.yaml': application('web'),
      'apps/jobs.yaml': application('jobs'),
      'web/namespace.yaml': namespace('web'),
      'jobs/namespace.yaml': namespace('web'),
    },
    good: { 'jobs/namespace.yaml': namespace('jobs') },
    references: [argoDocs('user-guide/sync-options/#fail-the-sync-if-a-shared-resource-is-found')],
  },

  *checkApp(app) {
    for (const resource of app.resources) {
      const namesakes = byName(app.tree, resource.type).get(resource.name) ?? [];
      const identity = namesakes.length > 1 ? identityOf(resource) : undefined;
      const first = identity === undefined ? undefined : withIdentity(namesakes, identity)[0];
      // Two apps of one name are one app, which is argocd/duplicate-app-name.
      if (!first?.owner || first.owner.name === app.name) continue;
      const isCrd = resource.type === CRD;
      // The copy in someone else's chart cannot be edited.
      const [here, there] = isVendored(app.tree.model.snapshot, resource.file) ? [first, resource] : [resource, first];
      yield {
        at: nameOrigin(here),
        severity: isCrd ? 'info' : 'warning',
        message:
          `${kindAndName(resource)} is deployed by both ${theApp(first.owner)} and ${theApp(app)}, so ` +
          `${isCrd ? 'each sync overwrites what the other wrote' : 'they take it from each other, and pruning by either removes it'}. Leave it to one.`,
        related: [
          { at: nameOrigin(there), message: `As ${theApp(there.owner ?? app)} has it` },
          ...[first.owner, app].map((one) => ({ at: one.origin, message: 'This app deploys it' })),
        ],
        cause: `${first.owner.name} ${isCrd}`,
        restsOnAbsence: true,
      };
    }
  },
};

/** Each Argo CD has an `in-cluster` of its own, so the cluster that holds the Application counts too. */
function identityOf(resource: Resource): string | undefined {
  const { owner, type, namespace, name } = resource;
  if (!owner?.cluster || !owner.name || namespace === undefined || type === APPLICATION) return undefined;
  return hasCertainName(resource) && isKeptInSync(resource)
    ? JSON.stringify([bootstrapOf(resource), reachedClusterOf(owner.parent), owner.cluster, type, namespace, name])
    : undefined;
}

const withIdentity = narrowingBy(identityOf);
