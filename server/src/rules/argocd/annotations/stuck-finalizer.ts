import { argoDocs, FINALIZERS, sinceFor } from '../../../catalog/argocd-annotations';
import { isKnownKind } from '../../../catalog/schemas';
import { APPLICATION } from '../../../deployment/kinds';
import type { KubernetesObject } from '../../../deployment/model';
import { type Match, select, textAt } from '../../../document/access';
import { application } from '../../examples';
import { append, type Fix, remove, set, unsafeFix } from '../../fix';
import type { Rule } from '../../rule';
import { webApp } from '../support/examples/apps';
import { meantChoice, quoted } from '../support/respelling';

const RESOURCES_FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/** Anything else beside a space is a piece of one name, or a remark. */
const FINALIZER_NAME = /^(?:[\w.-]+\/[\w./-]+|[\w-]+(?:\.[\w-]+){2,}|foregroundDeletion)$/;

const web = (finalizer: string): Record<string, string> => ({
  'apps/web.yaml': application('web', { metadata: `finalizers:\n  - ${finalizer}` }),
});

export const stuckFinalizer: Rule = {
  id: 'argocd/stuck-finalizer',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary: "One of Argo CD's finalizers is misspelt, or is on a kind that Argo CD does not remove it from.",
    why: `Kubernetes keeps an object until its finalizers are gone, and Argo CD removes only those that it knows by their exact names. Deleting
the object then hangs until someone edits it, and an Application's resources are not deleted with it.`,
    fix: 'Writes the real name, after which deleting an Application deletes its resources too; or removes the finalizer. Two that a lost dash has joined are parted.',
    bad: { ...webApp(), ...web('resource-finalizer.argocd.argoproj.io') },
    good: web(RESOURCES_FINALIZER),
    references: [argoDocs('user-guide/app_deletion/')],
  },

  *checkManifest(resource) {
    for (const finalizer of select(resource.value, 'metadata.finalizers.*')) {
      const text = textAt(finalizer.value) ?? '';
      const known = FINALIZERS.find(({ value }) => value === text);
      const meant = known ? undefined : meantFinalizer(text, resource);
      if (known?.isManaged || !(known ?? meant)) continue;
      const [first = '', ...others] = text.trim().split(/\s+(?:-\s+)?/);
      if (others.length > 0 && [first, ...others].every((one) => FINALIZER_NAME.test(one))) {
        const list = finalizer.path.slice(0, -1);
        const intents = [set(resource, finalizer.path, first), ...others.map((one) => append(resource, list, one))];
        yield {
          at: finalizer.value.origin,
          message: `${quoted(text)} is read as one finalizer, which Argo CD does not know. Start each with a dash.`,
          fixes: [unsafeFix('Write each finalizer as an item of its own, so that it takes effect', intents)],
        };
        continue;
      }
      const isRead = known?.on?.includes(resource.type);
      const since = known && sinceFor(known, resource.type);
      if (isRead && !since) continue;
      const bare = FINALIZERS[0]?.on?.includes(resource.type) && !isRead ? RESOURCES_FINALIZER : undefined;
      // Whoever wrote "/orphan" wants the resources kept, which is what no finalizer does.
      const right = /orphan/i.test(text) ? undefined : resource.type === APPLICATION ? meant : bare;
      yield {
        at: finalizer.value.origin,
        message: `Argo CD does not remove the finalizer ${quoted(text)} from this ${resource.kind}, so deleting it hangs. ${right ? `Write ${right}.` : 'Remove it.'}`,
        inVersions: since ? { argocd: { before: since } } : undefined,
        fixes: fixesFor(resource, finalizer, right),
      };
    }
  },
};

/** Other controllers have finalizers under argoproj.io, so only what is plainly the resources finalizer counts. */
function meantFinalizer(text: string, { group }: KubernetesObject): string | undefined {
  const [name = '', policy] = text.split('/');
  const isMeant =
    (name.includes('.argo') && meantChoice(name, [RESOURCES_FINALIZER]) !== undefined) ||
    (group === 'argoproj.io' &&
      /^(?:resources?[-.])?finalizers?\.argo(?:cd|proj)\b|^(?:argocd\.)?argoproj\.io\/resources?-finalizer/.test(text));
  if (!isMeant || /^(?:pre|post)-delete/.test(name)) return undefined;
  const meantPolicy = policy && meantChoice(policy, ['foreground', 'background']);
  return meantPolicy ? `${RESOURCES_FINALIZER}/${meantPolicy}` : RESOURCES_FINALIZER;
}

function fixesFor(resource: KubernetesObject, { path }: Match, right: string | undefined): Fix[] {
  const removal = unsafeFix('Remove the finalizer', remove(resource, path));
  // The mistake may be in the kind or its group, and the finalizer right.
  if (!right) return [{ ...removal, needsJudgement: !isKnownKind(resource.group, resource.kind) }];
  const effect = resource.type === APPLICATION ? ', so that deleting the app deletes its resources' : '';
  return [unsafeFix(`Write ${right}${effect}`, set(resource, path, right)), removal];
}
